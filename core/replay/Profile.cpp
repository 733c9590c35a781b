#include "core/replay/Profile.h"

#include "core/base/Phrase.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace wg::replay {
namespace {

std::string withPrefix(uint64_t number, std::string_view unit)
{
    auto scaled = double(number);
    size_t power = 0;
    for (; scaled >= 999.5 && power < 4; ++power)
        scaled /= 1000;
    return fmt::format("{:.3g} {}{}", scaled, std::array{"", "k", "M", "G", "T"}[power], unit);
}

} // namespace

Counts &Counts::operator+=(const Counts &other)
{
    for (const auto count :
         {&Counts::divergentBranches, &Counts::globalRequests, &Counts::globalSectors, &Counts::idealSectors,
          &Counts::sharedRequests, &Counts::sharedWavefronts, &Counts::bankConflicts, &Counts::atomicRequests})
        this->*count += other.*count;
    return *this;
}

std::string describeTraffic(const Profile &profile)
{
    const uint64_t operations = profile.floatOperations + profile.doubleOperations + profile.matrixOperations;
    const std::string memory =
        phrase("Global memory: {} touched, {} moved in sectors.", withPrefix(profile.touchedBytes, "B"),
               withPrefix(profile.total.globalSectors * sectorBytes, "B"));
    if (operations == 0 || profile.touchedBytes == 0)
        return memory + ' ' + phrase("Arithmetic: {}.", withPrefix(operations, "FLOP"));
    return memory + ' ' +
           phrase("Arithmetic: {}, {:.3g} for each byte touched.", withPrefix(operations, "FLOP"),
                  double(operations) / double(profile.touchedBytes));
}

std::optional<Finding> checkBudget(const Profile &profile, std::string_view measure, double limit, int line)
{
    const auto findingAt = [&](const Place &place, double value, std::string_view what) {
        return Finding{.kind = FindingKind::OverBudget,
                       .file = place.file,
                       .line = place.line ? place.line : line,
                       .message = phrase("{} is {:.10g}, and the budget on line {} allows {:.10g}. {}", measure,
                                         std::round(value * 100) / 100, line, limit, what)};
    };
    for (const auto &[name, peak] : {std::pair{"global_reads_per_thread", &profile.reads},
                                     {"global_writes_per_thread", &profile.writes},
                                     {"global_atomics_per_thread", &profile.atomics}}) {
        if (measure != name || double(peak->count) <= limit)
            continue;
        Finding finding = findingAt(peak->place, double(peak->count), phrase("This line makes the most of them."));
        finding.launch = peak->thread.launch;
        finding.thread = peak->thread.id;
        return finding;
    }

    const bool isRatio = measure == "sectors_per_request";
    const auto count = measure == "global_requests"             ? &Counts::globalRequests
                       : measure == "global_sectors" || isRatio ? &Counts::globalSectors
                       : measure == "bank_conflicts"            ? &Counts::bankConflicts
                       : measure == "divergent_branches"        ? &Counts::divergentBranches
                                                                : nullptr;
    if (!count || profile.total.*count == 0)
        return std::nullopt;
    const double value = double(profile.total.*count) / double(isRatio ? profile.total.globalRequests : 1);
    if (value <= limit)
        return std::nullopt;
    const LineProfile &worst = *std::ranges::max_element(profile.lines, {}, [&](const LineProfile &each) {
        return std::pair(isRatio ? each.counts.globalSectors - each.counts.idealSectors : 0, each.counts.*count);
    });
    const auto access = std::ranges::find_if(worst.accesses, [&](const WarpAccess &each) {
        return each.cost > each.idealCost && count == (each.isShared ? &Counts::bankConflicts : &Counts::globalSectors);
    });
    return findingAt(worst.place, value,
                     access == worst.accesses.end() ? phrase("This line adds the most.") : access->advice);
}

} // namespace wg::replay
