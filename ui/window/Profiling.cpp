#include "ui/window/Profiling.h"

#include "ui/debugger/CodeOverlay.h"
#include "ui/debugger/ProfilePanel.h"
#include "ui/docks/Docks.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/window/Replay.h"
#include "ui/window/Runner.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

namespace wg::ui {

Profiling::Profiling(ProfilePanel *panel, Workspace &workspace, Runner &runner, Replay &replay)
    : m_panel(panel), m_workspace(workspace), m_runner(runner), m_replay(replay)
{
    connect(panel, &ProfilePanel::countRequested, this, &Profiling::start);
    connect(panel, &ProfilePanel::changed, this, &Profiling::showCounts);
    connect(panel, &ProfilePanel::placeChosen, &replay, &Replay::showPlace);
    Docks::whenFronted(panel, this, [this](bool) { showCounts(); });
    connect(&workspace, &Workspace::subjectEdited, this, [this] {
        if (m_panel->profile())
            showCounts();
    });
    connect(&workspace, &Workspace::pageAdded, this, [this](Page *page) {
        connect(&page->editor(), &Editor::cursorPositionChanged, this, [this, page](int line) {
            if (page == m_workspace.subject() && m_panel->profile() && !page->isEditedSinceRun())
                m_panel->showLine(line + 1);
        });
    });
}

void Profiling::start()
{
    const Page *page = m_workspace.subject();
    if (!page)
        return;
    Docks::bringForward(m_panel);
    m_awaitsRun = m_replay.runIfOutdated() || !page->report();
    // A run that is over its budget brings the problems forward, but it was the profile that was asked for.
    const auto comeBack = [this](const Page *ran) {
        if (ran->report()->status() != run::Status::Error)
            Docks::bringForward(m_panel);
    };
    if (m_awaitsRun)
        connect(&m_runner, &Runner::finished, this, comeBack, Qt::SingleShotConnection);
    if (!m_awaitsRun && m_replay.aimAtSubject())
        count(*page->report());
}

void Profiling::takeResults(const run::Report &report)
{
    if (std::exchange(m_awaitsRun, false) || (Docks::isInFront(m_panel) && report.status() != run::Status::Error))
        count(report);
    else
        m_panel->clear();
}

void Profiling::recount()
{
    const Page *page = m_workspace.subject();
    if (Docks::isInFront(m_panel) && page && page->report() && m_replay.aimAtSubject())
        count(*page->report());
    else
        m_panel->clear();
}

void Profiling::reset()
{
    m_panel->clear();
    m_awaitsRun = false;
}

void Profiling::count(const run::Report &report)
{
    m_panel->count(report, QString::fromStdString(m_workspace.subject()->request().source), m_replay.launch);
}

void Profiling::showCounts()
{
    const Page *subject = m_workspace.subject();
    const bool areShown = subject && m_panel->profile() && Docks::isInFront(m_panel) && !subject->isEditedSinceRun();
    for (const Page *page : m_workspace.pages()) {
        const std::string file = page == subject ? "" : page->document().path().toStdString();
        std::map<int, CodeOverlay::MarginText> texts;
        for (size_t index = 0;
             areShown && (page == subject || !file.empty()) && index < m_panel->profile()->lines.size(); ++index)
            if (const replay::LineProfile &line = m_panel->profile()->lines[index]; line.place.file == file)
                texts[line.place.line] = {marginTextOf(line), isWasteful(line.counts)};
        CodeOverlay::of(page->editor()).setMargin(std::move(texts));
    }
}

} // namespace wg::ui
