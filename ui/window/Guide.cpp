#include "ui/window/Guide.h"

#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/manual/Manual.h"
#include "ui/manual/Pages.h"
#include "ui/welcome/WelcomePage.h"
#include "ui/window/Exchange.h"
#include "ui/window/MainWindow.h"
#include "ui/workspace/Page.h"

#include <QAction>
#include <QApplication>
#include <QMenuBar>
#include <QStatusBar>

namespace wg::ui {
namespace {

std::optional<FindingKind> findingAtCaret(const Workspace &workspace)
{
    for (const Problem &problem : workspace.current() ? workspace.current()->problems() : Problems()) {
        if (problem.finding && problem.file.isEmpty() && problem.line == workspace.editor()->currentLine())
            return problem.finding->kind;
    }
    return {};
}

} // namespace

Guide::Guide(MainWindow &window) : m_window(window), m_welcome(new WelcomePage(window.learning().coursework()))
{
    window.docks().addOnDemand(m_welcome, "welcome", tr("Welcome"), Qt::RightDockWidgetArea);
    Learning *learning = &window.learning();
    connect(&window.runner(), &Runner::reported, this, [this] { setWelcomeShown(false); });
    connect(learning, &Learning::lessonShown, this, [this] { setWelcomeShown(false); });
    connect(m_welcome, &WelcomePage::firstKernelRequested, this, &Guide::runFirstKernel);
    connect(m_welcome, &WelcomePage::lessonRequested, this,
            [learning] { learning->open(learning->coursework().lessonToContinue()); });
    connect(m_welcome, &WelcomePage::manualRequested, this,
            [this] { showManual().open(manualPlace("first-walk.md")); });
    connect(m_welcome, &WelcomePage::examplesRequested, this, [this](const QPoint &place) {
        auto *menu = new QMenu(m_welcome);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        fillExamplesMenu(*menu, m_window.workspace());
        menu->popup(place);
    });
}

void Guide::setWelcomeShown(bool isShown)
{
    if (isShown)
        return Docks::bringForward(m_welcome);
    // Before the window is shown, it is open only if the last session ended with it.
    const bool wasInFront = m_window.isVisible() ? Docks::isInFront(m_welcome) : !m_welcome->parentWidget()->isHidden();
    m_welcome->parentWidget()->hide();
    if (wasInFront)
        Docks::bringForward(m_window.panels().inspector);
}

void Guide::toggleManual()
{
    if (m_manual && m_manual->isVisible())
        return closeManual();
    const std::optional<FindingKind> kind = findingAtCaret(m_window.workspace());
    Manual &manual = showManual();
    if (kind)
        manual.open(manualPlace("findings.md#" + QString::fromStdString(std::string(name(*kind)))));
}

bool Guide::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() == QEvent::Resize)
        fitManual();
    return false;
}

void Guide::runFirstKernel()
{
    Workspace &workspace = m_window.workspace();
    const QList<Page *> pages = workspace.pages();
    const auto open = std::ranges::find_if(pages, [](const Page *page) {
        return page->document().path().isEmpty() && page->document().name() == "multiply.cu";
    });
    workspace.setCurrent(open != pages.end() ? *open : workspace.openTemplate(":/multiply.cu"));
    m_window.runner().run();
}

Manual &Guide::showManual()
{
    if (!m_manual) {
        m_manual = new Manual(&m_window);
        m_window.installEventFilter(this);
        connect(m_manual, &Manual::closeRequested, this, &Guide::closeManual);
        connect(m_manual, &Manual::exampleRequested, this, [this](const QString &name, const QByteArray &source) {
            m_window.workspace().add(std::make_unique<Document>(name, source));
        });
        // Nothing may happen out of sight, under the manual.
        connect(m_window.menuBar(), &QMenuBar::triggered, this, [this](const QAction *command) {
            if (command->objectName() != "manual")
                closeManual();
        });
        connect(qApp, &QApplication::focusChanged, m_manual, [manual = m_manual](QWidget *, const QWidget *now) {
            if (now && now->window() == manual->window() && !manual->isAncestorOf(now) && !now->inherits("QMenuBar"))
                manual->hide();
        });
    }
    fitManual();
    m_window.activateWindow();
    m_manual->show();
    m_manual->raise();
    m_manual->setFocus();
    return *m_manual;
}

void Guide::closeManual()
{
    if (m_manual->isAncestorOf(QApplication::focusWidget()) && m_window.workspace().current())
        m_window.workspace().current()->setFocus();
    m_manual->hide();
}

void Guide::fitManual()
{
    const QMargins bars(0, m_window.menuBar()->height(), 0, m_window.statusBar()->height());
    m_manual->setGeometry(m_window.rect() - bars);
}

} // namespace wg::ui
