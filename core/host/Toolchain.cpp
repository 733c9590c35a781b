#include "core/host/Toolchain.h"

#include "core/base/Phrase.h"
#include "core/host/LineTable.h"
#include "core/host/PrivateCompiler.h"
#include "core/os/ScratchFile.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QProcess>
#include <QSaveFile>
#include <QStandardPaths>

#include <deque>
#include <mutex>

namespace wg::host {
namespace {

constexpr int maxCachedFiles = 256;
constexpr size_t maxRemembered = 32;
constexpr qsizetype maxLogBytes = 1 << 20;

QString findTool(const QString &name, const QStringList &firstFolders = {})
{
    const QStringList folders = firstFolders +
                                qEnvironmentVariable("PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts) +
                                QStringList{"/usr/bin", "/usr/local/bin"};
    return QStandardPaths::findExecutable(name, folders);
}

QString compilerProgram()
{
    if (const QString chosen = qEnvironmentVariable("WARPGLASS_CXX"); !chosen.isEmpty())
        return findTool(chosen);
    if (QString own = privateCompiler(); !own.isEmpty())
        return own;
    for (const char *name : {"g++", "c++", "clang++"}) {
        if (QString path = findTool(name); !path.isEmpty())
            return path;
    }
    return {};
}

QString compilerFolder()
{
    return QFileInfo(compilerProgram()).path();
}

/// Empty if the user has none, or it cannot be written.
QString cacheFolder()
{
    if (QDir::homePath() == QDir::rootPath() && qEnvironmentVariableIsEmpty("XDG_CACHE_HOME"))
        return {};
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/warpglass/host";
    return QDir().mkpath(folder) && QFileInfo(folder).isWritable() ? folder : QString();
}

/// Returns whether the tool succeeded. `output` has both of its streams.
bool runTool(const QString &program, const QStringList &arguments, const std::string &input, std::string &output,
             const std::stop_token &stop = {})
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PATH", compilerFolder() + QDir::listSeparator() + environment.value("PATH"));
    environment.insert("LC_ALL", "C");
    // The linker's driver makes a few empty files. Should it be killed, the cache's eviction takes them.
    if (const QString cache = cacheFolder(); !cache.isEmpty())
        environment.insert("TMPDIR", cache);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setProcessChannelMode(QProcess::MergedChannels);
    const bool isPrivate = program == privateCompiler();
    process.start(program, isPrivate ? privateCompilerArguments(arguments) : arguments);
    process.write(input.data(), qint64(input.size()));
    process.closeWriteChannel();
    while (!process.waitForFinished(20) && process.state() != QProcess::NotRunning) {
        if (stop.stop_requested() || process.bytesAvailable() > maxLogBytes)
            process.kill();
    }
    const QString log = QString::fromUtf8(process.read(maxLogBytes));
    output = (isPrivate ? privateCompilerLog(log) : log).toStdString();
    if (process.error() == QProcess::FailedToStart)
        output = (program + ": error: " + process.errorString()).toStdString();
    return process.error() != QProcess::FailedToStart && process.exitStatus() == QProcess::NormalExit &&
           process.exitCode() == 0;
}

QByteArray contentsOf(const QString &path)
{
    QFile file(path);
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

bool saveAs(const QString &path, const QByteArray &contents)
{
    QSaveFile file(path);
    return file.open(QFile::WriteOnly) && file.write(contents) == contents.size() &&
           file.setPermissions(QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner) && file.commit();
}

/// Built code is kept on disk for later processes, and in memory for a user who has no cache folder.
class ArtifactCache
{
public:
    Artifact find(const std::string &key)
    {
        const QString folder = cacheFolder();
        QFile file(folder + '/' + QString::fromStdString(key));
        if (!folder.isEmpty() && file.open(QFile::ReadOnly) && QFile::exists(file.fileName() + ".log")) {
            file.setFileTime(QDateTime::currentDateTimeUtc(), QFile::FileModificationTime);
            return {file.fileName().toStdString(), contentsOf(file.fileName() + ".log").toStdString(), key};
        }
        const std::scoped_lock lock(m_mutex);
        const auto found = std::ranges::find(m_remembered, key, &Artifact::key);
        return found == m_remembered.end() ? Artifact() : *found;
    }

    Artifact keep(Artifact artifact)
    {
        const QString folder = cacheFolder();
        const QString path = folder + '/' + QString::fromStdString(artifact.key);
        if (!folder.isEmpty() && saveAs(path + ".log", QByteArray::fromStdString(artifact.log)) &&
            saveAs(path, contentsOf(QString::fromStdString(artifact.path)))) {
            evict(QDir(folder));
            return {path.toStdString(), artifact.log, artifact.key};
        }
        const std::scoped_lock lock(m_mutex);
        m_remembered.push_front(artifact);
        m_remembered.resize(std::min(m_remembered.size(), maxRemembered));
        return artifact;
    }

private:
    static void evict(QDir folder)
    {
        QStringList newestFirst = folder.entryList(QDir::Files, QDir::Time);
        newestFirst.removeIf([&](const QString &name) { return name.endsWith(".log"); });
        for (const QString &name : newestFirst.mid(maxCachedFiles)) {
            folder.remove(name + ".log");
            folder.remove(name);
        }
    }

    std::mutex m_mutex;
    std::deque<Artifact> m_remembered;
};

/// `inputs` are files, which `inputKeys` stand for in the key.
Artifact makeArtifact(const QStringList &inputs, const std::string &inputKeys, const std::vector<std::string> &options,
                      const std::string &source, const std::stop_token &stop)
{
    static ArtifactCache cache;
    const QFileInfo compiler(compilerProgram());
    QStringList arguments;
    for (const std::string &option : options)
        arguments += QString::fromStdString(option);

    QCryptographicHash hash(QCryptographicHash::Sha256);
    hash.addData((compiler.canonicalFilePath() + QString::number(compiler.lastModified().toSecsSinceEpoch())).toUtf8());
    hash.addData(arguments.join('\n').toUtf8());
    hash.addData(QByteArrayView(inputKeys));
    hash.addData(QByteArrayView(source));
    // Windows loads no library whose name lacks an extension.
    const std::string key = hash.result().toHex().left(32).toStdString() + ".bin";
    if (Artifact cached = cache.find(key))
        return cached;

    Artifact artifact{.key = key, .scratch = std::make_shared<os::ScratchFile>()};
    const std::string path = artifact.scratch->path();
    arguments = inputs + arguments + QStringList{"-o", QString::fromStdString(path)};
    if (!runTool(compiler.filePath(), arguments, source, artifact.log, stop))
        return artifact;
    artifact.path = path;
    return cache.keep(std::move(artifact));
}

} // namespace

std::optional<CompilerInfo> findCompiler()
{
    std::string output;
    if (!hasCompiler() || !runTool(compilerProgram(), {"--version"}, {}, output))
        return std::nullopt;
    return CompilerInfo{compilerProgram().toStdString(), output.substr(0, output.find('\n'))};
}

bool hasCompiler()
{
    return !compilerProgram().isEmpty();
}

std::string missingCompilerMessage()
{
    return phrase(
        "Host code needs a C++ compiler, and none was found: install g++ (on Debian and Ubuntu, sudo apt install "
        "g++), or set WARPGLASS_CXX to one.");
}

Artifact compileObject(const std::string &source, const std::vector<std::string> &options, const std::stop_token &stop)
{
    return makeArtifact({"-c", "-pipe", "-x", "c++", "-"}, {}, options, source, stop);
}

Artifact compileCObject(const std::string &source, const std::vector<std::string> &options)
{
    return makeArtifact({"-c", "-pipe", "-x", "c", "-"}, "C", options, source, {});
}

Artifact link(const std::vector<Artifact> &objects, const std::vector<std::string> &options,
              const std::stop_token &stop)
{
    QStringList inputs;
    std::string keys;
    for (const Artifact &object : objects) {
        inputs += QString::fromStdString(object.path);
        keys += object.key;
    }
    // It takes half the time of the default linker, and comes with it.
    if (!findTool("ld.gold", {compilerFolder()}).isEmpty())
        inputs += "-fuse-ld=gold";
    return makeArtifact(inputs, keys, options, {}, stop);
}

std::vector<std::string> linesAt(const Artifact &executable, const std::vector<uint64_t> &addresses)
{
    if (QByteArray image = contentsOf(QString::fromStdString(executable.path)); image.startsWith("MZ"))
        return linesInWindowsProgram(image.toStdString(), addresses);
    QStringList arguments{"-e", QString::fromStdString(executable.path)};
    for (const uint64_t address : addresses)
        arguments += QString::number(address, 16);
    std::string output;
    std::vector<std::string> lines;
    if (runTool(findTool("addr2line", {compilerFolder()}), arguments, {}, output)) {
        for (const QString &line : QString::fromStdString(output).split('\n', Qt::SkipEmptyParts))
            lines.push_back(line.section(" (discriminator", 0, 0).toStdString());
    }
    return lines;
}

} // namespace wg::host
