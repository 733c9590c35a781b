#pragma once

#include <QDir>
#include <QObject>

#include <memory>
#include <vector>

class QLockFile;

namespace wg::ui {

class Document;

/// Keeps a copy of each document's unsaved text, so that it outlives a crash. GUI thread only.
class Recovery : public QObject
{
    Q_OBJECT

public:
    /// Every window that shares `folder` can take over from any that died.
    explicit Recovery(const QString &folder);
    ~Recovery() override;

    /// Its copy is at most half a second old, and goes when it is saved or destroyed.
    void protect(Document &document);
    /// The documents that dead windows left, already protected. Undo leads back to the text on disk.
    std::vector<std::unique_ptr<Document>> takeOrphans();

signals:
    /// Sent once, when a copy cannot be written.
    void failed(const QString &reason);

private:
    bool writeCopy(const Document &document);
    QString pathOfCopy(const Document *document) const;

    QDir m_folder;
    QString m_id;
    std::unique_ptr<QLockFile> m_lock; ///< While it is held, this window's copies are no orphans.
    bool m_hasFailed = false;
};

} // namespace wg::ui
