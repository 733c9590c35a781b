#include "app/cli/Text.h"

#include "core/base/Phrase.h"
#include "core/buffer/CellName.h"
#include "core/gpu/Occupancy.h"

#include <fmt/core.h>

#include <utility>

namespace wg::cli {
namespace {

std::string diffText(const run::Buffer &buffer)
{
    const buffer::Diff &diff = *buffer.diff;
    const bool matches = diff.mismatches == 0;
    std::string text =
        diff.elements == 1 ? (matches ? phrase("{}: matches\n", buffer.name) : phrase("{}: differs\n", buffer.name))
        : matches          ? phrase("{}: none of {} elements differ\n", buffer.name, diff.elements)
                           : phrase("{}: {} of {} elements differ\n", buffer.name, diff.mismatches, diff.elements);
    if (diff.firstIndex)
        text += phrase("  first at {}: device {}, host {}\n",
                       buffer::cellName(buffer.name, buffer.layout.shape, *diff.firstIndex), buffer.firstDeviceValue,
                       buffer.firstHostValue);
    const buffer::Tolerance tolerance = diff.tolerances.empty() ? buffer::Tolerance{} : diff.tolerances.front();
    text += phrase("  largest error: {:.3g} absolute, {:.3g} relative, {} ULP; tolerance: rtol={:.3g} atol={:.3g}\n",
                   diff.maxAbs, diff.maxRel, diff.maxUlp, tolerance.rtol, tolerance.atol);
    if (diff.deviceNans + diff.deviceInfinities + diff.hostNans + diff.hostInfinities > 0)
        text += phrase("  NaN: {} on the device, {} on the host; infinite: {} and {}\n", diff.deviceNans, diff.hostNans,
                       diff.deviceInfinities, diff.hostInfinities);
    return buffer.pattern ? text + "  " + buffer.pattern->message + '\n' : text;
}

std::string timingText(const run::Timing &timing)
{
    if (!timing)
        return "-";
    if (timing.samples == 1)
        return run::formatDuration(timing.median);
    return phrase("{} ({} to {})", run::formatDuration(timing.median), run::formatDuration(timing.min),
                  run::formatDuration(timing.max));
}

std::string kernelText(const compile::Kernel &kernel, const device::Properties &device)
{
    std::string parameters;
    for (const compile::Parameter &parameter : kernel.parameters) {
        const bool needsSpace = !parameter.spelling.ends_with('*') && !parameter.name.empty();
        parameters += (parameters.empty() ? "" : ", ") + parameter.spelling + (needsSpace ? " " : "") + parameter.name;
    }
    const compile::Resources &used = kernel.resources;
    std::string text = phrase(
        "{}({})\n  {} registers, {} of shared memory, {} of local memory, {} spilled\n  occupancy by block size:",
        kernel.name, parameters, used.registers, run::formatBytes(used.staticSharedBytes),
        run::formatBytes(used.stackBytes), run::formatBytes(used.spillBytes));
    for (const uint32_t threads : commonBlockSizes())
        text += fmt::format("  {}: {:.0f}%", threads,
                            100 * gpu::occupancy(device, threads, used.registers, used.staticSharedBytes).fraction);
    return text + '\n';
}

std::string sweepColumns(const run::SweepReport &sweep, const std::vector<std::string> &cells)
{
    std::string text;
    for (size_t i = 0; i < cells.size(); ++i)
        text += fmt::format("{:>{}}  ", cells[i], std::max<size_t>(sweep.parameters[i].size(), 10));
    return text;
}

} // namespace

std::string_view severityName(Severity severity)
{
    return severity == Severity::Note ? "note" : severity == Severity::Warning ? "warning" : "error";
}

std::string_view statusName(run::Status status)
{
    return name(status == run::Status::Stopped ? run::Status::Error : status);
}

std::vector<std::pair<const char *, run::Timing>> namedTimings(const run::Timings &timings)
{
    return {{"compile", timings.compile}, {"fill", timings.fill},         {"upload", timings.upload},
            {"kernel", timings.kernel},   {"download", timings.download}, {"host", timings.host},
            {"expect", timings.expect},   {"compare", timings.compare},   {"checks", timings.checks}};
}

std::vector<uint32_t> commonBlockSizes()
{
    return {32, 64, 128, 256, 512, 1024};
}

std::string summaryText(const run::Report &report)
{
    std::string text;
    for (const run::Buffer &buffer : report.buffers) {
        if (buffer.diff)
            text += diffText(buffer);
    }
    if (report.timings.kernel) {
        std::string times;
        for (const auto &[name, timing] : namedTimings(report.timings)) {
            if (timing)
                times += phrase("{}{} {}", times.empty() ? "" : ", ", name, timingText(timing));
        }
        text +=
            report.device.isGpu ? phrase("times: {}\n", times) : phrase("times (CPU device, not a GPU's): {}\n", times);
    }
    return text + report.verdict() + '\n';
}

std::string kernelsText(const run::Compilation &compilation)
{
    std::string text;
    for (const compile::Kernel &kernel : compilation.kernels)
        text += kernelText(kernel, compilation.device);
    const std::string time = run::formatDuration(compilation.milliseconds);
    const size_t count = compilation.kernels.size();
    return text + (count == 1 ? phrase("Compiled 1 kernel for sm_{} in {}\n", compilation.architecture, time)
                              : phrase("Compiled {} kernels for sm_{} in {}\n", count, compilation.architecture, time));
}

std::string sweepHeading(const run::SweepReport &sweep)
{
    return fmt::format("{}{:<32}{:<10}{}\n", sweepColumns(sweep, sweep.parameters), phrase("kernel"), phrase("host"),
                       phrase("result"));
}

std::string sweepRow(const run::SweepReport &sweep, const run::SweepPoint &point)
{
    return fmt::format("{}{:<32}{:<10}{}{}{}\n", sweepColumns(sweep, point.values), timingText(point.timings.kernel),
                       timingText(point.timings.host), statusName(point.status), point.problem.empty() ? "" : ": ",
                       point.problem);
}

std::string toText(const run::DeviceList &list)
{
    std::string text;
    for (const auto &[id, device] : list.devices) {
        text += phrase("{}{}: {}\n", text.empty() ? "" : "\n", id, device.name);
        std::string group;
        for (const run::DeviceFact &fact : run::describe(device)) {
            if (std::exchange(group, fact.group) != fact.group)
                text += fmt::format("  {}\n", fact.group);
            text += phrase("    {:<34}{}\n", fact.name, fact.value);
        }
    }
    return list.gpuProblem.empty() ? text : text + '\n' + list.gpuProblem + '\n';
}

std::string toText(const run::BandwidthReport &report)
{
    std::string text = report.device.name + '\n';
    for (const run::Bandwidth &result : report.results)
        text += fmt::format("  {:<26}{:>8}{:>10.2f} GB/s   {}\n", result.name(), run::formatBytes(result.bytes),
                            result.gigabytesPerSecond(), timingText(result.time));
    return text;
}

std::string toText(const std::vector<run::Remedy> &remedies)
{
    std::string text;
    for (const run::Remedy &remedy : remedies) {
        text += fmt::format("{:<9}{:<19}{}\n", remedy.severity == Severity::Note ? "ok" : severityName(remedy.severity),
                            remedy.subject, remedy.state);
        if (!remedy.advice.empty())
            text += fmt::format("{:<28}{}\n", "", remedy.advice);
    }
    return text;
}

} // namespace wg::cli
