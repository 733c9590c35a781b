#include "core/worker/Attachments.h"

#include "core/compile/Source.h"
#include "core/lab/Plan.h"
#include "core/run/Report.h"

#include <QDir>
#include <QRegularExpression>

#include <fmt/core.h>

namespace wg::worker {
namespace {

class Collector
{
public:
    /// Null if it is there already, or is no readable file.
    const std::string *add(const QString &path)
    {
        const std::string key = QDir::cleanPath(path).toStdString();
        QFile file(path);
        if (files.contains(key) || !QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly))
            return nullptr;
        if ((m_bytes += file.size()) > maxAttachedBytes)
            throw Error(
                fmt::format("With {}, the lab's files are too large to send to another machine: the limit is {}.", key,
                            run::formatBytes(maxAttachedBytes)));
        return &(files[key] = file.readAll().toStdString());
    }

    void addHeaders(const std::string &source, const QDir &folder)
    {
        static const QRegularExpression include(R"(#[ \t]*include[ \t]*["<]([^/">\n][^">\n]*))");
        for (const QRegularExpressionMatch &match : include.globalMatch(QString::fromStdString(source))) {
            for (const QDir &place : QList{folder} + searchFolders) {
                const QFileInfo header(place, match.captured(1));
                if (const std::string *text = add(header.filePath()))
                    addHeaders(*text, header.dir());
            }
        }
    }

    Attachments files;
    QList<QDir> searchFolders;

private:
    uint64_t m_bytes = 0;
};

} // namespace

Attachments attachmentsOf(const run::Request &request)
{
    if (request.path.empty())
        return {};
    const QDir folder = QFileInfo(QString::fromStdString(request.path)).dir();
    // With no folder, each path stays as the user wrote it.
    const lab::Plan plan = lab::resolve(lab::parse(compile::decodeSource(request.source)), {.readsFiles = false});
    Collector collector{};
    const auto ifRelative = [&](const std::string &path, const auto &use) {
        if (const QString name = QString::fromStdString(path); !name.isEmpty() && QDir::isRelativePath(name))
            use(folder.filePath(name));
    };
    const auto addFile = [&](const QString &path) { collector.add(path); };
    for (const lab::Buffer &buffer : plan.buffers)
        ifRelative(buffer.path, addFile);
    for (const lab::Expectation &expectation : plan.expectations)
        ifRelative(expectation.path, addFile);

    collector.searchFolders += folder;
    for (const std::string &option : plan.options) {
        if (option.starts_with("-I"))
            ifRelative(option.substr(2), [&](const QString &path) { collector.searchFolders += QDir(path); });
    }
    collector.addHeaders(plan.lab->source, folder);
    for (const std::string &path : request.program.moreSources) {
        const QFileInfo source(QString::fromStdString(path));
        if (const std::string *text = collector.add(source.filePath()))
            collector.addHeaders(*text, source.dir());
    }
    return std::move(collector.files);
}

} // namespace wg::worker
