#include "core/check/report/Wording.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace wg::check {
namespace {

/// Whether a thread reads a cell and then writes it, as `sum += x` does, and other threads do the same to that cell.
bool losesUpdates(const Scene &scene, const Group &group, uint8_t traits)
{
    constexpr int nearLines = 3;
    return traits & Evidence::SameStore && std::ranges::any_of(group, [&](const auto *entry) {
               const Example &example = entry->second.example;
               const int distance = scene.lineOf(entry->first.site) - scene.lineOf(entry->first.otherSite);
               return isAmong(example.role, readRoles)
                          ? distance <= 0 && distance >= -nearLines
                          : isAmong(example.otherRole, readRoles) && distance >= 0 && distance <= nearLines;
           });
}

/// A coordinate that tells the two threads apart, and that the kernel never reads.
std::string ignoredCoordinate(const Scene &scene, const Example &example)
{
    using Kind = cpu::Constant::Kind;
    const ThreadId one = scene.idOf(example.thread);
    const ThreadId other = scene.idOf(example.other);
    const bool inOneBlock = one.block == other.block;
    if (!inOneBlock && one.thread != other.thread)
        return {};
    std::string ignored;
    for (const unsigned axis : {0, 1, 2}) {
        const auto along = std::array{&Dim3::x, &Dim3::y, &Dim3::z}[axis];
        if (inOneBlock ? one.thread.*along == other.thread.*along : one.block.*along == other.block.*along)
            continue;
        const auto readsIt = [&](const cpu::Constant &each) {
            return each.kind == (inOneBlock ? Kind::ThreadIndex : Kind::BlockIndex) && each.value == axis;
        };
        if (std::ranges::any_of(scene.kernel.program->constants, readsIt))
            return {};
        ignored = fmt::format("{}.{}", inOneBlock ? "threadIdx" : "blockIdx", "xyz"[axis]);
    }
    return ignored;
}

std::string raceHint(const Scene &scene, const Group &group)
{
    const auto &[which, evidence] = *group.front();
    const Example &example = evidence.example;
    const Kernel &kernel = scene.kernel;
    uint8_t traits = 0;
    for (const auto *entry : group)
        traits |= entry->second.traits;
    const bool isAcrossBlocks = evidence.traits & Evidence::AcrossBlocks;
    const int line = scene.lineOf(which.site);
    const int earlier = scene.lineOf(which.otherSite);
    const bool bothAtomic = isAmong(example.role, updateRoles) && isAmong(example.otherRole, updateRoles);

    if (bothAtomic)
        return phrase("An atomic function that ends in `_block` is atomic only among the threads of one block.");
    if (evidence.traits & Evidence::AfterTicket && (kernel.waits || isAcrossBlocks)) {
        if (isAcrossBlocks ? kernel.hasDeviceFences : kernel.hasFences)
            return phrase("If a lock or a flag is meant to order these, check that both use the same one, and that a "
                          "`__threadfence()` comes between the access and the atomic that hands it over.");
        return phrase("An atomic or a flag orders no other access by itself: if one is meant to hand this data over, "
                      "put `__threadfence()` before it.");
    }
    if (const std::string ignored = ignoredCoordinate(scene, example);
        !ignored.empty() && evidence.lowest != evidence.highest)
        return phrase("These threads differ in `{}`, which the kernel never uses, so they do the same work.", ignored);
    const bool readsFirst = isAmong(example.role, readRoles) ? line <= earlier : earlier <= line;
    if (const Roles both = rolesOf(example.role, example.otherRole);
        both & readRoles && both & rolesOf(Role::Count) && readsFirst)
        return phrase("The value can change between this read and the atomic: use the old value that the atomic "
                      "function returns.");
    if (losesUpdates(scene, group, traits))
        return phrase("Each thread reads the old value and writes a new one, so updates get lost: use an atomic "
                      "function, such as `atomicAdd` or `atomicMax`, or give each thread a cell of its own.");
    if (evidence.traits & Evidence::SameStore && line == earlier)
        return phrase(
            "They store different values, and any of them may remain: check the index, or let one thread store.");
    if (isAcrossBlocks)
        return phrase("Blocks run in any order, and `__syncthreads()` holds only one block: write to a separate "
                      "buffer, or split the work into two launches.");

    // Threads may share a warp by mere luck of the block's shape, so only code that counts on warps is told of them.
    const bool isVolatile = example.role == Role::VolatileWrite || example.role == Role::VolatileRead;
    const bool isInWarp = !(traits & Evidence::AcrossWarps) &&
                          (isVolatile || kernel.program->usesWarps || scene.launch.block.x > cpu::warpLanes);
    const std::string_view barrier = isInWarp ? "`__syncwarp()`" : "`__syncthreads()`";
    const bool isInCall = kernel.program->ops[which.site].kind == cpu::OpKind::Call;
    const bool isSyncTooNarrow = evidence.traits & Evidence::AfterGroupSync && !isInCall;
    const std::string why = isSyncTooNarrow
                                ? phrase("The sync of a warp or a group before this does not include both threads.")
                            : !isInWarp  ? ""
                            : isVolatile ? phrase("The threads of a warp need not run in step, even with `volatile`.")
                                         : phrase("The threads of a warp need not run in step.");
    if (isInCall) {
        if (line == earlier)
            return {};
    } else if (line == earlier && isAmong(example.otherRole, readRoles)) {
        return sentences({why, phrase("Read into a variable, call {}, and only then write.", barrier)});
    }
    if (earlier < line)
        return sentences({why, phrase("Put {} between line {} and line {}, where all the threads reach it.", barrier,
                                      earlier, line)});
    if (which.otherSite >= which.site &&
        kernel.program->ops[which.site].function == kernel.program->ops[which.otherSite].function)
        return sentences({why, phrase("One thread can start the loop's next round while another is still at line {}: "
                                      "put {} at the end of the round.",
                                      earlier, barrier)});
    if (isSyncTooNarrow)
        return sentences({why, phrase("Use a group that does, such as the whole block.")});
    return {};
}

} // namespace

Finding wordRace(const Scene &scene, const Group &group)
{
    const auto &[which, evidence] = *group.front();
    const Example &example = evidence.example;
    const Subject subject = scene.subjectOf(which.array, example.offset);
    Finding finding = scene.findingFor(FindingKind::Race, which, evidence);
    finding.otherLine = scene.lineOf(which.otherSite);
    finding.otherThread = scene.idOf(example.other);
    Scene::locate(finding, subject, evidence);

    std::set<int> lines;
    finding.count = 0;
    for (const auto *entry : group) {
        finding.count += entry->second.count;
        lines.insert({scene.lineOf(entry->first.site), scene.lineOf(entry->first.otherSite)});
    }
    const std::string first = accessClause(scene.spell(example.thread), example.role, subject.element(example.offset));
    const std::string second =
        accessClause(scene.spell(example.other, example.thread), example.otherRole, phrase("it"));
    const std::string what =
        finding.otherLine == finding.line
            ? phrase("{}, and {} on the same line, with nothing to say which comes first.", first, second)
            : phrase("{}, and {} on line {}, with nothing to say which comes first.", first, second, finding.otherLine);

    std::vector<std::string> further;
    for (const int line : lines)
        if (line != finding.line && line != finding.otherLine)
            further.push_back(std::to_string(line));
    const std::string others = further.empty() ? ""
                               : further.size() == 1
                                   ? phrase("Line {} races on {} too.", further.front(), subject.whole())
                                   : phrase("Lines {} race on {} too.", listInWords(further), subject.whole());
    finding.message = sentences({what, finding.count > 1 ? phrase("This happens {} times.", finding.count) : "",
                                 raceHint(scene, group), others});
    return finding;
}

} // namespace wg::check
