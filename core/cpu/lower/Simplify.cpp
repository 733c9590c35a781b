#include "core/cpu/lower/Liveness.h"
#include "core/cpu/lower/Passes.h"

#include <algorithm>
#include <map>

namespace wg::cpu::lower {
namespace {

/// A register with one definition holds that value wherever it is read, since undefined ones count as defined twice.
/// The blocks are in an order that meets a definition before its uses.
void propagateSingleDefinitions(Routine &routine)
{
    const std::vector<uint32_t> definitions = countRefs(routine, &Node::outputs);
    const auto isFixed = [&](Ref ref) {
        return ref.kind == Ref::Kind::Constant || (ref.isRegister() && definitions[ref.index] == 1);
    };
    std::vector<std::optional<Ref>> original(routine.registers.size());
    for (Block &block : routine.blocks) {
        for (Node &node : block.nodes) {
            for (Ref &input : node.inputs)
                if (input.isRegister())
                    input = original[input.index].value_or(input);
            if (node.op.kind == OpKind::Move && isFixed(node.outputs[0]) && isFixed(node.inputs[0]))
                original[node.outputs[0].index] = node.inputs[0];
        }
    }
}

void propagateCopiesWithin(Block &block)
{
    struct Copy {
        Ref source;
        uint32_t sourceVersion;
    };
    std::map<Ref, Copy> copies;
    std::map<Ref, uint32_t> versions; // Only of those that have been copied from.
    for (Node &node : block.nodes) {
        for (Ref &input : node.inputs)
            if (const auto copy = copies.find(input);
                copy != copies.end() && versions[copy->second.source] == copy->second.sourceVersion)
                input = copy->second.source;
        for (const Ref output : node.outputs) {
            copies.erase(output);
            if (const auto version = versions.find(output); version != versions.end())
                ++version->second;
        }
        if (node.op.kind == OpKind::Move && node.outputs[0].isRegister() && node.outputs[0] != node.inputs[0])
            copies[node.outputs[0]] = {node.inputs[0], versions[node.inputs[0]]};
    }
}

/// Debug builds negate every condition before they branch on it.
void foldNegation(Block &block)
{
    if (!block.lastIf(OpKind::Branch) || block.nodes.size() < 2)
        return;
    Node &branch = block.nodes.back();
    const Node &before = block.nodes[block.nodes.size() - 2];
    if (before.op.kind == OpKind::Compute && before.op.negated && before.outputs == branch.inputs &&
        before.outputs != before.inputs) {
        branch.inputs = before.inputs;
        branch.op.negated = !branch.op.negated;
    }
}

void removeUnusedResults(Routine &routine)
{
    std::vector<uint32_t> uses = countRefs(routine, &Node::inputs);
    const auto isUnused = [&](Ref ref) { return ref.isRegister() && uses[ref.index] == 0; };
    for (auto block = routine.blocks.rbegin(); block != routine.blocks.rend(); ++block) {
        std::vector<Node> kept;
        for (auto node = block->nodes.rbegin(); node != block->nodes.rend(); ++node) {
            const OpKind kind = node->op.kind;
            const bool unused = std::all_of(node->outputs.begin(), node->outputs.end(), isUnused);
            if (unused && (kind == OpKind::Move || kind == OpKind::Compute || kind == OpKind::Undefine)) {
                for (const Ref input : node->inputs)
                    if (input.isRegister())
                        --uses[input.index];
                continue;
            }
            if (unused && kind == OpKind::Atomic) {
                node->outputs.clear();
                node->op.polls = false;
            }
            kept.push_back(std::move(*node));
        }
        std::reverse(kept.begin(), kept.end());
        block->nodes = std::move(kept);
    }
}

/// Where a result is only copied, computes it in the copy's place. The copy is left as one of a register to itself.
void computeInPlace(Routine &routine)
{
    constexpr ptrdiff_t reach = 64;
    const std::vector<uint32_t> uses = countRefs(routine, &Node::inputs);
    const auto has = [](const std::vector<Ref> &refs, Ref ref) {
        return std::find(refs.begin(), refs.end(), ref) != refs.end();
    };
    for (Block &block : routine.blocks) {
        for (auto copy = block.nodes.begin(); copy != block.nodes.end(); ++copy) {
            if (copy->op.kind != OpKind::Move || !copy->inputs[0].isRegister())
                continue;
            const Ref from = copy->inputs[0];
            const Ref to = copy->outputs[0];
            uint32_t usesSeen = 1;
            for (auto node = copy; node != block.nodes.begin() && copy - node < reach;) {
                --node;
                if (has(node->outputs, to))
                    break;
                if (has(node->outputs, from)) {
                    if (usesSeen != uses[from.index] || node->op.kind == OpKind::Undefine)
                        break;
                    std::replace(node->outputs.begin(), node->outputs.end(), from, to);
                    for (auto reader = node + 1; reader <= copy; ++reader)
                        std::replace(reader->inputs.begin(), reader->inputs.end(), from, to);
                    break;
                }
                if (has(node->inputs, to))
                    break;
                usesSeen += uint32_t(std::count(node->inputs.begin(), node->inputs.end(), from));
            }
        }
    }
}

} // namespace

std::vector<uint32_t> countRefs(const Routine &routine, std::vector<Ref> Node::*list)
{
    std::vector<uint32_t> counts(routine.registers.size());
    for (const Block &block : routine.blocks)
        for (const Node &node : block.nodes)
            for (const Ref ref : node.*list)
                if (ref.isRegister())
                    ++counts[ref.index];
    return counts;
}

void markUndefined(Routine &routine)
{
    const Liveness liveness(routine);
    BitSet undefined = liveness.before.front();
    std::vector<Node> marks;
    for (const Block &block : routine.blocks) {
        for (const Node &reader : block.nodes) {
            for (const Ref input : reader.inputs) {
                if (const auto bit = liveness.bitOf(input); bit && undefined.test(*bit)) {
                    undefined.reset(*bit);
                    marks.push_back({.op = {.kind = OpKind::Undefine,
                                            .instruction = reader.op.instruction,
                                            .function = routine.function},
                                     .outputs = {input}});
                }
            }
        }
    }
    std::vector<Node> &entry = routine.blocks.front().nodes;
    entry.insert(entry.begin() + (!entry.empty() && entry.front().op.kind == OpKind::Enter), marks.begin(),
                 marks.end());
}

void simplify(Routine &routine)
{
    propagateSingleDefinitions(routine);
    for (Block &block : routine.blocks) {
        propagateCopiesWithin(block);
        foldNegation(block);
    }
    removeUnusedResults(routine);
    computeInPlace(routine);
}

} // namespace wg::cpu::lower
