#include "app/cli/Profile.h"

#include "app/cli/Inquiry.h"
#include "core/base/Phrase.h"
#include "core/run/Replayed.h"

#include <QFileInfo>
#include <QJsonArray>

#include <fmt/core.h>

namespace wg::cli {

replay::Profile profileRun(const run::Request &request, run::Report &report)
{
    replay::Profile profile;
    if (report.status() == run::Status::Error)
        return profile;
    if (std::ranges::count(report.findings, FindingKind::Timeout, &Finding::kind) > 0) {
        profile.note = phrase("A run that does not end has no profile.");
    } else {
        try {
            profile = Inquiry(run::replayRequest(request, report)).ask<replay::Profile>(replay::ProfileQuery{});
        } catch (const replay::Failure &failure) {
            profile.note = phrase("There is no profile. {}",
                                  std::ranges::max_element(failure.diagnostics, {}, &Diagnostic::severity)->message);
        }
    }
    if (!profile.note.empty())
        report.compilation.diagnostics.push_back({.severity = Severity::Warning, .message = profile.note});
    return profile;
}

void addProfile(QJsonObject &object, const replay::Profile &profile, const std::string &file)
{
    QJsonArray lines;
    for (const replay::LineProfile &line : profile.lines) {
        QJsonArray advice;
        for (const replay::WarpAccess &access : line.accesses)
            if (access.cost > access.idealCost)
                advice.append(QString::fromStdString(access.advice));
        const replay::Counts &counts = line.counts;
        lines.append(QJsonObject{{"file", QString::fromStdString(line.place.file.empty() ? file : line.place.file)},
                                 {"line", line.place.line},
                                 {"executions", qint64(line.executions)},
                                 {"active_lanes", qint64(line.activeLanes)},
                                 {"divergent_branches", qint64(counts.divergentBranches)},
                                 {"global_requests", qint64(counts.globalRequests)},
                                 {"global_sectors", qint64(counts.globalSectors)},
                                 {"ideal_sectors", qint64(counts.idealSectors)},
                                 {"shared_requests", qint64(counts.sharedRequests)},
                                 {"shared_wavefronts", qint64(counts.sharedWavefronts)},
                                 {"bank_conflicts", qint64(counts.bankConflicts)},
                                 {"atomic_requests", qint64(counts.atomicRequests)},
                                 {"advice", advice}});
    }
    object["profile"] = lines;
    object["profile_totals"] = QJsonObject{{"bytes_touched", qint64(profile.touchedBytes)},
                                           {"bytes_moved", qint64(profile.total.globalSectors * replay::sectorBytes)},
                                           {"float_operations", qint64(profile.floatOperations)},
                                           {"double_operations", qint64(profile.doubleOperations)},
                                           {"matrix_operations", qint64(profile.matrixOperations)}};
}

std::string toText(const replay::Profile &profile, const run::Report &report)
{
    if (profile.lines.empty())
        return {};
    const auto row = [](const auto &...cells) {
        return fmt::format("{:>6}{:>12}{:>7}{:>11}{:>12}{:>12}{:>12}{:>12}\n", cells...);
    };
    const auto count = [](uint64_t number) { return number == 0 ? "." : std::to_string(number); };
    std::string text = row(phrase("line"), phrase("runs"), phrase("lanes"), phrase("divergent"), phrase("requests"),
                           phrase("sectors"), phrase("shared"), phrase("conflicts"));
    std::string advice;
    for (const replay::LineProfile &line : profile.lines) {
        const replay::Counts &counts = line.counts;
        const std::string name = QFileInfo(QString::fromStdString(line.place.file)).fileName().toStdString();
        const std::string place = fmt::format("{}{}{}", name, name.empty() ? "" : ":", line.place.line);
        text +=
            row(place, count(line.executions),
                line.executions == 0 ? "." : fmt::format("{:.1f}", double(line.activeLanes) / double(line.executions)),
                count(counts.divergentBranches), count(counts.globalRequests), count(counts.globalSectors),
                count(counts.sharedRequests), count(counts.bankConflicts));
        for (const replay::WarpAccess &access : line.accesses)
            if (access.cost > access.idealCost)
                advice += phrase("Line {}: {}", place, access.advice) + '\n';
    }
    text += advice + replay::describeTraffic(profile) + '\n';
    if (const double seconds = report.timings.kernel.median / 1000; report.device.peakBytesPerSecond > 0 && seconds > 0)
        text += phrase("On the {}: {:.3g} GFLOP/s, and {:.3g} GB/s of its {:.0f}.", report.device.name,
                       double(profile.floatOperations + profile.doubleOperations + profile.matrixOperations) / seconds /
                           1e9,
                       double(profile.touchedBytes) / seconds / 1e9, report.device.peakBytesPerSecond / 1e9) +
                '\n';
    return text;
}

} // namespace wg::cli
