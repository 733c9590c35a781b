#include "ui/window/Commands.h"

#include "ui/common/Icons.h"
#include "ui/common/Widgets.h"
#include "ui/device/DevicePanel.h"
#include "ui/document/Document.h"
#include "ui/editor/Assistant.h"
#include "ui/editor/Editor.h"
#include "ui/editor/FindBar.h"
#include "ui/editor/Typing.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/launch/LaunchPanel.h"
#include "ui/problems/ProblemList.h"
#include "ui/window/DeviceChoice.h"
#include "ui/window/Exchange.h"
#include "ui/window/MainWindow.h"
#include "ui/workspace/Page.h"

#include <QApplication>
#include <QCheckBox>
#include <QDockWidget>
#include <QFileDialog>
#include <QInputDialog>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QShortcut>
#include <QToolBar>
#include <QToolButton>

namespace wg::ui {

Commands::Commands(MainWindow &window) : QObject(&window), m_window(window)
{
    addFileMenu();
    addEditMenu();
    addRunMenu();
    addDebugMenu();
    addViewMenu();
    addExamplesMenu();
    addLearnMenu();
    addHelpMenu();
    addToolBar();
    connect(&window.workspace(), &Workspace::pageAdded, this, [this](const Page *page) {
        connect(&page->editor(), &Editor::contextMenuRequested, this, &Commands::showEditorMenu);
        connect(&page->document(), &Document::textChanged, this, &Commands::updateEnabled);
    });
    connect(&window.workspace(), &Workspace::currentChanged, this, &Commands::updateEnabled);
    connect(&window.runner().client(), &worker::Client::busyChanged, this, &Commands::updateEnabled);
    updateEnabled();
}

void Commands::addFileMenu()
{
    Workspace *workspace = &m_window.workspace();
    QMenu *menu = m_window.menuBar()->addMenu(tr("&File"));
    add(menu, "new", tr("&New lab"), {QKeySequence::New}, [workspace] {
        workspace->openTemplate(":/new.cu");
    })->setIcon(icon("new"));
    QAction *open = add(menu, "open", tr("&Open…"), {QKeySequence::Open}, [this, workspace] {
        m_window.open(QFileDialog::getOpenFileNames(&m_window, tr("Open"), workspace->folder(),
                                                    tr("Sources (*.cu *.cuh *.h *.hpp *.cpp *.py);;All files (*)")));
    });
    open->setIcon(icon("open"));
    connect(workspace, &Workspace::openRequested, open, &QAction::trigger);

    QMenu *recent = menu->addMenu(tr("Open &recent"));
    recent->setObjectName("recent");
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString &path : m_window.recentFiles())
            recent->addAction(QDir::toNativeSeparators(path).replace('&', "&&"), this,
                              [this, path] { m_window.open({path}); });
        recent->setEnabled(!recent->isEmpty());
    });
    menu->addSeparator();
    addForEditor(menu, "save", tr("&Save"), {QKeySequence::Save}, [workspace](Editor &) {
        workspace->save(*workspace->current());
    })->setIcon(icon("save"));
    addForEditor(menu, "saveAs", tr("Save &as…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_S},
                 [workspace](Editor &) { workspace->saveAs(*workspace->current()); });
    addForEditor(menu, "saveAll", tr("Save a&ll"), {}, [workspace](Editor &) { workspace->saveAll(); });
    QMenu *exports = menu->addMenu(tr("&Export"));
    addForEditor(exports, "exportProgram", tr("As a &program for nvcc…"), {},
                 [workspace](Editor &) { exportSubject(*workspace, ExportKind::Program); });
    addForEditor(exports, "exportScript", tr("As a PyCUDA &script…"), {},
                 [workspace](Editor &) { exportSubject(*workspace, ExportKind::Script); });
    addForEditor(exports, "exportReport", tr("A &report of the run…"), {},
                 [workspace](Editor &) { exportReport(*workspace); });
    menu->addSeparator();
    addForEditor(menu, "close", tr("&Close"), {Qt::CTRL | Qt::Key_W},
                 [workspace](Editor &) { workspace->closePage(*workspace->current()); });
    add(menu, "quit", tr("&Quit"), {Qt::CTRL | Qt::Key_Q}, [this] { m_window.close(); });
}

void Commands::addEditMenu()
{
    Workspace *workspace = &m_window.workspace();
    FindBar *find = &workspace->findBar();
    QMenu *menu = m_window.menuBar()->addMenu(tr("&Edit"));
    addForEditor(menu, "undo", tr("&Undo"), {QKeySequence::Undo}, &Editor::undo)->setIcon(icon("undo"));
    addForEditor(menu, "redo", tr("&Redo"), {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y}, &Editor::redo)
        ->setIcon(icon("redo"));
    menu->addSeparator();
    // Other panels have their own use for these keys.
    for (QAction *local :
         {addForEditor(menu, "cut", tr("Cu&t"), {QKeySequence::Cut}, &Editor::cut),
          addForEditor(menu, "copy", tr("&Copy"), {QKeySequence::Copy}, &Editor::copy),
          addForEditor(menu, "paste", tr("&Paste"), {QKeySequence::Paste}, &Editor::paste),
          addForEditor(menu, "comment", tr("Toggle co&mment"), {Qt::CTRL | Qt::Key_Slash}, &toggleComment)}) {
        local->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        workspace->addAction(local);
    }
    menu->addSeparator();
    addForEditor(menu, "find", tr("&Find…"), {QKeySequence::Find}, [find](Editor &) {
        find->open(false);
    })->setIcon(icon("search"));
    addForEditor(menu, "replace", tr("R&eplace…"), {Qt::CTRL | Qt::Key_H}, [find](Editor &) { find->open(true); });
    addForEditor(menu, "findNext", tr("Find &next"), {Qt::Key_F3}, [find](Editor &) { find->findNext(1); });
    addForEditor(menu, "findPrevious", tr("Find pre&vious"), {Qt::SHIFT | Qt::Key_F3},
                 [find](Editor &) { find->findNext(-1); });
    menu->addSeparator();
    addForEditor(menu, "complete", tr("Complete the &word"), {Qt::CTRL | Qt::Key_Space},
                 [](Editor &editor) { editor.assistant().complete(); });
    addForEditor(menu, "declaration", tr("Go to &declaration"), {Qt::Key_F2}, &Editor::goToDeclaration);
    QAction *line = addForEditor(menu, "line", tr("Go to &line…"), {Qt::CTRL | Qt::Key_L}, [](Editor &editor) {
        bool isChosen = false;
        const int number =
            QInputDialog::getInt(&editor, tr("Go to line"), tr("Line, from 1 to %1:").arg(editor.lines()),
                                 editor.currentLine(), 1, editor.lines(), 1, &isChosen);
        if (isChosen)
            editor.goTo(number);
        editor.setFocus();
    });
    // In the buffers, this key goes to an index.
    new QShortcut(Qt::CTRL | Qt::Key_G, workspace, line, &QAction::trigger, Qt::WidgetWithChildrenShortcut);
}

void Commands::addRunMenu()
{
    Runner *runner = &m_window.runner();
    Panels *panels = &m_window.panels();
    QMenu *menu = m_window.menuBar()->addMenu(tr("&Run"));
    addForEditor(menu, "run", tr("&Run"), {Qt::Key_F5, Qt::CTRL | Qt::Key_R, Qt::CTRL | Qt::Key_Return},
                 [runner](Editor &) { runner->run(); })
        ->setIcon(icon("run", &Colors::good));
    add(menu, "stop", tr("&Stop"), {Qt::SHIFT | Qt::Key_F5}, [runner] {
        runner->stop();
    })->setIcon(icon("stop", &Colors::error));
    addForEditor(menu, "startSweep", tr("S&weep"), {Qt::CTRL | Qt::Key_F5}, [runner](Editor &) { runner->sweep(); });
    menu->addSeparator();
    addSwitch(menu, "runOnEdit", tr("Run on &edit"), runner->runsOnEdit(),
              [runner](bool isOn) { runner->setRunsOnEdit(isOn); });
    addChoices(menu->addMenu(tr("&Checks")),
               {tr("&Off"), tr("On, &sampling very large launches"), tr("On, for &every block")}, int(runner->checks()),
               [runner](int choice) { runner->setChecks(run::Checks(choice)); });
    menu->addSeparator();
    add(menu, "nextProblem", tr("&Next problem"), {Qt::Key_F8}, [panels] { panels->problems->activateNext(1); });
    add(menu, "previousProblem", tr("&Previous problem"), {Qt::SHIFT | Qt::Key_F8},
        [panels] { panels->problems->activateNext(-1); });
    const auto goToMismatch = [this, panels](int step) {
        InspectorPanel *shared = m_window.debugging().shared;
        InspectorPanel *inspector = shared->isAncestorOf(QApplication::focusWidget()) ? shared : panels->inspector;
        Docks::bringForward(inspector);
        inspector->goToMismatch(step);
    };
    add(menu, "nextMismatch", tr("Next &mismatch"), {Qt::Key_F4}, [goToMismatch] { goToMismatch(1); });
    add(menu, "previousMismatch", tr("Previous m&ismatch"), {Qt::SHIFT | Qt::Key_F4},
        [goToMismatch] { goToMismatch(-1); });
}

void Commands::addViewMenu()
{
    Workspace *workspace = &m_window.workspace();
    Docks *docks = &m_window.docks();
    Enlarger *enlarger = &m_window.enlarger();
    QMenu *menu = m_window.menuBar()->addMenu(tr("&View"));
    addForEditor(menu, "editor", tr("&Editor"), {Qt::Key_F6}, [enlarger](Editor &editor) {
        enlarger->showEditor();
        editor.activateWindow();
        editor.setFocus();
    });
    int number = 0;
    for (QDockWidget *dock : docks->all()) {
        const QList<QKeySequence> keys =
            ++number <= 10 ? QList<QKeySequence>{Qt::ALT | Qt::Key(Qt::Key_0 + number % 10)} : QList<QKeySequence>();
        add(menu, "", dock->windowTitle(), keys, [dock] { Docks::enter(dock->widget()); });
    }
    menu->addSeparator();
    addForEditor(menu, "nextFile", tr("&Next file"), {Qt::CTRL | Qt::Key_PageDown, Qt::CTRL | Qt::Key_Tab},
                 [workspace](Editor &) { workspace->goToNeighbour(1); });
    addForEditor(menu, "previousFile", tr("&Previous file"),
                 {Qt::CTRL | Qt::Key_PageUp, Qt::CTRL | Qt::SHIFT | Qt::Key_Backtab},
                 [workspace](Editor &) { workspace->goToNeighbour(-1); });
    QMenu *text = menu->addMenu(tr("Te&xt"));
    add(text, "zoomIn", tr("&Larger"), {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal},
        [workspace] { workspace->setZoom(workspace->zoom() + 1); });
    add(text, "zoomOut", tr("&Smaller"), {Qt::CTRL | Qt::Key_Minus},
        [workspace] { workspace->setZoom(workspace->zoom() - 1); });
    add(text, "zoomReset", tr("&Usual size"), {Qt::CTRL | Qt::Key_0}, [workspace] { workspace->setZoom(0); });
    addSwitch(text, "wrap", tr("&Wrap long lines"), workspace->wrapsLines(),
              [workspace](bool isOn) { workspace->setWrapsLines(isOn); });
    addForEditor(text, "fold", tr("&Fold or unfold all"), {Qt::CTRL | Qt::Key_Period},
                 [](Editor &editor) { editor.foldAll(); });
    addChoices(menu->addMenu(tr("&Theme")), {tr("As the &desktop"), tr("&Light"), tr("Dar&k")},
               int(Theme::instance().mode()), [](int choice) { Theme::instance().apply(Theme::Mode(choice)); });
    menu->addSeparator();
    QAction *enlarge = add(menu, "enlarge", tr("En&large this panel"), {Qt::CTRL | Qt::Key_M}, [enlarger] {
        if (enlarger->usualLayout().isEmpty())
            enlarger->enlarge(QApplication::focusWidget());
        else
            enlarger->shrink();
    });
    enlarge->setCheckable(true);
    enlarge->setIcon(icon("fit"));
    connect(enlarger, &Enlarger::changed, enlarge, &QAction::setChecked);
    addSwitch(menu, "arrange", tr("&Arrange panels"), false, [docks](bool isOn) { docks->setArranging(isOn); });
    add(menu, "resetLayout", tr("&Reset the layout"), {}, [docks, enlarger] {
        enlarger->shrink();
        docks->resetLayout();
    });
}

void Commands::addExamplesMenu()
{
    QMenu *menu = m_window.menuBar()->addMenu(tr("E&xamples"));
    menu->setObjectName("examples");
    connect(
        menu, &QMenu::aboutToShow, this, [this, menu] { fillExamplesMenu(*menu, m_window.workspace()); },
        Qt::SingleShotConnection);
}

void Commands::addHelpMenu()
{
    QMenu *menu = m_window.menuBar()->addMenu(tr("&Help"));
    add(menu, "manual", tr("&Manual"), {Qt::Key_F1}, [this] { m_window.guide().toggleManual(); });
    add(menu, "showWelcome", tr("&Welcome"), {}, [this] { m_window.guide().setWelcomeShown(true); });
    addForEditor(menu, "explain", tr("&Explain the word at the caret"), {Qt::SHIFT | Qt::Key_F1},
                 [](Editor &editor) { editor.assistant().explain(editor.caret()); });
    add(menu, "doctor", tr("&Check the installation"), {}, [device = m_window.panels().device] {
        Docks::bringForward(device);
        device->showDoctor();
    });
    menu->addSeparator();
    add(menu, "about", tr("&About Warpglass"), {}, [this] {
        QMessageBox::about(
            &m_window, tr("About Warpglass"),
            tr("<h3>Warpglass %1</h3><p>Write a CUDA kernel, run it, and see why its output is wrong or slow.</p>"
               "<p>Its source is under the MIT licence. This program includes Qt, Qt Charts and QScintilla, and is "
               "conveyed under the GNU GPL, version 3, with no warranty.</p>")
                .arg(WARPGLASS_VERSION));
    });
}

void Commands::addToolBar()
{
    QToolBar *bar = m_window.addToolBar(tr("Tools"));
    bar->setObjectName("tools");
    bar->setMovable(false);
    bar->setContentsMargins(4, 0, 4, 0);
    bar->addActions({action("new"), action("open"), action("save")});
    bar->addSeparator();
    bar->addActions({action("undo"), action("redo")});
    bar->addSeparator();
    for (QAction *command : {action("run"), action("stop"), action("debug"), action("startProfile")}) {
        bar->addAction(command);
        auto *button = static_cast<QToolButton *>(bar->widgetForAction(command));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setAutoRaise(false);
        button->setMinimumWidth(70);
    }
    bar->addSeparator();

    QLabel *label = mutedLabel(tr("&Device"));
    auto *devices = new DeviceChoice(m_window.runner(), m_window.machines());
    label->setBuddy(devices);
    label->setContentsMargins(4, 0, 4, 0);
    bar->addWidget(label);
    bar->addWidget(devices);
    bar->addSeparator();

    auto *onEdit = new QCheckBox(tr("Run on edit"));
    onEdit->setToolTip(tr("Runs the kernels whenever you pause. Host code runs only when you press Run."));
    onEdit->setFocusPolicy(Qt::TabFocus);
    onEdit->setChecked(m_window.runner().runsOnEdit());
    connect(onEdit, &QCheckBox::toggled, action("runOnEdit"), &QAction::setChecked);
    connect(action("runOnEdit"), &QAction::toggled, onEdit, &QCheckBox::setChecked);
    bar->addWidget(onEdit);

    auto *gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    bar->addAction(action("enlarge"));
}

void Commands::showEditorMenu(QPoint globalPosition)
{
    auto *menu = new QMenu(&m_window);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const char *name : {"declaration", "explain", "", "cut", "copy", "paste", "comment", "", "undo", "redo"}) {
        if (*name)
            menu->addAction(action(name));
        else
            menu->addSeparator();
    }
    menu->popup(globalPosition);
}

void Commands::updateEnabled()
{
    for (QAction *command : std::as_const(m_editorActions))
        command->setEnabled(m_window.workspace().current());
    if (const Editor *editor = m_window.workspace().editor()) {
        action("undo")->setEnabled(editor->isUndoAvailable());
        action("redo")->setEnabled(editor->isRedoAvailable());
    }
    action("stop")->setEnabled(m_window.runner().client().isBusy() || m_window.debugging().replayer().isBusy() ||
                               m_window.learning().isJudging());
}

QAction *Commands::add(QMenu *menu, const char *name, const QString &text, const QList<QKeySequence> &keys,
                       const std::function<void()> &act)
{
    auto *command = new QAction(text, this);
    command->setObjectName(name);
    command->setShortcuts(keys);
    if (!keys.isEmpty())
        command->setToolTip(
            QStringLiteral("%1 (%2)").arg(command->toolTip(), keys.front().toString(QKeySequence::NativeText)));
    connect(command, &QAction::triggered, this, act);
    menu->addAction(command);
    return command;
}

QAction *Commands::addForEditor(QMenu *menu, const char *name, const QString &text, const QList<QKeySequence> &keys,
                                const std::function<void(Editor &)> &act)
{
    m_editorActions << add(menu, name, text, keys, [this, act] { act(*m_window.workspace().editor()); });
    return m_editorActions.back();
}

void Commands::addSwitch(QMenu *menu, const char *name, const QString &text, bool isOn,
                         const std::function<void(bool)> &set)
{
    QAction *command = add(menu, name, text, {}, [] {});
    command->setCheckable(true);
    command->setChecked(isOn);
    connect(command, &QAction::toggled, this, set);
}

QAction *Commands::action(const char *name) const
{
    return findChild<QAction *>(name);
}

} // namespace wg::ui
