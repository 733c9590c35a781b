#include "core/cpu/isa/Operation.h"
#include "core/cpu/rewrite/Rewrite.h"
#include "core/ptx/Module.h"
#include "tests/isa/Forms.h"
#include "tests/isa/Operands.h"
#include "tests/support/SimdTargets.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <numbers>
#include <random>

namespace wg::test {
namespace {

namespace isa = cpu::isa;
using ptx::Type;

/// A register of 1024 lanes.
class Row
{
public:
    static constexpr unsigned lanes = 1024;

    Row(Type type, size_t position, unsigned firstOperand)
        : m_bytes(type == Type::Pred         ? 0
                  : ptx::byteSize(type) == 8 ? 8
                                             : 4)
    {
        static const std::map<Type, std::string> kinds{
            {Type::Pred, "pred"}, {Type::F16, "f16x2"},     {Type::F16x2, "f16x2"}, {Type::BF16, "bf16x2"},
            {Type::F32, "f32"},   {Type::BF16x2, "bf16x2"}, {Type::F64, "f64"}};
        const auto operands = operandRow(kinds.contains(type) ? kinds.at(type)
                                         : m_bytes == 8       ? "b64"
                                                              : "b32",
                                         position);
        for (unsigned lane = 0; lane < lanes; ++lane)
            set(lane, operands[(firstOperand + lane * 3) % operandLanes]);
    }

    uint64_t get(unsigned lane) const
    {
        uint64_t value = 0;
        std::memcpy(&value, data + lane * m_bytes, m_bytes);
        return m_bytes ? value : data[lane / 8] >> lane % 8 & 1;
    }

    void set(unsigned lane, uint64_t value)
    {
        if (m_bytes)
            std::memcpy(data + lane * m_bytes, &value, m_bytes);
        else
            data[lane / 8] = (data[lane / 8] & ~(1 << lane % 8)) | value << lane % 8;
    }

    alignas(8) uint8_t data[lanes * 8] = {};

private:
    unsigned m_bytes;
};

/// `uniform` has a bit for each input.
void expectSameAsScalar(const isa::Operation &operation, const std::vector<Row> &rows, const Row &old, unsigned uniform,
                        isa::Chunks chunks, unsigned uniformLane)
{
    uint64_t values[4];
    isa::Input inputs[4];
    for (size_t at = 0; at < rows.size(); ++at) {
        values[at] = rows[at].get(uniformLane);
        inputs[at] = uniform >> at & 1 ? isa::Input{values + at, true} : isa::Input{rows[at].data, false};
    }
    Row result = old;
    operation.vector(result.data, inputs, chunks, operation.variant);
    const unsigned end = std::min<unsigned>(Row::lanes, (std::bit_width(chunks.active) + 1) * isa::chunkLanes);
    for (unsigned lane = 0; lane < end; ++lane) {
        uint64_t expected = old.get(lane);
        if (chunks.active >> lane / 16 & 1 && (!chunks.masks || chunks.masks[lane / 16] >> lane % 16 & 1)) {
            for (size_t at = 0; at < rows.size(); ++at)
                if (!inputs[at].uniform)
                    values[at] = rows[at].get(lane);
            operation.scalar(&expected, values, operation.variant);
        }
        // Which of two NaNs comes out of a sum of doubles is not fixed.
        const auto isNan = [](uint64_t bits) { return std::isnan(std::bit_cast<double>(bits)); };
        if (result.get(lane) != expected &&
            !(isNan(result.get(lane)) && std::count_if(values, values + rows.size(), isNan) > 1))
            FAIL() << "lane " << lane << ", uniform " << uniform << std::hex << ": " << result.get(lane) << ", not "
                   << expected << ", for " << values[0] << ' ' << values[rows.size() > 1];
    }
}

/// The differential test sees only whichever function the device picks.
TEST(VectorFunctions, MeanWhatTheScalarOnesDo)
{
    std::vector<ptx::Module> modules;
    std::map<std::vector<std::string_view>, const ptx::Instruction *> instructions;
    for (const FormFamily &family : formFamilies()) {
        for (ptx::Function &function : modules.emplace_back(ptx::parse(moduleOf(family.forms))).functions) {
            cpu::rewrite::expand(function);
            cpu::rewrite::contract(function);
            for (const ptx::Instruction &instruction : function.body) {
                std::vector<std::string_view> key = instruction.modifiers;
                key.push_back(instruction.opcode);
                instructions.try_emplace(std::move(key), &instruction);
            }
        }
    }
    std::mt19937_64 engine(1);
    alignas(8) uint16_t masks[64];
    for (uint16_t &mask : masks)
        mask = uint16_t(engine());

    onEachSimdTarget([&] {
        size_t count = 0;
        for (const auto &[key, instruction] : instructions) {
            const std::optional<isa::Operation> operation = isa::decode(*instruction);
            if (!operation || !operation->vector)
                continue;
            SCOPED_TRACE(std::string(instruction->mnemonic));
            ++count;
            const unsigned first = engine() % operandLanes;
            std::vector<Row> rows;
            for (const Type type : operation->signature.inputs)
                rows.emplace_back(type, rows.size(), first);
            const Row old(operation->signature.outputs.at(0), 5, first);
            expectSameAsScalar(*operation, rows, old, 0, {~uint64_t{0}, nullptr}, 0);
            for (unsigned uniform = 0; uniform < 1u << rows.size(); ++uniform)
                for (const isa::Chunks chunks : {isa::Chunks{7, nullptr}, {0x2A, nullptr}, {0x33, masks}})
                    expectSameAsScalar(*operation, rows, old, uniform, chunks, engine() % Row::lanes);
        }
        EXPECT_GT(count, 400u);
    });
}

std::optional<isa::Operation> decoded(std::string_view mnemonic, size_t operands)
{
    ptx::Instruction instruction = ptx::instructionNamed(mnemonic);
    instruction.operands.resize(operands, {ptx::Operand::Kind::Register});
    return isa::decode(instruction);
}

TEST(Decoding, RefusesWhatItDoesNotKnow)
{
    EXPECT_TRUE(decoded("add.rn.f32", 3));
    EXPECT_FALSE(decoded("add.rn.f32", 2));
    EXPECT_FALSE(decoded("add.rs.f32", 3));
    EXPECT_FALSE(decoded("add.s16x2", 3));
    EXPECT_FALSE(decoded("max.relu.s32", 3));
    EXPECT_FALSE(decoded("max.f32", 4));
    EXPECT_FALSE(decoded("mul.wide.u64", 3));
    EXPECT_FALSE(decoded("cvt.rn.satfinite.e4m3x2.f32", 3));
}

/// Rows of mixed operands never take the shortcut for small ones. A quotient is likeliest wrong beside a multiple.
TEST(VectorFunctions, DivideWideIntegersOfEveryLength)
{
    onEachSimdTarget([] {
        std::mt19937_64 engine(2);
        std::vector<Row> rows(2, Row(Type::U64, 0, 0));
        for (unsigned bits = 1; bits <= 64; ++bits) {
            for (unsigned lane = 0; lane < Row::lanes; ++lane) {
                const uint64_t number = engine() >> (64 - bits);
                const uint64_t divisor = engine() >> (63 - engine() % bits);
                const uint64_t multiple = divisor ? number - number % divisor : number;
                rows[0].set(lane, lane % 3 == 0 ? number : multiple - (lane % 3 == 1 && multiple));
                rows[1].set(lane, divisor);
            }
            for (const char *mnemonic : {"div.u64", "div.s64", "rem.u64", "rem.s64"})
                for (const unsigned uniform : {0, 1, 2})
                    expectSameAsScalar(decoded(mnemonic, 3).value(), rows, rows[1], uniform, {~uint64_t{0}, nullptr},
                                       7);
        }
    });
}

/// The bounds are the ISA's, from the true value.
TEST(Approximations, StayWithinTheirBounds)
{
    constexpr double pi = std::numbers::pi;
    const struct {
        const char *mnemonic;
        double (*exact)(double);
        double least, most, relative, absolute;
    } cases[] = {
        {"ex2.approx.f32", std::exp2, -126, 127.9, 0x1p-23, 0},
        {"ex2.approx.f32", std::exp2, -152, -126, 0x1p-23, 0x1p-149},
        {"lg2.approx.f32", std::log2, 0.5, 2, 0, 0x1p-22},
        {"lg2.approx.f32", std::log2, 2, 1000, 0x1p-22, 0},
        {"lg2.approx.f32", std::log2, 1e-44, 1e-37, 0x1p-22, 0},
        {"sin.approx.f32", std::sin, -100 * pi, 100 * pi, 0, std::exp2(-21.41)},
        {"cos.approx.f32", std::cos, -100 * pi, 100 * pi, 0, std::exp2(-21.19)},
        {"tanh.approx.f32", std::tanh, -12, 12, 0x1p-11, 0},
        {"rsqrt.approx.f32", [](double x) { return 1 / std::sqrt(x); }, 1, 4, std::exp2(-22.9), 0},
    };
    for (const auto &each : cases) {
        const isa::Operation operation = decoded(each.mnemonic, 2).value();
        constexpr int steps = 100'003;
        for (int step = 0; step <= steps; ++step) {
            const auto x = float(each.least + (each.most - each.least) * step / steps);
            uint64_t value = std::bit_cast<uint32_t>(x);
            operation.scalar(&value, &value, operation.variant);
            const double exact = each.exact(x);
            ASSERT_NEAR(std::bit_cast<float>(uint32_t(value)), exact, each.relative * std::abs(exact) + each.absolute)
                << each.mnemonic << " of " << x;
        }
    }
}

} // namespace
} // namespace wg::test
