#include "ui/window/Debugging.h"

#include "core/run/Replayed.h"
#include "ui/charts/ErrorPanel.h"
#include "ui/debugger/CodeOverlay.h"
#include "ui/debugger/DebuggerPanel.h"
#include "ui/debugger/ProfilePanel.h"
#include "ui/debugger/WhyPanel.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/problems/ProblemList.h"
#include "ui/window/Docks.h"
#include "ui/window/NoticeBar.h"
#include "ui/window/Page.h"
#include "ui/window/Panels.h"
#include "ui/window/Runner.h"
#include "ui/window/Workspace.h"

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

Debugging::Debugging(Workspace &workspace, Runner &runner, Docks &docks, Panels &panels)
    : m_workspace(workspace), m_runner(runner), m_panels(panels), why(new WhyPanel(m_replayer)),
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
    connect(&runner.client(), &worker::Client::resultsReady, this, &Debugging::takeResults);
    connectCells();
    connectThread();
    connectProfile();
}

Debugging::~Debugging() = default;

void Debugging::follow(Page *page)
{
    new CodeOverlay(page->editor());
    // Lines and values would no longer be those of the text.
    connect(&page->document(), &Document::textChanged, this, [this, page] {
        const Page *subject = m_workspace.subject();
        if (page != subject && !(subject && subject->includes(page->document().path())))
            return;
        if (debugger->state() != DebuggerPanel::State::Closed)
            debugger->end();
        if (profile->profile())
            showCounts();
    });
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
    m_awaitsProfile = false;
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
    if (!page)
        return;
    // A data file may have changed, though the request has not. But stepping may have begun alongside this very run.
    if (debugger->state() == DebuggerPanel::State::Closed)
        m_request.reset();
    aimAtSubject();
    why->setReport(report);
    if (std::exchange(m_awaitsProfile, false) || (Docks::isInFront(profile) && report.status() != run::Status::Error))
        profile->count(report, QString::fromStdString(page->request().source));
    else
        profile->clear();
}

bool Debugging::runIfOutdated()
{
    const Page *page = m_workspace.subject();
    const bool isOutdated = page->request().source.empty() || page->isEditedSinceRun();
    if (isOutdated)
        m_runner.run();
    return isOutdated;
}

void Debugging::connectCells()
{
    connect(m_panels.inspector, &InspectorPanel::cellSelected, this, [this](const QString &buffer, quint64 element) {
        const bool isStepping = debugger->state() != DebuggerPanel::State::Closed && Docks::isInFront(debugger);
        explain(buffer, element, !isStepping && !Docks::isInFront(m_panels.errors));
    });
    connect(m_panels.inspector, &InspectorPanel::cellActivated, this, [this](const QString &buffer, quint64 element) {
        explain(buffer, element, true);
        Docks::enter(why);
    });
    connect(shared, &InspectorPanel::cellActivated, this, [this](const QString &array, quint64 element) {
        if (const replay::Stop *stop = debugger->stop()) {
            why->explain({array.toStdString(), int64_t(element), true}, replay::Moment{stop->thread});
            Docks::enter(why);
        }
    });
    connect(m_panels.problems, &ProblemList::inquiryRequested, this, [this](const Problem &problem) {
        if (problem.finding)
            return step(replay::momentsOf(*problem.finding), {});
        m_panels.inspector->showCell(problem.buffer, problem.element);
        explain(problem.buffer, problem.element, true);
    });
    connect(why, &WhyPanel::stepRequested, this,
            [this](const replay::Moment &moment, const QString &warning) { step({moment}, warning); });
    connect(why, &WhyPanel::placeChosen, this, &Debugging::showPlace);
    connect(why, &WhyPanel::cellsLit, this, &Debugging::light);
    connect(why, &WhyPanel::cellChosen, this, [this](const replay::Cell &cell) {
        if (cell.isShared)
            return;
        m_panels.inspector->showCell(QString::fromStdString(cell.array), cell.element);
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
    why->explain({buffer.toStdString(), int64_t(element)});
    if (bringsForward)
        Docks::bringForward(why);
}

void Debugging::light(const std::vector<replay::CellSet> &sets)
{
    std::array<std::vector<Highlight>, 2> highlights;
    for (const replay::CellSet &set : sets)
        highlights[set.isShared].push_back({QString::fromStdString(set.array), set.elements,
                                            set.isWritten ? Highlight::Kind::Written : Highlight::Kind::Read});
    m_panels.inspector->setHighlights(std::move(highlights[0]));
    shared->setHighlights(std::move(highlights[1]));
}

Page *Debugging::pageOf(const replay::Place &place)
{
    return place.file.empty() ? m_workspace.subject() : m_workspace.open(QString::fromStdString(place.file));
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
        showSharedMemory();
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
    if (!m_workspace.subject())
        return;
    runIfOutdated();
    if (m_workspace.subject()->isEditedSinceRun() || !aimAtSubject())
        return;
    debugger->search();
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
    m_workspace.setCurrent(own);
    own->editor().setLinkedLine(0);
    own->editor().reveal(frame->place.line - 1);
}

void Debugging::showSharedMemory()
{
    const replay::Stop *stop = debugger->stop();
    const std::vector<replay::SharedArray> arrays = stop ? stop->shared : std::vector<replay::SharedArray>();
    // Opening another thread closes this one first. Hiding the dock in between would cost it its place in front.
    QTimer::singleShot(0, this, [this] {
        if (m_sharedShown.empty() && debugger->state() != DebuggerPanel::State::Moving)
            shared->parentWidget()->hide();
    });
    if (arrays == m_sharedShown)
        return;
    m_sharedShown = arrays;
    if (arrays.empty())
        return shared->clear();
    shared->parentWidget()->show();
    run::Report report;
    for (const replay::SharedArray &array : arrays) {
        const auto memory = std::make_shared<os::Memory>(array.bytes.size(), os::Memory::Sharing::Private);
        std::memcpy(memory->data(), array.bytes.data(), array.bytes.size());
        report.buffers.push_back({.name = array.name, .layout = array.layout, .device = memory});
    }
    shared->setReport(report);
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
    if (!m_awaitsProfile && aimAtSubject())
        profile->count(*page->report(), QString::fromStdString(page->request().source));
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
