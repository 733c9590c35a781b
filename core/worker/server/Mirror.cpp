#include "core/worker/server/Mirror.h"

#include "core/base/Phrase.h"

#include <QDirIterator>

#include <algorithm>

namespace wg::worker {

Mirror::Mirror()
    : m_folder(QDir::temp().filePath("warpglass-XXXXXX")), m_root(QDir(m_folder.path()).canonicalPath().toStdString())
{
    if (!m_folder.isValid())
        throw Error(phrase("The remote machine has no temporary folder for the lab's files: {}.",
                           m_folder.errorString().toStdString()));
}

/// It makes the file's folder.
QString Mirror::mirrored(const std::string &path) const
{
    const QString root = QString::fromStdString(m_root) + '/';
    const QFileInfo file(QDir::cleanPath(root + QString::fromStdString(path)));
    if (!file.filePath().startsWith(root) || !QDir().mkpath(file.path()))
        throw Error(phrase("The remote machine could not store {}.", path));
    return file.filePath();
}

void Mirror::store(const FileCopy &copy) const
{
    QFile file(mirrored(copy.path));
    if (!copy.bytes)
        file.remove();
    else if (!file.open(QIODevice::WriteOnly) || file.write(copy.bytes->data(), qint64(copy.bytes->size())) < 0 ||
             !file.flush())
        throw Error(phrase("The remote machine could not store {}: {}.", copy.path, file.errorString().toStdString()));
}

void Mirror::redirect(ChannelOrder &order) const
{
    run::Request *request = requestOf(order.job);
    if (!request)
        return;
    const auto move = [this](std::string &path) { path = path.empty() ? path : mirrored(path).toStdString(); };
    move(request->path);
    std::ranges::for_each(request->program.moreSources, move);
    for (auto &[name, copy] : request->fileCopies)
        move(copy);
    if (std::string &folder = request->program.folder; !folder.empty())
        folder = QFileInfo(mirrored(folder + "/file")).path().toStdString();
    for (const auto &[path, text] : std::exchange(request->unsavedHeaders, {}))
        request->unsavedHeaders[mirrored(path).toStdString()] = text;
    for (const std::string &output : order.outputs)
        mirrored(output);
}

std::string Mirror::restore(std::string text) const
{
    for (size_t at = 0; (at = text.find(m_root, at)) != std::string::npos;) {
        const size_t end = at + m_root.size();
        const bool hasDrive = text.size() > end + 2 && text[end + 2] == ':'; // As in /C:/Users
        text.erase(at, m_root.size() + hasDrive);
    }
    return text;
}

Mirror::Inventory Mirror::inventory() const
{
    Inventory files;
    for (QDirIterator entries(QString::fromStdString(m_root), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
         entries.hasNext();) {
        const QFileInfo file = entries.nextFileInfo();
        files[restore(file.filePath().toStdString())] = {file.size(), file.lastModified()};
    }
    return files;
}

void Mirror::collect(const Inventory &before, const std::vector<std::string> &outputs, ChannelReply &reply) const
{
    uint64_t room = maxFromHubBytes / 2;
    QStringList left;
    for (const auto &[path, stamp] : inventory()) {
        if (const auto old = before.find(path); old != before.end() && old->second == stamp)
            continue;
        QFile file(mirrored(path));
        if (std::ranges::count(outputs, path) == 0 || uint64_t(stamp.first) > room || !file.open(QIODevice::ReadOnly)) {
            left << QFileInfo(file).fileName();
            continue;
        }
        const QByteArray bytes = file.read(stamp.first);
        room -= bytes.size();
        reply.outputs.push_back({path, std::vector<char>(bytes.begin(), bytes.end())});
    }
    if (!left.isEmpty())
        std::get<run::Report>(std::get<Done>(reply.reply).answer)
            .compilation.diagnostics.push_back(
                {.severity = Severity::Warning,
                 .message = phrase("The program wrote files on the remote machine that were not brought back, such as "
                                   "{}. Those come back that it names in a string or an argument, up to {} in all.",
                                   left.first().toStdString(), run::formatBytes(maxFromHubBytes / 2))});
}

} // namespace wg::worker
