#include "core/cpu/CpuDevice.h"
#include "tests/cli/Cli.h"
#include "tests/support/Ptx.h"

#include <QRegularExpression>

#include <cmath>
#include <cstring>
#include <map>

// Each lab's NPY file is what an H200 computed with the optimised build.
namespace wg::test {
namespace {

constexpr const char *labFolder = WARPGLASS_SOURCE_DIR "/tests/cpu_labs/labs/";

QByteArray contentsOf(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QByteArray elementsOf(const QString &npyPath)
{
    const QByteArray file = contentsOf(npyPath);
    return file.mid(file.indexOf('\n', 10) + 1);
}

template <class T>
std::vector<std::byte> bytesOf(T value)
{
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {bytes.begin(), bytes.end()};
}

template <class T>
void expectClose(const QByteArray &actual, const QByteArray &expected, double relative, double absolute)
{
    for (qsizetype at = 0; at < expected.size(); at += sizeof(T)) {
        T ours;
        T theirs;
        std::memcpy(&ours, actual.data() + at, sizeof(T));
        std::memcpy(&theirs, expected.data() + at, sizeof(T));
        ASSERT_TRUE(ours == theirs || (std::isnan(ours) && std::isnan(theirs)) ||
                    std::abs(ours - theirs) <= absolute + relative * std::abs(theirs))
            << "element " << at / sizeof(T) << " is " << ours << ", not " << theirs;
    }
}

class Lab : public Cli, public testing::WithParamInterface<QString>
{
protected:
    QRegularExpressionMatchIterator directives(const QString &pattern) const
    {
        return QRegularExpression("//@ " + pattern).globalMatch(QString::fromUtf8(m_source));
    }

    /// A run only checks the -G build and never shows its results, so this launches it directly. The labs keep to
    /// simple directives, and change only buffers that start as zeros.
    std::string runDebugBuild(std::map<QString, QByteArray> &buffers) const
    {
        const std::string ptx = debugPtx(m_source.toStdString(), {"--device-int128"});
        cpu::CpuDevice device(uint64_t{1} << 28);
        const auto module = device.load(ptx);
        std::map<QString, device::Address> addresses;
        for (auto &[name, bytes] : buffers)
            addresses[name] = device.adopt(std::as_writable_bytes(std::span(bytes.data(), bytes.size())), "buffer", 1);

        std::string printed;
        for (const QRegularExpressionMatch &line : directives(R"(launch (\w+)<<<(\d+), (\d+)>>>\((.*)\))")) {
            const QRegularExpression entry(R"(\.entry (_Z\d+)" + line.captured(1) + R"(\w*))");
            device::Launch launch{entry.match(QString::fromStdString(ptx)).captured(1).toStdString(),
                                  {line.captured(2).toUInt()},
                                  {line.captured(3).toUInt()}};
            for (const QString &argument : line.captured(4).split(", ")) {
                const QStringList terms = argument.split(" + ");
                launch.arguments.push_back(addresses.contains(terms[0])
                                               ? bytesOf(addresses[terms[0]] + sizeof(int) * terms.value(1).toInt())
                                           : argument.endsWith('f') ? bytesOf(argument.chopped(1).toFloat())
                                                                    : bytesOf(argument.toInt()));
            }
            const device::LaunchResult result = device.launch(*module, launch, {});
            EXPECT_FALSE(result.fault) << result.fault->message;
            printed += result.output;
        }
        return printed;
    }

    const QByteArray m_source = contentsOf(labFolder + GetParam() + ".cu");
};

TEST_P(Lab, GivesTheGpusResultsInBothBuildsAndRaisesNoFinding)
{
    const QString golden = labFolder + GetParam() + ".npy";
    const QByteArray printed = contentsOf(labFolder + GetParam() + ".txt");
    const QString buffer = R"(buffer .*?(\w+)\[.* = (zeros)?)";
    // Under a sanitizer or Wine, the slowest lab can outlast what counts as stuck.
    QStringList options{"--check-all", "--timeout", "180"};
    for (const QRegularExpressionMatch &line : directives(buffer))
        options << "--dump" << line.captured(1) + '=' + line.captured(1) + ".npy";
    write(GetParam() + ".npy", contentsOf(golden));
    const Outcome outcome = runLab(m_source, options);
    ASSERT_EQ(outcome["status"], "pass") << outcome;
    EXPECT_TRUE(outcome["findings"].toArray().isEmpty()) << outcome;
    EXPECT_EQ(outcome["checked_fraction"], 1) << outcome;
    EXPECT_EQ(outcome["stdout"].toString(), QString::fromUtf8(printed));

    std::map<QString, QByteArray> buffers;
    for (const QRegularExpressionMatch &line : directives(buffer)) {
        QByteArray &bytes = buffers[line.captured(1)] = elementsOf(m_folder.filePath(line.captured(1) + ".npy"));
        if (line.capturedLength(2))
            bytes.fill(0);
    }
    EXPECT_EQ(runDebugBuild(buffers), printed.toStdString());
    const QRegularExpressionMatch tolerance = directives(R"(tolerance out rtol=(\S+) atol=(\S+))").next();
    const double relative = tolerance.captured(1).toDouble();
    if (relative == 0)
        EXPECT_TRUE(buffers["out"] == elementsOf(golden));
    else
        (m_source.contains("buffer double out")
             ? expectClose<double>
             : expectClose<float>)(buffers["out"], elementsOf(golden), relative, tolerance.captured(2).toDouble());
}

QStringList labNames()
{
    return QDir(labFolder).entryList({"*.cu"}).replaceInStrings(".cu", "");
}

INSTANTIATE_TEST_SUITE_P(, Lab, testing::ValuesIn(labNames()), [](const auto &lab) { return lab.param.toStdString(); });

} // namespace
} // namespace wg::test
