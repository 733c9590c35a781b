#include "core/worker/server/Mirror.h"

#include <QDir>

#include <fmt/core.h>

#include <algorithm>

namespace wg::worker {

Mirror::Mirror(const Attachments &files, run::Request &request)
{
    if (!m_root.isValid())
        throw Error("The remote machine has no temporary folder for the lab's files: " +
                    m_root.errorString().toStdString());
    request.path = mirrored(request.path).toStdString();
    for (std::string &path : request.program.moreSources)
        path = mirrored(path).toStdString();
    request.program.folder.clear();
    for (const auto &[path, bytes] : files) {
        QFile file(mirrored(path));
        if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), qint64(bytes.size())) < 0 || !file.flush())
            throw Error(
                fmt::format("The remote machine could not store {}: {}", path, file.errorString().toStdString()));
    }
}

/// It makes the file's folder.
QString Mirror::mirrored(const std::string &path) const
{
    const QFileInfo file(QDir::cleanPath(m_root.path() + '/' + QString::fromStdString(path)));
    if (!file.filePath().startsWith(m_root.path() + '/') || !QDir().mkpath(file.path()))
        throw Error(fmt::format("The remote machine could not store {}.", path));
    return file.filePath();
}

void Mirror::restorePaths(Answer &answer) const
{
    const auto restore = [root = m_root.path().toStdString()](std::string &text) {
        for (size_t at = 0; (at = text.find(root, at)) != std::string::npos;)
            text.erase(at, root.size());
    };
    auto *report = std::get_if<run::Report>(&answer);
    auto *compilation = report ? &report->compilation : std::get_if<run::Compilation>(&answer);
    if (compilation) {
        std::ranges::for_each(compilation->headers, restore);
        for (Diagnostic &diagnostic : compilation->diagnostics) {
            restore(diagnostic.file);
            restore(diagnostic.message);
            std::ranges::for_each(diagnostic.notes, restore);
        }
    }
    if (report) {
        for (Finding &finding : report->findings)
            restore(finding.file);
    }
    if (report && report->program && report->program->recording) {
        program::Recording recording = *report->program->recording;
        for (compile::Request &unit : recording.units)
            restore(unit.path);
        for (program::Step &step : recording.steps)
            restore(step.file);
        report->program->recording = std::make_shared<program::Recording>(std::move(recording));
    }
}

} // namespace wg::worker
