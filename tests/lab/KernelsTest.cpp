#include "core/compile/Compile.h"
#include "core/lab/Helpers.h"
#include "core/lab/Signature.h"
#include "tests/lab/Labs.h"

namespace wg::lab {
namespace {

Parameter value(const std::string &type, const std::string &name)
{
    return {name, type, false, false, *buffer::builtinType(type)};
}

Parameter pointer(const std::string &type, const std::string &name, bool isConst = false)
{
    return {name, type + " *", true, isConst, buffer::builtinType(type).value_or(buffer::ElementType())};
}

std::vector<BoundArgument> bound(const std::string &arguments, const std::vector<Parameter> &parameters,
                                 std::vector<Diagnostic> *warnings = nullptr)
{
    const Plan plan = planOf("//@ buffer float a[4][8]\n//@ launch k<<<1, 1>>>(" + arguments + ")");
    return bind(plan, plan.launches.at(0), {"k", parameters}, warnings);
}

TEST(Bind, ConvertsAsCppDoes)
{
    std::vector<Diagnostic> warnings;
    const auto arguments = bound("a + 2 * 3 - 1, &a[1][2], (float4 *)a, nullptr, 2.9, 3, {1, -1}",
                                 {pointer("float", "p"), pointer("void", "q"), pointer("float4", "v"),
                                  pointer("int", "none"), value("short", "s"), value("half", "h"), value("char2", "c")},
                                 &warnings);
    EXPECT_EQ(arguments[0].byteOffset, 20);
    EXPECT_EQ(arguments[1].byteOffset, 40);
    EXPECT_EQ(arguments[3].bytes, std::vector<std::byte>(8));
    EXPECT_EQ(arguments[4].bytes, (std::vector{std::byte{2}, std::byte{0}}));
    EXPECT_EQ(arguments[5].bytes, (std::vector{std::byte{0}, std::byte{0x42}}));
    EXPECT_EQ(arguments[6].bytes, (std::vector{std::byte{1}, std::byte{0xff}}));
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_EQ(warnings[0].message, "2.9 becomes 2 as `short s`");
}

TEST(Bind, RefusesWhatCppRefuses)
{
    const auto refusal = [](const char *arguments, const Parameter &parameter) {
        return errorOf([&] { bound(arguments, {parameter}); });
    };
    EXPECT_EQ(refusal("", value("int", "n")), "2:12: `k` takes 1 argument, but the launch gives 0");
    EXPECT_EQ(refusal("1, 2", value("int", "n")), "2:27: `k` takes 1 argument, but the launch gives 2");
    EXPECT_EQ(refusal("a", pointer("double", "p")),
              "2:24: `a` is a buffer of `float`, but the parameter is `double *p`");
    EXPECT_STARTS(refusal("a", pointer("float4", "p")), "2:24: `a` is a buffer of `float`");
    EXPECT_STARTS(refusal("a", value("size_t", "n")), "2:24: `a` is a buffer, but");
    EXPECT_STARTS(refusal("4", pointer("float", "p")), "2:24: `4` is a number, but");
    EXPECT_STARTS(refusal("4", value("float2", "v")), "2:24: `4` is one number, but");
}

TEST(Bind, FillsInDefaultArguments)
{
    const auto bindWithDefaults = [](const std::string &arguments, const char *kernel,
                                     const std::vector<Parameter> &parameters) {
        const Plan plan = planOf("//@ const N = 9\n//@ launch k<<<1, 1>>>(" + arguments + R"()
#define STEP (N + 1)
namespace n {
const int N = 2;
__global__ void __launch_bounds__(64) k(int, char = STEP, float * = NULL, char2 = {4, -1});
__global__ void k(int a, char b, float *c, char2 d) {}
}
const int N = 3;
template <int N> __global__ void t(int a = N, int b = 5) {}
)");
        std::string bytes;
        const std::string error = errorOf([&] {
            for (const BoundArgument &argument : bind(plan, plan.launches.at(0), {kernel, parameters}))
                bytes += std::to_string(int(argument.bytes.at(0))) + ' ';
        });
        return bytes.empty() ? error : bytes;
    };
    const std::vector ofK{value("int", "a"), value("char", "b"), pointer("float", "c"), value("char2", "d")};
    EXPECT_EQ(bindWithDefaults("1", "n::k", ofK), "1 3 0 4 ");
    EXPECT_EQ(bindWithDefaults("1, 7", "n::k", ofK), "1 7 0 4 ");
    EXPECT_EQ(bindWithDefaults("", "n::k", ofK), "2:12: `n::k` takes 4 arguments, but the launch gives 0");
    const std::vector ofT{value("int", "a"), value("int", "b")};
    EXPECT_EQ(bindWithDefaults("1", "t<8>", ofT), "1 5 ");
    EXPECT_STARTS(bindWithDefaults("", "t<8>", ofT), "2:12: a directive cannot work out `N`, the default of `a`");
}

std::string proposed(const std::string &source, const std::vector<Parameter> &parameters)
{
    const Signature signature{"k", parameters, int(std::ranges::count(source, '\n')) + 1};
    std::string text;
    for (const DirectiveBody &directive : propose(planOf(source), signature).directives)
        text += "//@ " + toText(directive) + "\n";
    const Plan plan = planOf(source + "\n" + text);
    EXPECT_EQ(bind(plan, plan.launches.back(), signature).size(), parameters.size());
    return text;
}

TEST(Propose, FollowsNamesAndTheIndicesInUse)
{
    EXPECT_EQ(proposed("k() { blockIdx.x; }", {pointer("float", "out"), pointer("int", "x", true),
                                               value("float", "alpha"), value("int", "n")}),
              "//@ const n = 1024\n//@ buffer float out[n] = zeros\n//@ buffer int x[n] = randint(0, 10, 2)\n//@ "
              "launch k<<<ceil_div(n, 256), 256>>>(out, x, 2.0, n)\n");
    EXPECT_EQ(proposed("#define TILE 12\nk() { blockIdx.y; }",
                       {pointer("float", "image"), value("int", "width"), value("int", "height")}),
              "//@ const width = 72\n//@ const height = 72\n//@ buffer float image[height][width] = rand(1)\n"
              "//@ launch k<<<dim3(ceil_div(width, TILE), ceil_div(height, TILE)), dim3(TILE, TILE)>>>(image, width, "
              "height)\n");
    EXPECT_EQ(proposed("//@ buffer float a[9]\nk() { threadIdx.x; }", {pointer("float", "a")}),
              "//@ launch k<<<1, 256>>>(a)\n");
    EXPECT_TRUE(
        proposed("__global__ void k(float alpha = 0.25f) {}", {value("float", "alpha")}).ends_with("(0.25f)\n"));
}

TEST(Propose, TakesAPointersRoleFromWhatTheKernelDoesWithIt)
{
    const std::tuple<const char *, const char *, const char *> cases[] = {
        {"y", "y[i] = 2 * x[i];", "an output: `float y[n] = zeros`"},
        {"y", "if (i == 0) *y = 1;", "an output"},
        {"y", "y[x[i]].a = s.y[i];", "an output"},
        {"y", "atomicAdd(&y[0], 1); atomicMax(y, 2);", "an output"},
        {"y", "y[i] *= 2;", "changed in place: `float y[n] = rand(1)`"},
        {"y", "y[i] += x[i];", "changed in place"},
        {"y", "y[i] <<= 1;", "changed in place"},
        {"y", "y[i] = a * x[i] + y[i];", "changed in place"},
        {"sums", "sums[i] += x[i];", "an output"},
        {"counts", "if (counts[i] == 0 && counts[i] <= 1) x[i] = 1 & counts[i];", "an input: `float counts[n] = rand"},
        {"y", "helper(y + i);", "may be read or written"},
        {"y", "float *row = &y[i];", "may be read or written"},
    };
    for (const auto &[name, body, role] : cases) {
        const Proposal proposal =
            propose(planOf(std::string("k() { ") + body + " }"), {"k", {pointer("float", name)}, 1});
        EXPECT_NE(proposal.assumptions.back().find(role), std::string::npos) << body << proposal.assumptions.back();
    }
}

TEST(Propose, MakesRoomForWhatTheKernelReaches)
{
    const auto has = [](const std::string &text, const char *piece) {
        return testing::AssertionResult(text.find(piece) != text.npos) << text;
    };
    EXPECT_TRUE(has(proposed("k() { int r = blockIdx.x * blockDim.x + threadIdx.x; for (int c = 0; c < n; ++c) out[r] "
                             "+= A[r * n + c]; }",
                             {pointer("float", "out"), pointer("float", "A"), value("int", "n")}),
                    "out[n] = zeros\n//@ buffer float A[n][n] ="));
    EXPECT_TRUE(has(proposed("k() { int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y; int at = "
                             "(y * w + x) * 3; rgb[at + 2]; }",
                             {pointer("char", "rgb"), value("int", "w"), value("int", "h")}),
                    "rgb[h][w][3]"));
    EXPECT_TRUE(has(proposed("k() { int r = blockIdx.x * blockDim.x + threadIdx.x; rowPtr[r + 1]; }",
                             {pointer("int", "rowPtr"), value("int", "n")}),
                    "rowPtr[n + 1]"));
    EXPECT_TRUE(has(proposed("k() { __shared__ float s[128]; blockIdx.x; }", {pointer("float", "a")}), ", 128>>>"));
    EXPECT_TRUE(has(proposed("//@ buffer float a[8]\nk() { blockIdx.x; }", {pointer("float", "a"), value("int", "n")}),
                    "const n = 8\n"));
}

std::vector<Diagnostic> compileHelpers(const std::string &source, bool needsLabSource)
{
    const Helpers helpers = makeHelpers(planOf(source));
    EXPECT_EQ(helpers.needsLabSource, needsLabSource);
    return compile::compile({.source = (needsLabSource ? source : "") + helpers.source, .wantsSignatures = false})
        .diagnostics;
}

TEST(Helpers, CompileWhateverThingsAreCalled)
{
    const auto diagnostics = compileHelpers(R"(//@ const half = 2
//@ const big = 1 << 40
//@ const M_PI = 3.0
//@ buffer float y1[4][3] = i * half + j * M_PI + SCALE
//@ buffer float sqrt[4] = sqrt(i) + pow(2, i) + pow(0.5f, i) + ceil_div(i, 2) + count(y1)
//@ buffer int2 signal[4] = {i, -i}
//@ buffer int min[4] = min(i, 2)
//@ buffer half h[4] = y1[i][0]
//@ buffer size_t sum[4] = sizeof(char[sizeof(half) == 4 && sizeof(big) == 8 && sizeof(SCALE) == 4 ? 1 : -1])
//@ expect sum[x] = sum[x] + sum(k, 3, sum(m, k, y1[m][k] * signal[x].y)) + min(min[x], 1) + sum(k, 4, h[k])
#define SCALE 0.5f
)",
                                            false);
    for (const Diagnostic &diagnostic : diagnostics)
        ADD_FAILURE() << describe(diagnostic);
    EXPECT_TRUE(
        compileHelpers("//@ buffer float a[4] = twice(i)\n__device__ float twice(float x) { return 2 * x; }", true)
            .empty());
}

TEST(Helpers, ErrorsStandAtTheDirective)
{
    const auto diagnostics =
        compileHelpers("\n//@ buffer int a[4] = oops\n//@ expect a[i] = sum(k, 4, a[k] * typo) + lost", false);
    ASSERT_EQ(diagnostics.size(), 3);
    EXPECT_STARTS(describe(diagnostics[0]), "2:23:");
    EXPECT_STARTS(describe(diagnostics[1]), "3:36:");
    EXPECT_STARTS(describe(diagnostics[2]), "3:44:");
}

} // namespace
} // namespace wg::lab
