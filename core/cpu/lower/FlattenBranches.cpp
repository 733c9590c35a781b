#include "core/cpu/lower/Emitter.h"
#include "core/cpu/lower/Passes.h"

#include <algorithm>
#include <set>

namespace wg::cpu::lower {
namespace {

/// Parting a gang and joining it again costs about as much as this many ops on all its lanes.
constexpr size_t maxFlattenedNodes = 10;

class Flattener
{
public:
    Flattener(Routine &routine, Symbols &symbols)
        : m_routine(routine), m_emitter(symbols, routine), m_definitions(countRefs(routine, &Node::outputs)),
          m_predecessors(routine.countPredecessors())
    {}

    bool flatten(uint32_t index)
    {
        const Node *last = m_routine.blocks[index].lastIf(OpKind::Branch);
        if (!last)
            return false;
        const Node branch = *last;
        std::array sides{branch.targets.front(), *m_routine.blocks[index].next};
        if (branch.op.negated)
            std::swap(sides[0], sides[1]);
        const auto after = [&](uint32_t side) { return canSpeculate(side) ? *m_routine.blocks[side].next : side; };
        const uint32_t join = after(sides[0]) == sides[1]   ? sides[1]
                              : after(sides[1]) == sides[0] ? sides[0]
                                                            : after(sides[0]);
        if (sides[0] == sides[1] ||
            std::any_of(sides.begin(), sides.end(), [&](uint32_t side) { return side != join && after(side) != join; }))
            return false;

        m_routine.blocks[index].nodes.pop_back();
        m_routine.blocks[index].next = join;
        m_emitter.continueIn(index, false);
        m_emitter.setInstruction(branch.op.instruction);
        std::array<std::map<Ref, Ref>, 2> results;
        std::set<Ref> assigned;
        for (size_t way = 0; way < sides.size(); ++way)
            if (sides[way] != join)
                speculate(m_routine.blocks[sides[way]], m_routine.blocks[index], results[way], assigned);
        std::vector<std::pair<Ref, Ref>> choices;
        choices.reserve(assigned.size());
        for (const Ref target : assigned)
            choices.emplace_back(
                target, m_emitter.compute(target.width == Width::Word ? "selp.b32" : "selp.u64",
                                          {results[0].try_emplace(target, target).first->second,
                                           results[1].try_emplace(target, target).first->second, branch.inputs[0]}));
        for (const auto &[target, choice] : choices)
            m_emitter.move(target, choice);
        return true;
    }

private:
    /// One that is defined once can simply be computed for every thread.
    bool needsChoice(Ref output) const
    {
        return output.index < m_definitions.size() && m_definitions[output.index] > 1;
    }

    bool canSpeculate(uint32_t side) const
    {
        const Block &block = m_routine.blocks[side];
        return m_predecessors[side] == 1 && block.next && block.nodes.size() <= maxFlattenedNodes &&
               std::all_of(block.nodes.begin(), block.nodes.end(), [&](const Node &node) {
                   return (node.op.kind == OpKind::Move || (node.op.kind == OpKind::Compute && node.op.vector)) &&
                          node.outputs[0].isRegister() &&
                          (node.outputs[0].width != Width::Bit || !needsChoice(node.outputs[0]));
               });
    }

    void speculate(const Block &side, Block &into, std::map<Ref, Ref> &results, std::set<Ref> &assigned)
    {
        for (Node node : side.nodes) {
            for (Ref &input : node.inputs)
                if (const auto renamed = results.find(input); renamed != results.end())
                    input = renamed->second;
            if (const Ref output = node.outputs[0]; needsChoice(output)) {
                assigned.insert(output);
                node.outputs[0] = results[output] = m_routine.newRegister(output.width);
            }
            into.nodes.push_back(std::move(node));
        }
    }

    Routine &m_routine;
    Emitter m_emitter;
    std::vector<uint32_t> m_definitions;
    std::vector<uint32_t> m_predecessors;
};

} // namespace

bool flattenBranches(Routine &routine, Symbols &symbols)
{
    Flattener flattener(routine, symbols);
    bool changed = false;
    for (uint32_t index = 0; index < routine.blocks.size(); ++index)
        changed |= flattener.flatten(index);
    return changed;
}

} // namespace wg::cpu::lower
