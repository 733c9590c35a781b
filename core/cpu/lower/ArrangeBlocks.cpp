#include "core/cpu/lower/Graph.h"
#include "core/cpu/lower/Passes.h"

#include <algorithm>
#include <utility>

namespace wg::cpu::lower {
namespace {

template <class Map>
void redirect(Block &block, Map &&map)
{
    if (block.next)
        block.next = map(*block.next);
    if (!block.nodes.empty() && !block.lastIf(OpKind::Call))
        for (uint32_t &target : block.nodes.back().targets)
            target = map(target);
}

void keepInOrder(Routine &routine)
{
    Graph graph;
    for (const Block &block : routine.blocks)
        graph.push_back(block.successors());
    const std::vector<uint32_t> order = nestedOrder(graph, 0);
    std::vector<uint32_t> position(graph.size());
    std::vector<Block> ordered;
    for (const uint32_t index : order) {
        position[index] = uint32_t(ordered.size());
        ordered.push_back(std::move(routine.blocks[index]));
    }
    for (Block &block : ordered)
        redirect(block, [&](uint32_t index) { return position[index]; });
    routine.blocks = std::move(ordered);
}

/// An endless loop keeps its jump, which is what gives it a line.
void skipEmptyBlocks(Routine &routine)
{
    for (uint32_t index = 0; index < routine.blocks.size(); ++index) {
        Block &block = routine.blocks[index];
        if (const Node *jump = block.lastIf(OpKind::Jump); jump && jump->targets.front() > index) {
            block.next = jump->targets.front();
            block.nodes.pop_back();
        }
    }
    std::vector<uint32_t> destination(routine.blocks.size());
    for (auto index = uint32_t(routine.blocks.size()); index-- > 0;) {
        const Block &block = routine.blocks[index];
        destination[index] = block.nodes.empty() && *block.next > index ? destination[*block.next] : index;
    }
    // A call comes back to the block after it, which must stay its own.
    for (Block &block : routine.blocks)
        if (!block.lastIf(OpKind::Call))
            redirect(block, [&](uint32_t index) { return destination[index]; });
}

void joinChains(Routine &routine)
{
    const std::vector<uint32_t> predecessors = routine.countPredecessors();
    const auto waits = [](const Block &block) { return block.lastIf(OpKind::Barrier) || block.lastIf(OpKind::Warp); };
    for (Block &block : routine.blocks) {
        while (block.next && predecessors[*block.next] == 1 && !waits(block) && !block.lastIf(OpKind::Branch) &&
               !block.lastIf(OpKind::Call) && !waits(routine.blocks[*block.next])) {
            Block absorbed = std::exchange(routine.blocks[*block.next], {});
            std::move(absorbed.nodes.begin(), absorbed.nodes.end(), std::back_inserter(block.nodes));
            block.next = absorbed.next;
        }
    }
}

} // namespace

void arrangeBlocks(Routine &routine, bool literal)
{
    keepInOrder(routine);
    if (literal)
        return;
    skipEmptyBlocks(routine);
    keepInOrder(routine);
    joinChains(routine);
    keepInOrder(routine);
}

} // namespace wg::cpu::lower
