#include "core/cpu/trace/Recorder.h"

#include "core/cpu/exec/MemoryUnit.h"
#include "core/cpu/program/LiveAt.h"
#include "core/cpu/program/Program.h"
#include "core/cpu/trace/LoopBuilder.h"
#include "core/cpu/trace/Shuffle.h"

#include <algorithm>

namespace wg::cpu {
namespace {

/// Longer loops would not fit the processor's cache of decoded instructions.
constexpr ptrdiff_t maxTracedOps = 400;

bool isFixedByShape(Constant::Kind kind)
{
    using Kind = Constant::Kind;
    return kind == Kind::Literal || kind == Kind::ThreadIndex || kind == Kind::BlockSize || kind == Kind::Lane ||
           kind == Kind::Warp || kind == Kind::LaneMask;
}

class Recorder
{
public:
    Recorder(GangState &gang, MemoryUnit &memory, native::Target target)
        : m_gang(gang), m_program(gang.workshop.program), m_memory(memory), m_target(target), m_loop(target)
    {}

    Trace record(const Op &first)
    {
        const Op *op = &first;
        while (isTraceable(*op) && (op == &first || !op->beginsBlock) && op - &first < maxTracedOps && add(*op))
            ++op;
        m_trace.end = op;
        bindOutputs();
        if (const std::vector<native::Node> nodes = m_loop.finish(); !nodes.empty()) {
            m_trace.loop = std::make_unique<native::Loop>(nodes, m_scalars.size(), m_target);
            m_trace.scalars = std::copy(m_scalars.begin(), m_scalars.end(), m_trace.loop->scalars()) - m_scalars.size();
        } else {
            m_trace.scalars = (m_trace.ownScalars = std::move(m_scalars)).data();
        }
        return std::move(m_trace);
    }

private:
    using Step = Trace::Step;
    using NodeKind = native::Node::Kind;

    /// A value within the trace: a scalar plus a pattern, or with Value::rowMark a node of the loop.
    struct Symbol {
        uint32_t index = 0;
        const Pattern *pattern = nullptr;
        bool isWritten = false;

        bool isNode() const { return pattern == &Value::rowMark; }
    };

    Width widthOfSlot(Slot slot) const { return m_program.widths[slot]; }
    Value valueOf(const Symbol &symbol) const
    {
        return {symbol.isNode() ? 0 : m_scalars[symbol.index], symbol.pattern};
    }

    Trace::Scalar newScalar(uint64_t value)
    {
        m_scalars.push_back(value);
        return Trace::Scalar(m_scalars.size() - 1);
    }

    Symbol read(Slot slot)
    {
        if (const auto known = m_symbols.find(slot); known != m_symbols.end())
            return known->second;
        const Value &value = m_gang.registers[slot];
        const Trace::Scalar scalar = newScalar(value.base);
        if (slot >= m_program.constants.size() || !isFixedByShape(m_program.constants[slot].kind))
            m_trace.inputs.push_back({slot, scalar, value.pattern});
        const uint32_t index =
            value.isRow()
                ? m_loop.add({.kind = NodeKind::Row, .width = widthOfSlot(slot), .row = m_gang.registers.row(slot)})
                : scalar;
        return m_symbols[slot] = {index, value.pattern};
    }

    void write(Slot slot, Symbol symbol)
    {
        m_symbols[slot] = {symbol.isNode() ? m_loop.detached(symbol.index) : symbol.index, symbol.pattern, true};
    }

    uint32_t nodeOf(Slot slot)
    {
        const Symbol symbol = read(slot);
        return symbol.isNode()
                   ? symbol.index
                   : m_loop.spread(symbol.index, symbol.pattern ? symbol.pattern->offsets : nullptr, widthOfSlot(slot));
    }

    void bindOutputs()
    {
        const std::vector<bool> live = liveAt(m_program, *m_trace.end);
        for (const auto &[slot, symbol] : m_symbols) {
            if (!symbol.isWritten || !live[slot])
                continue;
            m_trace.outputs.push_back({slot, symbol.isNode() ? newScalar(0) : symbol.index, symbol.pattern});
            if (symbol.isNode())
                m_loop.storeRow(m_gang.registers.row(slot), symbol.index, slot >= m_program.firstPersistent);
        }
    }

    /// False if the op cannot be added; then nothing of it has been.
    bool add(const Op &op)
    {
        switch (op.kind) {
        case OpKind::Undefine: write(op.outputs[0], {newScalar(0)}); return true;
        case OpKind::Move: write(op.outputs[0], read(op.inputs[0])); return true;
        case OpKind::Compute: return addComputation(op);
        default: return addAccess(op);
        }
    }

    Step &addStep(Step::Kind kind, const Op &op, std::span<const Symbol> inputs)
    {
        Step &step =
            m_trace.steps.emplace_back(Step{.kind = kind, .output = Trace::Scalar(m_scalars.size()), .op = &op});
        for (size_t at = 0; at < inputs.size(); ++at) {
            step.inputs[at] = inputs[at].index;
            if (at < step.inputPatterns.size())
                step.inputPatterns[at] = inputs[at].pattern;
        }
        return step;
    }

    void require(const Op &op, const Symbol &symbol, PatternAlgebra::Interval interval)
    {
        const bool isInput = std::any_of(m_trace.inputs.begin(), m_trace.inputs.end(),
                                         [&](const auto &each) { return each.scalar == symbol.index; });
        const bool isComputed = std::any_of(m_trace.steps.begin(), m_trace.steps.end(), [&](const Step &step) {
            return step.output <= symbol.index && symbol.index < step.output + step.op->outputs.size() &&
                   step.kind != Step::Kind::RequireWithin;
        });
        if (!isInput && !isComputed)
            return;
        Step &step = addStep(Step::Kind::RequireWithin, op, {&symbol, 1});
        step.low = interval.low;
        step.span = interval.span;
    }

    void addScalarStep(const Op &op, std::span<const Symbol> inputs, const Pattern *pattern)
    {
        std::array<uint64_t, maxComputeOperands> bases{};
        std::array<uint64_t, maxComputeOperands> results{};
        std::transform(inputs.begin(), inputs.end(), bases.begin(),
                       [&](const Symbol &input) { return m_scalars[input.index]; });
        op.scalar(results.data(), bases.data(), op.variant);
        addStep(op.algebra != Algebra::Sum        ? Step::Kind::Compute
                : widthOf(op.type) == Width::Word ? Step::Kind::AddWords
                                                  : Step::Kind::AddDoubleWords,
                op, inputs);
        for (size_t at = 0; at < op.outputs.size(); ++at)
            write(op.outputs[at], {newScalar(results[at]), pattern});
    }

    bool addComputation(const Op &op)
    {
        std::vector<Symbol> inputs;
        std::array<Value, maxComputeOperands> values;
        for (const Slot slot : op.inputs) {
            inputs.push_back(read(slot));
            values[inputs.size() - 1] = valueOf(inputs.back());
        }
        if (std::none_of(inputs.begin(), inputs.end(), [](const Symbol &input) { return input.pattern; })) {
            addScalarStep(op, inputs, nullptr);
            return true;
        }
        const native::Form *form = op.outputs.size() == 1 ? native::findForm(op.spelling, m_target) : nullptr;
        if (const std::optional<PatternAlgebra::Choice> choice = PatternAlgebra::choiceOf(op, values.data())) {
            // Between two rows, a choice at run time spares a trace for each way.
            if (!form || op.algebra != Algebra::Select || (!inputs[0].isNode() && !inputs[1].isNode())) {
                require(op, inputs[choice->decider], {values[choice->decider].base, 0});
                write(op.outputs[0], inputs[choice->chosen]);
                return true;
            }
        }
        const bool hasRow =
            std::any_of(inputs.begin(), inputs.end(), [](const Symbol &input) { return input.isNode(); });
        if (!hasRow && PatternAlgebra::hasRuleFor(op) && addAlgebra(op, inputs, {values[0], values[1], values[2]}))
            return true;
        if (!form || (!hasRow && BranchMemo::feedsBranch(op) && !m_gang.workshop.branches.hasGivenUp(op)))
            return false;
        std::vector<uint32_t> nodes;
        for (const Slot slot : op.inputs)
            nodes.push_back(nodeOf(slot));
        write(op.outputs[0], {m_loop.compute(*form, widthOfSlot(op.outputs[0]), std::move(nodes), op.hasUnseenNanBits),
                              &Value::rowMark});
        return true;
    }

    /// False if the result needs a row. The trace then holds only while it does.
    bool addAlgebra(const Op &op, std::span<const Symbol> inputs, const PatternAlgebra::Inputs &values)
    {
        Value result = Value::inRow();
        const bool isScalar = m_gang.workshop.algebra.apply(op, values, m_gang.registers, m_gang.active(), result);
        if (const auto bounds = isScalar ? PatternAlgebra::linearWithin(op, values) : std::nullopt) {
            for (size_t at = 0; at < bounds->size(); ++at)
                if ((*bounds)[at])
                    require(op, inputs[at], *(*bounds)[at]);
            addScalarStep(op, inputs, result.pattern);
            return true;
        }
        addStep(op.algebra == Algebra::Comparison ? Step::Kind::Compare : Step::Kind::Algebra, op, inputs).pattern =
            result.pattern;
        const Trace::Scalar scalar = newScalar(result.base);
        if (isScalar)
            write(op.outputs[0], {scalar, result.pattern});
        return isScalar;
    }

    /// Gives the scalar that will hold the pointer for the op's address without its offset.
    Trace::Scalar pointerFor(const Op &op, const Symbol &address, const Reach &reach, uint32_t bytes,
                             bool overreads = false)
    {
        for (const Step &step : m_trace.steps) {
            if (step.kind != Step::Kind::Locate || step.inputs[0] != address.index || step.op->space != op.space)
                continue;
            Trace::Window &window = m_trace.windows[step.low];
            if (window.pattern == reach.pattern && window.bytes == bytes && window.region == reach.region &&
                (op.offset - window.firstOffset) % bytes == 0) {
                window.firstOffset = std::min(window.firstOffset, op.offset);
                window.lastOffset = std::max(window.lastOffset, op.offset);
                window.writes |= op.kind == OpKind::Store;
                window.overreads |= overreads;
                return step.output;
            }
        }
        addStep(Step::Kind::Locate, op, {&address, 1}).low = m_trace.windows.size();
        m_trace.windows.push_back({reach.pattern, reach.region->space, op.kind == OpKind::Store, overreads, bytes,
                                   op.offset, op.offset, reach.region->address, reach.region});
        const Trace::Scalar pointer = newScalar(0);
        newScalar(0);
        return pointer;
    }

    /// A shuffle reads around its elements, and those of inactive lanes too. Shared memory has margins for that.
    const Shuffle *shuffleFor(const Op &op, const Reach &reach, const Layout &layout, uint32_t bytes)
    {
        const Extent &extent = reach.pattern->extent;
        const Lanes &threads = m_gang.workshop.patterns.threads();
        const bool hasRoom =
            reach.region->space == ptx::Space::Shared ||
            (threads.chunks == threads.full && reach.base + extent.min >= 0 &&
             uint64_t(reach.base + extent.max) + bytes + Shuffle::overreadBytes <= reach.region->bytes);
        if (!hasRoom || ptx::byteSize(op.type) > sizeof(uint32_t))
            return nullptr;
        if (!m_shuffles.contains(&layout))
            m_shuffles[&layout] = shuffleOf(layout, threads);
        const std::optional<Shuffle> &shuffle = m_shuffles[&layout];
        const bool storesWords = bytes == sizeof(uint32_t) && op.inputs.size() == 2;
        return shuffle && (op.kind == OpKind::Load || (storesWords && !shuffle->repeatsPlaces)) ? &*shuffle : nullptr;
    }

    /// A loop finishes one chunk before the next, where the interpreter finishes one op before the next. A race could
    /// tell them apart, unless each lane only comes back to a place that is its own.
    bool staysInStep(const Op &op, const Symbol &address, const Reach &reach, uint32_t bytes) const
    {
        const auto hasOwnPlaces = [&] {
            std::vector<int32_t> offsets;
            m_gang.workshop.patterns.threads().mask.forEach(
                [&](unsigned lane) { offsets.push_back(reach.offsets[lane]); });
            std::sort(offsets.begin(), offsets.end());
            return std::adjacent_find(offsets.begin(), offsets.end()) == offsets.end();
        };
        return std::all_of(m_trace.steps.begin(), m_trace.steps.end(), [&](const Step &step) {
            if (step.kind != Step::Kind::Locate)
                return true;
            const Trace::Window &window = m_trace.windows[step.low];
            return window.region != reach.region || (!window.writes && op.kind == OpKind::Load) ||
                   (step.inputs[0] == address.index && window.pattern == reach.pattern && window.bytes == bytes &&
                    window.firstOffset == op.offset && window.lastOffset == op.offset && hasOwnPlaces());
        });
    }

    bool addAccess(const Op &op)
    {
        const bool isLoad = op.kind == OpKind::Load;
        const size_t count = isLoad ? op.outputs.size() : op.inputs.size() - 1;
        const uint32_t elementBytes = ptx::byteSize(op.type);
        const auto bytes = uint32_t(elementBytes * count);
        const Symbol address = read(op.inputs[0]);
        Reach reach;
        if (address.isNode() || std::abs(op.offset) > INT32_MAX / maxLanes / 2 ||
            !m_memory.locator().reachAll(op, valueOf(address), bytes, reach) ||
            reach.region->origin == Region::Origin::Heap)
            return false;
        const ptx::Space space = reach.region->space;
        if (m_gang.observer && space != ptx::Space::Local && !staysInStep(op, address, reach, bytes))
            return false;
        if (m_memory.isOnePlace(reach)) {
            // Scalars are read before the loop has stored anything.
            if (!isLoad ||
                std::any_of(m_trace.windows.begin(), m_trace.windows.end(),
                            [&](const Trace::Window &window) { return window.writes && window.space == space; }))
                return false;
            const Symbol pointer{pointerFor(op, address, reach, bytes)};
            for (size_t at = 0; at < count; ++at) {
                addStep(Step::Kind::Read, op, {&pointer, 1}).low = op.offset + at * elementBytes;
                write(op.outputs[at], {newScalar(readElement(m_memory.dataOf(reach) + at * elementBytes, op.type))});
            }
            return true;
        }

        // In a stack, each word of a vector access is a row of its own.
        const bool isLocal = space == ptx::Space::Local;
        if (isLocal && (address.pattern || elementBytes != sizeof(uint32_t)))
            return false;
        const Layout &layout = isLocal ? m_memory.stackRowLayout(elementBytes) : m_memory.layoutOf(reach, bytes);
        const uint64_t chunks = m_gang.workshop.patterns.threads().chunks;
        const bool isRun = layout.runs == chunks && (count == 1 || isLocal);
        const bool isSplat = layout.splats == chunks && isLoad && elementBytes >= sizeof(uint32_t);
        const bool lacksMasks = isRun && elementBytes < sizeof(uint32_t) && m_target != native::Target::Avx512;
        const Shuffle *shuffle = isRun || isSplat ? nullptr : shuffleFor(op, reach, layout, bytes);
        if ((!isRun && !isSplat && !shuffle) ||
            (lacksMasks && (!isLoad || m_gang.active().chunks != m_gang.active().full)))
            return false;
        m_trace.needsWholeChunks |= lacksMasks;
        const Trace::Scalar pointer = pointerFor(op, address, reach, bytes, shuffle && space != ptx::Space::Shared);
        for (size_t at = 0; at < count; ++at) {
            const uint32_t node = m_loop.add({
                .kind = !isLoad   ? NodeKind::StoreRun
                        : isSplat ? NodeKind::LoadSplat
                                  : NodeKind::LoadRun,
                .width = widthOf(op.type),
                .type = op.type,
                .prefetches = space == ptx::Space::Global,
                .scalar = pointer,
                .displacement = int32_t((op.offset + int64_t(at * elementBytes)) * m_memory.scaleOf(*reach.region)),
                .inputs = isLoad ? std::vector<uint32_t>() : std::vector{m_loop.exact(nodeOf(op.inputs[at + 1]))},
                .places = shuffle ? shuffle->places.data() : nullptr,
                .table = shuffle ? shuffle->starts.data() : layout.starts.data(),
            });
            if (isLoad)
                write(op.outputs[at], {node, &Value::rowMark});
        }
        return true;
    }

    GangState &m_gang;
    const Program &m_program;
    MemoryUnit &m_memory;
    native::Target m_target;
    Trace m_trace;
    LoopBuilder m_loop;
    std::vector<uint64_t> m_scalars; ///< As they are in this run.
    std::map<Slot, Symbol> m_symbols;
    std::map<const Layout *, std::optional<Shuffle>> m_shuffles;
};

} // namespace

Trace record(GangState &gang, MemoryUnit &memory, native::Target target, const Op &first)
{
    return Recorder(gang, memory, target).record(first);
}

} // namespace wg::cpu
