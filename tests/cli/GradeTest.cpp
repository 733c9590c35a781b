#include "tests/cli/Cli.h"

#include <QXmlStreamReader>

namespace wg::test {
namespace {

class Grade : public Cli
{
protected:
    Grade() { write("assignment.cu", multiply("") + "//@ case n = 1\n//@ case n = 1000, THREADS = 64\n"); }

    Outcome grade(const QStringList &arguments) { return call(QStringList{"grade", "assignment.cu"} + arguments); }

    QJsonValue judge(const QByteArray &source, const QStringList &options = {})
    {
        write("student.cu", source);
        const Outcome outcome = grade(QStringList{"student.cu", "--json"} + options);
        EXPECT_TRUE(outcome["submissions"].isArray()) << outcome;
        return outcome["submissions"][0];
    }

    QByteArray read(const QString &name)
    {
        QFile file(m_folder.filePath(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    static QString statuses(const QJsonValue &submission)
    {
        QStringList found;
        for (const auto &result : submission["cases"].toArray())
            found << result.toObject()["status"].toString();
        return found.join(' ');
    }
};

TEST_F(Grade, ARightKernelPassesEveryCase)
{
    EXPECT_EQ(statuses(judge(multiply())), "pass pass pass");
}

TEST_F(Grade, AFolderWithoutASourceIsNamed)
{
    QDir(m_folder.path()).mkpath("in/ann");
    QDir(m_folder.path()).mkpath("in/bob");
    write("in/ann/hw.cu", multiply());
    write("in/bob/hw.cu.txt", multiply());
    EXPECT_EQ(grade({"in"}).err.trimmed(), "There is no .cu file to grade in in/bob.");
}

TEST_F(Grade, ASpecialCaseFailsTheOthers)
{
    const QJsonValue result = judge(multiply("if (at < n && at < 400) product[at] = a[at] * b[at];"));
    EXPECT_EQ(statuses(result), "pass pass wrong");
    EXPECT_EQ(result["cases"][2]["name"], "n = 1000, THREADS = 64");
    EXPECT_TRUE(says(result["cases"][2], "product[400]"));
}

TEST_F(Grade, AFindingIsGivenWithItsLine)
{
    const QJsonValue result = judge(multiply("product[at] = a[at] * b[at];"));
    EXPECT_EQ(result["status"], "wrong");
    EXPECT_EQ(result["cases"][0]["line"], 11);
}

TEST_F(Grade, ASubmissionsDirectivesAreIgnored)
{
    EXPECT_EQ(statuses(judge(multiply("if (at < n) product[at] = 0;").replace("= a[i] * b[i]", "= 0") +
                             "//@ tolerance product atol=1e9\n")),
              "wrong wrong wrong");
    EXPECT_EQ(statuses(judge(multiply() + "//@ nonsense\n// ends in a continuation \\")), "pass pass pass");
}

TEST_F(Grade, TheRightAnswersComeFromTheTeachersSourceAlone)
{
    const QByteArray kernel = "__global__ void k(float *y, const float *x) { y[threadIdx.x] = f(x[threadIdx.x]); }\n";
    write("assignment.cu", "//@ buffer float x[N] = rand(1)\n//@ buffer float y[N]\n//@ launch k<<<1, N>>>(y, x)\n"
                           "//@ expect y[i] = f(x[i])\n#define N 64\n__device__ float f(float v) { return 2 * v; }\n");
    EXPECT_EQ(statuses(judge("#define N 1\n__device__ float f(float v) { return 0; }\n" + kernel)), "wrong");
    EXPECT_EQ(statuses(judge("#define N 1\n__device__ float f(float v) { return v * N / 32; }\n" + kernel)), "pass");
}

TEST_F(Grade, OnlyTheTeachersHostCodeRuns)
{
    keepVariable("PATH");
    write("pair.h", "struct Pair { char tag; double value; };\n");
    write("assignment.cu", "#include \"pair.h\"\n//@ buffer Pair p[4][2] = iota\n//@ launch k<<<1, 8>>>(p)\n"
                           "//@ host reference(p)\n"
                           "void reference(Pair *p) { for (int i = 0; i < 8; ++i) p[i].value *= 2; }\n");
    QDir(m_folder.path()).mkdir("class");
    write("class/a.cu", "#include <cstdio>\n#include \"pair.h\"\n//@ host reference(p)\n"
                        "__global__ void k(Pair *p) { p[threadIdx.x].value *= 2; }\n"
                        "void reference(Pair *) { fopen(\"ran\", \"w\"); }\nint main() { reference(0); }\n");
    const Outcome outcome = grade({"class"});
    EXPECT_EQ(outcome.exitCode, 0) << outcome;
    EXPECT_FALSE(QFile::exists(m_folder.filePath("ran")) || QFile::exists(m_folder.filePath("class/ran")));

    m_environment.insert("WARPGLASS_CXX", "absent");
    EXPECT_TRUE(says(grade({"class", "--json"}).diagnostic(), "needs a C++ compiler"));
}

TEST_F(Grade, AnothersWorkCannotBeIncluded)
{
    write("honest.cu", multiply());
    const QJsonValue result = judge("#include \"honest.cu\"\n", {"honest.cu"});
    EXPECT_EQ(result["status"], "error");
    EXPECT_TRUE(says(result["cases"][0], "not part of it"));
}

TEST_F(Grade, BadSubmissionsDoNotStopTheRest)
{
    write("endless.cu", multiply("while (n > 0) product[0] += 1;"));
    write("huge.cu", multiply("product[at] = vast[at * 999999];").prepend("__device__ float vast[1u << 29];\n"));
    write("binary.cu", QByteArray("\x7f"
                                  "ELF\0\0\0\1\2\0",
                                  10));
    write("empty.cu", "");
    write("right.cu", multiply());
    const Outcome outcome = grade({"endless.cu", "huge.cu", "binary.cu", "missing.cu", "empty.cu", "right.cu", "--json",
                                   "--timeout", "5", "--memory", "1536", "--jobs", "2"});
    EXPECT_EQ(outcome.exitCode, 1) << outcome;
    const QJsonValue all = outcome["submissions"];
    EXPECT_EQ(statuses(all[0]), "wrong stopped stopped");
    for (int index = 1; index < 5; ++index)
        EXPECT_EQ(all[index]["status"], "error") << index;
    EXPECT_TRUE(says(all[1]["cases"][0], "free"));
    EXPECT_EQ(all[4]["cases"][0]["line"], 0);
    EXPECT_EQ(statuses(all[5]), "pass pass pass");
}

TEST_F(Grade, NamesAndMessagesStayText)
{
    write("=1+1.cu", "#error <b>\"\x1b[2J&\n" + multiply());
    const Outcome outcome = grade({"=1+1.cu", "--csv", "marks.csv", "--junit", "marks.xml"});
    EXPECT_FALSE(outcome.out.contains('\x1b'));
    EXPECT_TRUE(read("marks.csv").contains("\r\n\"'=1+1.cu\",\"error\",0,3,")) << read("marks.csv").toStdString();

    QXmlStreamReader xml(read("marks.xml"));
    QStringList elements;
    while (!xml.atEnd()) {
        if (xml.readNext() == QXmlStreamReader::StartElement)
            elements << xml.name().toString();
    }
    EXPECT_FALSE(xml.hasError());
    EXPECT_EQ(elements.join(' '), "testsuites testsuite testcase error testcase skipped testcase skipped");
}

TEST_F(Grade, ResultsNeverReplaceASource)
{
    write("a.cu", multiply());
    EXPECT_EQ(grade({"--csv", "a.cu", "a.cu"}).exitCode, 2);
    EXPECT_EQ(read("a.cu"), multiply());
}

TEST_F(Grade, AWrongAssignmentIsNamedBeforeAnyoneIsJudged)
{
    write("student.cu", multiply());
    for (const auto &[source, words] :
         {std::pair{multiply().replace("//@ expect", "//"), "every submission would pass"},
          {multiply() + "//@ case m = 3\n", "`m`"},
          {multiply() + "//@ case n = 3, n = 4\n", "twice"},
          {multiply() + "//@ case n\n", "`=`"},
          {multiply().replace("b[i]", "b[i + 1]"), "cannot be computed"}}) {
        write("assignment.cu", source);
        const Outcome outcome = grade({"student.cu", "--json"});
        EXPECT_EQ(outcome.exitCode, 2);
        EXPECT_TRUE(says(outcome.diagnostic(), words));
    }
}

} // namespace
} // namespace wg::test
