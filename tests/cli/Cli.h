#pragma once

#include "tests/support/System.h"

#include <QDir>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

#include <gtest/gtest.h>

inline void PrintTo(const QString &text, std::ostream *stream)
{
    *stream << text.toStdString();
}

inline void PrintTo(const QJsonValue &value, std::ostream *stream)
{
    *stream << QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact).toStdString();
}

namespace wg::test {

struct Outcome {
    int exitCode = -1;
    QString out;
    QString err;
    QJsonObject json;

    QJsonValue operator[](const char *key) const { return json[key]; }
    QJsonValue finding() const { return json["findings"][0]; }
    QJsonValue diagnostic() const { return json["diagnostics"][0]; }
};

inline std::ostream &operator<<(std::ostream &stream, const Outcome &outcome)
{
    return stream << outcome.out.toStdString() << outcome.err.toStdString();
}

inline testing::AssertionResult says(const QJsonValue &problem, const QString &words)
{
    if (problem["message"].toString().contains(words))
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(problem);
}

/// Runs warpglass-cli in a folder of its own, with no environment but what a test sets.
class Cli : public testing::Test
{
protected:
    Cli()
    {
        // An empty environment would stand for ours.
        m_environment.insert("WARPGLASS_TEST", "1");
        for (const char *name : {"WARPGLASS_NVRTC", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"})
            keepVariable(name);
        keepVariable(libraryPathVariable);
    }

    void write(const QString &name, const QByteArray &bytes)
    {
        QFile file(m_folder.filePath(name));
        ASSERT_TRUE(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size());
    }

    /// `wrapper` is a command that runs it.
    void start(QProcess &process, const QStringList &arguments, const QStringList &wrapper = {})
    {
        const QStringList command = wrapper + QStringList(WARPGLASS_CLI) + arguments;
        process.setWorkingDirectory(m_folder.path());
        process.setProcessEnvironment(m_environment);
        process.start(command.first(), command.mid(1));
    }

    Outcome call(const QStringList &arguments, const QStringList &wrapper = {})
    {
        QProcess process;
        start(process, arguments, wrapper);
        EXPECT_TRUE(process.waitForFinished(200'000));
        EXPECT_EQ(process.exitStatus(), QProcess::NormalExit);
        const QByteArray out = process.readAllStandardOutput();
        return {process.exitCode(), out, process.readAllStandardError(), QJsonDocument::fromJson(out).object()};
    }

    Outcome runLab(const QByteArray &source, const QStringList &options = {}, const QString &device = "cpu")
    {
        write("lab.cu", source);
        return call(QStringList{"run", "lab.cu", "--json", "--device", device} + options);
    }

    void keepVariable(const char *name)
    {
        if (qEnvironmentVariableIsSet(name))
            m_environment.insert(name, qEnvironmentVariable(name));
    }

    QTemporaryDir m_folder{QDir::tempPath() + "/Задания 課題 XXXXXX"};
    QProcessEnvironment m_environment;
};

/// The launch stands on line 5 and the statement on line 11.
inline QByteArray multiply(const QByteArray &statement = "if (at < n) product[at] = a[at] * b[at];")
{
    return R"(//@ const n = 400
//@ buffer float a[n] = randn(1)
//@ buffer float b[n] = randn(2)
//@ buffer float product[n]
//@ launch multiply<<<ceil_div(n, THREADS), THREADS>>>(product, a, b, n)
//@ expect product[i] = a[i] * b[i]
#define THREADS 128
__global__ void multiply(float *product, const float *a, const float *b, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    )" + statement +
           "\n}\n";
}

} // namespace wg::test
