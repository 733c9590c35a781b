#include "core/worker/Activity.h"

#include "core/base/FirstError.h"

#include <algorithm>
#include <utility>

namespace wg::worker {
namespace {

/// A quick run has the cores to itself, which keeps the CPU device's time true. A slow one does not hold up its checks.
constexpr int gpuHeadStartMilliseconds = 300;
constexpr int cpuHeadStartMilliseconds = 1500;
constexpr double slowRunSeconds = 5;
/// Even after a run has used all its time, the checks get enough to say where its threads were.
constexpr double leastCheckSeconds = 0.5;

run::CheckReport uncheckedBy(const Failure &failure)
{
    if (failure.timedOutAfter && failure.progress.stage != run::Progress::Stage::Compiling)
        return {.findings = reportOf(failure).findings};
    run::CheckReport checks{.diagnostics = {failure.diagnostic()}};
    checks.diagnostics[0].severity = Severity::Warning;
    checks.diagnostics[0].message = phrase("The checks did not finish. {}", failure.message());
    return checks;
}

} // namespace

void RunActivity::start()
{
    m_headStart.setSingleShot(true);
    m_headStart.callOnTimeout([this] { startChecks(); });

    Task task = runTask(request, [self = hold(this)](const run::Report &report) { self->onResults(report); });
    task.onProgress = [self = hold(this)](const run::Progress &progress) { self->onProgress(progress); };
    m_workers.running.submit(std::move(task));
    // A cold worker's start is worth overlapping. A warm one's compile would only slow the run's.
    if (request.checks != run::Checks::Off && !m_workers.staysWarm())
        m_workers.checking.submit(prepareTask(request, true));
}

void RunActivity::onProgress(const run::Progress &progress)
{
    using Stage = run::Progress::Stage;
    m_device = progress.device.value_or(m_device);
    emit m_client.progressed(progress);
    if (progress.stage > Stage::Compiling && !m_sinceCompile.isValid())
        m_sinceCompile.start();
    if (progress.secondsLeft > slowRunSeconds)
        startChecks();
    else if (progress.stage == Stage::Launching && !m_headStart.isActive())
        m_headStart.start(m_device.isGpu ? gpuHeadStartMilliseconds : cpuHeadStartMilliseconds);
    else if (progress.stage > Stage::Launching)
        m_headStart.stop();
}

void RunActivity::onResults(const run::Report &report)
{
    m_report = report;
    request.program.recording = report.program ? report.program->recording : nullptr;
    // A lab's host function comes after the launches, so they are worth checking even if it took the worker with it.
    const bool hostCrashed =
        !report.program && std::ranges::count(report.findings, FindingKind::HostCrash, &Finding::kind) > 0;
    const bool isChecked = request.checks != run::Checks::Off && report.status() != run::Status::Error &&
                           !report.needsConsent &&
                           (report.launchCount > 0 || report.findings.empty() || m_checksStarted || hostCrashed);
    if (isChecked)
        m_report->checks = run::CheckState::Running;
    emit m_client.resultsReady(run::Report(*m_report));
    if (m_isOver)
        return;
    if (isChecked && !m_checks)
        return startChecks();
    if (!isChecked)
        m_workers.checking.cancel();
    finish();
}

void RunActivity::startChecks()
{
    if (m_isOver || request.checks == run::Checks::Off || std::exchange(m_checksStarted, true))
        return;
    run::Request rest = request;
    if (rest.timeoutSeconds && m_sinceCompile.isValid())
        rest.timeoutSeconds =
            std::max(*rest.timeoutSeconds - double(m_sinceCompile.elapsed()) / 1000, leastCheckSeconds);

    Task task = makeTask(
        CheckJob{rest}, [self = hold(this)](const run::CheckReport &checks) { self->onChecks(checks); }, uncheckedBy);
    task.timeoutSeconds = request.timeoutSeconds;
    task.onProgress = [self = hold(this)](const run::Progress &progress) {
        if (self->m_report)
            emit self->m_client.progressed({run::Progress::Stage::Checking, progress.fraction, progress.secondsLeft});
    };
    m_workers.checking.submit(std::move(task));
}

void RunActivity::onChecks(const run::CheckReport &checks)
{
    m_checks = checks;
    if (m_report)
        finish();
    else if (!checks.findings.empty())
        emit m_client.earlyFindings(checks.findings);
}

/// The debug build splits some vector accesses, so a misaligned one may exist only in the code that the GPU ran.
bool RunActivity::needsOptimizedChecks() const
{
    const auto isBareFault = [](const Finding &finding) {
        return finding.kind == FindingKind::Misaligned || finding.kind == FindingKind::DeviceFault;
    };
    return m_device.isGpu && !request.checksOptimizedBuild && std::ranges::any_of(m_report->findings, isBareFault) &&
           m_checks && m_checks->state == run::CheckState::Done && !firstError(m_checks->findings);
}

void RunActivity::finish()
{
    if (needsOptimizedChecks()) {
        request.checksOptimizedBuild = true;
        m_checksStarted = false;
        return startChecks();
    }
    if (m_checks)
        run::merge(*m_report, *m_checks);
    end();
    emit m_client.finished(*m_report);
}

void RunActivity::announceStop()
{
    run::Report report = m_report.value_or(run::Report{.device = m_device, .isStopped = true});
    if (request.checks != run::Checks::Off)
        report.checks = run::CheckState::Stopped;
    if (m_checks)
        run::merge(report, *m_checks);
    emit m_client.finished(report);
}

} // namespace wg::worker
