#pragma once

#include "ui/document/Recovery.h"
#include "ui/problems/Problem.h"

#include <QPointer>
#include <QWidget>

class QStackedWidget;
class QTabWidget;

namespace wg::ui {

class Editor;
class FindBar;
class NoticeBar;
class Page;

/// The open files, as tabs. A failure to open or save is shown in its notice bar.
class Workspace : public QWidget
{
    Q_OBJECT

public:
    explicit Workspace(const QString &recoveryFolder, QWidget *parent = nullptr);
    ~Workspace() override;

    NoticeBar &notice() const { return *m_notice; }
    FindBar &findBar() const { return *m_findBar; }
    QList<Page *> pages() const;
    /// Each of these is null if nothing is open.
    Page *current() const;
    Editor *editor() const;
    /// What Run and the panels are about: the current page or, if that is a header, the page that includes it.
    Page *subject() const;

    /// Goes to the file if it is open already. Null if it cannot be opened.
    Page *open(const QString &path);
    /// An unsaved copy of one of the program's own labs.
    Page *openTemplate(const QString &resource);
    Page *add(std::unique_ptr<Document> document);
    void openRecovered();
    void setCurrent(Page *page);
    void goToNeighbour(int step);
    void goTo(const Problem &problem);

    /// These ask the user where they need to, and give false if that was cancelled or a save failed.
    bool save(Page &page);
    bool saveAs(Page &page);
    bool saveAll();
    bool closePage(Page &page);
    /// Offers to save each modified page, and leaves all open.
    bool confirmClosingAll();

    int zoom() const { return m_zoom; }
    void setZoom(int points);
    bool wrapsLines() const { return m_wrapsLines; }
    void setWrapsLines(bool isOn);
    /// Where file dialogs start.
    QString folder() const;
    /// folder() is never this one, where the user would not find a file again.
    void setHiddenFolder(const QString &folder) { m_hiddenFolder = folder; }

signals:
    /// The current page is another, or its name or modified state has changed.
    void currentChanged();
    void subjectChanged();
    /// Its text has changed, or one of its inputs. See Page::isEditedSinceRun().
    void subjectEdited();
    /// A page or a notice is about to be shown, so the workspace must be in sight.
    void wanted();
    /// The zoom or the wrapping.
    void lookChanged();
    void pageAdded(wg::ui::Page *page);
    void fileUsed(const QString &path);
    void openRequested();
    /// The last chance to put what is being typed elsewhere into the document.
    void aboutToSaveOrClose();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    bool write(Page &page, const QString &path);
    bool confirmClosing(Page &page);
    void takeEdit(const Page &edited);
    void updateCurrent();
    void updateTitles();
    void showProblems();

    Recovery m_recovery;
    QString m_hiddenFolder;
    QStackedWidget *m_stack;
    QTabWidget *m_tabs;
    NoticeBar *m_notice;
    FindBar *m_findBar;
    QPointer<Page> m_subject;
    int m_zoom = 0;
    bool m_wrapsLines = true;
};

} // namespace wg::ui
