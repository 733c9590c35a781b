#include "ui/window/Runner.h"

#include "ui/charts/Outcome.h"
#include "ui/document/Document.h"
#include "ui/workspace/NoticeBar.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

#include <algorithm>

#include <QFileInfo>

namespace wg::ui {

namespace {

std::optional<Verdict> verdictOfSweep(const run::SweepReport &sweep)
{
    if (sweep.points.empty())
        return {};
    const auto faulty = std::ranges::count_if(sweep.points, std::not_fn(isSound), &run::SweepPoint::status);
    QStringList parts{Runner::tr("Swept %L1 of %L2 points").arg(sweep.points.size()).arg(sweep.pointCount)};
    if (faulty > 0)
        parts << Runner::tr("%L1 wrong or not run").arg(faulty);
    if (!sweep.device.name.empty())
        parts << QString::fromStdString(sweep.device.name);
    return Verdict{faulty > 0        ? Verdict::Tone::Bad
                   : sweep.isStopped ? Verdict::Tone::Idle
                                     : Verdict::Tone::Good,
                   parts.join(" · ")};
}

} // namespace

Runner::Runner(Workspace &workspace) : m_workspace(workspace)
{
    m_pause.setSingleShot(true);
    m_pause.setTimerType(Qt::PreciseTimer);
    m_pause.setInterval(70);
    m_longPause.setSingleShot(true);
    m_longPause.setInterval(400);
    connect(&m_pause, &QTimer::timeout, this, &Runner::compile);
    connect(&m_longPause, &QTimer::timeout, this, &Runner::runAfterEdit);
    connect(&workspace, &Workspace::pageAdded, this, &Runner::follow);
    connect(&workspace, &Workspace::fileUsed, &m_pause, qOverload<>(&QTimer::start)); // Its headers may be others now.
    connect(&workspace, &Workspace::subjectChanged, this, [this] {
        m_isEdited = false;
        ++m_ticket;
        m_pause.start();
        emit verdictChanged();
    });

    connect(&workspace, &Workspace::subjectEdited, this, [this] {
        m_isEdited = true;
        ++m_ticket;
        m_pause.start();
        m_longPause.start();
    });

    using worker::Client;
    connect(&m_client, &Client::compiled, this, &Runner::takeCompilation);
    connect(&m_client, &Client::busyChanged, this, &Runner::verdictChanged);
    connect(&m_client, &Client::finished, this, &Runner::finish);
    connect(&m_client, &Client::progressed, this, [this](const run::Progress &progress) {
        setActivity(QString::fromStdString(progress.text()), progress.fraction);
    });
    connect(&m_client, &Client::earlyFindings, this, [this](const std::vector<Finding> &findings) {
        if (m_running)
            m_running->setFindings(findings);
    });
    connect(&m_client, &Client::resultsReady, this, [this](const run::Report &report) {
        if (!m_running)
            return;
        m_running->setReport(report);
        m_hasResults = true;
        emit verdictChanged();
        emit reported(m_running);
    });
    connect(&m_client, &Client::sweepProgressed, this, [this](const run::SweepReport &sweep) {
        setActivity(tr("Sweeping: %1 of %2 points").arg(sweep.points.size()).arg(sweep.pointCount),
                    double(sweep.points.size()) / double(std::max<uint64_t>(1, sweep.pointCount)));
    });
    connect(&m_client, &Client::sweepFinished, this, [this](const run::SweepReport &sweep) {
        m_sweepVerdict = verdictOfSweep(sweep);
        emit verdictChanged();
    });
    connect(&m_client, &Client::devicesListed, this, [this](const run::DeviceList &list) {
        m_devices = list;
        emit deviceChanged();
        emit verdictChanged();
    });
    connect(&m_client, &Client::linkChanged, this, [this] {
        m_pause.start(); // It may be compiled on another machine now.
        emit verdictChanged();
    });
    m_client.listDevices();
}

const run::DeviceInfo *Runner::device() const
{
    const auto found = std::ranges::find(m_devices.devices, m_deviceChoice, &run::DeviceInfo::id);
    return found != m_devices.devices.end() ? &*found
           : m_devices.devices.empty()      ? nullptr
                                            : &m_devices.devices.front();
}

void Runner::setDeviceChoice(const std::string &id)
{
    m_deviceChoice = id;
    emit choicesChanged();
    m_pause.start();
    emit deviceChanged();
    emit verdictChanged();
}

void Runner::setRunsOnEdit(bool isOn)
{
    m_runsOnEdit = isOn;
    emit choicesChanged();
}

void Runner::run()
{
    emit aboutToRun();
    if (Page *page = m_workspace.subject(); page && !needsHeadersSaved(&Runner::run))
        start(*page, requestFor(*page));
}

void Runner::sweep()
{
    emit aboutToRun();
    if (!m_workspace.subject() || needsHeadersSaved(&Runner::sweep))
        return;
    stop();
    m_wasAsked = true;
    m_swept = m_workspace.subject();
    emit sweepStarted(m_swept);
    setActivity(tr("Starting the sweep…"));
    m_client.sweep(requestFor(*m_workspace.subject()));
}

void Runner::measureBandwidth(const std::string &device)
{
    stop();
    m_wasAsked = true;
    setActivity(tr("Measuring bandwidth…"));
    m_client.measureBandwidth(device);
}

void Runner::compileForCard(int capability)
{
    run::Request request = m_workspace.subject() ? compileRequestFor(*m_workspace.subject()) : run::Request();
    request.architecture = capability;
    m_client.compileForCard(request);
}

void Runner::stop()
{
    m_longPause.stop();
    if (m_client.isBusy())
        m_client.stop();
}

Page *Runner::running() const
{
    return m_running;
}

Verdict Runner::verdict() const
{
    const Page *page = m_workspace.subject();
    const QString remote = m_client.remote().name;
    QString deviceName = !device()                    ? remote
                         : device()->properties.isGpu ? QString::fromStdString(device()->properties.name)
                                                      : tr("the CPU device");
    if (device() && !remote.isEmpty())
        deviceName = tr("%1 at %2").arg(deviceName, remote);
    if (m_client.linkStatus().isWaiting())
        return {Verdict::Tone::Busy, QString::fromStdString(m_client.linkStatus().text)};
    if (m_client.isBusy() && !(m_hasResults && m_running == page))
        return {Verdict::Tone::Busy,
                deviceName.isEmpty() ? m_activity.text : tr("%1 · on %2").arg(m_activity.text, deviceName),
                m_activity.fraction};
    if (!page)
        return {Verdict::Tone::Idle, tr("No file is open")};
    if (page == m_swept && m_sweepVerdict)
        return *m_sweepVerdict;
    if (!page->report() || (page->report()->status() == run::Status::Error && page->isEditedSinceRun()))
        return {Verdict::Tone::Idle, !deviceName.isEmpty()
                                         ? tr("Press Run (F5) to run %1 on %2").arg(page->document().name(), deviceName)
                                         : tr("Looking for devices…")};

    const QString text = QString::fromStdString(page->report()->verdict());
    const run::Status status = page->report()->status();
    const bool isBad = status == run::Status::Wrong || status == run::Status::Error;
    if (m_client.isBusy())
        return {isBad ? Verdict::Tone::Bad : Verdict::Tone::Busy, text, m_activity.fraction};
    if (page->isEditedSinceRun())
        return {Verdict::Tone::Idle, tr("Before your edits: %1").arg(text)};
    if (!page->request().runsHostCode && !isBad && !page->document().plan().hostCalls.empty())
        return {Verdict::Tone::Idle, tr("%1 · the host function runs only when you press Run").arg(text)};
    return {isBad                            ? Verdict::Tone::Bad
            : status == run::Status::Stopped ? Verdict::Tone::Idle
                                             : Verdict::Tone::Good,
            text};
}

void Runner::follow(Page *page)
{
    const auto outdateSweep = [this, page] {
        if (m_swept == page)
            m_swept = nullptr;
    };
    connect(&page->document(), &Document::textChanged, this, outdateSweep);
    connect(page, &Page::inputEdited, this, outdateSweep);
    // Queued, because the page is half destroyed when this comes.
    connect(
        page, &QObject::destroyed, this,
        [this] {
            if (m_isRunningPage && !m_running)
                stop();
            m_pause.start(); // It may have been a header, with text that was not saved.
        },
        Qt::QueuedConnection);
}

void Runner::compile()
{
    emit verdictChanged();
    if (const Page *page = m_workspace.subject())
        m_client.compile(compileRequestFor(*page), ++m_ticket);
}

void Runner::takeCompilation(quint64 ticket, const run::Compilation &compilation)
{
    Page *page = m_workspace.subject();
    if (ticket != m_ticket || !page)
        return;
    page->setCompilation(compilation);
    if (page->isCompiled())
        m_client.prepare(requestFor(*page));
    if (!m_longPause.isActive())
        runAfterEdit();
}

void Runner::runAfterEdit()
{
    Page *page = m_workspace.subject();
    if (!m_runsOnEdit || !m_isEdited || !page || !page->isCompiled() || (m_client.isBusy() && m_wasAsked))
        return;
    if (!m_client.isWithinReach())
        return; // A prompt for a password would take the keys from the editor.
    if (!compileRequestFor(*page).unsavedHeaders.empty())
        return; // A run reads headers from disk.
    if (page->isProgram())
        return; // A program is host code from its first line.
    run::Request request = requestFor(*page);
    request.runsHostCode = false;
    start(*page, request);
}

void Runner::start(Page &page, const run::Request &request)
{
    if (!m_isRunningPage || m_running != &page)
        stop(); // The client would end the other work without a word to its panel.
    if (m_swept == &page)
        m_swept = nullptr;
    m_running = &page;
    m_isRunningPage = true;
    m_wasAsked = request.runsHostCode;
    m_isEdited = false;
    m_hasResults = false;
    page.startRun(request);
    m_client.run(request);
    setActivity(tr("Starting…"));
}

void Runner::finish(const run::Report &report)
{
    m_isRunningPage = false;
    m_hasResults = false;
    Page *page = std::exchange(m_running, nullptr);
    if (page) {
        page->setReport(report);
        emit reported(page);
        emit finished(page, m_wasAsked);
    }
    emit verdictChanged();
    if (page && report.needsConsent && m_wasAsked)
        askForConsent(*page);
}

bool Runner::needsHeadersSaved(void (Runner::*retry)())
{
    // The compiler reads headers from disk, and a result from their old text would mislead.
    for (Page *header : m_workspace.pages()) {
        if (!header->document().isModified() || !m_workspace.subject()->includes(header->document().path()))
            continue;
        const auto saveAndRetry = [this, retry, header = QPointer(header)] {
            if (header && m_workspace.save(*header))
                (this->*retry)();
        };
        m_workspace.notice().say(
            Severity::Warning,
            tr("%1 has changes that the compiler sees only once they are saved.").arg(header->document().name()),
            {{tr("&Save and run"), saveAndRetry}, {tr("Cancel"), {}}});
        return true;
    }
    return false;
}

void Runner::askForConsent(Page &page)
{
    const auto runAnyway = [this, page = QPointer(&page)] {
        if (!page)
            return;
        run::Request request = requestFor(*page);
        request.risksWatchdog = !page->isEditedSinceRun(); // The consent was for that text.
        start(*page, request);
    };
    const auto useCpu = [this] {
        setDeviceChoice("cpu");
        run();
    };
    m_workspace.notice().say(
        Severity::Warning,
        tr("This GPU also drives your display. The launch may freeze the screen until the driver ends it."),
        {{tr("Use the &CPU device"), useCpu}, {tr("Run &anyway"), runAnyway}, {tr("Cancel"), {}}});
}

void Runner::setActivity(const QString &text, std::optional<double> fraction)
{
    m_activity = {Verdict::Tone::Busy, text, fraction};
    emit verdictChanged();
}

run::Request Runner::requestFor(const Page &page) const
{
    run::Request request = page.newRequest();
    // A stored choice may name a GPU that is not there today.
    if (m_deviceChoice == "cpu" || (!device() && !m_client.isWithinReach()) ||
        (device() && device()->id == m_deviceChoice))
        request.device = m_deviceChoice;
    request.checks = m_checks;
    request.risksWatchdog = false;
    return request;
}

run::Request Runner::compileRequestFor(const Page &page) const
{
    run::Request request = requestFor(page);
    for (const Page *open : m_workspace.pages()) {
        const Document &document = open->document();
        for (const std::string &header : page.compilation().headers) {
            if (open != &page && document.isModified() &&
                QFileInfo(QString::fromStdString(header)) == QFileInfo(document.path()))
                request.unsavedHeaders[header] = document.text();
        }
    }
    return request;
}

} // namespace wg::ui
