#include "tests/cli/Cli.h"

#include <QFileInfo>

using namespace wg::test;

namespace {

/// A script stands in for ssh. The tests in tests/remote use the real one.
class Remote : public Cli
{
protected:
    Remote()
    {
        QDir(m_folder.path()).mkpath("here/inner");
        QDir(m_folder.path()).mkdir("temporary");
        m_environment.insert("TMPDIR", m_folder.filePath("temporary"));
        m_environment.insert("PATH", QFileInfo(WARPGLASS_CLI).path() + ':' + qEnvironmentVariable("PATH"));
    }

    Outcome runThrough(const QByteArray &script, const QStringList &options = {})
    {
        write("login", script);
        return call(QStringList{"run", "here/lab.cu", "--json", "--device", "cpu", "--remote", "sh login"} + options);
    }

    void writeLab(const QByteArray &innerHeader)
    {
        write("here/lab.cu", "//@ buffer int a[] = file(\"../data.csv\")\n//@ buffer int b[50000] = iota\n"
                             "//@ launch k<<<1, 3>>>(a)\n//@ expect a[i] = 7 * (i + 1)\n#include \"inner/outer.h\"\n"
                             "__global__ void k(int *a) { a[threadIdx.x] *= factor; }\n");
        write("data.csv", "1\n2\n3\n");
        write("here/inner/outer.h", "#include \"inner.h\"\n");
        write("here/inner/inner.h", innerHeader);
    }
};

const QByteArray login = "echo 'Welcome to the lab!'; cd /; exec \"$@\"";

} // namespace

TEST_F(Remote, FilesAndHeadersTravelAndBuffersComeBack)
{
    SKIP_WITHOUT_POSIX_SHELL();
    writeLab("constexpr int factor = 7;\n");
    const Outcome outcome = runThrough(login, {"--no-checks", "--dump", "b=b.npy"});
    EXPECT_EQ(outcome["status"], "pass") << outcome;
    EXPECT_EQ(QFile(m_folder.filePath("b.npy")).size(), 200'000 + 128);
    EXPECT_TRUE(QDir(m_folder.filePath("temporary")).isEmpty());
}

TEST_F(Remote, DiagnosticsNameTheFilesOfThisMachine)
{
    SKIP_WITHOUT_POSIX_SHELL();
    writeLab("\nconstexpr int factor = seven;\n");
    const Outcome outcome = runThrough(login);
    EXPECT_EQ(outcome.diagnostic()["file"], m_folder.filePath("here/inner/inner.h")) << outcome;
    EXPECT_EQ(outcome.diagnostic()["line"], 2);
}

TEST_F(Remote, ARunIsChecked)
{
    SKIP_WITHOUT_POSIX_SHELL();
    write("here/lab.cu", multiply("if (at < n) product[at] += a[at] * b[at];"));
    EXPECT_EQ(runThrough("exec \"$@\"").finding()["kind"], "uninitialized-read");
}

TEST_F(Remote, SaysWhatIsWrongWithTheFarSide)
{
    SKIP_WITHOUT_POSIX_SHELL();
    write("here/lab.cu", multiply());
    EXPECT_TRUE(says(runThrough("exit 127").diagnostic(), "installed there"));
    EXPECT_TRUE(says(runThrough("echo warpglass-worker 0 0.0.1; cat > /dev/null").diagnostic(), "0.0.1"));
    const Outcome dropped = runThrough("\"$@\" < /dev/null");
    EXPECT_EQ(dropped.exitCode, 2);
    EXPECT_TRUE(says(dropped.diagnostic(), "lost"));
}
