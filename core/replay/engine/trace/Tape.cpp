#include "core/replay/engine/trace/Tape.h"

namespace wg::replay {
namespace {

size_t memoryOf(const Checkpoint &checkpoint)
{
    return cpu::bytesOf(*checkpoint.block) + checkpoint.follower.mirror.bytes();
}

} // namespace

size_t Tape::indexOf(uint64_t step) const
{
    return size_t(std::ranges::upper_bound(stretches, step, {}, &Stretch::first) - stretches.begin()) - 1;
}

void Tape::keep(Checkpoint checkpoint)
{
    m_checkpointBytes += memoryOf(checkpoint);
    stretches.back().checkpoint = std::make_unique<Checkpoint>(std::move(checkpoint));
    pages.addCheckpoint(stretches.size());
    while (m_checkpointBytes + pages.bytes() > limits.checkpointBytes && m_spacing < stretches.size())
        thinOutCheckpoints();
}

void Tape::thinOutCheckpoints()
{
    m_spacing *= 2;
    std::vector<uint64_t> kept;
    for (size_t index = 0; index < stretches.size(); ++index) {
        if (wantsCheckpointAt(index))
            kept.push_back(index + 1);
        else if (const std::unique_ptr<Checkpoint> dropped = std::move(stretches[index].checkpoint))
            m_checkpointBytes -= memoryOf(*dropped);
    }
    pages.keepOnly(kept);
}

void Tape::keep(size_t index, std::unique_ptr<Reel> reel, size_t focus)
{
    if (!m_withReels.insert(index).second)
        return;
    reel->trim();
    m_reelBytes += reel->bytes();
    stretches[index].reel = std::move(reel);
    while (m_reelBytes > limits.reelBytes && m_withReels.size() > 1) {
        const size_t spared = *std::ranges::max_element(m_withReels, {}, [&](size_t each) {
            return std::tuple(each != focus, !stretches[each].isSlow, std::max(each, focus) - std::min(each, focus));
        });
        m_reelBytes -= std::exchange(stretches[spared].reel, nullptr)->bytes();
        m_withReels.erase(spared);
    }
}

size_t Tape::rewindTo(size_t index)
{
    index -= index % m_spacing;
    pages.restore(index + 1);
    return index;
}

} // namespace wg::replay
