#pragma once

#include "core/check/report/Evidence.h"
#include "core/check/shadow/Array.h"
#include "core/device/Device.h"

namespace wg::check {

/// An array, as a message speaks of it.
struct Subject {
    std::string name; ///< Empty if it has none.
    ptx::Space space = ptx::Space::Global;
    cpu::Region::Origin origin = cpu::Region::Origin::Allocation;
    uint32_t elementBytes = 1;
    uint64_t bytes = 0;
    std::vector<uint64_t> shape;
    int64_t start = 0; ///< Where it starts in the region that the evidence counts in.

    int64_t indexAt(int64_t offset) const;
    /// Whether the array has several dimensions, and the offset is outside it.
    bool isPastShape(int64_t offset) const;
    /// "`tile`", or "a block from malloc".
    std::string whole() const;
    /// "`tile[3][5]`"
    std::string element(int64_t offset) const;
};

/// A launch that has been checked, with all that is needed to speak of it in the student's terms.
struct Scene {
    const Kernel &kernel;
    const Names &names;
    const device::Launch &launch;
    const Arrays &arrays;
    std::string_view source;

    int lineOf(uint32_t site) const { return kernel.facts[site].place.line; }
    /// Without its comment. Empty unless it is in `source`.
    std::string_view textOf(uint32_t site) const;
    ThreadId idOf(const Thread &thread) const { return {launch.grid.at(thread.block), launch.block.at(thread.lane)}; }
    /// "Thread (3, 1) of block 2", to start a sentence.
    std::string spell(const ThreadId &id) const;
    std::string spell(const Thread &thread) const { return spell(idOf(thread)); }
    /// The same inside a sentence, with no block if it is that of `beside`.
    std::string spell(const Thread &thread, const Thread &beside) const;
    /// The array that a Case names, or the variable at `offset` in it.
    Subject subjectOf(uint64_t array, int64_t offset) const;

    /// With its places, its count and its thread.
    Finding findingFor(FindingKind kind, const Case &which, const Evidence &evidence) const;
    /// Adds the buffer, the index and the cells.
    static void locate(Finding &finding, const Subject &subject, const Evidence &evidence);
};

/// "112 threads do this.", or nothing if it happens once.
std::string howOften(const Evidence &evidence);
/// "Thread 3 of block 2 reads `tile[3]`": a clause, which its caller makes a sentence of.
std::string accessClause(const std::string &thread, Role role, const std::string &object);

} // namespace wg::check
