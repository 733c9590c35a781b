#include "ui/window/Commands.h"

#include "ui/common/Icons.h"
#include "ui/debugger/CodeOverlay.h"
#include "ui/debugger/DebuggerPanel.h"
#include "ui/editor/Editor.h"
#include "ui/window/MainWindow.h"
#include "ui/workspace/Page.h"

#include <QMenuBar>

namespace wg::ui {

void Commands::addDebugMenu()
{
    using replay::Motion;
    Debugging *debugging = &m_window.debugging();
    DebuggerPanel *debugger = debugging->debugger;
    QMenu *menu = m_window.menuBar()->addMenu(tr("&Debug"));
    // The key that starts debugging goes on to continue it, as in other debuggers.
    QAction *start = addForEditor(menu, "debug", tr("&Debug"), {Qt::Key_F7}, [debugging, debugger](Editor &) {
        if (debugger->stop())
            debugger->go(Motion::Continue, false);
        else
            debugging->startDebugging();
    });
    start->setIcon(icon("bug", &Colors::accent));
    QList<QAction *> whileOpen{
        add(menu, "endDebugging", tr("&End debugging"), {Qt::SHIFT | Qt::Key_F7}, [debugger] { debugger->end(); })};
    whileOpen.front()->setIcon(icon("close"));

    const auto addMotion = [&](const char *name, const QString &text, const QList<QKeySequence> &keys, Motion motion,
                               bool isBackward) {
        whileOpen << add(menu, name, text, keys, [=] { debugger->go(motion, isBackward); });
        whileOpen.back()->setIcon(icon(name));
    };
    menu->addSeparator();
    addMotion("over", tr("Step &over"), {Qt::Key_F10}, Motion::Over, false);
    addMotion("into", tr("Step &into"), {Qt::Key_F11}, Motion::Into, false);
    addMotion("out", tr("Step o&ut"), {Qt::SHIFT | Qt::Key_F11}, Motion::Out, false);
    addMotion("barrier", tr("Run to the next &barrier"), {Qt::Key_F12}, Motion::ToBarrier, false);
    addMotion("continue", tr("&Continue"), {}, Motion::Continue, false);
    menu->addSeparator();
    addMotion("back-over", tr("Step bac&k"), {Qt::CTRL | Qt::Key_F10}, Motion::Over, true);
    addMotion("back-into", tr("Step back into"), {Qt::CTRL | Qt::Key_F11}, Motion::Into, true);
    addMotion("back-out", tr("Step back out"), {Qt::CTRL | Qt::SHIFT | Qt::Key_F11}, Motion::Out, true);
    addMotion("back-barrier", tr("Run back to the last barrier"), {Qt::CTRL | Qt::Key_F12}, Motion::ToBarrier, true);
    addMotion("back-continue", tr("Continue back&wards"), {Qt::CTRL | Qt::Key_F7}, Motion::Continue, true);
    for (const char *name : {"back-continue", "back-barrier", "back-out", "back-into", "back-over", "", "over", "into",
                             "out", "barrier", "continue", "", "endDebugging"})
        debugger->addButton(*name ? action(name) : nullptr);

    menu->addSeparator();
    addForEditor(menu, "breakpoint", tr("&Toggle breakpoint"), {Qt::Key_F9},
                 [](Editor &editor) { CodeOverlay::of(editor).toggleBreakpoint(editor.currentLine()); });
    addForEditor(menu, "condition", tr("Breakpoint co&ndition…"), {Qt::SHIFT | Qt::Key_F9},
                 [](Editor &editor) { CodeOverlay::of(editor).editCondition(editor.currentLine()); });
    addForEditor(menu, "clearBreakpoints", tr("&Remove all breakpoints"), {Qt::CTRL | Qt::SHIFT | Qt::Key_F9},
                 [this](Editor &) {
                     for (const Page *page : m_window.workspace().pages())
                         CodeOverlay::of(page->editor()).clearBreakpoints();
                 });
    menu->addSeparator();
    addForEditor(menu, "startProfile", tr("&Profile"), {Qt::CTRL | Qt::SHIFT | Qt::Key_F5}, [debugging](Editor &) {
        debugging->startProfile();
    })->setIcon(icon("bolt", &Colors::accent));

    const auto update = [debugger, whileOpen, start] {
        for (QAction *command : whileOpen)
            command->setEnabled(debugger->state() != DebuggerPanel::State::Closed);
        start->setText(debugger->stop() ? tr("Continue") : tr("&Debug"));
    };
    connect(debugger, &DebuggerPanel::changed, this, update);
    update();
    connect(action("stop"), &QAction::triggered, &debugging->replayer(), &worker::Replayer::stop);
    connect(&debugging->replayer(), &worker::Replayer::busyChanged, this, &Commands::updateEnabled);
}

} // namespace wg::ui
