#include "core/worker/Client.h"
#include "core/worker/Frames.h"
#include "core/worker/remote/HeldValues.h"
#include "core/worker/remote/Login.h"
#include "core/worker/remote/Packets.h"
#include "tests/support/System.h"
#include "tests/support/Waiting.h"

#include <QCoreApplication>
#include <QProcess>
#include <QTemporaryDir>

#include <gtest/gtest.h>

#include <random>

namespace wg::worker {
namespace {

const Writing largeOnesHeld{[](const run::Values &values) { return values->size() >= 1000 ? "1" : ""; }};

QByteArray packetsOf(std::string frame)
{
    Outbox outbox;
    outbox.add(std::move(frame));
    QByteArray packets;
    while (!outbox.isEmpty())
        packets += pack(outbox.take());
    return packets;
}

/// A script stands in for the hub. Once more has come than the hello, it says what the test has prepared.
class FalseHub : public testing::Test
{
protected:
    void SetUp() override { SKIP_WITHOUT_POSIX_SHELL(); }

    void write(const QString &name, const QByteArray &bytes) const
    {
        QFile file(m_folder.filePath(name));
        ASSERT_TRUE(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size());
    }

    run::Report runAgainstBytes(const QByteArray &bytes, const std::string &source = "#include \"named.h\"\n")
    {
        write("greeting", QByteArray::fromStdString(greeting()));
        write("reply", bytes);
        write("hub", "cd \"${0%/*}\"; cat greeting; head -c 70 > /dev/null; cat reply; cat > /dev/null");
        Client client({.staysWarm = false, .remoteCommand = "sh " + m_folder.filePath("hub")});
        client.run({.source = source, .path = pathOf("lab.cu"), .checks = run::Checks::Off});
        return test::awaitSignal(client, &Client::finished);
    }

    run::Report runAgainst(const run::Report &report, const std::vector<FileCopy> &outputs = {})
    {
        return runAgainstBytes(packetsOf(frame(FromHub(ChannelReply{1, Done{report}, {}, outputs}), largeOnesHeld)));
    }

    std::string pathOf(const QString &name) const { return m_folder.filePath(name).toStdString(); }

    static bool isRefused(const run::Report &report, const char *words = "damaged")
    {
        return report.status() == run::Status::Error && report.verdict().find(words) != std::string::npos;
    }

    QTemporaryDir m_folder;
};

run::Buffer floatBuffer(uint64_t elements, uint64_t bytes)
{
    return {.name = "a",
            .layout = {buffer::scalarType(buffer::Scalar::F32), {elements}},
            .device = std::make_shared<os::Memory>(bytes)};
}

TEST_F(FalseHub, OnlyFilesThatTheLabNamedKeepTheirPaths)
{
    write("named.h", "");
    write("secret", "");
    const run::Report report =
        runAgainst({.compilation = {.diagnostics = {{.file = pathOf("named.h")}, {.file = pathOf("secret")}},
                                    .headers = {pathOf("x/../secret")}},
                    .findings = {{.file = "/etc/passwd"}}});
    ASSERT_EQ(report.compilation.diagnostics.size(), 2U) << report.verdict();
    EXPECT_EQ(report.compilation.diagnostics[0].file, pathOf("named.h"));
    EXPECT_EQ(report.compilation.diagnostics[1].file, "secret (remote)");
    EXPECT_EQ(report.compilation.headers.at(0), "secret (remote)");
    EXPECT_EQ(report.findings.at(0).file, "passwd (remote)");
}

TEST_F(FalseHub, ItCannotHaveAFileWritten)
{
    write("named.h", "mine");
    for (const char *name : {"named.h", "lab.cu", "new"})
        EXPECT_TRUE(isRefused(runAgainst({}, {{pathOf(name), std::vector<char>(9, 'x')}}))) << name;
    EXPECT_EQ(QFile(m_folder.filePath("named.h")).size(), 4);
    EXPECT_FALSE(QFile::exists(m_folder.filePath("new")));

    run::Buffer buffer = floatBuffer(1, 4);
    buffer.name = "a/../../b";
    EXPECT_TRUE(isRefused(runAgainst({.buffers = {buffer}})));
}

TEST_F(FalseHub, ARecordingThatWouldBeCompiledHereIsRefused)
{
    const program::Recording recording{.units = {{.source = "#include \"/etc/passwd\""}}};
    EXPECT_TRUE(isRefused(runAgainst({.program = {{.recording = std::make_shared<program::Recording>(recording)}}})));
}

TEST_F(FalseHub, SizesAndShapesMustAgree)
{
    EXPECT_EQ(runAgainst({.buffers = {floatBuffer(1000, 4000)}}).status(), run::Status::Ran);
    EXPECT_TRUE(isRefused(runAgainst({.buffers = {floatBuffer(1001, 4000)}})));
    run::Buffer buffer = floatBuffer(10, 40);
    buffer.diff = {.tolerances = {{}}};
    EXPECT_TRUE(isRefused(runAgainst({.buffers = {buffer}}))) << "a diff with no host values";

    buffer = floatBuffer(1000, 4000);
    const ChannelReply beyond{1, Done{run::Report{.buffers = {buffer}}}, {{buffer.device, 3999, {1, 2}}}};
    EXPECT_TRUE(isRefused(runAgainstBytes(packetsOf(frame(FromHub(beyond), largeOnesHeld)))));
    EXPECT_TRUE(isRefused(runAgainstBytes(packetsOf(std::string(8, '\x7f'))), "too large"));
    EXPECT_TRUE(isRefused(runAgainstBytes(pack(QByteArray(1 << 20, '\0')))));
}

TEST_F(FalseHub, ValuesThatCannotBeFetchedAreNeverTakenForZeros)
{
    const run::Buffer buffer = runAgainst({.buffers = {floatBuffer(1000, 4000)}}).buffers.at(0);
    EXPECT_EQ(buffer.view(buffer.device).format(5), "?");
    EXPECT_THROW(buffer.view(buffer.device).fetchAll(), Error);
    const cells::Plane plane(std::make_shared<cells::Subject>(cells::Subject{buffer}), cells::Source::Device);
    cells::Samples samples;
    plane.read(samples, 5, 1);
    EXPECT_TRUE(std::isnan(samples.values[0]));
    EXPECT_THROW(cells::Overview{plane}, Error);
}

TEST(Answers, MustFitTheirPlane)
{
    const cells::Plane plane(std::make_shared<cells::Subject>(cells::Subject{floatBuffer(10, 40)}),
                             cells::Source::Device);
    const auto fits = [&](const cells::Answer &answer, const cells::Query &query) {
        return cells::isAnswerTo(answer, query, plane);
    };
    EXPECT_TRUE(fits(std::optional<uint64_t>(9), cells::SearchQuery{}));
    EXPECT_FALSE(fits(std::optional<uint64_t>(10), cells::SearchQuery{}));
    EXPECT_FALSE(fits(cells::Range{}, cells::SearchQuery{}));
    EXPECT_FALSE(fits(cells::Range{0, INFINITY}, cells::EnvelopeQuery{}));
    EXPECT_FALSE(fits(std::vector<cells::Extent>(3), cells::ExtentsQuery{0, 10, 4}));
    EXPECT_FALSE(fits(std::vector<cells::ErrorPoint>{{.element = 10}}, cells::ErrorsQuery{0, 10, 4}));
    const cells::TilesQuery tiles{{{}}};
    EXPECT_TRUE(fits(std::vector<cells::Tile>{{0, 0, 1, 2, {7, 7}}}, tiles));
    EXPECT_FALSE(fits(std::vector<cells::Tile>{{0, 0, 1, 2, {7}}}, tiles));
    EXPECT_FALSE(fits(std::vector<cells::Tile>{{0, 0, 1, 2, {7, 7}, {0, 255}}}, tiles));
}

TEST(HeldValues, KnowWhichBytesHaveCome)
{
    std::mt19937 random(1);
    for (int round = 0; round < 50; ++round) {
        const run::Values values = HeldValues::standIn(std::make_shared<Mailbox>(nullptr, nullptr, ""), "1", 120);
        std::vector<char> expected(120);
        for (char piece = 1; piece <= 15; ++piece) {
            const ByteRange range{random() % 100, random() % 20};
            HeldValues::behind(values)->store(range.offset, std::vector<char>(range.size, piece));
            std::replace(&expected[range.offset], &expected[range.offset + range.size], char(0), piece);
            const ByteRange asked{random() % 100, 1 + random() % 10};
            ASSERT_EQ(HeldValues::behind(values)->has(asked),
                      std::count(&expected[asked.offset], &expected[asked.offset + asked.size], 0) == 0);
        }
        ASSERT_EQ(std::memcmp(values->data(), expected.data(), expected.size()), 0);
    }
}

TEST(Packets, DamageIsRefusedOrHarmless)
{
    const std::string whole =
        frame(FromHub(ChannelReply{1, Done{run::Report{.buffers = {floatBuffer(10, 40)}}}}), largeOnesHeld);
    const Reading reading{[](const std::string &, uint64_t) -> run::Values { throw Error("unknown"); }};
    std::mt19937 random(2);
    int refused = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string damaged = whole;
        damaged[random() % damaged.size()] = char(random());
        QByteArray packets = packetsOf(damaged);
        try {
            QByteArray frames = unpack(takePayload(packets, maxPacketBytes).value());
            ASSERT_EQ(frames.toStdString(), damaged);
            if (const auto payload = takePayload(frames, maxFromHubBytes))
                readFromHub(*payload, reading);
        } catch (const Error &) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 100);
}

TEST(Login, TheCommandIsTheUsersOwnExceptThatSrunIsTethered)
{
    const auto words = [](const QString &command) {
        const Login login = loginFor(command);
        const QString text = login.command.arguments.join('|');
        EXPECT_EQ(text.contains("bash -s"), !login.firstInput.isEmpty());
        return text.chopped(qsizetype(std::strlen("warpglass-cli|worker"))).toStdString();
    };
    EXPECT_EQ(words("ssh lab"), "lab|");
    EXPECT_EQ(words("ssh lab \"my tools/warpglass-cli\""), "lab|my tools/");
    EXPECT_EQ(words("srun -G1"), "-G1|");
    EXPECT_EQ(words("ssh -J gate login srun -G1"), "-J|gate|login|bash -s srun|-G1|");
    EXPECT_EQ(words("ssh ssh.a.edu ssh b salloc srun"), "ssh.a.edu|ssh|b|bash -s salloc|srun|");
    EXPECT_EQ(words("ssh a \"module load cuda;/opt/srun -G1\""), "a|module load cuda;bash -s /opt/srun -G1|");
    EXPECT_EQ(words("ssh -o \"ProxyCommand=ssh a srun nc\" b"), "-o|ProxyCommand=ssh a srun nc|b|");
}

TEST(Hub, EndsWhenItsClientFallsSilent)
{
    QProcess hub;
    hub.start(QCoreApplication::applicationDirPath() + "/warpglass-cli", {"worker"});
    hub.write(packetsOf(frame(ToHub(Hello{0.1}), {})));
    EXPECT_TRUE(hub.waitForFinished(50'000));
    EXPECT_EQ(hub.exitStatus(), QProcess::NormalExit);
}

} // namespace
} // namespace wg::worker
