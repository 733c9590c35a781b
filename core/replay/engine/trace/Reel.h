#pragma once

#include "core/cpu/Observer.h"
#include "core/replay/engine/trace/State.h"

namespace wg::replay {

/// A thread's arrival at a line, or its return to one from a call.
struct Step {
    uint32_t op = 0;
    uint16_t depth = 0;      ///< Of calls.
    uint16_t level : 14 = 0; ///< Of calls, inlined ones too.
    bool isReturn : 1 = false;
    bool hasBarrier : 1 = false;
};

/// An access that a step makes.
struct Reach {
    uint64_t regionAddress = 0; ///< 0 for a wild pointer.
    int64_t offset = 0;
    uint32_t step = 0; ///< In its reel.
    uint8_t bytes = 0;
    bool isWrite = false;
    std::optional<cpu::BadAccess::Reason> flaw;
    std::array<std::byte, 16> value{};
};

/// Some consecutive steps of a thread: its warp's whole state at the first, and the pages that each further one
/// changes.
class Reel
{
public:
    void append(const Step &step, State &state);
    /// It belongs to the last step.
    void append(Reach reach);
    /// Gives back spare room, once it is complete.
    void trim();

    size_t bytes() const;
    /// Makes `state` that at step `to`. `from` says that it is that of an earlier step already.
    void seek(std::vector<std::byte> &state, std::optional<size_t> from, size_t to) const;
    std::span<const Reach> reachesOf(size_t step) const;

    std::vector<Step> steps;

private:
    using Page = std::array<std::byte, State::pageBytes>;

    std::vector<std::byte> m_start;
    std::vector<uint32_t> m_pageNumbers;
    std::vector<Page> m_pages;
    std::vector<uint32_t> m_ends; ///< By step, into the pages.
    std::vector<Reach> m_reaches;
};

} // namespace wg::replay
