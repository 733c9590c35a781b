#include "core/cpu/lower/Liveness.h"
#include "core/cpu/lower/Passes.h"

#include <algorithm>

namespace wg::cpu::lower {
namespace {

/// Colours the registers that live between blocks, giving the two ends of a copy one slot where it can.
std::vector<Ref> colourCrossingRegisters(const Routine &routine, const Liveness &liveness, SlotCounts start,
                                         SlotCounts &end)
{
    const size_t count = liveness.crossing.size();
    std::vector<BitSet> conflicts(count, BitSet(count));
    std::vector<std::vector<uint32_t>> partners(count);
    for (const Block &block : routine.blocks) {
        BitSet live = liveness.after(block);
        for (auto node = block.nodes.rbegin(); node != block.nodes.rend(); ++node) {
            const auto source = node->op.kind == OpKind::Move ? liveness.bitOf(node->inputs[0]) : std::nullopt;
            if (source)
                live.reset(*source);
            for (const Ref output : node->outputs)
                if (const auto bit = liveness.bitOf(output))
                    live.set(*bit);
            for (const Ref output : node->outputs) {
                if (const auto bit = liveness.bitOf(output)) {
                    conflicts[*bit] |= live;
                    if (source) {
                        partners[*bit].push_back(*source);
                        partners[*source].push_back(*bit);
                    }
                }
            }
            liveness.stepBack(*node, live);
        }
    }
    for (uint32_t bit = 0; bit < count; ++bit)
        conflicts[bit].forEach([&](uint32_t other) { conflicts[other].set(bit); });

    std::vector<Ref> slots;
    std::vector<uint32_t> takenFor(count + 1, ~0U);
    for (uint32_t bit = 0; bit < count; ++bit) {
        const Width width = liveness.crossing[bit].width;
        const uint32_t first = start[size_t(width)];
        conflicts[bit].forEach([&](uint32_t other) {
            if (other < bit && slots[other].width == width)
                takenFor[slots[other].index - first] = bit;
        });
        const auto partner = std::find_if(partners[bit].begin(), partners[bit].end(), [&](uint32_t other) {
            return other < bit && takenFor[slots[other].index - first] != bit;
        });
        uint32_t colour = partner == partners[bit].end() ? 0 : slots[*partner].index - first;
        while (takenFor[colour] == bit)
            ++colour;
        slots.push_back({Ref::Kind::Persistent, width, first + colour});
        end[size_t(width)] = std::max(end[size_t(width)], first + colour + 1);
    }
    return slots;
}

/// Walks a block backwards. The slot that was freed last is taken first, since it is the likeliest to be in cache.
void placeTemporaries(Block &block, std::vector<std::optional<Ref>> &placed, SlotCounts &needed)
{
    std::array<std::vector<uint32_t>, 3> vacant;
    SlotCounts used{};
    const auto place = [&](Ref ref) {
        std::optional<Ref> &slot = placed[ref.index];
        if (!slot) {
            std::vector<uint32_t> &pool = vacant[size_t(ref.width)];
            if (pool.empty())
                pool.push_back(used[size_t(ref.width)]++);
            slot = Ref{Ref::Kind::Temporary, ref.width, pool.back()};
            pool.pop_back();
        }
        return *slot;
    };
    for (auto node = block.nodes.rbegin(); node != block.nodes.rend(); ++node) {
        const std::vector<Ref> written = node->outputs;
        for (Ref &output : node->outputs)
            if (output.isRegister())
                output = place(output);
        for (const Ref output : written) {
            if (output.isRegister() && placed[output.index]) {
                vacant[size_t(output.width)].push_back(placed[output.index]->index);
                placed[output.index].reset();
            }
        }
        for (auto input = node->inputs.rbegin(); input != node->inputs.rend(); ++input)
            if (input->isRegister())
                *input = place(*input);
    }
    for (size_t width = 0; width < used.size(); ++width)
        needed[width] = std::max(needed[width], used[width]);
}

} // namespace

Allocation allocateSlots(Routine &routine, SlotCounts persistentStart, bool literal)
{
    const Liveness liveness(routine);
    Allocation allocation{.persistentEnd = persistentStart};
    const std::vector<Ref> persistent =
        colourCrossingRegisters(routine, liveness, persistentStart, allocation.persistentEnd);
    std::vector<std::optional<Ref>> placed(routine.registers.size());
    for (size_t index = 0; index < routine.blocks.size(); ++index) {
        Block &block = routine.blocks[index];
        std::vector<Ref> &live = allocation.live.emplace_back();
        liveness.before[index].forEach([&](uint32_t bit) { live.push_back(persistent[bit]); });
        for (Node &node : block.nodes)
            for (std::vector<Ref> *refs : {&node.outputs, &node.inputs})
                for (Ref &ref : *refs)
                    if (const auto bit = liveness.bitOf(ref))
                        ref = persistent[*bit];
        if (!literal)
            std::erase_if(block.nodes,
                          [](const Node &node) { return node.op.kind == OpKind::Move && node.outputs == node.inputs; });
        placeTemporaries(block, placed, allocation.temporaries);
    }
    return allocation;
}

} // namespace wg::cpu::lower
