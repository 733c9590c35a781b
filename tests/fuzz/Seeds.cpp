#include "tests/fuzz/Seeds.h"

#include "core/compile/Nvrtc.h"
#include "core/worker/remote/Packets.h"
#include "tests/fuzz/Payload.h"
#include "tests/fuzz/Targets.h"
#include "tests/support/Ptx.h"

#include <QDirIterator>
#include <QFile>
#include <QRegularExpression>

namespace wg::fuzz {
namespace {

/// The files under a folder of the project, by path.
std::map<QString, std::string> filesIn(const QString &folder, const QStringList &patterns)
{
    std::map<QString, std::string> files;
    QDirIterator paths(WARPGLASS_SOURCE_DIR "/" + folder, patterns, QDir::Files, QDirIterator::Subdirectories);
    while (paths.hasNext()) {
        if (QFile file(paths.next()); file.open(QFile::ReadOnly))
            files[file.fileName()] = file.readAll().toStdString();
    }
    return files;
}

void addFiles(std::vector<std::string> &seeds, const QString &folder, const QString &pattern)
{
    for (auto &[path, bytes] : filesIn(folder, {pattern}))
        seeds.push_back(std::move(bytes));
}

} // namespace

std::vector<std::string> sourceSeeds()
{
    std::vector<std::string> seeds;
    addFiles(seeds, "resources", "*.cu");
    addFiles(seeds, "tests/cases", "*.cu");
    return seeds;
}

std::vector<std::string> directiveSeeds()
{
    static const QRegularExpression otherLine("^(?!//@|#|const).*\n", QRegularExpression::MultilineOption);
    std::vector<std::string> seeds = sourceSeeds();
    for (std::string &seed : seeds)
        seed = QString::fromStdString(seed).remove(otherLine).toStdString();
    std::erase(seeds, "");
    return seeds;
}

std::vector<std::string> ptxSeeds()
{
    // Each is small, so that a change at random often lands on what is special about it.
    // NOLINTBEGIN(bugprone-suspicious-missing-comma)
    const std::string sources[] = {
        "__global__ void k(float *p, int n) { for (int i = threadIdx.x; i < n; i += 32) p[i] = p[i] * 2 + 1; }",
        "__constant__ int c[2] = {1, 2}; __device__ const int *q = c; __global__ void k(int *p) { "
        "__shared__ int s[4][8]; s[0][threadIdx.x] = *q; __syncthreads(); atomicAdd(p, s[1][2]); }",
        "enum E { a, b = -2 }; struct S { char c : 3; E e; union { short h[2]; float f; }; S *next; }; "
        "__global__ void k(S *p, S s) { S t[2] = {s, *p}; const S &r = t[s.c]; *p = r; }",
        "__device__ __noinline__ int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); } "
        "__device__ int (*g)(int) = f; __global__ void k(int *p) { printf(\"%d\", g(*p)); }",
        "__global__ void k(double2 *p, unsigned char *b) { extern __shared__ float4 v[]; switch (*b) { "
        "case 0: *b = __shfl_xor_sync(~0u, *b, 1); break; case 1: p->x = sqrt(p->y) / v[1].w; break; "
        "case 2: *b = __ballot_sync(3, *b > 1); } }"};
    // NOLINTEND(bugprone-suspicious-missing-comma)
    std::vector<std::string> seeds;
    for (const std::string &source : sources)
        seeds.insert(seeds.end(), {test::optimizedPtx(source), test::debugPtx(source)});
    return seeds;
}

std::vector<std::string> logSeeds()
{
    const std::string source = "int host();\n__global__ void multiply(float *a) { a[0] = “x” + host() + threadidx; }\n"
                               "template <class T> __device__ T f(T t) { return t.x; }\n"
                               "__global__ void k(int *p) { int unused; *p = f(1); float *q = p; }\n";
    const std::string logs[] = {
        compile::runNvrtc({.source = source, .fileName = "lab.cu"}).log,
        "ptxas error   : Entry function '_Z8multiplyPf' uses too much shared data (0xc004 bytes, 0xc000 max)\n"
        "ptxas fatal   : Unresolved extern function '_Z4hostv'\nptxas info    : Function properties for _Z1kPi\n"
        "    8 bytes stack frame, 4 bytes spill stores\nptxas info    : Used 9 registers, 64 bytes smem\n",
        "__nv_name_map(2): error: identifier \"multiply\" is undefined\n  #pragma nv_mangled_name multiply\n    ^\n",
        "lab.cu:3:9:   required from here\nlab.cu:2:5: error: 'n' was not declared\nlab.cu:1:1: note: declared here\n"
        "lab.cu:4: undefined reference to `host()'\ncollect2: error: ld returned 1 exit status\n"};
    std::vector<std::string> seeds;
    for (const std::string &log : logs)
        seeds.emplace_back(log).append(1, '\0').append(source);
    return seeds;
}

std::vector<std::string> dataSeeds()
{
    std::vector<std::string> seeds = {dataInput("txt", "# made by savetxt\n1e-3 nan -inf\n4 0x10 +6.\n"),
                                      dataInput("csv", "\xEF\xBB\xBF,\"a\",b\r\n0,\"1,5\",2\r\n1,3,4\r\n"),
                                      dataInput("bin", std::string(24, '\1'))};
    for (const auto &[path, bytes] : filesIn("tests/cases/files", {"*.csv", "*.npy", "*.raw"}))
        seeds.push_back(dataInput(path.section('.', -1).toStdString(), bytes.substr(0, 4096)));
    return seeds;
}

std::vector<std::string> pythonSeeds()
{
    std::vector<std::string> seeds;
    addFiles(seeds, "tests/fuzz/seeds", "*.txt");
    return seeds;
}

std::vector<std::string> protocolSeeds()
{
    using namespace worker;
    const run::Request request{.source = "//@ const n = 2", .settings = {{"n", "4"}}, .timeoutSeconds = 2.5};
    const auto values = std::make_shared<os::Memory>(24, os::Memory::Sharing::Private);
    run::Report report{
        .buffers = {{"a", {buffer::scalarType(buffer::Scalar::F32), {2, 3}}, 3, values, values, values}},
        .findings = {{.kind = FindingKind::Race, .index = 4, .thread = ThreadId{}, .message = "A race."}}};
    report.buffers[0].diff.emplace().tolerances.resize(1);
    report.compilation.diagnostics.push_back({.severity = Severity::Warning, .line = 1, .notes = {"A note."}});
    report.timings.kernel = run::Timing::of({1, 2});

    std::vector<std::string> seeds = {"pWelcome\n" + greeting() + pack("some bytes").toStdString()};
    for (const ToHub &message : std::vector<ToHub>{
             ChannelOrder{1, RunJob{request}}, ChannelOrder{1, ReplayJob{request}}, FileCopy{"a.csv", std::vector{'1'}},
             Question{1, PlaneQuestion{}}, Question{2, BytesQuestion{{values}, {{}}}}})
        seeds.push_back('t' + payloadOf(message).toStdString());
    for (const FromHub &message : std::vector<FromHub>{
             ChannelReply{1, Done{report}}, ChannelReply{1, Done{run::DeviceList{{{"gpu:0", {.isGpu = true}}}}}},
             ChannelReply{1, Done{replay::Answer{}}}, ChannelReply{1, run::Progress{.fraction = 0.5, .secondsLeft = 3}},
             Response{1, cells::Answer{}}})
        seeds.push_back('f' + payloadOf(message).toStdString());
    return seeds;
}

} // namespace wg::fuzz
