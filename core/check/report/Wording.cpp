#include "core/check/report/Wording.h"

#include <algorithm>
#include <tuple>

namespace wg::check {
namespace {

using Entry = Dossier::value_type;

bool isUnset(Cause cause)
{
    return cause == Cause::UnsetMemory || cause == Cause::UnsetVariable || cause == Cause::AbsentLane;
}

bool isBadAccess(Cause cause)
{
    return cause >= Cause::Wild && cause <= Cause::Misaligned;
}

bool followsFrom(const Scene &scene, const Entry &effect, const Entry &cause)
{
    const Case &what = effect.first;
    const Case &why = cause.first;
    const auto same = [&](uint32_t a, uint32_t b) { return scene.lineOf(a) == scene.lineOf(b); };
    switch (why.cause) {
    case Cause::SplitBarrier:
    case Cause::SkippedBarrier:
        return (what.cause == Cause::Race && !(effect.second.traits & Evidence::AcrossBlocks)) ||
               (what.cause == Cause::UnsetMemory && scene.subjectOf(what.array, 0).space == ptx::Space::Shared) ||
               (what.cause == Cause::SplitBarrier && why.cause == Cause::SplitBarrier && why < what &&
                (same(what.site, why.site) || same(what.otherSite, why.otherSite)));
    case Cause::LaneNotInMask:
    case Cause::SkippedCollective:
    case Cause::StuckCollective:
        return (what.cause == Cause::AbsentLane && same(what.otherSite, why.site)) ||
               (what.cause > why.cause && what.cause <= Cause::StuckCollective && same(what.site, why.site));
    case Cause::Race: {
        // The value was read too early. It is another matter if the racing store is of that very value.
        const bool readsHere = isAmong(cause.second.example.otherRole, storeRoles) && same(what.otherSite, why.site);
        const bool readsThere = isAmong(cause.second.example.role, storeRoles) && same(what.otherSite, why.otherSite);
        return what.cause == Cause::UnsetMemory && what.array == why.array && (readsHere || readsThere) &&
               !same(what.site, readsHere ? why.otherSite : why.site);
    }
    default: return false;
    }
}

/// A local array is reached by two addresses: its own, and that of its frame.
bool isSameLocal(const Scene &scene, const Entry &a, const Entry &b)
{
    const Subject one = scene.subjectOf(a.first.array, a.second.example.offset);
    const Subject other = scene.subjectOf(b.first.array, b.second.example.offset);
    return one.space == ptx::Space::Local && other.space == one.space && other.name == one.name;
}

bool belongsWith(const Scene &scene, const Entry &one, const Entry &other)
{
    const Case &a = one.first;
    const Case &b = other.first;
    const auto same = [&](uint32_t x, uint32_t y) {
        return scene.kernel.facts[x].place == scene.kernel.facts[y].place;
    };
    if (a.cause != b.cause)
        return false;
    if (a.cause == Cause::Race)
        return a.array == b.array && (same(a.site, b.site) || same(a.site, b.otherSite) || same(a.otherSite, b.site) ||
                                      same(a.otherSite, b.otherSite));
    if (isUnset(a.cause))
        return a.array == b.array || (a.cause == Cause::UnsetMemory && isSameLocal(scene, one, other));
    if (isBadAccess(a.cause))
        return same(a.site, b.site);
    return a.cause >= Cause::LaneNotInMask || (same(a.site, b.site) && same(a.otherSite, b.otherSite));
}

/// A write says more than a read, and the earliest line more than those that it leads to.
auto precedence(const Scene &scene, const Entry &entry)
{
    const auto &[which, evidence] = entry;
    const bool onlyReads = isBadAccess(which.cause) && isAmong(evidence.example.role, readRoles);
    const bool isParallel = evidence.rank >> 63;
    const int line = scene.lineOf(isUnset(which.cause) ? which.otherSite : which.site);
    return std::tuple(which.cause, isParallel, line, onlyReads, which.cause == Cause::Race ? evidence.rank : 0,
                      which.site);
}

} // namespace

std::vector<Finding> findingsOf(const Scene &scene, const Dossier &dossier)
{
    Group entries;
    for (const Entry &entry : dossier)
        if (std::ranges::none_of(dossier, [&](const Entry &other) { return followsFrom(scene, entry, other); }))
            entries.push_back(&entry);
    std::ranges::stable_sort(entries, {}, [&](const Entry *entry) { return precedence(scene, *entry); });

    std::vector<Finding> findings;
    while (!entries.empty()) {
        Group group{entries.front()};
        entries.erase(entries.begin());
        for (size_t at = 0; at < group.size(); ++at) {
            const auto joins = [&, member = group[at]](const Entry *entry) {
                return belongsWith(scene, *member, *entry);
            };
            std::ranges::copy_if(entries, std::back_inserter(group), joins);
            std::erase_if(entries, joins);
        }
        const Cause cause = group.front()->first.cause;
        const auto word = cause == Cause::Race ? wordRace
                          : isBadAccess(cause) ? wordBadAccess
                          : isUnset(cause)     ? wordUnset
                                               : wordMeeting;
        findings.push_back(word(scene, group));
    }
    return findings;
}

} // namespace wg::check
