#include "core/worker/remote/Attachments.h"

#include "core/base/Phrase.h"
#include "core/compile/Source.h"
#include "core/compile/scan/Includes.h"
#include "core/lab/Plan.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QSaveFile>

namespace wg::worker {
namespace {

std::string cleanKey(const QString &path)
{
    return QDir::cleanPath(path).toStdString();
}

QByteArray contentsOf(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Changes when the file does, and is empty if there is none. A small file can change within one tick of a coarse
/// clock.
QByteArray stampOf(const QString &path)
{
    const QFileInfo file(path);
    if (!file.isFile() || !file.isReadable())
        return {};
    if (file.size() < 1 << 20)
        return QCryptographicHash::hash(contentsOf(path), QCryptographicHash::Sha1);
    return QByteArray::number(file.size()) + ' ' + QByteArray::number(file.lastModified().toMSecsSinceEpoch()) + ' ' +
           QByteArray::number(file.metadataChangeTime().toMSecsSinceEpoch());
}

/// Finds the files that a request names.
class Collector
{
public:
    explicit Collector(const run::Request &request)
        : m_request(request), m_folder(QFileInfo(QString::fromStdString(request.path)).dir())
    {}

    void addLab()
    {
        m_sources << compile::decodeSource(m_request.source);
        // With no folder, each path stays as the user wrote it.
        const lab::Plan plan = lab::resolve(lab::parse(m_sources.first()), {.readsFiles = false});
        for (const lab::Buffer &buffer : plan.buffers)
            addData(buffer.path);
        for (const lab::Expectation &expectation : plan.expectations)
            addData(expectation.path);
        if (m_request.path.empty())
            return;

        const auto ifRelative = [&](const std::string &path, const auto &use) {
            if (const QString name = QString::fromStdString(path); !name.isEmpty() && QDir::isRelativePath(name))
                use(m_folder.filePath(name));
        };
        m_searchFolders += m_folder;
        for (const std::string &option : compile::joinOptionValues(plan.options)) {
            if (option.starts_with("-I"))
                ifRelative(option.substr(2), [&](const QString &path) { m_searchFolders += QDir(path); });
        }
        addHeaders(plan.lab->source, m_folder);
        for (const std::string &option : compile::joinOptionValues(plan.options)) {
            if (option.starts_with(compile::linkOption))
                ifRelative(option.substr(compile::linkOption.size()), [&](const QString &path) { addSource(path); });
        }
        for (const std::string &path : m_request.program.moreSources)
            addSource(QString::fromStdString(path));
        for (const auto &[path, text] : m_request.unsavedHeaders)
            addHeaders(text, QFileInfo(QString::fromStdString(path)).dir());
    }

    /// Gives those in its working folder that it may write.
    std::vector<std::string> addProgramFiles()
    {
        if (m_request.program.moreSources.empty() && !compile::outline(m_sources.first()).hasMain)
            return {};
        static const QRegularExpression literal(QStringLiteral(R"re("((?:[^"\\\n]|\\.)*)")re"));
        QStringList names;
        for (const std::string &argument : m_request.program.arguments)
            names << QString::fromStdString(argument) << QString::fromStdString(argument).section('=', 1);
        for (const std::string &source : m_sources) {
            for (const QRegularExpressionMatch &match : literal.globalMatch(QString::fromStdString(source)))
                names << match.captured(1);
        }
        const std::string &given = m_request.program.folder;
        const QDir folder = given.empty() ? m_folder : QDir(QString::fromStdString(given));
        std::vector<std::string> outputs;
        for (const QString &name : names) {
            const QString path = folder.filePath(name);
            if (name.isEmpty() || name.contains('\\') || !QDir::isRelativePath(name) ||
                files.contains(cleanKey(path)) || cleanKey(path) == cleanKey(QString::fromStdString(m_request.path)))
                continue;
            add(path);
            if (!name.contains("..") && !QFileInfo(path).isDir() && QFileInfo(path).dir().exists())
                outputs.push_back(cleanKey(path));
        }
        return outputs;
    }

    std::map<std::string, QString> files;
    std::map<std::string, std::string> absoluteData; ///< As in Request::fileCopies.

private:
    /// False if it is there already, or is no file.
    bool add(const QString &path)
    {
        const QFileInfo file(path);
        if (!file.isFile() || !files.emplace(cleanKey(path), path).second)
            return false;
        m_bytes += file.size();
        if (m_bytes > maxAttachedBytes)
            throw Error(phrase("With {}, the lab's files are too large to send to another machine: the limit is {}.",
                               cleanKey(path), run::formatBytes(maxAttachedBytes)));
        return true;
    }

    /// One that is named by an absolute path, and is not here or could not be sent, may be the remote's own.
    void addData(const std::string &path)
    {
        const QFileInfo file(QString::fromStdString(path));
        if (file.isRelative() && !path.empty() && !m_request.path.empty()) {
            add(m_folder.filePath(file.filePath()));
        } else if (file.isAbsolute() && file.isFile() && uint64_t(file.size()) <= maxAttachedBytes) {
            add(file.filePath());
            absoluteData[path] = cleanKey(file.filePath());
        }
    }

    void addSource(const QString &path)
    {
        if (!add(path))
            return;
        const std::string text = compile::decodeSource(contentsOf(path).toStdString());
        m_sources << text;
        addHeaders(text, QFileInfo(path).dir());
    }

    void addHeaders(const std::string &source, const QDir &folder)
    {
        static const QRegularExpression include(R"(#[ \t]*include[ \t]*["<]([^/">\n][^">\n]*))");
        for (const QRegularExpressionMatch &match : include.globalMatch(QString::fromStdString(source))) {
            for (const QDir &place : QList{folder} + m_searchFolders)
                addSource(place.filePath(match.captured(1)));
        }
    }

    const run::Request &m_request;
    QDir m_folder;
    QList<QDir> m_searchFolders;
    QList<std::string> m_sources;
    uint64_t m_bytes = 0;
};

} // namespace

std::vector<FileCopy> Attachments::prepare(ChannelOrder &order)
{
    run::Request *request = requestOf(order.job);
    if (!request)
        return {};
    Collector collector(*request);
    collector.addLab();
    request->fileCopies = collector.absoluteData;
    if (std::holds_alternative<RunJob>(order.job) && request->runsHostCode && !request->launchLimit &&
        !request->path.empty())
        order.outputs = collector.addProgramFiles();
    m_outputs[order.channel] = order.outputs;
    m_named.insert(order.outputs.begin(), order.outputs.end());
    m_named.insert(cleanKey(QString::fromStdString(request->path)));

    std::vector<FileCopy> changes;
    std::erase_if(m_copies, [&](const auto &entry) {
        const bool isStale = stampOf(entry.second.source) != entry.second.stamp;
        if (isStale)
            changes.push_back({entry.first});
        return isStale;
    });
    for (const auto &[key, source] : collector.files) {
        const QByteArray stamp = m_copies.contains(key) ? QByteArray() : stampOf(source);
        if (stamp.isEmpty())
            continue;
        const QByteArray bytes = contentsOf(source);
        m_copies[key] = {source, stamp};
        m_named.insert(key);
        changes.push_back({key, std::vector<char>(bytes.begin(), bytes.end())});
    }
    return changes;
}

void Attachments::vet(std::string &path) const
{
    if (path.empty())
        return;
    // Cleaned, because a detour through `..` may pass a link to somewhere else.
    const QString given = QString::fromStdString(path);
    static const QRegularExpression folders(QStringLiteral(R"(^.*[/\\:])"),
                                            QRegularExpression::DotMatchesEverythingOption);
    path = m_named.contains(cleanKey(given))
               ? cleanKey(given)
               : phrase("{} (remote)", QString(given).remove(folders).remove(QChar()).toStdString());
}

bool Attachments::isOutput(uint32_t channel, const FileCopy &output) const
{
    const auto outputs = m_outputs.find(channel);
    return output.bytes && outputs != m_outputs.end() && std::ranges::count(outputs->second, output.path) > 0;
}

void Attachments::writeOutput(const FileCopy &output)
{
    QSaveFile file(QString::fromStdString(output.path));
    if (!file.open(QIODevice::WriteOnly) || file.write(output.bytes->data(), qint64(output.bytes->size())) < 0 ||
        !file.commit())
        throw Error(phrase("The program wrote {} on the remote machine, but it cannot be written here: {}.",
                           output.path, file.errorString().toStdString()));
    m_copies[output.path] = {file.fileName(), stampOf(file.fileName())};
}

} // namespace wg::worker
