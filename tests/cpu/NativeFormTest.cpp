#include "core/cpu/exec/Value.h"
#include "core/cpu/trace/LoopBuilder.h"
#include "core/ptx/Module.h"
#include "tests/cpu/Rig.h"

#include <fmt/core.h>

#include <cmath>
#include <random>

namespace wg::test {
namespace {

using namespace cpu;

isa::Operation operationSpelled(const std::string &spelling)
{
    for (const char *operands : {"%r, %r", "%r, %r, %r", "%r, %r, %r, %r"}) {
        const ptx::Module module = ptx::parse(
            fmt::format(".version 8.0 .target sm_80 .entry k() {{ .reg .b32 %r; {} {}; }}", spelling, operands));
        const ptx::Instruction &instruction = module.functions[0].body[0];
        const std::optional<isa::Operation> operation = isa::decode(instruction);
        if (operation && operation->signature.inputs.size() + 1 == instruction.operands.size())
            return *operation;
    }
    throw std::runtime_error(spelling + " is no instruction.");
}

uint64_t edgeOrRandom(std::mt19937_64 &random, ptx::Type type)
{
    static constexpr double reals[] = {0.0,    0.5,      1.0,       1.5,     2.5,      0x1p31,
                                       0x1p32, 0x1p-140, 0x1p-1060, 0x1p127, INFINITY, NAN};
    static constexpr uint64_t integers[] = {
        0, 1, 31, 32, 33, 63, 64, 0xFFFF, 0x7FFFFFFF, 0x80000000, uint64_t{1} << 63};
    const bool negates = random() & 1;
    const double real =
        (random() & 1 ? reals[random() % std::size(reals)] : double(random() % 100000) / 77) * (negates ? -1 : 1);
    const uint64_t bits = random() % 4 == 0        ? random()
                          : type == ptx::Type::F32 ? std::bit_cast<uint32_t>(float(real))
                          : type == ptx::Type::F64 ? std::bit_cast<uint64_t>(real)
                                                   : integers[random() % std::size(integers)] * (negates ? -1 : 1);
    return type == ptx::Type::Pred ? negates : Value::wrapped(bits, widthOf(type));
}

/// A form runs beside a copy of 64-bit lanes too, since that halves the lanes in every vector.
void checkForm(const std::string &spelling, const native::Form &form, native::Target target, bool besideWide)
{
    const isa::Operation operation = operationSpelled(spelling);
    const std::vector<ptx::Type> &types = operation.signature.inputs;
    const ptx::Type resultType = operation.signature.outputs[0];
    const Width width = widthOf(resultType);
    std::mt19937_64 random(spelling.size());
    std::vector<std::array<uint64_t, maxLanes>> rows(5);
    std::generate(rows[3].begin(), rows[3].end(), random);
    const auto before = rows[3];

    LoopBuilder builder(target);
    std::vector<uint32_t> inputs;
    for (size_t at = 0; at < types.size(); ++at) {
        for (unsigned lane = 0; lane < maxLanes; ++lane)
            writeLane(rows[at].data(), widthOf(types[at]), lane, edgeOrRandom(random, types[at]));
        inputs.push_back(
            builder.add({.kind = native::Node::Kind::Row, .width = widthOf(types[at]), .row = rows[at].data()}));
    }
    builder.storeRow(rows[3].data(), builder.compute(form, width, inputs), true);
    if (besideWide)
        builder.storeRow(rows[4].data(), builder.spread(0, nullptr, Width::DoubleWord), false);
    Lanes lanes;
    for (unsigned word = 0; word < LaneMask::wordCount; ++word)
        lanes.mask.words[word] = word % 4 ? ~uint64_t{0} : random();
    Simd().summarise(lanes);
    native::Loop(builder.finish(), 1, target).run(lanes);

    for (unsigned lane = 0; lane < maxLanes; ++lane) {
        std::array<uint64_t, 3> operands{};
        for (size_t at = 0; at < types.size(); ++at)
            operands[at] = readLane(rows[at].data(), widthOf(types[at]), lane);
        uint64_t expected = readLane(before.data(), width, lane);
        if (lanes.mask.test(lane))
            operation.scalar(&expected, operands.data(), operation.variant);
        const uint64_t actual = readLane(rows[3].data(), width, lane);
        // Which of several 64-bit NaNs comes through is up to the processor.
        if (resultType == ptx::Type::F64 && std::isnan(std::bit_cast<double>(expected)) &&
            std::isnan(std::bit_cast<double>(actual)))
            continue;
        ASSERT_EQ(actual, expected) << fmt::format("{} {:#x} {:#x} {:#x}", spelling, operands[0], operands[1],
                                                   operands[2]);
    }
}

} // namespace

TEST(NativeForms, EachMeansWhatItsInstructionMeans)
{
    if (native::currentTarget() == native::Target::None)
        GTEST_SKIP() << "This processor has no native loops.";
    onEachSimdTarget([] {
        const native::Target target = native::currentTarget();
        for (const std::string &spelling : native::formSpellings()) {
            const native::Form *form = native::findForm(spelling, target);
            if (target == native::Target::None || !form || spelling == "nan" || spelling == "copy")
                continue;
            checkForm(spelling, *form, target, false);
            checkForm(spelling, *form, target, true);
        }
    });
}

} // namespace wg::test
