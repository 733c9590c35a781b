#include "core/check/watch/WatchedBlock.h"

#include <algorithm>
#include <utility>

namespace wg::check {

WatchedBlock::WatchedBlock(WatchedLaunch &watched)
    : launch(watched), kernel(watched.kernel), lanes(unsigned(watched.launch.block.volume()))
{
    for (const WatchedLaunch::SharedArray &each : launch.sharedArrays)
        sharedArrays.emplace_back(Array{.bytes = each.bytes, .set = SetBytes(each.bytes)}).beginLaunch(each.usage);
}

void WatchedBlock::start(cpu::BlockView &block)
{
    view = &block;
    index = launch.launch.grid.indexOf(block.blockIndex());
    callers.reset(block.living());
    isFullyChecked = true;
}

void WatchedBlock::submit()
{
    launch.work += std::exchange(work, 0);
    if (m_notes.empty())
        return;
    const std::lock_guard lock(launch.mutex);
    for (auto &[which, note] : m_notes) {
        note.evidence.threads = note.lanes.count();
        // Which of two blocks finds their race is left to chance when they run in parallel.
        note.evidence.rank = index | uint64_t{launch.isParallel && which.cause == Cause::Race} << 63;
        launch.dossier[which].merge(note.evidence);
    }
    m_notes.clear();
    m_lastNote = nullptr;
}

Array *WatchedBlock::arrayOf(const cpu::Region &region)
{
    if (region.space == ptx::Space::Shared)
        return &sharedArrays[std::ranges::find(launch.sharedArrays, region.address,
                                               &WatchedLaunch::SharedArray::address) -
                             launch.sharedArrays.begin()];
    if (region.space != ptx::Space::Global)
        return nullptr;
    const auto found = launch.arrays.find(region.address);
    return found == launch.arrays.end() ? nullptr : &found->second;
}

Evidence &WatchedBlock::note(const Case &which, unsigned lane, const Example &example)
{
    constexpr uint64_t workOfNote = 20;
    work += workOfNote;
    if (!m_lastNote || m_lastNote->first != which)
        m_lastNote = &*m_notes.try_emplace(which).first;
    auto &[evidence, threads] = m_lastNote->second;
    if (evidence.count++ == 0) {
        evidence.example = example;
        evidence.example.thread = {index, lane};
    }
    threads.set(lane);
    return evidence;
}

} // namespace wg::check
