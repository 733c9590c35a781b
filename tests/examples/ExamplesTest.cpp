#include "tests/cli/Cli.h"

#include <QRegularExpression>

namespace wg::test {
namespace {

const QDir examples(WARPGLASS_SOURCE_DIR "/resources/examples");

class Labs : public Cli
{
protected:
    Labs() { keepVariable("PATH"); }

    static void expectClean(const Outcome &outcome, const char *status = "pass")
    {
        EXPECT_EQ(outcome["status"], status) << outcome;
        EXPECT_EQ(outcome["findings"], QJsonArray());
        EXPECT_EQ(outcome["diagnostics"], QJsonArray());
    }

    QByteArray read(const QString &path) const
    {
        QFile file(m_folder.filePath(path));
        return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
    }
};

class Example : public Labs, public testing::WithParamInterface<QString>
{
};

TEST_P(Example, IsCleanUnderEveryCheck)
{
    const QString path = examples.filePath(GetParam());
    QStringList arguments{"run", path, "--json", "--device", "cpu", "--check-all"};
    if (GetParam().contains("large") || GetParam().contains("autocorrelation"))
        arguments << "--set" << (GetParam().contains("large") ? "n=333" : "n=100003");
    const Outcome outcome = call(arguments);
    QFile source(path);
    ASSERT_TRUE(source.open(QFile::ReadOnly));
    const QByteArray text = source.readAll();
    expectClean(outcome, text.contains("//@ expect") || text.contains("//@ host") ? "pass" : "ran");
    EXPECT_EQ(outcome["checked_fraction"], 1);
}

INSTANTIATE_TEST_SUITE_P(All, Example, testing::ValuesIn(examples.entryList({"*.cu"})),
                         [](const auto &info) { return info.param.chopped(3).toStdString(); });

TEST_F(Labs, TheBodiesReportTheirSpeed)
{
    const Outcome outcome = call({"run", examples.filePath("23_nbody.cu"), "--json", "--device", "cpu", "--", "200"});
    const QRegularExpressionMatch speed =
        QRegularExpression(R"(200 bodies: (\S+) interactions per second, (\S+) GFLOP/s)")
            .match(outcome["stdout"].toString());
    ASSERT_TRUE(speed.hasMatch()) << outcome;
    const double gigaflops = speed.captured(1).toDouble() * 20 / 1e9;
    EXPECT_NEAR(speed.captured(2).toDouble(), gigaflops, 0.06 + gigaflops / 100);
}

TEST_F(Labs, FormulasReachEveryElementOfEveryShape)
{
    QByteArray source = "__global__ void nothing() {}\n//@ launch nothing<<<1, 1>>>()\n";
    const std::pair<QByteArray, QByteArray> shapes[] = {{"[1]", "i"},
                                                        {"[257]", "i"},
                                                        {"[300][3]", "i * 3 + j"},
                                                        {"[3][300]", "i * 300 + j"},
                                                        {"[130][1][2]", "i * 2 + k"},
                                                        {"[3][5][7][33]", "((i * 5 + j) * 7 + k) * 33 + l"}};
    char name = 'a';
    for (const auto &[shape, flat] : shapes) {
        source += QByteArray("//@ buffer int ") + name + shape + " = iota\n";
        source += QByteArray("//@ expect ") + name++ + QByteArray("[i][j][k][l]").left(3 * shape.count('[')) + " = " +
                  flat + "\n";
    }
    const Outcome outcome = runLab(source);
    expectClean(outcome);
    EXPECT_EQ(outcome["diffs"].toArray().size(), 6);
}

TEST_F(Labs, SumsAreWide)
{
    expectClean(runLab(R"(//@ buffer long long whole[1] = 6000000000
//@ buffer double real[1] = 16777219
//@ expect whole[i] = sum(k, 3, 2000000000)
//@ expect real[i] = sum(k, 4, k == 0 ? 16777216.0f : 1.0f)
//@ launch nothing<<<1, 1>>>()
__global__ void nothing() {})"));
}

/// It uses all that an export has to carry over. The kernel leaves the random buffers alone.
const QByteArray everything = R"(//@ const n = 700
//@ buffer float normal[n] = randn(1)
//@ buffer double2 fine[n] = randn(2)
//@ buffer half small[n] = rand(3)
//@ buffer Pair pairs[n] = randint(-9, 9, 4)
//@ buffer float scale[2] = {1, 0.5}
//@ buffer float x[2][n] = i + normal[j]
//@ buffer float y[2][n]
//@ repeat 2 as t
//@ repeat 3 as u
//@ launch step<2><<<dim3(ceil_div(n, 64), 2), 64>>>(y, x, t * 2, u, {1, 2.5})
//@ swap x, y
//@ end
//@ end
//@ expect x[r][c] = x[r][c] + 6 + 6 + 6 * 3.5f * scale[r]
struct Pair { short a; float b; };
__constant__ float scale[2];
template <int rows> __global__ void step(float (*y)[700], const float *x, int t, int u, Pair p)
{
    int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y % rows;
    if (c < 700)
        y[r][c] = x[r * 700 + c] + t + u + (p.a + p.b) * scale[r];
}
)";

TEST_F(Labs, AnExportedProgramHasTheLabsNumbersAndVerdict)
{
    QStringList dumps;
    QByteArray source = everything;
    for (const char *name : {"normal", "fine", "small", "pairs"}) {
        dumps << "--dump" << QString("%1=%1.npy").arg(name);
        source += QString("//@ expect %1 = file(\"%1.npy\")\n//@ tolerance %1 rtol=0\n").arg(name).toUtf8();
    }
    expectClean(runLab(everything, dumps));
    write("lab.cu", source);
    ASSERT_EQ(call({"export", "lab.cu", "program.cu"}).exitCode, 0);
    const Outcome right = call({"run", "program.cu", "--json", "--device", "cpu"});
    EXPECT_EQ(right.exitCode, 0) << right;
    EXPECT_EQ(right["stdout"].toString().count(": 0 of "), 6) << right;

    write("lab.cu", multiply("if (at < n) product[at] = at == 7 ? 0 : a[at] * b[at];"));
    EXPECT_EQ(call({"export", "lab.cu", "program.cu"}).exitCode, 2);
    EXPECT_EQ(call({"export", "lab.cu", "lab.cu", "--force"}).exitCode, 2);
    ASSERT_EQ(call({"export", "lab.cu", "program.cu", "--force"}).exitCode, 0);
    const Outcome wrong = call({"run", "program.cu", "--json", "--device", "cpu"});
    EXPECT_EQ(wrong["exit_code"], 1);
    EXPECT_TRUE(wrong["stdout"].toString().contains("product: 1 of 400")) << wrong;
}

TEST_F(Labs, AnExportedScriptKeepsALoopWhoseRoundsAreAlike)
{
    write("lab.cu", everything);
    ASSERT_EQ(call({"export", "lab.cu", "script.py"}).exitCode, 0);
    EXPECT_EQ(read("script.py").count("for round_u in range(3):"), 2);
    EXPECT_TRUE(read("script.py").contains("kernel(d_y, d_x, np.int32(2), np.int32(round_u), "));
}

TEST_F(Labs, AnExportedScriptAlignsWhatItPassesAsBytes)
{
    write("lab.cu", R"(//@ options -I include
//@ buffer float a[1] = zeros
//@ launch k<<<1, 1>>>(a, 7, {1, 2, 3, 4}, 8, 2.0)
#include <cuda_fp16.h>
__global__ void k(float *a, int n, float4 v, char c, half h) { *a = v.w; })");
    ASSERT_EQ(call({"export", "lab.cu", "script.py"}).exitCode, 0);
    const QByteArray script = read("script.py");
    EXPECT_TRUE(script.contains(R"(np.int32(7), np.void(4), np.void(bytes.fromhex("0000803f)")) << script.data();
    EXPECT_TRUE(script.contains(R"(np.int8(8), np.void(1), np.void(bytes.fromhex("0040")), grid)"));
    EXPECT_EQ(call({"import", "script.py", "back.cu"}).exitCode, 0);
    EXPECT_TRUE(script.contains(R"(options=["-I" + str(folder / "include")])"));
}

TEST_F(Labs, AnExportPassesRowsNullsAndDefaultsAndHasItsSharedMemory)
{
    expectClean(runLab(R"(//@ buffer float a[2][8] = zeros
//@ launch k<<<1, 16, 40000>>>(a, 0)
//@ expect a[r][c] = 2.5f
__global__ void k(float a[][8], int *none, float x = 2.5f)
{
    __shared__ float s[4000];
    s[threadIdx.x] = x;
    __syncthreads();
    a[threadIdx.x / 8][threadIdx.x % 8] = none ? 0 : s[15 - threadIdx.x];
})"));
    ASSERT_EQ(call({"export", "lab.cu", "program.cu"}).exitCode, 0);
    const Outcome outcome = call({"run", "program.cu", "--json", "--device", "cpu"});
    EXPECT_EQ(outcome.exitCode, 0) << outcome;
    ASSERT_EQ(call({"export", "lab.cu", "script.py"}).exitCode, 0);
    EXPECT_TRUE(read("script.py").contains("SIZE_BYTES, 40000)\n    kernel(d_a, np.uint64(0), np.float32(2.5), grid"));
}

TEST_F(Labs, AnExportedProgramGivesRowsToItsHostFunction)
{
    expectClean(runLab(R"(#define N 8
//@ buffer float a[4][N] = iota
//@ buffer float b[4][N] = zeros
//@ launch k<<<4, N>>>(a, b)
//@ host scale<2, 1>(a, b, 4)
__global__ void k(const float a[][N], float b[][N]) { b[blockIdx.x][threadIdx.x] = 2 * a[blockIdx.x][threadIdx.x]; }
template <int times, int over> void scale(const float a[][N], float b[][N], int rows)
{
    for (int at = 0; at < rows * N; ++at)
        b[at / N][at % N] = a[at / N][at % N] * times / over;
})"));
    ASSERT_EQ(call({"export", "lab.cu", "program.cu"}).exitCode, 0);
    const Outcome outcome = call({"run", "program.cu", "--json", "--device", "cpu"});
    EXPECT_EQ(outcome["stdout"], "b: 0 of 32 values differ\n") << outcome;
}

TEST_F(Labs, AScriptRunsAsALabAndIsNeverExecuted)
{
    write("script.py", "open('ran', 'w')\nf = SourceModule('__global__ void twice(float *a) { a[threadIdx.x] *= 2; "
                       "}').get_function('twice')\nf(a, block=(25, 1, 1))");
    expectClean(call({"run", "script.py", "--json", "--device", "cpu"}), "ran");
    ASSERT_EQ(call({"import", "script.py", "lab.cu"}).exitCode, 0);
    EXPECT_TRUE(read("lab.cu").contains("//@ launch twice<<<1, 25>>>(a)"));
    EXPECT_EQ(call({"import", "script.py", "lab.cu"}).exitCode, 2);
    EXPECT_FALSE(QFile::exists(m_folder.filePath("ran")));
}

} // namespace
} // namespace wg::test
