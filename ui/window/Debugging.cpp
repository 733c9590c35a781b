#include "ui/window/Debugging.h"

#include "core/cells/Plane.h"
#include "core/lab/Swaps.h"
#include "core/run/Replayed.h"
#include "ui/charts/ErrorPanel.h"
#include "ui/debugger/BreakpointStore.h"
#include "ui/debugger/CodeOverlay.h"
#include "ui/debugger/DebuggerPanel.h"
#include "ui/debugger/ProfilePanel.h"
#include "ui/debugger/WhyPanel.h"
#include "ui/docks/Docks.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/problems/ProblemList.h"
#include "ui/program/ProgramPanel.h"
#include "ui/window/Panels.h"
#include "ui/window/Runner.h"
#include "ui/workspace/NoticeBar.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

#include <QDockWidget>
#include <QTimer>

#include <cstring>

namespace wg::ui {
namespace {

/// Calls `act` when a panel comes to the front, with true, and when it leaves.
template <class Act>
void whenFronted(QWidget *panel, QObject *context, Act act)
{
    QObject::connect(static_cast<QDockWidget *>(panel->parentWidget()), &QDockWidget::visibilityChanged, context, act,
                     Qt::QueuedConnection);
}

} // namespace

Debugging::Debugging(Workspace &workspace, Runner &runner, Docks &docks, Panels &panels, QSettings &settings)
    : m_workspace(workspace), m_runner(runner), m_panels(panels), m_settings(settings), why(new WhyPanel(m_replayer)),
      debugger(new DebuggerPanel(m_replayer)), profile(new ProfilePanel(m_replayer)), shared(new InspectorPanel)
{
    docks.addOnDemand(why, "why", tr("Why"), Qt::BottomDockWidgetArea);
    docks.addOnDemand(debugger, "debugger", tr("Debugger"), Qt::BottomDockWidgetArea);
    docks.addOnDemand(profile, "profile", tr("Profile"), Qt::BottomDockWidgetArea);
    docks.addOnDemand(shared, "shared", tr("Shared memory"), Qt::RightDockWidgetArea);
    connect(&workspace, &Workspace::pageAdded, this, &Debugging::follow);
    connect(&workspace, &Workspace::subjectChanged, this, [this] {
        reset();
        const Page *page = m_workspace.subject();
        why->setReport(page && page->report() ? *page->report() : run::Report{});
    });
    // Lines and values would no longer be those of the text.
    connect(&workspace, &Workspace::subjectEdited, this, [this] {
        if (debugger->state() != DebuggerPanel::State::Closed)
            debugger->end();
        if (profile->profile())
            showCounts();
    });
    connect(&runner.client(), &worker::Client::resultsReady, this, &Debugging::takeResults);
    connect(panels.program, &ProgramPanel::launchChosen, this,
            [this](qint64 launch) { setLaunch(launch < 0 ? std::nullopt : std::optional(int(launch))); });
    connectCells();
    connectThread();
    connectProfile();
}

void Debugging::follow(Page *page)
{
    new CodeOverlay(page->editor());
    keepBreakpoints(page->editor(), m_settings);
    connect(&page->editor(), &Editor::cursorPositionChanged, this, [this, page](int line) {
        if (page == m_workspace.subject() && profile->profile() && !page->isEditedSinceRun())
            profile->showLine(line + 1);
    });
}

void Debugging::reset()
{
    debugger->end();
    why->clear();
    profile->clear();
    m_request.reset();
    m_launch.reset();
    m_snapshot.reset();
    m_awaitsProfile = m_awaitsRecording = false;
}

bool Debugging::aimAtSubject()
{
    const Page *page = m_workspace.subject();
    if (!page || page->request().source.empty())
        return false;
    const run::Request request =
        page->report() ? run::replayRequest(page->request(), *page->report()) : page->request();
    if (m_request != request) {
        debugger->end();
        m_request = request;
        m_replayer.setRun(*m_request);
    }
    return true;
}

void Debugging::takeResults(const run::Report &report)
{
    const Page *page = m_workspace.subject();
    if (!page || page != m_runner.running())
        return;
    // A data file may have changed, though the request has not. But stepping may have begun alongside this very run.
    if (debugger->state() == DebuggerPanel::State::Closed)
        m_request.reset();
    aimAtSubject();
    m_snapshot.reset();
    why->setReport(report);
    m_launch.reset();
    if (std::exchange(m_awaitsRecording, false) && report.program)
        startDebugging();
    if (std::exchange(m_awaitsProfile, false) || (Docks::isInFront(profile) && report.status() != run::Status::Error))
        countProfile(report);
    else
        profile->clear();
}

bool Debugging::runIfOutdated()
{
    const Page *page = m_workspace.subject();
    const bool isOutdated = page->request().source.empty() || page->isEditedSinceRun();
    if (isOutdated) {
        m_request.reset(); // A header may have changed, though the request has not.
        m_runner.run();
    }
    return isOutdated;
}

void Debugging::setSnapshot(std::optional<quint64> launches)
{
    m_snapshot = launches;
    m_finalNames.clear();
    if (isStepping())
        debugger->announceCells();
    else
        why->announceCells();
}

const std::map<std::string, std::string> &Debugging::finalNames()
{
    const Page *page = m_workspace.subject();
    if (!m_snapshot)
        m_finalNames.clear();
    else if (m_finalNames.empty() && page && !hasErrors(page->document().plan().diagnostics))
        try {
            m_finalNames = lab::finalNamesAfter(page->document().plan(), *m_snapshot);
        } catch (const Error &) {
            m_snapshot.reset(); // The run reports that mistake.
        }
    return m_finalNames;
}

QString Debugging::shownNameOf(const std::string &finalName)
{
    for (const auto &[shown, last] : finalNames())
        if (last == finalName)
            return QString::fromStdString(shown);
    return QString::fromStdString(finalName);
}

void Debugging::connectCells()
{
    connect(m_panels.inspector, &InspectorPanel::snapshotRequested, this, &Debugging::setSnapshot);
    connect(m_panels.inspector, &InspectorPanel::snapshotLeft, this, [this] { setSnapshot({}); });
    connect(m_panels.inspector, &InspectorPanel::cellSelected, this, [this](const QString &buffer, quint64 element) {
        explain(buffer, element, !isStepping() && !Docks::isInFront(m_panels.errors));
    });
    connect(m_panels.inspector, &InspectorPanel::cellActivated, this, [this](const QString &buffer, quint64 element) {
        explain(buffer, element, true);
        Docks::enter(why);
    });
    connect(shared, &InspectorPanel::cellActivated, this, [this](const QString &array, quint64 element) {
        const replay::Cell cell{array.toStdString(), int64_t(element), true};
        if (const replay::Stop *stop = debugger->stop(); stop && m_isSharedOfStep)
            why->explainShared(cell, *stop);
        else
            why->explainShared(cell);
        Docks::enter(why);
    });
    connect(m_panels.problems, &ProblemList::inquiryRequested, this, [this](const Problem &problem) {
        if (problem.finding)
            return step(replay::momentsOf(*problem.finding), {});
        m_panels.inspector->showAfterLaunches(UINT64_MAX);
        m_panels.inspector->showCell(problem.buffer, problem.element);
        explain(problem.buffer, problem.element, true);
    });
    connect(why, &WhyPanel::stepRequested, this,
            [this](const replay::Moment &moment, const QString &warning) { step({moment}, warning); });
    connect(why, &WhyPanel::placeChosen, this, [this](const replay::Place &place) {
        if (!isStepping() || Docks::isInFront(why))
            showPlace(place);
    });
    connect(why, &WhyPanel::cellsLit, this, [this](const std::vector<replay::CellSet> &sets) {
        if (isStepping() && !Docks::isInFront(why))
            return;
        m_isSharedOfStep = false;
        showSharedMemory(why->sharedArrays());
        // A shared cell's writer has usually read a buffer.
        if (!sets.empty() && Docks::isInFront(shared) && std::ranges::none_of(sets, &replay::CellSet::isShared))
            Docks::bringForward(m_panels.inspector);
        light(sets);
    });
    connect(why, &WhyPanel::cellChosen, this, [this](const replay::Cell &cell) {
        if (cell.isShared)
            return showSharedCell(QString::fromStdString(cell.array), cell.element);
        m_panels.inspector->showCell(shownNameOf(cell.array), cell.element);
        Docks::bringForward(m_panels.inspector);
    });
    whenFronted(why, this, [this](bool isInFront) {
        if (isInFront)
            why->announceCells();
    });
}

void Debugging::explain(const QString &buffer, quint64 element, bool bringsForward)
{
    if (!aimAtSubject())
        return;
    const auto renamed = finalNames().find(buffer.toStdString());
    why->explain({renamed == finalNames().end() ? buffer.toStdString() : renamed->second, int64_t(element)},
                 m_snapshot ? std::optional(WhyPanel::Snapshot{*m_snapshot, buffer}) : std::nullopt);
    if (bringsForward)
        Docks::bringForward(why);
    else
        why->parentWidget()->show();
}

bool Debugging::isStepping() const
{
    return debugger->state() != DebuggerPanel::State::Closed && Docks::isInFront(debugger);
}

void Debugging::light(const std::vector<replay::CellSet> &sets)
{
    const Page *page = m_workspace.subject();
    std::vector<Highlight> inBuffers;
    std::vector<Highlight> inShared;
    for (const replay::CellSet &set : sets) {
        Highlight highlight{set.isShared ? QString::fromStdString(set.array) : shownNameOf(set.array), set.elements,
                            set.isWritten ? Highlight::Kind::Written : Highlight::Kind::Read};
        (set.isShared ? inShared : inBuffers).push_back(highlight);
        // The shared arrays' own panel is usually behind the buffers, so those show them too.
        const run::Buffer *array = set.isShared ? m_sharedReport.findBuffer(set.array) : nullptr;
        if (!array || !page || !page->report() || page->report()->findBuffer(set.array))
            continue;
        highlight.subject = std::make_shared<cells::Subject>(cells::Subject{*array});
        highlight.onPicked = std::bind_front(&Debugging::showSharedCell, this, highlight.buffer);
        inBuffers.push_back(std::move(highlight));
    }
    m_panels.inspector->setHighlights(std::move(inBuffers));
    shared->setHighlights(std::move(inShared));
}

Page *Debugging::pageOf(const replay::Place &place)
{
    Page *subject = m_workspace.subject();
    if (!subject || place.file.empty())
        return subject;
    // Any other file would become the subject, which ends the replay that `place` is part of.
    const QString path = QString::fromStdString(place.file);
    return subject->includes(path) ? m_workspace.open(path) : nullptr;
}

void Debugging::showPlace(const replay::Place &place)
{
    if (Page *page = place.file.empty() ? m_workspace.subject() : nullptr; page && !page->isEditedSinceRun())
        page->editor().setLinkedLine(place.line);
}

void Debugging::connectThread()
{
    debugger->breakpoints = [this] { return breakpoints(); };
    connect(debugger, &DebuggerPanel::startRequested, this, &Debugging::startDebugging);
    connect(debugger, &DebuggerPanel::changed, this, &Debugging::showThread);
    connect(debugger, &DebuggerPanel::cellsLit, this, [this](const std::vector<replay::CellSet> &sets) {
        m_isSharedOfStep = true;
        showSharedMemory(debugger->stop() ? debugger->stop()->shared : std::vector<replay::SharedArray>());
        light(sets);
    });
    whenFronted(debugger, this, [this](bool isInFront) {
        if (isInFront)
            debugger->announceCells();
    });
}

std::vector<replay::Breakpoint> Debugging::breakpoints() const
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

void Debugging::startDebugging()
{
    const Page *page = m_workspace.subject();
    if (!page)
        return;
    const bool isRunning = runIfOutdated() || !page->report();
    // A lab's replay needs only its text, so even one that never ends can be stepped. A program's follows its run.
    m_awaitsRecording = isRunning && page->isProgram();
    if (m_awaitsRecording && !m_runner.client().isBusy())
        m_runner.run();
    if (m_awaitsRecording || page->isEditedSinceRun() || !aimAtSubject())
        return;
    debugger->search(m_launch);
    Docks::bringForward(debugger);
}

void Debugging::step(const std::vector<replay::Moment> &moments, const QString &warning)
{
    if (!aimAtSubject())
        return;
    if (m_workspace.subject()->isEditedSinceRun())
        return m_workspace.notice().say(Severity::Note,
                                        tr("The text has changed since that run. Run it again, and then step."));
    debugger->open(moments, warning);
    Docks::enter(debugger);
}

void Debugging::showThread()
{
    const replay::Frame *frame = debugger->frame();
    const replay::Stop *rival = debugger->rivalStop();
    Page *own = frame ? pageOf(frame->place) : nullptr;
    for (Page *page : m_workspace.pages()) {
        const bool hasRival = page == own && rival && rival->frames.front().place.file == frame->place.file;
        CodeOverlay::of(page->editor())
            .showThread(debugger->stop(), page == own ? frame : nullptr,
                        hasRival ? rival->frames.front().place.line : 0);
    }
    if (!own)
        return;
    const int line = frame->place.line;
    m_workspace.setCurrent(own);
    own->editor().setLinkedLine(0);
    own->editor().reveal(line - 1);
}

void Debugging::showSharedCell(const QString &array, quint64 element)
{
    if (m_sharedShown.empty())
        return;
    shared->showCell(array, element);
    Docks::bringForward(shared);
}

void Debugging::showSharedMemory(const std::vector<replay::SharedArray> &arrays)
{
    // Going to another thread or write leaves this one first. Hiding the dock in between would cost it its place in
    // front.
    QTimer::singleShot(0, this, [this] {
        if (m_sharedShown.empty() && debugger->state() != DebuggerPanel::State::Moving && !why->isWaiting())
            shared->parentWidget()->hide();
    });
    if (arrays == m_sharedShown)
        return;
    m_sharedShown = arrays;
    m_sharedReport = {};
    if (arrays.empty())
        return shared->clear();
    shared->parentWidget()->show();
    for (const replay::SharedArray &array : arrays) {
        const auto memory = std::make_shared<os::Memory>(array.bytes.size(), os::Memory::Sharing::Private);
        std::memcpy(memory->data(), array.bytes.data(), array.bytes.size());
        m_sharedReport.buffers.push_back({.name = array.name, .layout = array.layout, .device = memory});
    }
    shared->setReport(m_sharedReport);
}

void Debugging::connectProfile()
{
    connect(profile, &ProfilePanel::countRequested, this, &Debugging::startProfile);
    connect(profile, &ProfilePanel::changed, this, &Debugging::showCounts);
    connect(profile, &ProfilePanel::placeChosen, this, &Debugging::showPlace);
    whenFronted(profile, this, [this](bool) { showCounts(); });
}

void Debugging::startProfile()
{
    const Page *page = m_workspace.subject();
    if (!page)
        return;
    Docks::bringForward(profile);
    m_awaitsProfile = runIfOutdated() || !page->report();
    // A run that is over its budget brings the problems forward, but it was the profile that was asked for.
    const auto comeBack = [this](const Page *ran) {
        if (ran->report()->status() != run::Status::Error)
            Docks::bringForward(profile);
    };
    if (m_awaitsProfile)
        connect(&m_runner, &Runner::finished, this, comeBack, Qt::SingleShotConnection);
    if (!m_awaitsProfile && aimAtSubject())
        countProfile(*page->report());
}

void Debugging::countProfile(const run::Report &report)
{
    profile->count(report, QString::fromStdString(m_workspace.subject()->request().source), m_launch);
}

void Debugging::setLaunch(std::optional<int> launch)
{
    if (std::exchange(m_launch, launch) == launch)
        return;
    const Page *page = m_workspace.subject();
    if (Docks::isInFront(profile) && page && page->report() && aimAtSubject())
        countProfile(*page->report());
    else
        profile->clear();
}

void Debugging::showCounts()
{
    const Page *subject = m_workspace.subject();
    const bool areShown = subject && profile->profile() && Docks::isInFront(profile) && !subject->isEditedSinceRun();
    for (const Page *page : m_workspace.pages()) {
        const std::string file = page == subject ? "" : page->document().path().toStdString();
        std::map<int, CodeOverlay::MarginText> texts;
        for (size_t index = 0;
             areShown && (page == subject || !file.empty()) && index < profile->profile()->lines.size(); ++index)
            if (const replay::LineProfile &line = profile->profile()->lines[index]; line.place.file == file)
                texts[line.place.line] = {marginTextOf(line), isWasteful(line.counts)};
        CodeOverlay::of(page->editor()).setMargin(std::move(texts));
    }
}

} // namespace wg::ui
