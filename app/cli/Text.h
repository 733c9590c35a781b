#pragma once

#include "core/run/Devices.h"
#include "core/run/Sweep.h"

namespace wg::cli {

std::string_view severityName(Severity severity);
std::string_view statusName(run::Status status);
std::vector<std::pair<const char *, run::Timing>> namedTimings(const run::Timings &timings);
std::vector<uint32_t> commonBlockSizes();

// Each gives whole lines, for people to read.

/// The diffs, the timings and the verdict.
std::string summaryText(const run::Report &report);
std::string kernelsText(const run::Compilation &compilation);
std::string sweepHeading(const run::SweepReport &sweep);
std::string sweepRow(const run::SweepReport &sweep, const run::SweepPoint &point);
std::string toText(const run::DeviceList &list);
std::string toText(const run::BandwidthReport &report);
std::string toText(const std::vector<run::Remedy> &remedies);

} // namespace wg::cli
