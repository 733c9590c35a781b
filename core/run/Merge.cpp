#include "core/run/Report.h"

#include "core/base/FirstError.h"
#include "core/base/Phrase.h"
#include "core/base/Prose.h"

#include <algorithm>
#include <utility>

namespace wg::run {
namespace {

/// Whether the checks' finding is the cause of what ended the run.
bool explains(const Finding &checked, const Finding &fault)
{
    if (checked.severity != Severity::Error)
        return false;
    switch (checked.kind) {
    case FindingKind::OutOfBounds:
    case FindingKind::Misaligned:
        return fault.kind == FindingKind::DeviceFault || fault.kind == FindingKind::OutOfBounds ||
               fault.kind == FindingKind::Misaligned;
    case FindingKind::Deadlock:
    case FindingKind::BarrierDivergence:
    case FindingKind::WarpMask: return fault.kind == checked.kind || fault.kind == FindingKind::Deadlock;
    case FindingKind::OverBudget: return false;
    default: return fault.kind == checked.kind;
    }
}

void takePlace(Finding &finding, const Finding &from)
{
    finding.file = from.file;
    finding.line = from.line;
    finding.thread = from.thread;
}

} // namespace

void merge(Report &report, const CheckReport &checks)
{
    report.checks = checks.state;
    report.checkedFraction = checks.checkedFraction;
    report.timings.checks = Timing::of({checks.milliseconds});
    auto &diagnostics = report.compilation.diagnostics;
    diagnostics.insert(diagnostics.end(), checks.diagnostics.begin(), checks.diagnostics.end());

    std::vector<Finding> findings = checks.findings;
    for (Finding &finding : findings) {
        if (finding.kind == FindingKind::Timeout && report.timings.kernel && report.findings.empty())
            finding.message = phrase("The run itself finished, but time ran out during its checks, with threads still "
                                     "at this line. Allow more time, or turn the checks off.");
    }
    for (const Finding &fault : report.findings) {
        // A program's run has many findings of one kind, and they do not explain each other.
        const auto last = findings.begin() + std::ssize(checks.findings);
        const auto cause =
            std::find_if(findings.begin(), last, [&](const Finding &found) { return explains(found, fault); });
        if (cause == last) {
            findings.push_back(fault);
            if (fault.kind == FindingKind::Timeout && report.device.isGpu && checks.unfinished)
                takePlace(findings.back(), *checks.unfinished);
        } else if (fault.kind == FindingKind::Timeout) {
            // The run's has the estimate or the watchdog's story, and the checks' has a line even if a GPU's has none.
            const Finding checked = std::exchange(*cause, fault);
            if (report.device.isGpu)
                takePlace(*cause, checked);
        } else if (report.device.isGpu && fault.kind != FindingKind::Assert) {
            cause->message = sentences({cause->message, phrase("On the GPU, this ended the kernel.")});
        }
    }
    report.findings = std::move(findings);

    // A pattern is a guess, and a finding is the cause.
    if (firstError(report.findings)) {
        for (Buffer &buffer : report.buffers)
            buffer.pattern.reset();
    }
}

} // namespace wg::run
