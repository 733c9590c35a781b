#include "tests/cli/Cli.h"

namespace wg::test {
namespace {

const QDir lessonFolder(WARPGLASS_SOURCE_DIR "/resources/lessons");

struct Intent {
    const char *name;
    const char *failure; ///< The kind of the first finding, or "mismatch" for wrong values and no finding.
    /// A change to the solution that is right for the lesson's own values alone.
    const char *general = nullptr;
    const char *special = nullptr;
};

const Intent intents[] = {
    {"first_index", "mismatch", "at = threadIdx.x", "at = threadIdx.x % 32"},
    {"many_blocks", "mismatch", "blockDim.x", "64"},
    {"spare_threads", "out-of-bounds", "at < n", "at < 300"},
    {"wrong_neighbour", "mismatch", "% n", "% (gridDim.x * blockDim.x)"},
    {"grid_stride", "mismatch", "gridDim.x * blockDim.x", "128"},
    {"rows_and_columns", "mismatch", "row * width", "row * 40"},
    {"row_length", "mismatch", "from = y * width", "from = y * (height + 16)"},
    {"unset_total", "uninitialized-read", "float(total) / height", "total / 7.0f"},
    {"blur", "mismatch", "0), height - 1);", "0), 23);"},
    {"matrix_product", "mismatch", "k < inner", "k < 12"},
    {"lost_updates", "race", "at < n &&", "at < 500 &&"},
    {"shared_memory", "mismatch", "copy[256]", "copy[100]"},
    {"block_sum", "mismatch", "at < n ?", "at < 1000 ?"},
    {"skipped_barrier", "barrier-divergence"},
    {"running_totals", "race", "distance < width", "distance < 128"},
    {"warp_sum", "mismatch", "c < width", "c < 100"},
    {"missing_lanes", "warp-mask", "at < n ?", "at < 300 ?"},
    {"registers", "over-budget", "k = degree", "k = 8"},
    {"coalescing", "over-budget", "at += threads", "at += 256"},
    {"wide_loads", "over-budget", "at < n;", "false;"},
    {"histogram", "over-budget", "at += threads", "at += threads < 512 ? 512 : threads"},
    {"halo", "over-budget", "first + k < n + 8", "first + k < 1008"},
    {"transpose", "over-budget", "left + y < width && top + x < height", "top + y < height && left + x < width"},
    {"bank_conflicts", "over-budget", "if (left + y < width && top + x < height)", ""},
    {"tiled_product", "over-budget", "start + x < inner", "true"},
};

class Lessons : public Cli, public testing::WithParamInterface<Intent>
{
protected:
    static QString path(const QString &ending)
    {
        return lessonFolder.filePath(lessonFolder.entryList({QString("??_") + GetParam().name + ending}).value(0));
    }

    static QByteArray read(const QString &ending)
    {
        QFile file(path(ending));
        return file.open(QFile::ReadOnly | QFile::Text) ? file.readAll() : QByteArray();
    }

    static QStringList directives(const QString &source) { return source.split('\n').filter("//@"); }
};

TEST_P(Lessons, StartsOutFailingAsIntended)
{
    const Outcome outcome = call({"run", path(".cu"), "--json", "--device", "cpu"});
    EXPECT_EQ(outcome["status"], "wrong") << outcome;
    EXPECT_EQ(outcome["diagnostics"], QJsonArray());
    EXPECT_EQ(outcome.finding()["kind"].toString("mismatch"), GetParam().failure) << outcome;
}

TEST_P(Lessons, PassesTheSolutionAndNoSpecialCase)
{
    QByteArray solution = read(".solution.cu");
    EXPECT_EQ(directives(solution), directives(read(".cu")));
    QStringList arguments{"grade", path(".cu"), path(".solution.cu"), "--json", "--check-all", "--timeout", "100"};
    if (GetParam().general) {
        ASSERT_EQ(solution.count(GetParam().general), 1);
        write("special.cu", solution.replace(GetParam().general, GetParam().special));
        arguments << "special.cu";
    }
    const Outcome outcome = call(arguments);
    const QJsonValue right = outcome["submissions"][0];
    EXPECT_EQ(right["status"], "pass") << outcome;
    EXPECT_GE(right["cases"].toArray().size(), 4);
    if (GetParam().general) {
        const QJsonValue special = outcome["submissions"][1];
        EXPECT_EQ(special["cases"][0]["status"], "pass") << outcome;
        EXPECT_EQ(special["status"], "wrong") << outcome;
    }
}

INSTANTIATE_TEST_SUITE_P(All, Lessons, testing::ValuesIn(intents), [](const auto &info) { return info.param.name; });

class SerialAnswer : public Cli
{
};

TEST_F(SerialAnswer, PassesNoLessonOnSharingOutTheWork)
{
    const std::pair<const char *, const char *> answers[] = {
        {"01_first_index.cu",
         "square(float *s, const float *x) { for (int i = 0; i < blockDim.x; ++i) s[i] = x[i] * x[i]; }"},
        {"02_many_blocks.cu", "add(float *t, const float *a, const float *b) "
                              "{ for (int i = 0; i < gridDim.x * blockDim.x; ++i) t[i] = a[i] + b[i]; }"},
        {"05_grid_stride.cu", "saxpy(float *y, const float *x, float a, int n) "
                              "{ if (blockIdx.x + threadIdx.x == 0) for (int i = 0; i < n; ++i) y[i] += a * x[i]; }"},
        {"06_rows_and_columns.cu", "times(int *t, const int *d, const int *a, int h, int w) "
                                   "{ for (int i = 0; i < h * w; ++i) t[i] = d[i / w] * a[i % w]; }"}};
    for (const auto &[lesson, kernel] : answers) {
        write("serial.cu", QByteArray("__global__ void ") + kernel);
        const Outcome outcome = call({"grade", lessonFolder.filePath(lesson), "serial.cu", "--json"});
        EXPECT_TRUE(outcome["submissions"][0]["cases"][0]["message"].toString().contains("budget")) << outcome;
    }
}

TEST(Course, EveryLessonIsTested)
{
    EXPECT_EQ(lessonFolder.entryList(QDir::Files).size(), 3 * std::ssize(intents));
}

} // namespace
} // namespace wg::test
