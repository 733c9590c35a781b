#include "core/run/Report.h"

#include "core/base/FirstError.h"
#include "core/base/Phrase.h"
#include "core/base/Prose.h"

#include <QLocale>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace wg::run {
namespace {

std::string grouped(uint64_t count)
{
    return QLocale().toString(qulonglong(count)).toStdString();
}

std::string percent(double fraction)
{
    const double value = 100 * fraction;
    return value < 0.01 ? phrase("under 0.01%") : phrase("{:.2g}%", std::min(value, 99.0));
}

bool hasDiff(const Buffer &buffer)
{
    return buffer.diff.has_value();
}

bool isWrong(const Buffer &buffer)
{
    return buffer.diff && buffer.diff->mismatches > 0;
}

std::string plainName(FindingKind kind)
{
    switch (kind) {
    case FindingKind::OutOfBounds: return phrase("An access out of bounds");
    case FindingKind::Misaligned: return phrase("A misaligned access");
    case FindingKind::UninitializedRead: return phrase("An uninitialised value");
    case FindingKind::Race: return phrase("A race");
    case FindingKind::BarrierDivergence: return phrase("A barrier that only some threads reach");
    case FindingKind::WarpMask: return phrase("A wrong warp mask");
    case FindingKind::Assert: return phrase("A failed assertion");
    case FindingKind::Deadlock: return phrase("A deadlock");
    case FindingKind::Timeout: return phrase("Out of time");
    case FindingKind::DeviceFault: return phrase("A fault on the device");
    case FindingKind::OverBudget: return phrase("Over budget");
    case FindingKind::ApiMisuse: return phrase("A wrong CUDA call");
    case FindingKind::Leak: return phrase("A leak");
    case FindingKind::HostCrash: return phrase("A crash in host code");
    }
    return {};
}

std::string failureSummary(const std::vector<Diagnostic> &diagnostics)
{
    const Diagnostic *first = firstError(diagnostics);
    const auto count = std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity);
    const std::string cause = first->message.substr(0, first->message.find('\n'));
    const std::string text =
        first->line > 0 ? phrase("Could not run: line {}: {}", first->line, cause) : phrase("Could not run: {}", cause);
    return count == 1   ? text
           : count == 2 ? phrase("{} (and 1 more error)", text)
                        : phrase("{} (and {} more errors)", text, count - 1);
}

void summarizeFindings(const std::vector<Finding> &findings, std::vector<std::string> &parts)
{
    const auto errors = uint64_t(std::ranges::count(findings, Severity::Error, &Finding::severity));
    if (errors > 0) {
        const Finding &first = *firstError(findings);
        const std::string text =
            first.line > 0 ? phrase("{} at line {}", plainName(first.kind), first.line) : plainName(first.kind);
        parts.push_back(errors == 1   ? text
                        : errors == 2 ? phrase("{}, and 1 more mistake", text)
                                      : phrase("{}, and {} more mistakes", text, errors - 1));
    }
}

void summarizeDiffs(const std::vector<Buffer> &buffers, std::vector<std::string> &parts)
{
    const auto compared = std::ranges::count_if(buffers, hasDiff);
    if (const auto wrong = std::ranges::count_if(buffers, isWrong)) {
        const Buffer &first = *std::ranges::find_if(buffers, isWrong);
        const std::string text = first.diff->elements == 1
                                     ? phrase("{} differs from the host in 1 of 1 element", first.name)
                                     : phrase("{} differs from the host in {} of {} elements", first.name,
                                              grouped(first.diff->mismatches), grouped(first.diff->elements));
        parts.push_back(wrong == 1   ? text
                        : wrong == 2 ? phrase("{}, and 1 more buffer too", text)
                                     : phrase("{}, and {} more buffers too", text, wrong - 1));
    } else if (compared == 1) {
        parts.push_back(phrase("{} matches the host", std::ranges::find_if(buffers, hasDiff)->name));
    } else if (compared > 1) {
        parts.push_back(phrase("{} buffers match the host", compared));
    }
}

std::string checksSummary(CheckState state, double fraction)
{
    switch (state) {
    case CheckState::Off: return phrase("not checked");
    case CheckState::Running: return phrase("checking…");
    case CheckState::Stopped: return phrase("checks stopped");
    case CheckState::Failed: return phrase("could not be checked");
    case CheckState::Done: break;
    }
    return fraction >= 1 ? phrase("all blocks checked") : phrase("{} of the blocks checked", percent(fraction));
}

} // namespace

std::string_view name(Status status)
{
    constexpr std::string_view names[] = {"pass", "ran", "wrong", "error", "stopped"};
    return names[size_t(status)];
}

Status Report::status() const
{
    if (hasErrors(compilation.diagnostics))
        return Status::Error;
    if (firstError(findings) || std::ranges::any_of(buffers, isWrong) || (program && program->exitCode != 0))
        return Status::Wrong;
    if (isStopped)
        return Status::Stopped;
    return std::ranges::any_of(buffers, hasDiff) ? Status::Pass : Status::Ran;
}

std::string Report::verdict() const
{
    if (status() == Status::Error)
        return failureSummary(compilation.diagnostics);

    std::vector<std::string> parts;
    if (isStopped)
        parts.emplace_back(phrase("Stopped"));
    summarizeFindings(findings, parts);
    summarizeDiffs(buffers, parts);
    if (program && (parts.empty() || (program->exitCode != 0 && !firstError(findings))))
        parts.push_back(program->exitCode == 0 ? phrase("The program ran to its end")
                                               : phrase("The program ended with status {}", program->exitCode));
    if (parts.empty())
        parts.emplace_back(phrase("Ran, with nothing to compare"));
    const std::string time = formatDuration(timings.kernel.median);
    if (timings.kernel)
        parts.push_back(device.isGpu ? phrase("kernel {} on {}", time, device.name)
                                     : phrase("kernel {} on the CPU device", time));
    else if (!device.name.empty())
        parts.push_back(device.isGpu ? phrase("on {}", device.name) : phrase("on the CPU device"));
    if (!isStopped || checks != CheckState::Off)
        parts.push_back(checksSummary(checks, checkedFraction));

    std::string line;
    for (const std::string &part : parts)
        line += (line.empty() ? "" : " · ") + part;
    return line;
}

const Buffer *Report::findBuffer(std::string_view name) const
{
    const auto found = std::ranges::find(buffers, name, &Buffer::name);
    return found == buffers.end() ? nullptr : &*found;
}

Timing Timing::of(std::vector<double> samples)
{
    if (samples.empty())
        return {};
    std::ranges::sort(samples);
    const size_t count = samples.size();
    return {(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples.front(), samples.back(), int(count)};
}

std::string Progress::text() const
{
    const std::string names[] = {phrase("Starting"),
                                 phrase("Compiling"),
                                 phrase("Filling the buffers"),
                                 phrase("Computing the expected values"),
                                 phrase("Running host code"),
                                 phrase("Running the program"),
                                 phrase("Running"),
                                 phrase("Comparing"),
                                 phrase("Checking")};
    const std::string &name = names[size_t(stage)];
    if (!fraction)
        return name + "…";
    if (stage == Stage::Launching && !secondsLeft)
        return phrase("Running, but no block has finished for a while. Is there a loop that never ends?");
    return secondsLeft ? phrase("{}: {}, about {} left", name, percent(*fraction),
                                formatDuration(std::ceil(*secondsLeft) * 1000))
                       : phrase("{}: {}", name, percent(*fraction));
}

std::string formatDuration(double milliseconds)
{
    struct Unit {
        std::string name;
        double milliseconds;
        double limit;
    };
    const Unit units[] = {{"µs", 1e-3, 999.5},
                          {"ms", 1, 999.5},
                          {"s", 1e3, 120},
                          {"min", 6e4, 120},
                          {"h", 3.6e6, 48},
                          {phrase("days"), 8.64e7, 730},
                          {phrase("years"), 3.15576e10, 0}};
    const Unit *unit = units;
    while (unit->limit > 0 && milliseconds / unit->milliseconds >= unit->limit)
        ++unit;
    const double value = milliseconds / unit->milliseconds;
    return fmt::format("{:.{}f} {}", value, value < 9.95 ? 1 : 0, unit->name);
}

std::string formatBytes(uint64_t bytes)
{
    if (bytes < 1024)
        return bytesInWords(bytes);
    constexpr const char *units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = double(bytes) / 1024;
    const char *const *unit = units;
    for (; value >= 1024; value /= 1024)
        ++unit;
    return fmt::format("{:.{}f} {}", value, value == std::floor(value) ? 0 : 1, *unit);
}

} // namespace wg::run
