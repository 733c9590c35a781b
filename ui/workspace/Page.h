#pragma once

#include "core/run/Report.h"
#include "core/run/Request.h"
#include "core/run/Sweep.h"
#include "ui/problems/Problem.h"
#include "ui/workspace/WatchedFiles.h"

#include <QWidget>

namespace wg::ui {

class Document;
class Editor;
class NoticeBar;

/// One tab: a document, its editor, and what is known from compiling and running it.
class Page : public QWidget
{
    Q_OBJECT

public:
    explicit Page(std::unique_ptr<Document> document, QWidget *parent = nullptr);
    ~Page() override;

    Document &document() const { return *m_document; }
    Editor &editor() const { return *m_editor; }
    /// Unlike its path, this stays the same for as long as it is open.
    const QString &id() const { return m_id; }

    /// The latest, though the text may have moved on. After errors it keeps the kernels and PTX from before them.
    const run::Compilation &compilation() const { return m_compilation; }
    void setCompilation(const run::Compilation &compilation);
    /// Whether compilation() is of the current text, and has no errors.
    bool isCompiled() const;
    /// Whether the last compile read this file as a header.
    bool includes(const QString &path) const;

    /// Whether Run would run the current text as a whole program.
    bool isProgram() const;
    /// For the current text, with the default options.
    run::Request newRequest() const;
    /// Of the last run that was started.
    const run::Request &request() const { return m_request; }
    const std::optional<run::Report> &report() const { return m_report; }
    /// Its own text, or an input: a header, a data file or another source of its program.
    bool isEditedSinceRun() const;
    /// For an edit in another tab. It sees those on disk by itself.
    void noteEditOfInput();
    void startRun(run::Request request);
    void setReport(const run::Report &report);
    void setFindings(const std::vector<Finding> &findings);

    run::ProgramRequest programSettings;
    std::string transcript; ///< Of its last run: what was printed and typed as it went, in that order.
    run::SweepReport sweep; ///< The last, or the one that is going.

    /// Errors first. Their `file` is absolute, or empty for this document.
    Problems problems() const;
    /// Of the last run alone, at the lines of the text that was run.
    const Problems &runProblems() const { return m_runProblems; }
    /// Whether report() is the last word on request().
    bool hasFinishedRun() const;

signals:
    void inputEdited();
    void compilationChanged();
    void problemsChanged();

private:
    void showDiskState();
    void watchInputs(const run::Compilation &compilation);
    void setRunProblems(Problems problems);
    QString absolutePath(const QString &path) const;

    std::unique_ptr<Document> m_document;
    Editor *m_editor;
    NoticeBar *m_diskNotice;
    QString m_id;
    run::Compilation m_compilation;
    std::optional<uint64_t> m_compiledRevision;
    run::Request m_request;
    std::optional<run::Report> m_report;

    std::vector<std::pair<int, int>>
        m_movesSinceRun; ///< Document::linesMoved, to put late findings on the right lines.
    bool m_awaitsReport = false;
    WatchedFiles m_inputs;
    bool m_isInputEdited = false;
    Problems m_runProblems;
};

} // namespace wg::ui
