#include "ui/workspace/Workspace.h"

#include "ui/common/EmptyState.h"
#include "ui/common/Widgets.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/editor/FindBar.h"
#include "ui/workspace/IncludeMarks.h"
#include "ui/workspace/NoticeBar.h"
#include "ui/workspace/Page.h"

#include <QApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QMouseEvent>
#include <QRegularExpression>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

namespace wg::ui {

Workspace::Workspace(const QString &recoveryFolder, QWidget *parent)
    : QWidget(parent), m_recovery(recoveryFolder), m_stack(new QStackedWidget), m_tabs(new QTabWidget),
      m_notice(new NoticeBar), m_findBar(new FindBar)
{
    auto *empty = new EmptyState("code", tr("No file is open"),
                                 tr("Open a .cu file, drop one here, or pick one from the Examples menu."));
    empty->setButton(tr("Open…"));
    m_stack->addWidget(empty);
    m_stack->addWidget(m_tabs);
    m_tabs->setDocumentMode(true);
    m_tabs->setTabsClosable(true);
    m_tabs->setMovable(true);
    m_tabs->tabBar()->installEventFilter(this);
    m_tabs->tabBar()->setAccessibleName(tr("Open files"));
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_notice);
    layout->addWidget(m_stack, 1);
    layout->addWidget(m_findBar);

    connect(m_notice, &NoticeBar::said, this, &Workspace::wanted);
    connect(empty, &EmptyState::clicked, this, &Workspace::openRequested);
    connect(m_tabs, &QTabWidget::currentChanged, this, &Workspace::updateCurrent);
    // This comes before the change of page, which then carries the focus along.
    connect(m_tabs, &QTabWidget::tabBarClicked, this, [this] { current()->setFocus(); });
    connect(m_tabs->tabBar(), &QTabBar::tabMoved, this, &Workspace::currentChanged);
    connect(m_tabs, &QTabWidget::tabCloseRequested, this, [this](int index) { closePage(*pages()[index]); });
    connect(&m_recovery, &Recovery::failed, this, [this](const QString &reason) {
        m_notice->say(Severity::Warning, tr("Unsaved text would not survive a crash, so save often. %1").arg(reason));
    });
    // Network drives send no word of changes.
    connect(qApp, &QApplication::applicationStateChanged, this, [this](Qt::ApplicationState state) {
        for (Page *page : state == Qt::ApplicationActive ? pages() : QList<Page *>())
            page->document().checkDisk();
    });
}

Workspace::~Workspace()
{
    // The documents go first, so that their recovery copies go with them.
    m_tabs->disconnect(this);
    qDeleteAll(pages());
}

QList<Page *> Workspace::pages() const
{
    QList<Page *> all;
    for (int index = 0; index < m_tabs->count(); ++index)
        all << static_cast<Page *>(m_tabs->widget(index));
    return all;
}

Page *Workspace::current() const
{
    return static_cast<Page *>(m_tabs->currentWidget());
}

Page *Workspace::subject() const
{
    return m_subject;
}

Editor *Workspace::editor() const
{
    return current() ? &current()->editor() : nullptr;
}

Page *Workspace::open(const QString &path)
{
    for (Page *page : pages()) {
        if (!page->document().path().isEmpty() && QFileInfo::exists(path) &&
            QFileInfo(page->document().path()) == QFileInfo(path)) {
            setCurrent(page);
            return page;
        }
    }
    try {
        Page *page = add(Document::open(path));
        emit fileUsed(page->document().path());
        return page;
    } catch (const Error &error) {
        m_notice->say(Severity::Error, tr("Could not open %1: %2").arg(QDir::toNativeSeparators(path), error.what()));
        return nullptr;
    }
}

Page *Workspace::openTemplate(const QString &resource)
{
    const QString name = QFileInfo(resource).fileName().remove(QRegularExpression("^[0-9]+_"));
    return add(std::make_unique<Document>(name, readTextFile(resource).text));
}

Page *Workspace::add(std::unique_ptr<Document> document)
{
    m_recovery.protect(*document);
    auto *page = new Page(std::move(document));
    page->editor().zoomTo(m_zoom);
    connect(&page->document(), &Document::stateChanged, this, &Workspace::updateTitles);
    connect(&page->document(), &Document::textChanged, this, [this, page] { takeEdit(*page); });
    connect(page, &Page::inputEdited, this, [this, page] {
        if (page == m_subject)
            emit subjectEdited();
    });
    connect(page, &Page::problemsChanged, this, &Workspace::showProblems);
    connect(&page->editor(), &Editor::SCN_ZOOM, this,
            [this, page] { setZoom(int(page->editor().send(Editor::SCI_GETZOOM))); });
    emit pageAdded(page);
    m_tabs->addTab(page, {});
    setWrapsLines(m_wrapsLines);
    setCurrent(page);
    return page;
}

void Workspace::openRecovered()
{
    QStringList names;
    for (auto &document : m_recovery.takeOrphans()) {
        names << document->name();
        const QString path = document->path();
        for (Page *page : pages()) {
            if (!path.isEmpty() && page->document().path() == path && !page->document().isModified())
                closePage(*page);
        }
        add(std::move(document));
    }
    if (!names.isEmpty())
        m_notice->say(Severity::Note,
                      tr("Warpglass did not close properly. Your unsaved text is back: %1").arg(names.join(", ")));
}

void Workspace::setCurrent(Page *page)
{
    emit wanted();
    m_tabs->setCurrentWidget(page);
    page->setFocus();
}

void Workspace::goToNeighbour(int step)
{
    if (const int count = m_tabs->count(); count > 0)
        setCurrent(pages()[(m_tabs->currentIndex() + step + count) % count]);
}

void Workspace::goTo(const Problem &problem)
{
    if (problem.line == 0)
        return;
    if (Page *page = problem.file.isEmpty() ? subject() : open(problem.file)) {
        setCurrent(page);
        page->editor().goTo(problem.line, problem.column);
    }
}

bool Workspace::save(Page &page)
{
    emit aboutToSaveOrClose();
    Document &document = page.document();
    if (document.path().isEmpty())
        return saveAs(page);
    document.checkDisk();
    if (document.disk() == Document::Disk::Changed) {
        QMessageBox question(
            QMessageBox::Warning, tr("The file has changed"),
            tr("%1 has changed on disk since it was opened. Saving replaces those changes.").arg(document.name()),
            QMessageBox::Save | QMessageBox::Cancel, this);
        question.setTextFormat(Qt::PlainText);
        question.setDefaultButton(QMessageBox::Cancel);
        if (question.exec() != QMessageBox::Save)
            return false;
    }
    return write(page, document.path());
}

bool Workspace::saveAs(Page &page)
{
    emit aboutToSaveOrClose();
    QFileDialog dialog(this, tr("Save as"), QDir(folder()).filePath(page.document().name()),
                       tr("CUDA sources (*.cu *.cuh *.h *.hpp);;All files (*)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("cu");
    return dialog.exec() == QDialog::Accepted && write(page, dialog.selectedFiles().front());
}

bool Workspace::saveAll()
{
    emit aboutToSaveOrClose();
    return std::ranges::all_of(pages(), [this](Page *page) { return !page->document().isModified() || save(*page); });
}

bool Workspace::closePage(Page &page)
{
    if (!confirmClosing(page))
        return false;
    m_tabs->removeTab(m_tabs->indexOf(&page));
    updateCurrent();
    delete &page;
    if (current())
        current()->setFocus();
    return true;
}

bool Workspace::confirmClosingAll()
{
    return std::ranges::all_of(pages(), [this](Page *page) { return confirmClosing(*page); });
}

void Workspace::setZoom(int points)
{
    m_zoom = std::clamp(points, -4, 20);
    emit lookChanged();
    for (Page *page : pages()) {
        if (page->editor().send(Editor::SCI_GETZOOM) != m_zoom)
            page->editor().zoomTo(m_zoom);
    }
}

void Workspace::setWrapsLines(bool isOn)
{
    m_wrapsLines = isOn;
    emit lookChanged();
    for (Page *page : pages())
        page->editor().setWrapMode(isOn ? Editor::WrapWhitespace : Editor::WrapNone);
}

QString Workspace::folder() const
{
    for (const Page *page : QList<Page *>{current()} + pages()) {
        if (QString folder = page ? page->document().folder() : QString();
            !folder.isEmpty() && QFileInfo(folder) != QFileInfo(m_hiddenFolder))
            return folder;
    }
    return QDir::homePath();
}

bool Workspace::eventFilter(QObject * /*watched*/, QEvent *event)
{
    const auto *click = event->type() == QEvent::MouseButtonRelease ? static_cast<QMouseEvent *>(event) : nullptr;
    if (!click || click->button() != Qt::MiddleButton)
        return false;
    if (Page *page = pages().value(m_tabs->tabBar()->tabAt(click->pos())))
        closePage(*page);
    return true;
}

bool Workspace::write(Page &page, const QString &path)
{
    try {
        page.document().save(path);
        m_notice->hide();
        emit fileUsed(page.document().path());
        return true;
    } catch (const Error &error) {
        const auto saveElsewhere = [this, page = QPointer(&page)] {
            if (page)
                saveAs(*page);
        };
        m_notice->say(Severity::Error,
                      tr("Could not save %1: %2. Your text is still here, and the file is as it was.")
                          .arg(QDir::toNativeSeparators(path), error.what()),
                      {{tr("Save &as…"), saveElsewhere}, {tr("Close"), {}}});
        return false;
    }
}

bool Workspace::confirmClosing(Page &page)
{
    emit aboutToSaveOrClose();
    if (!page.document().isModified())
        return true;
    setCurrent(&page);
    QMessageBox question(QMessageBox::Question, tr("Unsaved changes"),
                         tr("Save the changes to %1?").arg(page.document().name()),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(page));
}

void Workspace::takeEdit(const Page &edited)
{
    for (Page *page : pages()) {
        if (page != &edited && page->includes(edited.document().path()))
            page->noteEditOfInput();
    }
    if (&edited == m_subject)
        emit subjectEdited();
}

void Workspace::updateCurrent()
{
    m_stack->setCurrentIndex(current() ? 1 : 0);
    m_findBar->setView(editor());
    Page *subject = current();
    const QList<Page *> open = pages();
    for (Page *page : QList<Page *>{m_subject.data()} + open) {
        if (open.contains(page) && page->includes(current()->document().path())) {
            subject = page;
            break;
        }
    }
    if (std::exchange(m_subject, subject) != subject)
        emit subjectChanged();
    updateTitles();
    showProblems();
}

void Workspace::updateTitles()
{
    for (Page *page : pages()) {
        const Document &document = page->document();
        const int index = m_tabs->indexOf(page);
        const bool hasNamesake = std::ranges::any_of(
            pages(), [&](const Page *other) { return other != page && other->document().name() == document.name(); });
        QString title = hasNamesake && !document.path().isEmpty()
                            ? QDir(document.folder()).dirName() + '/' + document.name()
                            : document.name();
        m_tabs->setTabText(index, title.replace('&', "&&") + (document.isModified() ? " •" : ""));
        m_tabs->setTabToolTip(index, plainToolTip(QDir::toNativeSeparators(document.path())));
    }
    emit currentChanged();
}

void Workspace::showProblems()
{
    if (!m_subject)
        return;
    Problems problems = m_subject->problems();
    const Problems marks = current() == m_subject ? includeMarks(m_subject->document(), problems) : Problems();
    const QFileInfo shown(current()->document().path());
    std::erase_if(problems, [&](const Problem &problem) {
        return problem.file.isEmpty() ? current() != m_subject : QFileInfo(problem.file) != shown;
    });
    problems.insert(problems.begin(), marks.begin(), marks.end());
    editor()->setProblems(std::move(problems));
}

} // namespace wg::ui
