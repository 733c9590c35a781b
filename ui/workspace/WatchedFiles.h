#pragma once

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QHash>

namespace wg::ui {

/// Tells when a file on disk is no longer as it was when it was added. News of an earlier write is not passed on.
class WatchedFiles : public QObject
{
    Q_OBJECT

public:
    WatchedFiles();

    /// A file that has been deleted is watched again once it is back and is added again.
    void add(const QString &path);
    void clear();

signals:
    void changed();

private:
    using Stamp = std::pair<QDateTime, qint64>;

    static Stamp stampOf(const QString &path);

    QFileSystemWatcher m_watcher;
    QHash<QString, Stamp> m_stamps;
};

} // namespace wg::ui
