#include "tests/support/Ptx.h"
#include "core/base/Diagnostic.h"
#include "core/ptx/DebugInfo.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <random>

namespace wg::ptx {
namespace {

using Kind = Operand::Kind;

Module parseKernel(const std::string &body, const std::string &before = {})
{
    return parse(".version 9.4\n.target sm_80\n.address_size 64\n" + before +
                 "\n.visible .entry k(.param .u64 .ptr .global .align 16 p) .maxntid 64, 2 {\n"
                 ".reg .pred %p<3>; .reg .b32 %r<100>; .reg .b64 %rd<9>;\n" +
                 body + "\n}");
}

const DebugVariable &variableNamed(const DebugFunction &function, std::string_view name)
{
    const auto found = std::ranges::find(function.variables, name, &DebugVariable::name);
    if (found == function.variables.end())
        throw std::runtime_error("no variable " + std::string(name));
    return *found;
}

TEST(Parse, ReadsEveryKindOfOperand)
{
    const Module module = parseKernel(R"(
        @!%p1 ld.global.L2::128B.v2.f32 {%r7, _}, [%rd1+-8];
        shfl.sync.down.b32 %r1|%p2, %r7.b0, WARP_SZ, (1 << 5) - 1, -1;
        mad.f32 %r1, 0f3F800000, -1.5e+1, %tid.x;)");
    const Function &kernel = module.functions.at(0);
    EXPECT_FALSE(module.isDebug);
    EXPECT_EQ(kernel.maxThreads, (Dim3{64, 2, 1}));
    EXPECT_EQ(kernel.variables.at(0).space, Space::Param);
    EXPECT_EQ(kernel.variables[0].alignment, 8U);
    EXPECT_EQ(kernel.registers.size(), 5U);

    const Instruction &load = kernel.body.at(0);
    EXPECT_EQ(load.mnemonic, "ld.global.L2::128B.v2.f32");
    EXPECT_EQ(load.types, std::vector{Type::F32});
    EXPECT_TRUE(load.guard->negated);
    EXPECT_EQ(load.operands[0].items.at(1).kind, Kind::Sink);
    EXPECT_TRUE(load.operands[1].bracketed);
    EXPECT_EQ(load.operands[1].value, -8);

    const std::vector<Operand> &shuffle = kernel.body.at(1).operands;
    EXPECT_EQ(shuffle[0].items.size(), 2U);
    EXPECT_EQ(shuffle[1].name, "b0");
    EXPECT_EQ(shuffle[1].index, load.operands[0].items[0].index);
    EXPECT_EQ((std::vector{shuffle[2].value, shuffle[3].value, shuffle[4].value}), (std::vector<int64_t>{32, 31, -1}));

    const std::vector<Operand> &mad = kernel.body.at(2).operands;
    EXPECT_EQ(mad[1].kind, Kind::Float32);
    EXPECT_EQ(std::bit_cast<double>(mad[2].value), -15.0);
    EXPECT_EQ(mad[3].name, "%tid.x");
}

TEST(Parse, KeepsTheNamesOfInlineAssemblyApart)
{
    const std::string block = "{ .reg .u32 t, u; .reg .v2 .b32 v; bra done; mov.b32 t, v.y; done: }\n";
    const Module module = parseKernel(block + block + "table: .branchtargets out, out; brx.idx %r1, table; out: ret;");
    const Function &kernel = module.functions.at(0);
    const auto target = [&](const Operand &label) { return kernel.labels.at(label.index).instruction; };
    EXPECT_EQ(target(kernel.body[0].operands[0]), 2U);
    EXPECT_EQ(target(kernel.body[2].operands[0]), 4U);
    EXPECT_NE(kernel.body[1].operands[0].index, kernel.body[3].operands[0].index);
    EXPECT_EQ(kernel.body[1].operands[1].kind, Kind::Register);
    EXPECT_EQ(target(kernel.body[4].operands[1].items.at(1)), 5U);
}

TEST(Parse, ReadsInitialValuesAndAddresses)
{
    const Module module = parseKernel("call f;", R"(.func f();
        .const .f32 w[4] = {1.0, 0f40000000};
        .global .u64 table[] = {f, generic(w)+4};
        .global .attribute(.managed) .u8 packed[2] = {7, 0xFF00(generic(w)+8)};
        .extern .shared .align 16 .b8 dynamic[];)");
    EXPECT_EQ(module.variables.at(0).bytes, 16U);
    EXPECT_EQ(module.variables[0].initialBytes.at(3), std::byte{0x3f});
    const Relocation &second = module.variables.at(1).relocations.at(1);
    EXPECT_TRUE(second.offset == 8 && second.target.value == 4 && module.variables[1].bytes == 16);
    const Relocation &part = module.variables.at(2).relocations.at(0);
    EXPECT_TRUE(module.variables[2].isManaged && part.firstByte == 1 && part.bytes == 1 && part.offset == 1);
    EXPECT_TRUE(module.variables.at(3).isExtern);
    EXPECT_EQ(module.findFunction("k")->body.at(0).operands.size(), 3U);
}

TEST(Parse, FollowsInliningToTheOutermostLine)
{
    const Module module = parseKernel(R"(.loc 1 9 1
        .loc 1 5 2, function_name $L__info_string0, inlined_at 1 9 1
        .loc 2 3 4, function_name $L__info_string0+3, inlined_at 1 5 2
        ret;)",
                                      R"(.file 1 "/a\320\227\\b.cu")");
    EXPECT_EQ(module.functions.at(0).body.at(0).location, (Location{2, 3, 4}));
    EXPECT_EQ(module.functions[0].body[0].outermost, (Location{1, 9, 1}));
    EXPECT_EQ(module.files.at(1), "/aЗ\\b.cu");
}

TEST(Parse, RefusesWhatIsNotPtx)
{
    EXPECT_THROW(parse("int main() {}"), Error);
    EXPECT_THROW(parseKernel("bra nowhere;"), Error);
    EXPECT_THROW(parseKernel("mov.b32 %r1, " + std::string(100'000, '(')), Error);
}

const char *const describedSource = R"(
struct Particle { float position[3]; int charge : 3; Particle *next; };
__constant__ double weights[2][3];
__device__ __forceinline__ int triple(int z) { int w = z * 3; return w; }
__global__ void k(const Particle *particles, float *out) {
    __shared__ short tile[4][8], count;
    extern __shared__ float rest[];
    float window[5];
    for (int i = 0; i < 5; ++i)
        window[i] = triple(i) + tile[i][0] + rest[i] + count;
    out[0] = window[particles->charge] + weights[1][1];
})";

TEST(DebugInfo, DescribesTypesVariablesAndScopes)
{
    const Module module = parse(test::debugPtx(describedSource));
    const DebugInfo info = readDebugInfo(module);
    const Function &kernel = *module.findFunction("_Z1kPK8ParticlePf");
    const DebugFunction &described = info.functions.at(&kernel - module.functions.data());
    EXPECT_EQ(described.name, "k");

    const DebugVariable &particles = described.variables.at(0);
    EXPECT_TRUE(particles.isParameter);
    EXPECT_EQ(info.spell(particles.type), "const Particle *");
    const DebugType &particle = info.plain(info.plain(particles.type).target);
    EXPECT_EQ(particle.members.at(1).bitSize, 3U);
    EXPECT_EQ(particle.members[1].bitOffset, 0U);
    EXPECT_EQ(particle.members.at(2).offset, 16U);

    const DebugVariable &window = variableNamed(described, "window");
    EXPECT_EQ(info.spell(window.type), "float[5]");
    EXPECT_EQ(window.locations.at(0).kind, DebugLocation::Kind::LocalVariable);
    EXPECT_GT(variableNamed(described, "i").locations.size(), 1U);
    const DebugScope &inlined = described.scopes.at(variableNamed(described, "z").scope);
    EXPECT_EQ(inlined.inlinedFunction, "triple");
    EXPECT_EQ(inlined.call.line, 10);

    std::vector<std::string> shared;
    for (const auto &[symbol, variable] : info.shared)
        shared.push_back(variable.name + ": " + info.spell(variable.type));
    EXPECT_EQ(shared, (std::vector<std::string>{"tile: short[4][8]", "count: short", "rest: float[]"}));
    EXPECT_EQ(variableNamed(described, "tile").locations.size(), 1U);
    EXPECT_EQ(info.spell(info.variables.at(0).type), "double[2][3]");
}

TEST(DebugInfo, NamesSymbols)
{
    EXPECT_EQ(sourceName("_ZN2ns1kIfLi4EEEvPT_"), "ns::k<float, 4>");
    EXPECT_EQ(sourceName("_ZZ1kPfE4tile"), "tile");
    EXPECT_EQ(sourceName("_ZN35_GLOBAL__N__00000000_4_a_cu__Z3prei2akEPi"), "ak");
    EXPECT_EQ(sourceName("_ZN33_INTERNAL_00000000_4_a_cu__Z3prei35_GLOBAL__N__00000000_4_a_cu__Z3prei2anE"), "an");
    EXPECT_EQ(sourceName("plain"), "plain");
}

TEST(Parse, DamagedTextIsReadOrRefused)
{
    const std::string whole = test::debugPtx(describedSource);
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 600; ++round) {
        std::string text = whole;
        const size_t at = random() % text.size();
        text.replace(at, random() % 12, whole.substr(random() % whole.size(), random() % 12));
        try {
            const Module module = parse(text);
            EXPECT_EQ(readDebugInfo(module).functions.size(), module.functions.size());
        } catch (const Error &) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 0);
}

} // namespace
} // namespace wg::ptx
