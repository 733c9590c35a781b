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
    HostMistake{"SizeOfAnotherType", "cudaMemcpy(h, d, 8 * sizeof(short), cudaMemcpyDeviceToHost);\ncudaFree(d);", "1 api-misuse:5", "has sizeof(short), but the elements are of type int"},
    HostMistake{"FreedPinned", "int *p; cudaMallocHost(&p, 32); cudaFreeHost(p);\nh[0] = p[1];", "1 host-crash:6", "p, which was freed on line 5"},
    HostMistake{"MissingWait", "int *m; cudaMallocManaged(&m, 4); *m = 1;\ntwice<<<1, 1>>>(m, 1);\nprintf(\"%d\", *m);\ncudaDeviceReset();", "1 api-misuse:7", "cudaDeviceSynchronize"},
    HostMistake{"Assertion", "\nassert(h[0] == 2);", "1 host-crash:6", "h[0] == 2"},
    HostMistake{"StackOverrun", "int few[4]; [&](int *to) {\ncudaMemcpy(to, d, 32, cudaMemcpyDeviceToHost); }(few); cudaFree(d);", "1 api-misuse:6", "32 bytes into few, which has room for only 16"},
    HostMistake{"NegativeCount", "int *m = (int *)malloc(8);\ncudaMemcpy(m, h, -4, cudaMemcpyHostToHost); free(m); cudaFree(d);", "1 api-misuse:6", "into m, which has room for only 8"},
    HostMistake{"HeapOverrun", "int *m = (int *)malloc(8);\ncudaMemcpy(d, m, 32, cudaMemcpyHostToDevice); free(m); cudaFree(d);", "1 api-misuse:6", "allocated on line 5. Was sizeof(int) left out"},
    HostMistake{"PitchedOverrun", "int *m = new int[6];\ncudaMemcpy2D(m, 16, d, 16, 16, 2, cudaMemcpyDeviceToHost); delete[] m; cudaFree(d);", "1 api-misuse:6", "into m, which has room for only 24"},
    HostMistake{"AddressOfPointer", "int *p = h;\ncudaMemcpy(&p, d, 32, cudaMemcpyDeviceToHost); cudaFree(d);", "1 api-misuse:6", "pointer itself: pass p"},
    HostMistake{"CopyToFreed", "int *m = (int *)malloc(32); free(m);\ncudaMemcpy(m, d, 32, cudaMemcpyDeviceToHost); cudaFree(d);", "1 api-misuse:6", "m, which was freed on line 5"},
    HostMistake{"HostFree", "\nfree(d);", "1 host-crash:6", "Use cudaFree."},
    HostMistake{"HostDoubleFree", "void *m = malloc(4); free(m);\nfree(m);", "1 host-crash:6", "already freed on line 5"},
    HostMistake{"PendingDownload", "int *p; cudaMallocHost(&p, 32); cudaMemcpyAsync(p, d, 32, cudaMemcpyDeviceToHost);\nh[0] = p[7]; cudaDeviceReset();", "1 api-misuse:6", "copy on line 5 may still"},
    HostMistake{"TwoOfAKind", "cudaFree(h);\ncudaMemset(h, 0, 4);", "1 api-misuse:5 api-misuse:6", "not from cudaMalloc"},
    HostMistake{"BadHostPointer", "\ncudaMemcpy((void *)0x8000, d, 32, cudaMemcpyDeviceToHost);", "1 host-crash:6", "cudaMemcpy was given"}),
    testing::PrintToStringParamName());
// clang-format on

TEST_F(Program, CopiesThatFitTheHostsArraysAreSilent)
{
    const Outcome outcome = runMain(R"(
struct Pair { int a[4], b[4]; } pair; int n = 2, rows[n][n + 2], one, *p, *m = (int *)realloc(malloc(4), 32);
cudaMemcpy(pair.a, d, 32, cudaMemcpyDeviceToHost); cudaMemcpy(rows, d, 32, cudaMemcpyDeviceToHost);
cudaMemcpy(&one, d, 4, cudaMemcpyDeviceToHost); cudaMemcpy(m + 4, d, 16, cudaMemcpyDeviceToHost);
switch (one) { case 1: int a[2]; cudaMemcpy(a, d, 8, cudaMemcpyDeviceToHost); default: break; }
for (int i = 0; i < 1000; ++i) free(malloc(1 << 16));
cudaMallocHost(&p, 64); cudaMemcpyAsync(p, d, 32, cudaMemcpyDeviceToHost); p[8] = 5;
cudaMemcpyAsync(p + 9, d, 4, cudaMemcpyDeviceToHost); cudaStreamSynchronize(0);
printf("%d %d %d %d", pair.b[3], rows[1][3], m[7], p[7] + p[8] + p[9]); cudaFreeHost(p); cudaFree(d);)");
    EXPECT_EQ(summary(outcome), "0") << outcome;
    EXPECT_EQ(outcome["stdout"], "8 8 4 14");
}

TEST_F(Program, ACopyThatFillsAHostVariableIsNotShort)
{
    const Outcome outcome = runMain(R"(
int two[2], *e, one, *p; cudaMemcpy(two, d, sizeof(two), cudaMemcpyDeviceToHost);
cudaMalloc(&e, 16); cudaMemset(e, 0, 16); cudaMemcpy(&one, e, 4, cudaMemcpyDeviceToHost);
for (int i = 0; i < 300; ++i) cudaMallocHost(&p, 5000), memset(p, 1, 5000), cudaFreeHost(p);
std::swap(one, two[1]); printf("%d%c", one, toupper('a')); cudaFree(d); cudaFree(e);)");
    EXPECT_EQ(summary(outcome), "0") << outcome;
    EXPECT_EQ(outcome["stdout"], "2A");
    EXPECT_TRUE(outcome["diagnostics"].toArray().isEmpty());
}

TEST_F(Program, WarnsOfResultsThatNothingWrote)
{
    const Outcome outcome = runMain("int *e; cudaMalloc(&e, 32); cudaMemset(e, 0, 8);\n"
                                    "cudaMemcpy(h, e, 32, cudaMemcpyDeviceToHost); cudaDeviceReset();");
    EXPECT_EQ(summary(outcome), "0") << outcome;
    EXPECT_EQ(outcome.diagnostic()["line"], 6);
    EXPECT_TRUE(says(outcome.diagnostic(), "the last 6 of the 8 elements"));
}

TEST_F(Program, AManagedVariableIsReadOnlyAfterAWait)
{
    const Outcome outcome = runLab(R"(__managed__ int total, rows[2][2], step = 2; __managed__ volatile int done;
__global__ void add(int *row) { total += step; row[0] = 1; done = 1; }
int main() {
    add<<<1, 1>>>(rows[0]);
    add<<<1, 1>>>(rows[step - 1]);
    while (!done) {}
    cudaDeviceSynchronize();
    printf("%d %d", total, rows[1][0]);
    add<<<1, 1>>>(rows[0]);
    return total == 0;
})");
    EXPECT_EQ(summary(outcome), "1 api-misuse:10") << outcome;
    EXPECT_TRUE(says(outcome.finding(), "launched on line 9"));
    EXPECT_EQ(outcome["stdout"], "4 1");
}

TEST_F(Program, TheHostsCopyOfADeviceVariableIsWrongOnceItDiffers)
{
    const Outcome outcome = runLab(R"(__device__ int count; __constant__ int step[2], limit = 3; int small[1];
__global__ void add() { count += step[0] + limit; }
int shadowed() { int a = 1, count = 2; return a + count; }
int main() {
    step[0] = 1;
    add<<<1, 1>>>();
    int n = limit + sizeof count + shadowed();
    cudaMemcpyFromSymbol(small, step, sizeof step);
    printf("%d %d", n, count);
})");
    EXPECT_EQ(summary(outcome), "1 api-misuse:5 api-misuse:8 api-misuse:9") << outcome;
    EXPECT_EQ(outcome["stdout"], "10 0");
    EXPECT_EQ(outcome.diagnostic()["line"], 7);
}

TEST_F(Program, AStructThatIsCopiedWithAHostPointerIsNamedAtTheLaunch)
{
    const Outcome outcome = runLab(R"(struct Row { int n; float *cells; };
__global__ void set(const Row *row) { row->cells[0] = 1; }
int main() { Row h{8, new float[8]}, *d; cudaMalloc(&d, sizeof h); cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice);
    set<<<1, 1>>>(d);
})");
    EXPECT_EQ(summary(outcome), "1 out-of-bounds:2 api-misuse:4") << outcome;
}

TEST_F(Program, WhatAWrapperAllocatesIsNamedAsItsLaunchSpellsIt)
{
    const Outcome outcome = runLab(R"(struct Array { int *p; Array() { cudaMalloc(&p, 4); } int *get() { return p; } };
__global__ void set(int *a, Array b) { *a = 1; *b.p = 2; }
int main() {
    Array x, y, idle;
    struct { int *cells = new int(3); } want;
    set<<<1, 1>>>(x.get(), y);
    cudaDeviceReset();
})",
                                   {"--compare", "y_p=want.cells"});
    QStringList names;
    for (const QJsonValue buffer : outcome["buffers"].toArray())
        names += buffer["name"].toString();
    EXPECT_EQ(names.join(' '), "x y_p p_3") << outcome;
    EXPECT_EQ(outcome["diffs"][0]["max_abs"], 1);
}

TEST_F(Program, LinksDeviceCodeAcrossSources)
{
    write("v.h", "struct V { int x; __device__ int get() const; };\nextern __constant__ int bias;");
    write("v.cu",
          "#include \"v.h\"\n#define N 100\nconst int K = 10;\n__constant__ int bias;\n"
          "static __device__ int own() { return K; }\n__device__ int V::get() const { return x + N + own(); }\n"
          "namespace { __global__ void stray(int *p) { p[1] = 0; } }\nvoid run(int *p) { stray<<<1, 1>>>(p); }");
    const Outcome outcome = runLab(R"(#include "v.h"
#define N 1
const int K = 2000;
static __device__ int own() { return K; }
template <int M> __global__ void k(int *p) { *p = V{M}.get() + own() + bias; }
void run(int *p);
int main() {
    int *d, v = 30000;
    cudaMalloc(&d, 4); cudaMemcpyToSymbol(bias, &v, 4);
    k<N><<<1, 1>>>(d);
    cudaMemcpy(&v, d, 4, cudaMemcpyDeviceToHost); printf("%d", v);
    run(d);
})",
                                   {"v.cu"});
    EXPECT_EQ(outcome["stdout"], "32111") << outcome;
    EXPECT_EQ(summary(outcome), "1 out-of-bounds:7");
    EXPECT_TRUE(outcome.finding()["file"].toString().endsWith("v.cu"));
    EXPECT_EQ(outcome["checked_fraction"], 1);
    EXPECT_EQ(outcome["diagnostics"], QJsonArray());
}

TEST_F(Program, ReadsItsInputAsItComesAndDoesNotWaitForTheEnd)
{
    write("lab.cu", R"(int main(int argc, char **) {
    int a, b;
    if (argc > 1) return 0;
    printf("first? "); scanf("%d", &a); printf("after %d? ", a); scanf("%d", &b); printf("sum %d\n", a + b);
})");
    QProcess process;
    QByteArray out;
    const auto prints = [&](const char *text) {
        while (!out.contains(text) && process.waitForReadyRead(200'000))
            out += process.readAllStandardOutput();
        return out.contains(text);
    };
    start(process, {"run", "lab.cu", "--device", "cpu"});
    ASSERT_TRUE(prints("first? "));
    process.write("2\n");
    ASSERT_TRUE(prints("after 2? "));
    process.write("3\n");
    EXPECT_TRUE(prints("sum 5"));
    EXPECT_TRUE(process.waitForFinished(200'000));
    EXPECT_EQ(call({"run", "lab.cu", "--device", "cpu", "--", "unread"}).exitCode, 0);
}

TEST_F(Program, ReadsLongInputToItsEnd)
{
    SKIP_WITHOUT_POSIX_SHELL();
    write("lab.cu", R"(int main() { long n = 0; while (getchar() != EOF) ++n; printf("%ld", n); })");
    write("input", QByteArray(3'000'001, 'x'));
    const Outcome outcome =
        call({"run", "lab.cu", "--json", "--device", "cpu"}, {"/bin/sh", "-c", "\"$@\" < input", "sh"});
    EXPECT_EQ(outcome["stdout"], "3000001") << outcome;
}

TEST_F(Program, HasTheSamplesHelpersAndExplainsOtherHeaders)
{
    const Outcome outcome = runLab(R"(#include <helper_cuda.h>
#ifdef USE_DRIVER
#include <cublas_v2.h>
CUresult unused;
#endif
int main(int argc, char **argv) {
    printf("%d", getCmdLineArgumentInt(argc, (const char **)argv, "size"));
    checkCudaErrors(cudaSetDevice(3));
})",
                                   {"--", "--size=12"});
    EXPECT_EQ(outcome["stdout"], "12") << outcome;
    EXPECT_TRUE(outcome["stderr"].toString().startsWith("lab.cu:8: cudaSetDevice(3): invalid device ordinal"));
    const Outcome book = runLab("#include \"../common/book.h\"\n__global__ void k() {}\nint main() {}");
    EXPECT_EQ(book["diagnostics"].toArray().size(), 1) << book;
    EXPECT_TRUE(says(book.diagnostic(), "CUDA by Example"));
}

TEST_F(Program, AKernelCanAllocaWithinALimit)
{
    const auto run = [&](const QByteArray &count) {
        return runLab(R"(__global__ void k(int n) {
    int *a = (int *)alloca(4), *b = (int *)alloca(n * 4);
    *a = 1; b[0] = 2; b[n - 1] = 3; printf("%d", *a + b[0] + b[n - 1]);
}
int main() { k<<<1, 1>>>()" +
                      count + "); cudaDeviceSynchronize(); }");
    };
    EXPECT_EQ(run("100")["stdout"], "6");
    EXPECT_EQ(summary(run("1000")), "1 assert:2");
}

TEST_F(Program, WarnsOfALaunchThatMayOutlastADisplaysWatchdog)
{
    m_environment.insert(libraryPathVariable, libraryPathWith(MOCK_CUDA_FOLDER));
    m_environment.insert("MOCK_CUDA", "display");
    const Outcome outcome = runLab(R"(__global__ void k(volatile int *a) { a[threadIdx.x] = blockIdx.x; }
int main() { int *d; cudaMalloc(&d, 2048);
    k<<<256, 512>>>(d);
    k<<<dim3(65535, 65535), 512>>>(d);
    return cudaFree(d); })",
                                   {"--no-checks"}, "gpu");
    EXPECT_EQ(outcome.diagnostic()["line"], 4) << outcome;
    EXPECT_TRUE(outcome.err.contains("watchdog"));
}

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
    SKIP_WITHOUT_POSIX_SHELL();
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
    const Outcome why = call({"why", "main.cu", "d[0]", "k.cu", "--json", "--device", "cpu", "--", "1", ""},
                             {"/bin/sh", "-c", "\"$@\" < input", "sh"});
    EXPECT_EQ(why["writes"][0]["line"], 4) << why;
    EXPECT_TRUE(why["writes"][0]["file"].toString().endsWith("k.cu"));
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
