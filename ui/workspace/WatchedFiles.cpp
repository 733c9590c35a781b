#include "ui/workspace/WatchedFiles.h"

#include <QFileInfo>

namespace wg::ui {

WatchedFiles::WatchedFiles()
{
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, [this](const QString &path) {
        if (!m_stamps.contains(path))
            return;
        const Stamp before = m_stamps.take(path);
        // Most editors save by putting a new file in the old one's place, which the watch does not follow.
        m_watcher.removePath(path);
        add(path);
        if (m_stamps.value(path) != before)
            emit changed();
    });
}

void WatchedFiles::add(const QString &path)
{
    if (m_stamps.contains(path) || !QFileInfo(path).isFile())
        return;
    m_watcher.addPath(path);
    m_stamps[path] = stampOf(path);
}

void WatchedFiles::clear()
{
    for (const QString &path : m_watcher.files())
        m_watcher.removePath(path);
    m_stamps.clear();
}

WatchedFiles::Stamp WatchedFiles::stampOf(const QString &path)
{
    const QFileInfo file(path);
    return {file.lastModified(), file.size()};
}

} // namespace wg::ui
