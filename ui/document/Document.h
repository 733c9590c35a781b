#pragma once

#include "core/lab/Plan.h"
#include "core/lab/Rewrite.h"
#include "ui/document/TextFile.h"

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>

class QsciScintilla;

namespace wg::ui {

/// One open file. It owns the text and the undo history, which typing and the launch panel share. GUI thread only.
class Document : public QObject
{
    Q_OBJECT

public:
    /// How the file on disk differs from the one that was last read or saved.
    enum class Disk { Same, Changed, Missing };

    /// One that has no file yet. Its data files and headers are looked for in `folder`.
    Document(QString name, const QByteArray &text, QString folder = {});
    /// Throws Error.
    static std::unique_ptr<Document> open(const QString &path);
    ~Document() override;

    /// Empty until it is saved.
    const QString &path() const { return m_path; }
    const QString &name() const { return m_name; }
    const QString &folder() const { return m_folder; }
    bool isModified() const;
    Disk disk() const { return m_disk; }
    /// The file as it was last read or saved.
    const TextFile &saved() const { return m_saved; }

    /// Valid until the next edit.
    std::string_view text() const;
    /// Grows with each edit.
    uint64_t revision() const { return m_revision; }
    /// The directives of the current text. It reads no data files.
    const lab::Plan &plan() const;

    /// Makes `view` show and edit this text.
    void attach(QsciScintilla &view) const;
    /// Each of these is one step to undo.
    void apply(const lab::TextEdit &edit);
    void setText(const QByteArray &text);

    /// Throws Error, and then neither the document nor the file has changed.
    void save(const QString &path);
    /// Looks at the file now. A change is loaded at once if there are no edits to lose, and else becomes disk().
    void checkDisk();
    /// Ends a conflict with the file's text; undo brings the edits back. Throws Error.
    void reload();
    /// Ends a conflict with the editor's text, so that the next save replaces the file.
    void keepEdits();
    /// For text that was edited from an older version of the file than the one now on disk.
    void markConflict();

signals:
    void textChanged();
    /// Lines from `line` on, counted from 1, have moved by `distance`.
    void linesMoved(int line, int distance);
    /// The path, isModified() or disk() has changed.
    void stateChanged();

private:
    void setPath(const QString &path);
    void adopt(const TextFile &file);
    void setDisk(Disk disk);
    void useLineEndsOfText() const;

    std::unique_ptr<QsciScintilla> m_store; ///< Never shown: QScintilla reaches a text only through a widget.
    QString m_path;
    QString m_name;
    QString m_folder;
    TextFile m_saved;
    Disk m_disk = Disk::Same;
    bool m_differsFromDisk = false; ///< Even at the undo history's save point.
    uint64_t m_revision = 0;
    mutable std::optional<lab::Plan> m_plan;
    QFileSystemWatcher m_watcher;
    QTimer m_diskSettled;
};

} // namespace wg::ui
