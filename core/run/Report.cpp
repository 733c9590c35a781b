#include "core/run/Report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace wg::run {
namespace {

std::string counted(uint64_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string percent(double fraction)
{
    const double value = 100 * fraction;
    return value < 0.01 ? "under 0.01%" : fmt::format("{:.2g}%", std::min(value, 99.0));
}

std::string atLine(int line)
{
    return line > 0 ? fmt::format(" at line {}", line) : "";
}

bool hasDiff(const Buffer &buffer)
{
    return buffer.diff.has_value();
}

bool isWrong(const Buffer &buffer)
{
    return buffer.diff && buffer.diff->mismatches > 0;
}

bool isError(const Finding &finding)
{
    return finding.severity == Severity::Error;
}

std::string_view plainName(FindingKind kind)
{
    switch (kind) {
    case FindingKind::OutOfBounds: return "An access out of bounds";
    case FindingKind::Misaligned: return "A misaligned access";
    case FindingKind::UninitializedRead: return "An uninitialised value";
    case FindingKind::Race: return "A race";
    case FindingKind::BarrierDivergence: return "A barrier that only some threads reach";
    case FindingKind::WarpMask: return "A wrong warp mask";
    case FindingKind::Assert: return "A failed assertion";
    case FindingKind::Deadlock: return "A deadlock";
    case FindingKind::Timeout: return "Out of time";
    case FindingKind::DeviceFault: return "A fault on the device";
    case FindingKind::OverBudget: return "Over budget";
    case FindingKind::ApiMisuse: return "A wrong CUDA call";
    case FindingKind::Leak: return "A leak";
    case FindingKind::HostCrash: return "A crash in host code";
    }
    return {};
}

std::string failureSummary(const std::vector<Diagnostic> &diagnostics)
{
    const auto first = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    const auto count = std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity);
    return fmt::format("Could not run: {}{}{}", first->line > 0 ? fmt::format("line {}: ", first->line) : "",
                       first->message.substr(0, first->message.find('\n')),
                       count > 1 ? fmt::format(" (and {})", counted(count - 1, "more error")) : "");
}

void summarizeFindings(const std::vector<Finding> &findings, std::vector<std::string> &parts)
{
    const auto errors = uint64_t(std::ranges::count_if(findings, isError));
    if (errors > 0) {
        const Finding &first = *std::ranges::find_if(findings, isError);
        parts.push_back(fmt::format("{}{}{}", plainName(first.kind), atLine(first.line),
                                    errors > 1 ? ", and " + counted(errors - 1, "more mistake") : ""));
    }
}

void summarizeDiffs(const std::vector<Buffer> &buffers, std::vector<std::string> &parts)
{
    const auto compared = std::ranges::count_if(buffers, hasDiff);
    if (const auto wrong = std::ranges::count_if(buffers, isWrong)) {
        const Buffer &first = *std::ranges::find_if(buffers, isWrong);
        parts.push_back(fmt::format("{} differs from the host in {} of {}{}", first.name, first.diff->mismatches,
                                    counted(first.diff->elements, "element"),
                                    wrong > 1 ? ", and " + counted(wrong - 1, "more buffer") + " too" : ""));
    } else if (compared == 1) {
        parts.push_back(std::ranges::find_if(buffers, hasDiff)->name + " matches the host");
    } else if (compared > 1) {
        parts.push_back(fmt::format("{} buffers match the host", compared));
    }
}

std::string checksSummary(CheckState state, double fraction)
{
    switch (state) {
    case CheckState::Off: return "not checked";
    case CheckState::Running: return "checking…";
    case CheckState::Stopped: return "checks stopped";
    case CheckState::Failed: return "could not be checked";
    case CheckState::Done: break;
    }
    return fraction >= 1 ? "all blocks checked" : percent(fraction) + " of the blocks checked";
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
    if (std::ranges::any_of(findings, isError) || std::ranges::any_of(buffers, isWrong) ||
        (program && program->exitCode != 0))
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
        parts.emplace_back("Stopped");
    summarizeFindings(findings, parts);
    summarizeDiffs(buffers, parts);
    if (program && (parts.empty() || (program->exitCode != 0 && std::ranges::none_of(findings, isError))))
        parts.push_back(program->exitCode == 0 ? "The program ran to its end"
                                               : fmt::format("The program ended with status {}", program->exitCode));
    if (parts.empty())
        parts.emplace_back("Ran, with nothing to compare");
    if (timings.kernel)
        parts.push_back(fmt::format("kernel {} on {}", formatDuration(timings.kernel.median),
                                    device.isGpu ? device.name : "the CPU device"));
    else if (!device.name.empty())
        parts.push_back("on " + (device.isGpu ? device.name : "the CPU device"));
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
    constexpr const char *names[] = {"Starting",
                                     "Compiling",
                                     "Filling the buffers",
                                     "Computing the expected values",
                                     "Running host code",
                                     "Running the program",
                                     "Running",
                                     "Comparing",
                                     "Checking"};
    std::string text = names[size_t(stage)];
    if (!fraction)
        return text + "…";
    text += ": " + percent(*fraction);
    return secondsLeft ? fmt::format("{}, about {} left", text, formatDuration(std::ceil(*secondsLeft) * 1000)) : text;
}

std::string formatDuration(double milliseconds)
{
    struct Unit {
        const char *name;
        double milliseconds;
        double limit;
    };
    constexpr Unit units[] = {{"µs", 1e-3, 999.5}, {"ms", 1, 999.5},      {"s", 1e3, 120},         {"min", 6e4, 120},
                              {"h", 3.6e6, 48},    {"days", 8.64e7, 730}, {"years", 3.15576e10, 0}};
    const Unit *unit = units;
    while (unit->limit > 0 && milliseconds / unit->milliseconds >= unit->limit)
        ++unit;
    const double value = milliseconds / unit->milliseconds;
    return fmt::format("{:.{}f} {}", value, value < 9.95 ? 1 : 0, unit->name);
}

std::string formatBytes(uint64_t bytes)
{
    if (bytes < 1024)
        return counted(bytes, "byte");
    constexpr const char *units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = double(bytes) / 1024;
    const char *const *unit = units;
    for (; value >= 1024; value /= 1024)
        ++unit;
    return fmt::format("{:.{}f} {}", value, value == std::floor(value) ? 0 : 1, *unit);
}

} // namespace wg::run
