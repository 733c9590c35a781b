#include "ui/window/Stepping.h"

#include "ui/debugger/CodeOverlay.h"
#include "ui/debugger/DebuggerPanel.h"
#include "ui/docks/Docks.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/window/CellLights.h"
#include "ui/window/Replay.h"
#include "ui/window/Runner.h"
#include "ui/workspace/NoticeBar.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

namespace wg::ui {

Stepping::Stepping(DebuggerPanel *panel, Workspace &workspace, Runner &runner, Replay &replay, CellLights &lights)
    : panel(panel), m_workspace(workspace), m_runner(runner), m_replay(replay)
{
    panel->breakpoints = [this] { return breakpoints(); };
    connect(panel, &DebuggerPanel::startRequested, this, &Stepping::start);
    connect(panel, &DebuggerPanel::changed, this, &Stepping::showThread);
    connect(panel, &DebuggerPanel::cellsLit, this, [panel, &lights](const std::vector<replay::CellSet> &sets) {
        lights.showSharedMemory(panel->stop() ? panel->stop()->shared : std::vector<replay::SharedArray>(), true);
        lights.light(sets);
    });
    Docks::whenFronted(panel, this, [panel](bool isFronted) {
        if (isFronted)
            panel->announceCells();
    });
    connect(&replay, &Replay::aboutToChangeRun, panel, &DebuggerPanel::end);
    // Lines and values would no longer be those of the text.
    connect(&workspace, &Workspace::subjectEdited, this, [panel] {
        if (panel->state() != DebuggerPanel::State::Closed)
            panel->end();
    });
}

void Stepping::start()
{
    const Page *page = m_workspace.subject();
    if (!page)
        return;
    const bool isRunning = m_replay.runIfOutdated() || !page->report();
    // A lab's replay needs only its text, so even one that never ends can be stepped. A program's follows its run.
    m_awaitsRecording = isRunning && page->isProgram();
    if (m_awaitsRecording && !m_runner.client().isBusy())
        m_runner.run();
    if (m_awaitsRecording || page->isEditedSinceRun() || !m_replay.aimAtSubject())
        return;
    panel->search(m_replay.launch);
    Docks::bringForward(panel);
}

void Stepping::open(const std::vector<replay::Moment> &moments, const QString &warning)
{
    if (!m_replay.aimAtSubject())
        return;
    if (m_workspace.subject()->isEditedSinceRun())
        return m_workspace.notice().say(Severity::Note,
                                        tr("The text has changed since that run. Run it again, and then step."));
    panel->open(moments, warning);
    Docks::enter(panel);
}

void Stepping::takeResults(const run::Report &report)
{
    if (std::exchange(m_awaitsRecording, false) && report.program)
        start();
}

void Stepping::reset()
{
    panel->end();
    m_awaitsRecording = false;
}

bool Stepping::isInFront() const
{
    return panel->state() != DebuggerPanel::State::Closed && Docks::isInFront(panel);
}

void Stepping::showThread()
{
    const replay::Frame *frame = panel->frame();
    const replay::Stop *rival = panel->rivalStop();
    Page *own = frame ? pageOf(frame->place) : nullptr;
    for (Page *page : m_workspace.pages()) {
        const bool hasRival = page == own && rival && rival->frames.front().place.file == frame->place.file;
        CodeOverlay::of(page->editor())
            .showThread(panel->stop(), page == own ? frame : nullptr, hasRival ? rival->frames.front().place.line : 0);
    }
    if (!own)
        return;
    const int line = frame->place.line;
    m_workspace.setCurrent(own);
    own->editor().setLinkedLine(0);
    own->editor().reveal(line - 1);
}

Page *Stepping::pageOf(const replay::Place &place)
{
    Page *subject = m_workspace.subject();
    if (!subject || place.file.empty())
        return subject;
    // Any other file would become the subject, which ends the replay that `place` is part of.
    const QString path = QString::fromStdString(place.file);
    return subject->includes(path) ? m_workspace.open(path) : nullptr;
}

std::vector<replay::Breakpoint> Stepping::breakpoints() const
{
    std::vector<replay::Breakpoint> all;
    const Page *subject = m_workspace.subject();
    for (const Page *page : m_workspace.pages())
        if (page == subject || (subject && subject->includes(page->document().path())))
            for (const auto &[line, condition] : CodeOverlay::of(page->editor()).breakpoints())
                all.push_back(
                    {{page == subject ? "" : page->document().path().toStdString(), line}, condition.toStdString()});
    return all;
}

} // namespace wg::ui
