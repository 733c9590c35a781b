#include "core/compile/Compile.h"
#include "core/compile/Source.h"
#include "core/compile/scan/Scan.h"
#include "core/ptx/Module.h"

#include <QDir>
#include <QTemporaryDir>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

namespace wg::compile {
namespace {

using namespace std::string_literals;

std::string problems(const Result &result)
{
    std::string text;
    for (const Diagnostic &diagnostic : result.diagnostics) {
        text += diagnostic.file + ':' + std::to_string(diagnostic.line) + ':' + std::to_string(diagnostic.column) +
                ": " + diagnostic.message + (diagnostic.notes.empty() ? "" : " | " + diagnostic.notes[0]) + '\n';
    }
    return text;
}

std::string problemsOf(const std::string &source, const std::vector<Name> &kernels = {})
{
    return problems(compile({.source = source, .output = Output::Diagnostics, .kernels = kernels}));
}

std::string signatureOf(const Kernel *kernel)
{
    std::string text;
    for (const Parameter &parameter : kernel ? kernel->parameters : std::vector<Parameter>())
        text += parameter.spelling + '|' + parameter.name + '|' + std::to_string(parameter.type.bytes) + ' ';
    return text;
}

#define EXPECT_SAYS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

TEST(Decode, GivesTheCleanText)
{
    EXPECT_EQ(decodeSource("\xEF\xBB\xBF// \xE9\r\na\rb\n"), "// \xE9\na\nb\n");
    EXPECT_EQ(decodeSource("\xFF\xFE\x17\x04\r\0\n\0"s), "З\n");
    EXPECT_EQ(decodeSource("\xFE\xFF\0a"s), "a");
    EXPECT_THROW(decodeSource("a\0b\0"s), Error);
    EXPECT_THROW(decodeSource(std::string(maxSourceBytes + 1, ' ')), Error);
    EXPECT_EQ(compile({.source = "// \xFF\n__global__ void k() {}"}).kernels.size(), 1U);
}

TEST(Outline, SeesMainAndKernels)
{
    EXPECT_TRUE(outline("int main(void) { return 0; }").hasMain);
    EXPECT_FALSE(outline("// int main() {}\n#if 0\nint main() {}\n#endif\nnamespace a { void main() {} }").hasMain);
    EXPECT_TRUE(outline("#define KERNEL __global__ void\nKERNEL k() {}").hasKernels);
}

TEST(Hiding, CompilesEverySampleProgram)
{
    const QFileInfoList files = QDir(WARPGLASS_SOURCE_DIR "/tests/cases/programs").entryInfoList({"*.cu"});
    ASSERT_FALSE(files.isEmpty());
    for (const QFileInfo &file : files)
        EXPECT_EQ(problemsOf(readSource(file.filePath().toStdString())), "") << qPrintable(file.fileName());
}

TEST(Hiding, KeepsWhatKernelsNeedAndNothingElse)
{
    const Result result = compile({.source = R"cuda(
#include <vector>
#include "cuda_runtime.h"
#include <opencv2/core.hpp>
using namespace std;
using namespace std::chrono;
using std::cout;
using std::uint16_t;
#define HD __host__ __device__ inline
#define DEFINE(name, op) __global__ void name(float *p) { *p = *p op 2; }
#define BEGIN namespace inner {
#define END }
#ifdef __cplusplus
extern "C" {
#endif
typedef struct { float x, y; } Point, *Points;
typedef float (*Fold)(float, float);
#ifdef __cplusplus
}
#endif
const std::string name = R"x(} " {)x";
const int count = atoi(getenv("N"));
static const dim3 block(16, 16);
enum class Mode : uint8_t { Fast, Exact };
enum { Tile = 1'024 / 64 };
constexpr int twice(int v) { return 2 * v; }
static_assert(twice(Tile) == 32, "size");
template <class T, int N = (3 > 2)> struct Box : Point {
    Box() = default;
    explicit Box(const vector<T> &v) : Point{v[0], v[1]}, value{v[2]} { cout << '}'; }
    ~Box() noexcept(false) try { throw 1; } catch (...) {}
    friend ostream &operator<<(ostream &o, const Box &b) { return o << b.x; }
    HD T operator()(T v) const { return v + value; }
private:
    T value;
};
struct Image { vector<float> pixels; };
#if defined(FAST)
void report(int a) {
#else
void report() {
#endif
    puts("{");
}
#if 0
it's { not code
#endif
DEFINE(doubled, *)
BEGIN
HD float half_of(float v) { return v / 2; }
END
__global__ void __launch_bounds__(twice(64)) k(Points p, Box<float> box, int count, Mode name, Fold Image) {
    __shared__ uint16_t block[Tile];
    block[count] = std::min(INT_MAX, count) + (name == Mode::Fast);
    float low = -INFINITY, high = FLT_MAX;
    swap(low, high);
    p->x = box(inner::half_of(std::sqrt(block[0] * float(M_PI)))) + Image(low, NAN) + offsetof(Point, y);
}
int main() { k<<<1, 1>>>(0, {}, 0, Mode::Fast, 0); }
)cuda"});
    EXPECT_EQ(problems(result), "");
    ASSERT_EQ(result.kernels.size(), 2U);
    EXPECT_EQ(signatureOf(&result.kernels[0]), "float *|p|4 ");
    EXPECT_EQ(result.kernels[1].line, 52);
}

TEST(Hiding, StandardNamesGoWithNvidiasHeaders)
{
    EXPECT_EQ(problemsOf(R"(
#include <cuda_fp16.h>
#include <limits>
typedef unsigned long long uint64_t;
__global__ void k(half *h, uint64_t *u, std::int32_t *i) {
    *h = std::numeric_limits<float>::max() + INFINITY;
    h[1] = sqrt(*i) + std::pow(2, *i) + fmax(1.f, 2.0) + floor(*u);
    static_assert(sizeof(pow(2.f, 2.f)) == 4 && sizeof(sqrt(2.f)) == 4 && sizeof(sqrt(2)) == 8);
    atomicAdd(u, UINT_MAX + std::is_same_v<int, int32_t> + *i);
})"),
              "");
}

TEST(Hiding, MistakesAroundKernelsStillShow)
{
    EXPECT_SAYS(problemsOf("__global__ void k(int *p) {\n *p = 0; }\n *p = 1;\n}"), ":4:");
    EXPECT_SAYS(problemsOf("struct A { flot x; };\n__global__ void k(A *a) {}"), ":1:12: identifier \"flot\"");
    EXPECT_SAYS(problemsOf("const int n = 5\n__global__ void k() {}"), ":2:");
    EXPECT_SAYS(problemsOf("#define N 64\nstatic_assert(N <= 32, \"too wide\");"), "too wide");
}

TEST(Hiding, AnyTextIsScanned)
{
    const std::vector<std::string> pieces = {
        "{",         "}",        "(",           ")",         "[",         "<",          ">",
        ";",         ",",        "=",           ":",         "\"",        "'",          "/*",
        "//",        "\\",       "\n",          "R\"(",      "struct ",   "a ",         "namespace ",
        "template ", "operator", "__global__ ", "\n#if 0\n", "\n#else\n", "\n#endif\n", "\n#define a",
        "\n#line ",  "1",        "extern ",     "catch",     "enum ",     "inline "};
    std::mt19937 random(1);
    for (int round = 0; round < 20'000; ++round) {
        std::string text;
        for (auto count = random() % 16; count > 0; --count)
            text += pieces[random() % pieces.size()];
        const Scan scan(text, "a.cu");
        size_t end = 0;
        for (const Declaration &declaration : scan.declarations) {
            ASSERT_TRUE(end <= declaration.range.begin && declaration.range.begin < declaration.range.end) << text;
            end = declaration.range.end;
        }
        ASSERT_LE(end, scan.lexed.code.size() - 2) << text;
    }
    std::string deep;
    for (int depth = 0; depth < 100'000; ++depth)
        deep += "struct A {";
    EXPECT_SAYS(problemsOf(deep), "nested more than");
}

TEST(Headers, AreFoundHiddenAndBlamed)
{
    const QTemporaryDir temporary;
    const std::string folder = temporary.path().toStdString() + "/Задания 課題";
    QDir().mkpath(QString::fromStdString(folder + "/lib"));
    std::ofstream(folder + "/lib/a.h") << "#pragma once\r\n#include \"b.h\"\r\nvoid show() { std::cout << 1; }";
    std::ofstream(folder + "/lib/b.h") << "#ifndef B\n#define B\n#include \"a.h\"\n"
                                          "__device__ __noinline__ int f(int v) { return v + WRONG; }\n#endif\n";
    Request request{"#ifdef NEVER\n#include \"lib/a.h\"\n#endif\n#include \"lib\\a.h\"\n#include \"lib/b.h\"\n"
                    "__global__ void k(int *p) { *p = f(*p) + ALSO; }",
                    folder + "/main.cu"};
    EXPECT_EQ(problems(compile(request)), folder + "/lib/b.h:4:51: identifier \"WRONG\" is undefined\n"
                                                   ":6:42: identifier \"ALSO\" is undefined\n");
    request.options = {"-D", "WRONG=1", "-DALSO=2", "-O3", "-arch=sm_61"};
    const Result result = compile(request);
    ASSERT_EQ(problems(result), "");
    EXPECT_EQ(result.headers.size(), 2U);
    EXPECT_EQ(ptx::parse(result.ptx).files.at(1), request.path);
    EXPECT_SAYS(problemsOf("\n#include \"missing.h\""), ":2:");
}

TEST(Diagnostics, ExplainCommonMistakes)
{
    const auto inKernel = [](const std::string &statement) {
        return problemsOf("int scale; float f(float v) { return v; }\n__global__ void k(float *total) {\n" + statement +
                          "\n}");
    };
    EXPECT_EQ(inKernel("\t*total = threadidx.x;"),
              ":3:11: identifier \"threadidx\" is undefined | Did you mean \"threadIdx\"?\n");
    EXPECT_SAYS(inKernel("*totl = 1;"), "Did you mean \"total\"?");
    EXPECT_SAYS(inKernel("*total = f(1);"), "\"f\" is a host function");
    EXPECT_SAYS(inKernel("*total = scale;"), "\"scale\" is a host variable");
    EXPECT_SAYS(inKernel("int *p = total; *p = 1;"), "float * cannot stand for int *");
    EXPECT_SAYS(inKernel("total[blockIdx.x * blockDim.x + threadIdx] = 1;"), "write .x");
    EXPECT_SAYS(inKernel("std::cout << 1;"), "printf");
    EXPECT_SAYS(inKernel("*total =\u00a01;"), "invisible character here (U+00A0)");
    EXPECT_SAYS(inKernel("int ке;"), ":3:5: the character к is not allowed in code");
    EXPECT_SAYS(inKernel("/* 課題 */ nope = 1;"), ":3:14: identifier");
    EXPECT_EQ(inKernel("printf(“a”);"), ":3:8: the character “ is not allowed in code | It is a curly quote, as word "
                                        "processors and web pages make. Type a straight one: \" or '.\n");
}

TEST(Diagnostics, PointAtTheLaunchOrTheOption)
{
    const std::string source = "namespace n { __global__ void inner() {} }\n__global__ void add() {}\n"
                               "template <class T> __global__ void t() {}\nvoid host() {}\n__device__ void helper() {}";
    const auto launching = [&](const std::string &name) {
        return problems(
            compile({.source = source, .kernels = {{"add", 7, 1}, {"add", 8, 1}, {name, 9, 12}, {"t<int>", 10, 1}}}));
    };
    EXPECT_EQ(launching("ad"), ":9:12: There is no kernel named ad. Did you mean add?\n");
    EXPECT_SAYS(launching("inner"), ":9:12: inner is in a namespace");
    EXPECT_SAYS(launching("t"), ":9:12: t is a template");
    EXPECT_SAYS(launching("host"), ":9:12: host is not a kernel");
    EXPECT_SAYS(launching("helper"), ":9:12: helper is not a kernel");
    EXPECT_SAYS(problems(compile({.source = source, .options = {"--fastest"}, .optionsLine = 3})),
                ":3:0: unrecognized");
    EXPECT_SAYS(problems(compile({.source = source, .architecture = 20})), "compute capability 2.0");
    EXPECT_SAYS(problems(compile({.source = source, .types = {{"Nope", 4, 5}}})), ":4:");
}

TEST(Diagnostics, PlaceTheOptimisersWarningsAndNameWhatIsUnsupported)
{
    EXPECT_TRUE(
        problems(compile({.source = "__constant__ int c[4];\n__global__ void k(int *p) { int *q = c; q[*p] = 1; }"}))
            .starts_with(":2:"));
    EXPECT_SAYS(problemsOf("__global__ void c() {}\n__global__ void k() { c<<<1, 1>>>(); }"),
                ":2:23: Warpglass does not support dynamic");
    EXPECT_EQ(problemsOf("__global__ void k(long long *p) { *p = __int128(*p) * *p >> 64; }"), "");
}

TEST(Cubin, HasResourcesAndTheErrorsOfPtxas)
{
    const auto withShared = [](const std::string &count) {
        return compile({.source = "\n__global__ void k(int *p) { __shared__ int s[" + count +
                                  "]; s[*p] = 1; __syncthreads(); *p = s[3]; }",
                        .output = Output::Cubin});
    };
    const Result result = withShared("10");
    EXPECT_TRUE(result.cubin.starts_with("\177ELF"));
    EXPECT_EQ(result.kernels.at(0).resources.staticSharedBytes, 40U);
    EXPECT_GT(result.kernels[0].resources.registers, 0);
    EXPECT_EQ(problems(withShared("20000")), ":2:0: k has 80000 bytes of __shared__ arrays, and the limit is 49152\n");
}

TEST(Signatures, ComeFromSymbolsForBuiltInTypes)
{
    const Result result = compile({.source = R"(
typedef double real;
namespace n { template <class T, int N> __global__ void t(const T *__restrict__ in, real rows[][N], size_t, uchar3 c = {}) {} }
extern "C" __global__ void c(long unsigned long *a, float const b[], unsigned n) {}
__constant__ float weights[3][4];)",
                                   .kernels = {{"n::t<short,4>"}},
                                   .variables = {"weights", "other"}});
    const std::string sizeType = std::is_same_v<size_t, unsigned long> ? "unsigned long" : "unsigned long long";
    EXPECT_EQ(signatureOf(result.findKernel("n::t<short,4>")),
              "const short *|in|2 double (*)[4]|rows|8 " + sizeType + "||8 uchar3|c|3 ");
    EXPECT_EQ(signatureOf(result.findKernel("c")), "unsigned long long *|a|8 const float *|b|4 unsigned int|n|4 ");
    EXPECT_EQ(*result.findVariable("weights"),
              (Variable{"weights", "weights", true, false, 48, {"float", Scalar::Float, 4}}));
}

TEST(Signatures, ComeFromDebugInformationForTheRest)
{
    const Result result = compile({.source = R"(
typedef struct { char tag; float2 at; short w[2]; } Cell;
template <class T> struct Unused { T d; bool b; };
enum Mode { A };
__device__ Cell table[2];
__global__ void k(const Cell *cells, Cell, Mode mode, float **rows) {})",
                                   .types = {{"Cell"}, {"Unused<double>"}},
                                   .variables = {"table"}});
    ASSERT_EQ(problems(result), "");
    EXPECT_EQ(signatureOf(result.findKernel("k")), "const Cell *|cells|24 Cell||24 Mode|mode|4 float **|rows|8 ");
    const Type cell{"Cell",
                    Scalar::Other,
                    24,
                    {{"tag", Scalar::Signed, 1, 0},
                     {"at.x", Scalar::Float, 4, 8},
                     {"at.y", Scalar::Float, 4, 12},
                     {"w[0]", Scalar::Signed, 2, 16},
                     {"w[1]", Scalar::Signed, 2, 18}}};
    EXPECT_EQ(result.types.at("Cell"), cell);
    EXPECT_EQ(result.kernels.at(0).parameters.at(0).type, cell);
    EXPECT_TRUE(result.kernels[0].parameters[0].isConst);
    EXPECT_EQ(result.types.at("Unused<double>").bytes, 16U);
    ASSERT_EQ(result.variables.size(), 1U);
    EXPECT_EQ(result.variables[0].element, cell);
}

} // namespace
} // namespace wg::compile
