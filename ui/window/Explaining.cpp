#include "ui/window/Explaining.h"

#include "ui/charts/ErrorPanel.h"
#include "ui/debugger/DebuggerPanel.h"
#include "ui/debugger/WhyPanel.h"
#include "ui/docks/Docks.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/problems/ProblemList.h"
#include "ui/window/CellLights.h"
#include "ui/window/Panels.h"
#include "ui/window/Replay.h"
#include "ui/window/Stepping.h"

namespace wg::ui {

Explaining::Explaining(WhyPanel *panel, Panels &panels, Replay &replay, CellLights &lights, Stepping &stepping)
    : m_panel(panel), m_replay(replay), m_lights(lights), m_stepping(stepping)
{
    connectQuestions(panels);
    connectAnswers();
}

void Explaining::connectQuestions(Panels &panels)
{
    connect(m_lights.buffers, &InspectorPanel::snapshotRequested, this, &Explaining::setSnapshot);
    connect(m_lights.buffers, &InspectorPanel::snapshotLeft, this, [this] { setSnapshot({}); });
    connect(m_lights.buffers, &InspectorPanel::cellSelected, this,
            [this, &panels](const QString &buffer, quint64 element) {
                explain(buffer, element, !m_stepping.isInFront() && !Docks::isInFront(panels.errors));
            });
    connect(m_lights.buffers, &InspectorPanel::cellActivated, this, [this](const QString &buffer, quint64 element) {
        explain(buffer, element, true);
        Docks::enter(m_panel);
    });
    connect(m_lights.shared, &InspectorPanel::cellActivated, this, [this](const QString &array, quint64 element) {
        const replay::Cell cell{array.toStdString(), int64_t(element), true};
        if (const replay::Stop *stop = m_stepping.panel->stop(); stop && m_lights.isSharedOfStep())
            m_panel->explainShared(cell, *stop);
        else
            m_panel->explainShared(cell);
        Docks::enter(m_panel);
    });
    connect(panels.problems, &ProblemList::inquiryRequested, this, [this](const Problem &problem) {
        if (problem.finding)
            return m_stepping.open(replay::momentsOf(*problem.finding), {});
        m_lights.buffers->showAfterLaunches(UINT64_MAX);
        m_lights.buffers->showCell(problem.buffer, problem.element);
        explain(problem.buffer, problem.element, true);
    });
}

void Explaining::connectAnswers()
{
    connect(m_panel, &WhyPanel::stepRequested, this,
            [this](const replay::Moment &moment, const QString &warning) { m_stepping.open({moment}, warning); });
    connect(m_panel, &WhyPanel::placeChosen, this, [this](const replay::Place &place) {
        if (!m_stepping.isInFront() || Docks::isInFront(m_panel))
            m_replay.showPlace(place);
    });
    connect(m_panel, &WhyPanel::cellsLit, this, [this](const std::vector<replay::CellSet> &sets) {
        if (m_stepping.isInFront() && !Docks::isInFront(m_panel))
            return;
        m_lights.showSharedMemory(m_panel->sharedArrays(), false);
        // A shared cell's writer has usually read a buffer.
        if (!sets.empty() && Docks::isInFront(m_lights.shared) &&
            std::ranges::none_of(sets, &replay::CellSet::isShared))
            Docks::bringForward(m_lights.buffers);
        m_lights.light(sets);
    });
    connect(m_panel, &WhyPanel::cellChosen, &m_lights, &CellLights::showCell);
    Docks::whenFronted(m_panel, this, [this](bool isInFront) {
        if (isInFront)
            m_panel->announceCells();
    });
}

void Explaining::setSnapshot(std::optional<quint64> launches)
{
    m_lights.setSnapshot(launches);
    if (m_stepping.isInFront())
        m_stepping.panel->announceCells();
    else
        m_panel->announceCells();
}

void Explaining::explain(const QString &buffer, quint64 element, bool bringsForward)
{
    if (!m_replay.aimAtSubject())
        return;
    const replay::Cell cell{m_lights.finalNameOf(buffer), int64_t(element)};
    const std::optional<quint64> launches = m_lights.snapshot();
    m_panel->explain(cell, launches ? std::optional(WhyPanel::Snapshot{*launches, buffer}) : std::nullopt);
    if (bringsForward)
        Docks::bringForward(m_panel);
    else
        m_panel->parentWidget()->show();
}

} // namespace wg::ui
