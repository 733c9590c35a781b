#pragma once

#include "core/cpu/Observer.h"
#include "core/replay/engine/trace/State.h"

#include <deque>
#include <optional>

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
    uint64_t step = 0;
    uint64_t regionAddress = 0; ///< 0 for a wild pointer.
    int64_t offset = 0;
    uint8_t bytes = 0;
    bool isWrite = false;
    std::optional<cpu::BadAccess::Reason> flaw;
    std::array<std::byte, 16> value{};
};

/// Every step of a thread, and its warp's state at as many of them as fit a budget: those nearest a focus.
class Tape
{
public:
    static constexpr size_t defaultBudget = 64 << 20;

    explicit Tape(size_t budget) : m_budget(budget) {}

    void setFocus(uint64_t step) { m_focus = step; }
    void append(const Step &step, State &state);
    /// It belongs to the last step.
    void append(Reach reach);

    std::deque<Step> steps;

    bool holds(uint64_t step) const;
    /// The state at a step that it holds, valid until the next call. The next step is the quickest to get.
    std::span<const std::byte> seek(uint64_t step);
    std::span<const Reach> reachesOf(uint64_t step) const;

private:
    using Page = std::array<std::byte, State::pageBytes>;

    /// A whole state, and the pages that each further step changes.
    struct Stretch {
        uint64_t first = 0;
        std::vector<std::byte> start;
        std::vector<uint32_t> pageNumbers;
        std::vector<Page> pages;
        std::vector<uint32_t> ends; ///< By step, into the pages.
        std::vector<Reach> reaches;

        size_t bytes() const;
    };

    void closeStretch();
    const Stretch &stretchOf(uint64_t step) const;

    size_t m_budget;
    size_t m_closedBytes = 0;
    std::optional<uint64_t> m_focus;
    bool m_isFull = false;
    std::deque<Stretch> m_stretches;
    std::vector<std::byte> m_state;
    std::optional<uint64_t> m_position;
};

} // namespace wg::replay
