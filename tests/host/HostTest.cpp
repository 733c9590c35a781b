#include "core/host/HostFunctions.h"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <gtest/gtest.h>

namespace wg::host {
namespace {

/// Gives each test a cache of its own, and puts the environment back.
class Host : public testing::Test
{
protected:
    Host() { set("XDG_CACHE_HOME", m_folder.filePath("Задания 課題").toUtf8()); }
    ~Host() override
    {
        for (const auto &[name, value] : m_saved)
            value.isNull() ? qunsetenv(name) : qputenv(name, value);
    }

    void set(const char *name, const QByteArray &value)
    {
        m_saved.emplace(name, qgetenv(name));
        value.isNull() ? qunsetenv(name) : qputenv(name, value);
    }

    static QStringList cached()
    {
        return QDir(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/warpglass/host")
            .entryList(QDir::Files);
    }

    int m_argumentCount = 0;
    QCoreApplication m_application{m_argumentCount, nullptr}; ///< The private compiler is found beside the program.
    QTemporaryDir m_folder;
    std::map<const char *, QByteArray> m_saved;
};

std::string firstProblem(const HostFunctions &functions)
{
    const std::vector<Diagnostic> &all = functions.diagnostics();
    return all.empty() ? "" : std::to_string(all[0].line) + ':' + std::to_string(all[0].column) + ": " + all[0].message;
}

float callWith(HostFunctions &functions, float value, int count = 1)
{
    float *pointer = &value;
    void *const arguments[] = {&pointer, &count};
    functions.call(0, arguments);
    return value;
}

Request requestFor(const std::string &source, const std::string &function = "f")
{
    return {.source = source, .calls = {{function, {"float *", "int"}, 1}}};
}

TEST_F(Host, RunsAFunctionBesideDeviceCode)
{
    HostFunctions functions(requestFor(R"(
#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
namespace cg = cooperative_groups;
typedef cub::BlockReduce<float, 32> Reduce;
__constant__ float weights[4];
__device__ float lane(cg::thread_block block) { return __shfl_sync(~0u, block.thread_rank(), 0); }
struct Scale { __device__ float device() { return threadIdx.x; } __host__ __device__ float both(float v) { return 2 * v; } };
#define KERNEL(name) __global__ void name(float *p) { __shared__ float s; *p = s; __syncthreads(); }
KERNEL(other)
__global__ void k(float *p) { *p = lane(cg::this_thread_block()); }
static int calls = 0;
template <class T> void f(T *p, int n) { *p = Scale().both(max(*p, n)) + rsqrtf(make_float2(4, 0).x) + calls++; }
int main() { k<<<1, 1>>>(nullptr); return cudaDeviceSynchronize(); })"));
    ASSERT_EQ(firstProblem(functions), "");
    EXPECT_EQ(callWith(functions, 1, 3), 6.5F);
    EXPECT_EQ(callWith(functions, 4, 3), 9.5F);
}

TEST_F(Host, GivesABufferToAParameterOfRows)
{
    HostFunctions functions(requestFor("void f(float rows[][1], int n) { rows[0][0] = n; }"));
    ASSERT_EQ(firstProblem(functions), "");
    EXPECT_EQ(callWith(functions, 0, 7), 7);
}

TEST_F(Host, GivesABufferToAParameterOfPlanesWhateverTheMacrosAreCalled)
{
    Request request = requestFor("void f(float planes[][N][T], int n) { planes[0][0][0] = n; }");
    request.options = {"-DN=1", "-DT=1"};
    HostFunctions functions(request);
    ASSERT_EQ(firstProblem(functions), "");
    EXPECT_EQ(callWith(functions, 0, 7), 7);
}

TEST_F(Host, NothingRunsUntilItIsCalledAndEachRunStartsAfresh)
{
    const std::string source = "char setting[] = \"WARPGLASS_TEST_STARTED=1\";\n"
                               "int started = putenv(setting);\n"
                               "inline int &count() { static int n; return n; }\n"
                               "void f(float *p, int n) { if (n < 0) throw 1; *p = ++count(); }";
    for (int run = 0; run < 2; ++run) {
        HostFunctions functions(requestFor(source));
        EXPECT_FALSE(qEnvironmentVariableIsSet("WARPGLASS_TEST_STARTED"));
        EXPECT_EQ(callWith(functions, 0), 1);
        EXPECT_TRUE(qEnvironmentVariableIsSet("WARPGLASS_TEST_STARTED"));
        EXPECT_THROW(callWith(functions, 0, -1), Error);
        qunsetenv("WARPGLASS_TEST_STARTED"); // Its text goes with the library.
    }
}

TEST_F(Host, AnEditOfAKernelBuildsNothing)
{
    const std::string host = "\nvoid f(float *p, int) { *p = 1 / 0; }";
    const HostFunctions before(requestFor("__global__ void k() {}" + host));
    const QStringList files = cached();
    const HostFunctions after(requestFor("// new\n__global__ void k() {\n    __syncthreads();\n}" + host));
    EXPECT_FALSE(files.isEmpty());
    EXPECT_EQ(cached(), files);
    EXPECT_TRUE(firstProblem(before).starts_with("2:32: division by zero")) << firstProblem(before);
    EXPECT_TRUE(firstProblem(after).starts_with("5:32: division by zero")) << firstProblem(after);
}

TEST_F(Host, ErrorsAreOnTheUsersLines)
{
    const auto problemOf = [](const std::string &source) { return firstProblem(HostFunctions(requestFor(source))); };
    const bool isGcc = findCompiler().value_or(CompilerInfo()).version.find("clang") == std::string::npos;
    EXPECT_EQ(problemOf("\n\n/* a\n b */ void f(float *p, int) {\n\t*p = nope;\n}"),
              isGcc ? "5:7: 'nope' was not declared in this scope" : "5:7: use of undeclared identifier 'nope'");
    EXPECT_EQ(problemOf("\nvoid g();\n\nvoid f(float *, int) { g(); }"), "4:0: g() is declared but never defined");
    EXPECT_TRUE(problemOf("\nvoid f(double *, int) {}")
                    .starts_with(isGcc ? "1:0: cannot convert 'float*' to 'double*'" : "1:0: no matching function"));
    EXPECT_TRUE(problemOf("\n__global__ void f(float *, int) {}").starts_with("1:0: f is a kernel"));
    EXPECT_NE(problemOf("__device__ int d() { return 1; }\n\nvoid f(float *p, int) { *p = d(); }")
                  .find(isGcc ? "3:31: call to" : "3:30: call to"),
              std::string::npos);
}

TEST_F(Host, NeedsNoHomeAndNoPath)
{
    for (const char *name : {"HOME", "PATH", "XDG_CACHE_HOME"})
        set(name, {});
    for (const char *value : {"2", "3"}) {
        HostFunctions functions(requestFor("void f(float *p, int) { *p = " + std::string(value) + "; }"));
        ASSERT_EQ(firstProblem(functions), "");
        EXPECT_EQ(callWith(functions, 0), std::stof(value));
    }
}

TEST_F(Host, SaysWhenThereIsNoCompiler)
{
    set("WARPGLASS_CXX", m_folder.filePath("absent").toUtf8());
    const HostFunctions functions(requestFor("void f(float *, int) {}"));
    EXPECT_FALSE(functions.isBuilt() || findCompiler() || hasErrors(functions.diagnostics()));
    EXPECT_EQ(firstProblem(functions), "1:0: " + missingCompilerMessage());
}

} // namespace
} // namespace wg::host
