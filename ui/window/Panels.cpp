#include "ui/window/Panels.h"

#include "ui/charts/ErrorPanel.h"
#include "ui/charts/HistoryPanel.h"
#include "ui/charts/SweepPanel.h"
#include "ui/charts/TimingPanel.h"
#include "ui/device/DevicePanel.h"
#include "ui/docks/Docks.h"
#include "ui/document/Document.h"
#include "ui/editor/Editor.h"
#include "ui/editor/PtxPane.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/launch/LaunchPanel.h"
#include "ui/output/OutputPane.h"
#include "ui/problems/ProblemList.h"
#include "ui/program/ProgramPanel.h"
#include "ui/window/Programs.h"
#include "ui/window/Runner.h"
#include "ui/workspace/NoticeBar.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

namespace wg::ui {

using worker::Client;

namespace {

PtxPane::State ptxStateOf(const Page &page)
{
    if (hasErrors(page.compilation().diagnostics))
        return PtxPane::State::Stale;
    return page.isCompiled() ? PtxPane::State::Current : PtxPane::State::AwaitingCompile;
}

} // namespace

Panels::Panels(Workspace &workspace, Runner &runner, Docks &docks, QSettings &settings)
    : launch(new LaunchPanel), inspector(new InspectorPanel), ptx(new PtxPane), problems(new ProblemList),
      output(new OutputPane), errors(new ErrorPanel), timings(new TimingPanel), history(new HistoryPanel),
      sweep(new SweepPanel), device(new DevicePanel), program(new ProgramPanel), m_workspace(workspace),
      m_runner(runner)
{
    docks.add(launch, "launch", tr("Launch"), Qt::LeftDockWidgetArea);
    docks.add(inspector, "buffers", tr("Buffers"), Qt::RightDockWidgetArea);
    docks.add(problems, "problems", tr("Problems"), Qt::BottomDockWidgetArea);
    docks.add(output, "output", tr("Output"), Qt::BottomDockWidgetArea);
    docks.add(errors, "differences", tr("Differences"), Qt::BottomDockWidgetArea);
    docks.add(timings, "timings", tr("Timings"), Qt::BottomDockWidgetArea);
    docks.add(history, "history", tr("History"), Qt::BottomDockWidgetArea);
    docks.add(sweep, "sweep", tr("Sweep"), Qt::BottomDockWidgetArea);
    docks.add(device, "device", tr("Device"), Qt::RightDockWidgetArea);
    docks.add(ptx, "ptx", tr("PTX"), Qt::RightDockWidgetArea);
    connectSource();
    connectResults();
    connectDevice();
    new Programs(workspace, runner, *this, docks, settings);
}

void Panels::connectSource()
{
    connect(&m_workspace, &Workspace::subjectChanged, this, &Panels::showSubject);
    connect(&m_workspace, &Workspace::subjectEdited, this,
            [this] { ptx->setState(ptxStateOf(*m_workspace.subject())); });
    connect(&m_workspace, &Workspace::pageAdded, this, [this](Page *page) {
        connect(page, &QObject::destroyed, this, [this, id = page->id()] {
            history->forgetFile(id);
            inspector->forgetFile(id);
        });
        connect(page, &Page::compilationChanged, this, &Panels::showCompilation);
        connect(page, &Page::problemsChanged, this, &Panels::showProblems);
        connect(&page->editor(), &Editor::cursorPositionChanged, this, [this, page](int line) {
            if (page != m_workspace.subject())
                return;
            page->editor().setLinkedLine(0);
            launch->showLine(line + 1);
            ptx->showSourceLine(line + 1);
        });
    });
    connect(&m_runner, &Runner::aboutToRun, launch, &LaunchPanel::commit);
    connect(&m_workspace, &Workspace::aboutToSaveOrClose, launch, &LaunchPanel::commit);
    connect(launch, &LaunchPanel::noticed, this,
            [this](const QString &text) { m_workspace.notice().say(Severity::Note, text); });
    connect(ptx, &PtxPane::sourceLineChosen, this, [this](int line) {
        if (Page *page = m_workspace.subject())
            page->editor().setLinkedLine(line);
    });
    connect(problems, &ProblemList::activated, this, [this](const Problem &problem) {
        if (problem.finding)
            inspector->showFinding(*problem.finding);
        if (!problem.buffer.isEmpty()) {
            inspector->showCell(problem.buffer, problem.element);
            Docks::bringForward(inspector);
        }
        m_workspace.goTo(problem);
    });
    connect(history, &HistoryPanel::restoreRequested, this, [this](const QByteArray &source) {
        if (Page *page = m_workspace.subject())
            page->document().setText(source);
    });
}

void Panels::connectResults()
{
    Client *client = &m_runner.client();
    connect(&m_runner, &Runner::reported, this, [this](const Page *page) {
        if (page == m_workspace.subject())
            showReport();
    });
    connect(&m_runner, &Runner::finished, this, [this](const Page *page, bool wasAsked) {
        history->addRun(page->id(), QByteArray::fromStdString(page->request().source), *page->report());
        if (wasAsked && page == m_workspace.subject())
            showOutcome(*page);
    });
    connect(client, &Client::earlyFindings, this, [this](const std::vector<Finding> &findings) {
        if (!findings.empty() && m_runner.running() == m_workspace.subject())
            Docks::bringForward(problems);
    });
    connect(errors, &ErrorPanel::cellSelected, this, [this](const QString &buffer, quint64 element) {
        inspector->showCell(buffer, element);
        Docks::bringForward(inspector);
    });
    connect(inspector, &InspectorPanel::cellSelected, errors, &ErrorPanel::showCell);
    connect(inspector, &InspectorPanel::snapshotRequested, this, [this, client](quint64 launches) {
        m_snapshotPage = m_workspace.subject();
        if (m_snapshotPage)
            client->snapshot(m_snapshotPage->request(), launches);
    });
    connect(client, &Client::snapshotReady, this, [this](quint64 launches, const run::Report &report) {
        if (m_snapshotPage == m_workspace.subject())
            inspector->setSnapshot(launches, report);
    });

    connect(sweep, &SweepPanel::sweepRequested, &m_runner, &Runner::sweep);
    connect(sweep, &SweepPanel::stopRequested, &m_runner, &Runner::stop);
    connect(client, &Client::busyChanged, sweep, &SweepPanel::setBusy);
    connect(&m_runner, &Runner::sweepStarted, this, [this](Page *page) { m_sweepingPage = page; });
    connect(client, &Client::sweepProgressed, this, [this](const run::SweepReport &report) {
        if (report.points.empty() && m_sweepingPage == m_workspace.subject())
            Docks::bringForward(sweep);
        if (m_sweepingPage)
            m_sweepingPage->sweep = report;
        showSweep();
    });
    connect(client, &Client::sweepFinished, this, [this](const run::SweepReport &report) {
        if (Page *page = std::exchange(m_sweepingPage, nullptr))
            page->sweep = report;
        showSweep();
    });
}

void Panels::connectDevice()
{
    Client *client = &m_runner.client();
    connect(client, &Client::devicesListed, device, &DevicePanel::setDevices);
    connect(client, &Client::deviceSampled, device, &DevicePanel::setLiveFigures);
    connect(client, &Client::bandwidthMeasured, device, &DevicePanel::setBandwidth);
    connect(client, &Client::doctorFinished, device, &DevicePanel::setRemedies);
    connect(client, &Client::busyChanged, device, &DevicePanel::setBusy);
    connect(client, &Client::compiledForCard, device, &DevicePanel::setCardCompilation);
    connect(device, &DevicePanel::cardCompilationRequested, &m_runner, &Runner::compileForCard);
    connect(device, &DevicePanel::sampleRequested, client, &Client::sampleDevice);
    connect(device, &DevicePanel::doctorRequested, client, &Client::doctor);
    connect(device, &DevicePanel::bandwidthRequested, &m_runner, &Runner::measureBandwidth);
    connect(device, &DevicePanel::deviceChosen, &m_runner, &Runner::setDeviceChoice);
    // Queued, so that the panel has the list before it is told the choice.
    connect(
        &m_runner, &Runner::deviceChanged, this,
        [this] {
            if (const run::DeviceInfo *chosen = m_runner.device()) {
                device->setCurrentDevice(chosen->id);
                launch->setDevice(chosen->properties);
            }
        },
        Qt::QueuedConnection);
}

void Panels::showSubject()
{
    const Page *page = m_workspace.subject();
    launch->setDocument(page ? &page->document() : nullptr);
    history->setFile(page ? page->id() : QString());
    inspector->setFile(page ? page->id() : QString());
    errors->clear();
    timings->clear();
    showSweep();
    showCompilation();
    showProblems();
    showReport();
}

void Panels::showCompilation()
{
    const Page *page = m_workspace.subject();
    static const run::Compilation none;
    const run::Compilation &compilation = page ? page->compilation() : none;
    launch->setKernels(compilation.kernels);
    ptx->setPtx(compilation.ptx);
    device->setCompilation(compilation);
    if (!page)
        return;
    ptx->setState(ptxStateOf(*page));
    if (!page->isCompiled())
        page->editor().setLinkedLine(0);
    std::vector<run::Launch> launches;
    for (const lab::Launch &planned : page->document().plan().launches)
        launches.push_back({planned.kernel, planned.grid, planned.block, planned.sharedBytes, planned.line});
    device->setLaunches(launches.empty() && page->report() ? page->report()->launches : launches);
}

void Panels::showProblems()
{
    const Page *page = m_workspace.subject();
    problems->setProblems(page ? page->problems() : Problems());
    const size_t count = problems->problems().size();
    Docks::setTitle(problems, count == 0 ? tr("Problems") : tr("Problems (%1)").arg(count));
}

void Panels::showReport()
{
    const Page *page = m_workspace.subject();
    if (!page || !page->report())
        return;
    const run::Report &report = *page->report();
    inspector->setReport(report);
    errors->setReport(report);
    timings->setReport(report);
}

void Panels::showSweep()
{
    const Page *page = m_workspace.subject();
    if (page && page == m_sweepingPage)
        sweep->setProgress(page->sweep);
    else
        sweep->setFinished(page ? page->sweep : run::SweepReport());
}

void Panels::showOutcome(const Page &page)
{
    // The user's choice of panel stands, unless the run has something that they must not miss.
    const run::Report &report = *page.report();
    if (report.status() == run::Status::Wrong || report.status() == run::Status::Error) {
        if (!Docks::isInFront(errors) || !report.findings.empty() || report.status() == run::Status::Error)
            Docks::bringForward(problems);
    } else if (!report.output.empty()) {
        Docks::bringForward(output);
    } else if (Docks::isInFront(problems) && problems->problems().empty() && report.timings.kernel) {
        Docks::bringForward(timings);
    }
}

} // namespace wg::ui
