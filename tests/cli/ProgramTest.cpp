#include "tests/cli/Cli.h"

using namespace wg::test;

namespace {

class Program : public Cli
{
protected:
    /// The runtime is built once for all of these tests.
    Program() { m_environment.insert("XDG_CACHE_HOME", QFileInfo(WARPGLASS_CLI).dir().filePath("../test-cache")); }

    /// The statements start on line 5.
    Outcome runMain(const QByteArray &statements, const QStringList &options = {})
    {
        return runLab("#include <stdio.h>\n"
                      "__global__ void twice(int *p, int n) { if (threadIdx.x < n) p[threadIdx.x] *= 2; }\n"
                      "int main() {\n"
                      "int h[8] = {1, 2, 3, 4, 5, 6, 7, 8}, *d; cudaMalloc((void **)&d, sizeof h); cudaMemcpy(d, h, "
                      "sizeof h, cudaMemcpyHostToDevice);\n" +
                          statements + "\n}",
                      options);
    }

    static QString summary(const Outcome &outcome)
    {
        QString text = QString::number(outcome.exitCode);
        for (const QJsonValue finding : outcome["findings"].toArray())
            text += QString(" %1:%2").arg(finding["kind"].toString()).arg(finding["line"].toInt());
        return text;
    }
};

struct HostMistake {
    const char *name;
    const char *statements;
    const char *summary;
    const char *words;
};

void PrintTo(const HostMistake &mistake, std::ostream *stream)
{
    *stream << mistake.name;
}

class ProgramMistake : public Program, public testing::WithParamInterface<HostMistake>
{
};

} // namespace

TEST_P(ProgramMistake, IsNamedAtItsLine)
{
    const Outcome outcome = runMain(GetParam().statements, {"--timeout", "60"});
    EXPECT_EQ(summary(outcome), GetParam().summary) << outcome;
    EXPECT_TRUE(says(outcome.finding(), GetParam().words));
}

// clang-format off
INSTANTIATE_TEST_SUITE_P(Programs, ProgramMistake, testing::Values(
    HostMistake{"Leak", "", "0 leak:4", "d (32 bytes) is never freed"},
    HostMistake{"DoubleFree", "cudaFree(d);\ncudaFree(d);", "1 api-misuse:6", "freed on line 5"},
    HostMistake{"LargeBlock", "twice<<<1, 2048>>>(d, 8);\ncudaFree(d);", "1 api-misuse:5", "does not check"},
    HostMistake{"LongCopy", "if (cudaMemcpy(h, d, 64, cudaMemcpyDeviceToHost)) return 3;", "1 api-misuse:5", "d has only 32"},
    HostMistake{"ShortCopy", "cudaMemcpy(h, d, 8, cudaMemcpyDeviceToHost);\ncudaFree(d);", "1 api-misuse:5", "8 * sizeof(int)"},
    HostMistake{"MissingWait", "int *m; cudaMallocManaged(&m, 4); *m = 1;\ntwice<<<1, 1>>>(m, 1);\nprintf(\"%d\", *m);\ncudaDeviceReset();", "1 api-misuse:7", "cudaDeviceSynchronize"},
    HostMistake{"Assertion", "\nassert(h[0] == 2);", "1 host-crash:6", "h[0] == 2"},
    HostMistake{"BadHostPointer", "\ncudaMemcpy((void *)0x100000, d, 32, cudaMemcpyDeviceToHost);", "1 host-crash:6", "cudaMemcpy was given"}),
    testing::PrintToStringParamName());
// clang-format on

TEST_F(Program, ErrorsHaveCudasCodesAndStick)
{
    const Outcome outcome = runMain(R"(
#define SHOW(call) printf("%s@%d ", cudaGetErrorName(call), __LINE__)
SHOW(cudaSetDevice(7)); SHOW(cudaPeekAtLastError()); SHOW(cudaGetLastError()); SHOW(cudaGetLastError());
twice<<<1, 1>>>(nullptr, 1);
SHOW(cudaGetLastError()); SHOW(cudaDeviceSynchronize()); SHOW(cudaGetLastError()); SHOW(cudaFree(d));)");
    EXPECT_EQ(outcome["stdout"],
              "cudaErrorInvalidDevice@7 cudaErrorInvalidDevice@7 cudaErrorInvalidDevice@7 cudaSuccess@7 "
              "cudaSuccess@9 cudaErrorIllegalAddress@9 cudaErrorIllegalAddress@9 cudaErrorIllegalAddress@9 ")
        << outcome;
}

TEST_F(Program, EveryFormOfLaunchAndOfMemoryWorks)
{
    const Outcome outcome = runLab(R"cuda(
#include "cuda_runtime.h"
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
struct Node { int value; Node *next; };
struct AddOne { __device__ int operator()(int v) const { return v + 1; } };
__managed__ int total = 100;
namespace n { __device__ int counter; static __global__ void count(int, int by = 5) { counter += by; } }
__device__ int negate(int v) { return -v; }
__device__ int (*chosen)(int) = negate;
__global__ void walk(const Node &first) { for (const Node *node = &first; node; node = node->next) total += node->value; }
__global__ void set(int *p) { *p = 1; }
__global__ void set(float *p) { *p = 2; }
extern "C" __global__ void call(int (*f)(int), int *p) { *p = f(*p); }
template <class F, class... T> __global__ void apply(F f, int *p, T... more) { *p = f(*p) + (more + ...); }
#define DEFINE(name, op) __global__ void name##Kernel(int **rows) { rows[0][0] op 3; }
DEFINE(triple, *=)
int main() {
    Node *nodes; int *pinned, *d, **rows, counted; float *f; int (*function)(int);
    cudaMallocManaged(&nodes, 2 * sizeof(Node));
    nodes[0] = {1, nodes + 1}; nodes[1] = {2, NULL};
    total += 10;
    walk << < 1, 1 >> > (*nodes);
    cudaMallocHost(&pinned, 4); cudaMalloc(&d, 4); cudaMallocManaged(&f, 4); cudaMalloc(&rows, 8);
    if (nodes) ::set<<<1, 1>>>(pinned); else set<<<1, 1>>>(d);
    set<<<dim3(1), 1, 0, 0>>>(f);
    void (*pointer)(int *) = set;
    (*pointer)<<<1, 1>>>(d);
    apply<<<1, 1>>>(AddOne(), d, 2, 3L);
    cudaMemcpy(rows, &d, 8, cudaMemcpyDefault);
    void *arguments[] = {&rows};
    cudaLaunchKernel((void *)tripleKernel, 1, 1, arguments, 0, 0);
    cudaMemcpyFromSymbol(&function, chosen, sizeof function);
    call<<<1, 1>>>(function, d);
    n::count<<<1, 1>>>(0);
    cudaMemcpyFromSymbol(&counted, n::counter, 4);
    printf("%d %d %g %d ", total, *pinned, *f, counted);
    cudaMemcpy(pinned, d, 4, cudaMemcpyDeviceToHost);
    printf("%d\n", *pinned);
    fprintf(stderr, "done");
    return cudaDeviceReset();
})cuda");
    EXPECT_EQ(summary(outcome), "0") << outcome;
    EXPECT_EQ(outcome["stdout"], "113 1 2 5 -21\n");
    EXPECT_EQ(outcome["stderr"], "done");
    EXPECT_EQ(outcome["checked_fraction"], 1);
}

TEST_F(Program, TakesSourcesArgumentsAndInput)
{
    write("k.h", "#pragma once\n__global__ void k(int *p, int v);");
    write("k.cu", "#include \"k.h\"\n__global__ void k(int *p, int v)\n{\n    p[threadIdx.x] = v;\n}");
    write(
        "main.cu",
        "#include \"k.h\"\nint main(int, char **argv) { int v, *d; scanf(\"%d\", &v); cudaMalloc(&d, 4);\n"
        "k<<<1, atoi(argv[1])>>>(d, v); cudaMemcpy(&v, d, 4, cudaMemcpyDeviceToHost); printf(\"%d %s\", v, argv[2]);\n"
        "cudaFree(d); return 4; }");
    write("input", "42");
    const auto run = [&](const char *threads) {
        return call({"run", "main.cu", "k.cu", "--json", "--device", "cpu", "--", threads, "--a b"},
                    {"/bin/sh", "-c", "\"$@\" < input", "sh"});
    };
    const Outcome outcome = run("1");
    EXPECT_EQ(summary(outcome), "1") << outcome;
    EXPECT_EQ(outcome["stdout"], "42 --a b");
    EXPECT_EQ(outcome["exit_code"], 4);
    const Outcome overrun = run("2");
    EXPECT_EQ(summary(overrun), "1 out-of-bounds:4") << overrun;
    EXPECT_TRUE(overrun.finding()["file"].toString().endsWith("k.cu"));
}

TEST_F(Program, ItsBuffersCanBeComparedAndExplained)
{
    const Outcome outcome = runMain("twice<<<1, 8>>>(d, 7);\nfor (int &v : h) v *= 2;\ncudaFree(d);",
                                    {"--compare", "d=h", "--shape", "d=2,4"});
    EXPECT_EQ(outcome["diffs"][0]["first_index"], 7) << outcome;
    EXPECT_EQ(outcome["buffers"][0], (QJsonObject{{"name", "d"}, {"type", "int"}, {"shape", QJsonArray{2, 4}}}));
    const Outcome why = call({"why", "lab.cu", "d[2]", "--json", "--device", "cpu"});
    EXPECT_EQ(why["writes"][0]["value"], 6) << why;
    const Outcome trace = call({"trace", "lab.cu", "--thread", "1", "--json", "--device", "cpu"});
    EXPECT_EQ(trace["steps"][0]["line"], 2) << trace;
}

TEST_F(Program, SaysWhatItCannotBuild)
{
    const Outcome typo = runMain("\n    cudaFre(d);");
    EXPECT_EQ(typo.diagnostic()["line"], 6) << typo;
    EXPECT_EQ(typo.diagnostic()["column"], 5);
    const Outcome thrust = runLab("\n#include <thrust/sort.h>\nint main() { thrust::sort(0, 0); }");
    EXPECT_EQ(thrust["diagnostics"].toArray().size(), 1);
    EXPECT_TRUE(says(thrust.diagnostic(), "does not support Thrust"));
    EXPECT_TRUE(says(runMain("cudaIpcCloseMemHandle(d);").diagnostic(), "does not support cudaIpcCloseMemHandle"));
    const Outcome texture = runLab("#include <stdio.h>\ntexture<float, 2> image;\nint main() {}");
    EXPECT_TRUE(says(texture.diagnostic(), "does not support textures")) << texture;
}

TEST_F(Program, AKernelCalledWithoutALaunchIsPlacedAtTheCall)
{
    EXPECT_EQ(summary(runMain("twice(d, 8); cudaFree(d);")), "1 api-misuse:5");
}

TEST_F(Program, BuildsACFileAsC)
{
    write("util.h", "#define SIZE 4\n");
    write("util.c", "#include <stdlib.h>\n#include \"util.h\"\n"
                    "int *make(void) { int *new = malloc(SIZE); *new = 7; return new; }\n");
    const Outcome outcome = runLab(
        "#include <stdio.h>\nextern \"C\" int *make(void);\nint main() { printf(\"%d\", *make()); }", {"util.c"});
    EXPECT_EQ(outcome["stdout"], "7") << outcome;
}

TEST_F(Program, AStaticKernelIsNotCalledUnused)
{
    const Outcome outcome = runLab("static __global__ void idle() {}\nint main() { idle<<<1, 1>>>(); }");
    EXPECT_EQ(summary(outcome), "0");
    EXPECT_TRUE(outcome["diagnostics"].toArray().isEmpty()) << outcome;
}

TEST_F(Program, AnEndlessHostLoopIsStoppedAtItsLine)
{
    const QByteArray statements = "puts(\"before\");\nfor (volatile int i = 0;; i = 1) {}";
    write("lab.cu", "int main(int n, char **) {\nif (n > 1) return 0;\n" + statements + "\n}");
    ASSERT_EQ(call({"run", "lab.cu", "--device", "cpu", "--", "warm"}).exitCode, 0);
    const Outcome outcome = call({"run", "lab.cu", "--json", "--device", "cpu", "--timeout", "2"});
    EXPECT_EQ(summary(outcome), "1 timeout:4") << outcome;
    EXPECT_EQ(outcome["stdout"], "before\n");
}
