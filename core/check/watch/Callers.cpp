#include "core/check/watch/Callers.h"

#include <algorithm>

namespace wg::check {

void Callers::reset(const cpu::LaneMask &lanes)
{
    // Only recursion makes this many.
    constexpr size_t framesWorthKeeping = 1 << 16;
    if (m_frames.empty() || m_frames.size() > framesWorthKeeping) {
        m_frames.assign(1, {});
        m_children.clear();
    }
    m_groups.assign(1, {lanes, 0});
}

template <class Next>
void Callers::move(const cpu::LaneMask &lanes, Next &&next)
{
    if (m_groups.size() == 1 && m_groups.front().lanes == lanes) {
        m_groups.front().frame = next(m_groups.front().frame);
        return;
    }
    m_moved.clear();
    for (Group &group : m_groups) {
        if (const cpu::LaneMask part = group.lanes & lanes; part.any()) {
            m_moved.push_back({part, next(group.frame)});
            group.lanes -= part;
        }
    }
    std::erase_if(m_groups, [](const Group &group) { return !group.lanes.any(); });
    for (const Group &moved : m_moved) {
        if (const auto same = std::ranges::find(m_groups, moved.frame, &Group::frame); same != m_groups.end())
            same->lanes |= moved.lanes;
        else
            m_groups.push_back(moved);
    }
}

void Callers::follow(const cpu::Op &op, const cpu::LaneMask &lanes)
{
    if (op.kind == cpu::OpKind::Return)
        move(lanes, [&](uint32_t frame) { return m_frames[frame].parent; });
    if (op.kind != cpu::OpKind::Call)
        return;
    const uint32_t call = m_kernel.program->indexOf(op);
    move(lanes, [&](uint32_t parent) {
        const auto [child, isNew] = m_children.try_emplace(uint64_t{parent} << 32 | call, uint32_t(m_frames.size()));
        if (isNew)
            m_frames.push_back({parent, call, m_kernel.facts[call].place ? child->second : m_frames[parent].userFrame});
        return child->second;
    });
}

uint32_t Callers::frameOf(unsigned lane) const
{
    return std::ranges::find_if(m_groups, [&](const Group &group) { return group.lanes.test(lane); })->frame;
}

} // namespace wg::check
