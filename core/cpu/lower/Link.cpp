#include "core/cpu/lower/Link.h"

#include "core/cpu/lower/CallGraph.h"
#include "core/cpu/program/Program.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace wg::cpu::lower {
namespace {

class Linker
{
public:
    Linker(Program &program, const CallGraph &calls, std::vector<AllocatedRoutine> &routines)
        : m_program(program), m_calls(calls), m_routines(routines), m_liveInCallers(routines.size()),
          m_polls(routines.size())
    {}

    void link()
    {
        numberSlots();
        std::for_each(m_calls.groups().rbegin(), m_calls.groups().rend(),
                      [&](const auto &group) { findLiveInCallers(group); });
        m_program.functionEntries.assign(m_routines.size(), Program::noEntry);
        for (const std::vector<uint32_t> &group : m_calls.groups()) {
            const size_t start = m_program.ops.size();
            for (const uint32_t function : group)
                layOut(function);
            markPollingLoops(group, start);
        }
        for (const auto &[at, callee] : m_directCalls)
            m_program.ops[at].target = m_program.functionEntries[callee];
        m_program.entry = std::exchange(m_program.functionEntries[m_calls.groups().back().front()], Program::noEntry);
        const auto any = [&](auto &&test) { return std::any_of(m_program.ops.begin(), m_program.ops.end(), test); };
        m_program.polls = any([](const Op &op) { return op.polls && op.jumps(); });
        m_program.needsOwnBlock |= m_program.polls && any([](const Op &op) { return op.kind == OpKind::Barrier; });
    }

private:
    using Kind = Ref::Kind;

    void numberSlots()
    {
        SlotCounts temporaries{};
        SlotCounts linkage{};
        SlotCounts persistent{};
        for (const auto &[routine, allocation] : m_routines) {
            for (size_t width = 0; width < temporaries.size(); ++width) {
                temporaries[width] = std::max(temporaries[width], allocation.temporaries[width]);
                persistent[width] = std::max(persistent[width], allocation.persistentEnd[width]);
            }
            for (const Block &block : routine.blocks)
                for (const Node &node : block.nodes)
                    for (const std::vector<Ref> *refs : {&node.outputs, &node.inputs})
                        for (const Ref ref : *refs)
                            if (ref.kind == Kind::Linkage)
                                linkage[size_t(ref.width)] = std::max(linkage[size_t(ref.width)], ref.index + 1);
        }
        std::vector<Width> &widths = m_program.widths;
        for (const Constant &constant : m_program.constants)
            widths.push_back(constant.width);
        const auto append = [&](Kind kind, const SlotCounts &counts) {
            for (size_t width = 0; width < counts.size(); ++width) {
                m_firstSlot[size_t(kind)][width] = uint32_t(widths.size());
                widths.insert(widths.end(), counts[width], Width(width));
            }
        };
        append(Kind::Temporary, temporaries);
        m_program.firstPersistent = Slot(widths.size());
        append(Kind::Linkage, linkage);
        m_linkage.resize(widths.size() - m_program.firstPersistent);
        std::iota(m_linkage.begin(), m_linkage.end(), m_program.firstPersistent);
        append(Kind::Persistent, persistent);
    }

    Slot slotOf(Ref ref) const { return m_firstSlot[size_t(ref.kind)][size_t(ref.width)] + ref.index; }

    std::vector<Slot> slotsOf(const std::vector<Ref> &refs) const
    {
        std::vector<Slot> slots(refs.size());
        std::transform(refs.begin(), refs.end(), slots.begin(), [&](Ref ref) { return slotOf(ref); });
        return slots;
    }

    std::span<const uint32_t> keep(std::vector<uint32_t> list) { return m_program.lists.emplace_back(std::move(list)); }

    /// What the callers of a group need after it returns. Those callers have been seen already.
    void findLiveInCallers(const std::vector<uint32_t> &group)
    {
        std::set<Slot> shared;
        if (m_calls.hasRecursion())
            shared.insert(slotOf(stackPointer));
        for (const uint32_t function : group)
            shared.merge(m_liveInCallers[function]);
        for (const uint32_t function : group) {
            m_liveInCallers[function] = shared;
            const auto &[routine, allocation] = m_routines[function];
            for (const Block &block : routine.blocks) {
                const Node *call = block.lastIf(OpKind::Call);
                for (size_t at = 0; call && at < call->targets.size(); ++at) {
                    const uint32_t callee = call->targets[at];
                    if (m_calls.inOneGroup(function, callee))
                        continue;
                    m_liveInCallers[callee].insert(shared.begin(), shared.end());
                    for (const Ref ref : allocation.live[*block.next])
                        m_liveInCallers[callee].insert(slotOf(ref));
                }
            }
        }
    }

    /// Ends each block with the jump that it needs in this order, if any.
    static void addJumps(Routine &routine)
    {
        for (uint32_t index = 0; index < routine.blocks.size(); ++index) {
            Block &block = routine.blocks[index];
            if (!block.next || *block.next == index + 1)
                continue;
            if (block.lastIf(OpKind::Branch) && block.nodes.back().targets.front() == index + 1) {
                block.nodes.back().targets.front() = *block.next;
                block.nodes.back().op.negated ^= true;
                continue;
            }
            const ptx::Instruction *instruction = block.nodes.empty() ? nullptr : block.nodes.back().op.instruction;
            block.nodes.push_back(
                {.op = {.kind = OpKind::Jump, .instruction = instruction, .function = routine.function},
                 .targets = {*block.next}});
        }
    }

    void layOut(uint32_t function)
    {
        auto &[routine, allocation] = m_routines[function];
        std::vector<bool> receivesValues(routine.blocks.size());
        receivesValues.front() = true;
        for (const Block &block : routine.blocks)
            if (block.lastIf(OpKind::Call))
                receivesValues[*block.next] = true;
        addJumps(routine);

        std::vector<uint32_t> starts{m_program.functionEntries[function] = uint32_t(m_program.ops.size())};
        for (const Block &block : routine.blocks)
            starts.push_back(starts.back() + uint32_t(block.nodes.size()));
        m_program.live.resize(starts.back() + 1);
        const auto inCallers = keep({m_liveInCallers[function].begin(), m_liveInCallers[function].end()});
        std::vector<LiveSlots> live;
        for (size_t index = 0; index < routine.blocks.size(); ++index) {
            std::vector<Slot> own = slotsOf(allocation.live[index]);
            if (receivesValues[index])
                own.insert(own.end(), m_linkage.begin(), m_linkage.end());
            live.push_back({keep(std::move(own)), inCallers});
        }
        for (size_t index = 0; index < routine.blocks.size(); ++index) {
            const Block &block = routine.blocks[index];
            // Threads can also wait at an added jump, which needs what its target needs.
            if (const Node *jump = block.lastIf(OpKind::Jump))
                m_program.live[starts[index + 1] - 1] = live[jump->targets.front()];
            if (!block.nodes.empty())
                m_program.live[starts[index]] = live[index];
            for (const Node &node : block.nodes)
                add(node, starts);
            if (!block.nodes.empty())
                m_program.ops[starts[index]].beginsBlock = true;
        }
    }

    void add(const Node &node, const std::vector<uint32_t> &blockStarts)
    {
        Op op = node.op;
        std::vector<Slot> slots = slotsOf(node.outputs);
        for (const Ref input : node.inputs)
            slots.push_back(slotOf(input));
        const std::span<const Slot> operands = keep(std::move(slots));
        op.outputs = operands.first(node.outputs.size());
        op.inputs = operands.subspan(node.outputs.size());
        if (op.kind == OpKind::Call) {
            if (node.inputs.empty())
                m_directCalls.emplace_back(m_program.ops.size(), node.targets.front());
            op.targets = keep(node.targets);
            op.polls =
                std::any_of(node.targets.begin(), node.targets.end(), [&](uint32_t callee) { return m_polls[callee]; });
        } else if (op.kind == OpKind::Switch) {
            std::vector<uint32_t> targets;
            for (const uint32_t block : node.targets)
                targets.push_back(blockStarts[block]);
            op.targets = keep(std::move(targets));
        } else if (!node.targets.empty()) {
            op.target = blockStarts[node.targets.front()];
        }
        m_program.ops.push_back(op);
    }

    /// A loop's ops lie side by side, from the target of its way back to that jump.
    void markPollingLoops(const std::vector<uint32_t> &group, size_t start)
    {
        std::optional<size_t> lastPoll;
        for (size_t at = start; at < m_program.ops.size(); ++at) {
            Op &op = m_program.ops[at];
            if (op.polls)
                lastPoll = at;
            else if (op.jumps())
                op.polls = lastPoll && op.target <= *lastPoll;
        }
        for (const uint32_t function : group)
            m_polls[function] = lastPoll.has_value();
    }

    Program &m_program;
    const CallGraph &m_calls;
    std::vector<AllocatedRoutine> &m_routines;
    std::array<SlotCounts, 5> m_firstSlot{};
    std::vector<Slot> m_linkage;
    std::vector<std::set<Slot>> m_liveInCallers;
    std::vector<bool> m_polls;
    std::vector<std::pair<size_t, uint32_t>> m_directCalls;
};

} // namespace

void link(Program &program, const CallGraph &calls, std::vector<AllocatedRoutine> &routines)
{
    Linker(program, calls, routines).link();
}

} // namespace wg::cpu::lower
