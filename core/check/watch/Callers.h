#pragma once

#include "core/check/kernel/Kernel.h"
#include "core/cpu/program/LaneMask.h"

#include <unordered_map>
#include <vector>

namespace wg::check {

/// The call stacks of a block's threads. Threads with the same stack share a frame, and frames form a tree.
class Callers
{
public:
    struct Frame {
        uint32_t parent = 0;
        uint32_t call = 0;      ///< The index of the op that made it.
        uint32_t userFrame = 0; ///< The nearest frame, itself included, that the user's code made.
    };

    explicit Callers(const Kernel &kernel) : m_kernel(kernel) {}

    void reset(const cpu::LaneMask &lanes);
    /// Follows a Call or a Return, and ignores any other op.
    void follow(const cpu::Op &op, const cpu::LaneMask &lanes);

    /// Frame 0 is the kernel's.
    const Frame &operator[](uint32_t frame) const { return m_frames[frame]; }
    uint32_t frameOf(unsigned lane) const;
    /// The user's call that led to a frame.
    uint32_t siteOf(uint32_t frame) const { return m_frames[m_frames[frame].userFrame].call; }
    /// The index of the op itself or, in a library's function, of the user's call that led this thread there.
    uint32_t siteOf(const cpu::Op &op, unsigned lane) const
    {
        return m_kernel.factsOf(op).place ? m_kernel.program->indexOf(op) : siteOf(frameOf(lane));
    }

    /// Calls `visit(lanes, frame)` for each part of `lanes` that shares a frame.
    template <class Visit>
    void forEachGroup(const cpu::LaneMask &lanes, Visit &&visit) const
    {
        if (m_groups.size() == 1) {
            visit(lanes, m_groups.front().frame);
            return;
        }
        for (const Group &group : m_groups)
            if (const cpu::LaneMask part = group.lanes & lanes; part.any())
                visit(part, group.frame);
    }

private:
    struct Group {
        cpu::LaneMask lanes;
        uint32_t frame;
    };

    template <class Next>
    void move(const cpu::LaneMask &lanes, Next &&next);

    const Kernel &m_kernel;
    std::vector<Frame> m_frames;
    std::unordered_map<uint64_t, uint32_t> m_children;
    std::vector<Group> m_groups;
    std::vector<Group> m_moved;
};

} // namespace wg::check
