#include "core/cpu/trace/Tracer.h"

#include "core/cpu/exec/MemoryUnit.h"
#include "core/cpu/program/Program.h"
#include "core/cpu/trace/Shuffle.h"

#include <utility>

namespace wg::cpu {
namespace {

/// Recording and assembling a trace costs about as much as interpreting its ops this often.
constexpr int32_t missesPerRecording = 32;
constexpr size_t maxVariants = 32;
constexpr int32_t maxCredit = 4096;
/// A run of a trace saves about as much time as this many failed tries cost.
constexpr int32_t creditPerRun = 4;

} // namespace

Tracer::Tracer(GangState &gang, MemoryUnit &memory)
    : m_gang(gang), m_memory(memory), m_firstOp(gang.workshop.program.ops.data()), m_target(native::currentTarget()),
      m_sites(gang.workshop.program.ops.size())
{
    for (size_t at = 0; at < m_sites.size(); ++at) {
        // An op within a block is only tried after a trace, which shows that the block is run often.
        m_sites[at] = {.isOff = m_target == native::Target::None || !isTraceable(m_firstOp[at]),
                       .missesUntilRecording = m_firstOp[at].beginsBlock ? missesPerRecording : 0,
                       .credit = maxCredit};
    }
}

void Tracer::forgetRegions()
{
    for (Site &site : m_sites)
        for (Variant &variant : site.variants)
            for (Trace::Window &window : variant.trace.windows)
                window.forgetRegion();
}

const Op *Tracer::runTrace(Site &site, const Op &op)
{
    const size_t count = site.variants.size();
    size_t index = count ? site.variants[site.last].successor : 0;
    for (size_t tried = 0; tried <= count; ++tried, index = index + 1 == count ? 0 : index + 1) {
        if (tried == count) {
            if (!addVariant(site, op))
                break;
            index = count;
        }
        if (Trace &trace = site.variants[index].trace; tryToRun(trace)) {
            site.variants[std::exchange(site.last, index)].successor = index;
            site.credit = std::min(site.credit + creditPerRun, maxCredit);
            return trace.end;
        }
        if (m_gang.watchpoint && m_gang.hasMetWatchpoint)
            return nullptr;
    }
    if (count == maxVariants)
        site.isOff = (site.credit -= int32_t(count)) < 0;
    return nullptr;
}

bool Tracer::addVariant(Site &site, const Op &op)
{
    if (site.variants.size() == maxVariants || --site.missesUntilRecording > 0)
        return false;
    site.missesUntilRecording = missesPerRecording;
    try {
        site.variants.push_back({record(m_gang, m_memory, m_target, op)});
    } catch (const native::Forbidden &) {
        site.isOff = true;
        return false;
    }
    for (Trace::Window &window : site.variants.back().trace.windows)
        window.forgetRegion();
    return true;
}

/// Finds the window's region anew if need be, and looks at the active lanes alone.
bool Tracer::relocate(const Trace::Step &step, Trace::Window &window, uint64_t address)
{
    const Lanes &active = m_gang.active();
    const Pattern &pattern = *window.pattern;
    const uint64_t first = address + pattern.offsets[active.first] + window.firstOffset;
    if (!window.region || first - window.regionAddress >= window.region->bytes) {
        const auto [region, offset] = m_memory.locator().placeOf(first, step.op->space);
        if (!region || region->freed || region->space != window.space || region->origin == Region::Origin::Heap ||
            (window.space == ptx::Space::Local && region->offset % window.bytes != 0) ||
            uint64_t(offset) >= region->bytes || (m_gang.observer && region->address != window.recordedRegion))
            return false;
        window.region = region;
        window.regionAddress = first - offset;
        window.data = m_memory.dataOf({region});
        window.scale = m_memory.scaleOf(*region);
        // The addresses at which every lane is in bounds.
        window.lowestAddress = window.regionAddress - window.firstOffset - pattern.extent.min;
        const uint64_t reach =
            uint64_t(int64_t{pattern.extent.max} - pattern.extent.min + window.lastOffset - window.firstOffset) +
            window.bytes + (window.overreads ? Shuffle::overreadBytes : 0);
        window.addressCount = reach <= region->bytes ? region->bytes - reach + 1 : 0;
    }
    if (address - window.lowestAddress < window.addressCount)
        return true;
    const auto base = int64_t(address - window.regionAddress);
    return !window.overreads &&
           m_gang.simd.within(pattern.offsets, -base - window.firstOffset,
                              int64_t(window.region->bytes) - base - window.lastOffset - window.bytes, active);
}

inline bool Tracer::locate(const Trace::Step &step, Trace::Window &window, uint64_t *scalars)
{
    const uint64_t address = scalars[step.inputs[0]];
    if (address - window.lowestAddress >= window.addressCount && !relocate(step, window, address))
        return false;
    if (((address - window.regionAddress + window.firstOffset) | window.pattern->extent.bits) & (window.bytes - 1))
        return false;
    if (m_gang.watchpoint && m_gang.meetsWatchpoint(*window.region, window.writes,
                                                    int64_t(address - window.regionAddress) + window.firstOffset,
                                                    window.lastOffset - window.firstOffset + window.bytes,
                                                    window.pattern->offsets, window.pattern, m_gang.active())) {
        m_gang.hasMetWatchpoint = true;
        return false;
    }
    m_gang.workshop.pendingSums.settle(*window.region);
    m_gang.hasStored |= window.writes;
    const uint64_t pointer = reinterpret_cast<uintptr_t>(window.data) + (address - window.regionAddress) * window.scale;
    scalars[step.output + 1] = pointer - std::exchange(scalars[step.output], pointer);
    return true;
}

bool Tracer::tryToRun(Trace &trace)
{
    using Kind = Trace::Step::Kind;
    Registers &registers = m_gang.registers;
    const Lanes &active = m_gang.active();
    uint64_t *const scalars = trace.scalars;
    for (const Trace::Binding &input : trace.inputs) {
        if (registers[input.slot].pattern != input.pattern)
            return false;
        scalars[input.scalar] = registers[input.slot].base;
    }
    if (trace.needsWholeChunks && active.chunks != active.full)
        return false;

    for (const Trace::Step &step : trace.steps) {
        const auto input = [&](size_t at) { return scalars[step.inputs[at]]; };
        switch (step.kind) {
        case Kind::AddWords: scalars[step.output] = uint32_t(input(0) + input(1)); break;
        case Kind::AddDoubleWords: scalars[step.output] = input(0) + input(1); break;
        case Kind::Compute: {
            const uint64_t operands[] = {input(0), input(1), input(2), input(3), input(4), input(5)};
            step.op->scalar(scalars + step.output, operands, step.op->variant);
            break;
        }
        case Kind::RequireWithin:
            if (Value::wrapped(input(0) - step.low, widthOf(step.op->type)) > step.span)
                return false;
            break;
        case Kind::Algebra: {
            const auto value = [&](size_t at) {
                return at < step.op->inputs.size() ? Value{input(at), step.inputPatterns[at]} : Value{};
            };
            Value result = Value::inRow();
            m_gang.workshop.algebra.apply(*step.op, {value(0), value(1), value(2)}, registers, active, result);
            if (result.pattern != step.pattern)
                return false;
            scalars[step.output] = result.base;
            break;
        }
        case Kind::Compare: {
            const std::optional<bool> verdict =
                PatternAlgebra::compare(*step.op, {input(0), step.inputPatterns[0]}, {input(1), step.inputPatterns[1]});
            if (verdict.has_value() != (step.pattern == nullptr))
                return false;
            scalars[step.output] = verdict.value_or(false);
            break;
        }
        case Kind::Locate:
            if (!locate(step, trace.windows[step.low], scalars))
                return false;
            break;
        case Kind::Read:
            scalars[step.output] = readElement(reinterpret_cast<const std::byte *>(input(0) + step.low), step.op->type);
            break;
        }
    }

    if (trace.loop)
        trace.loop->run(active);
    for (const Trace::Binding &output : trace.outputs)
        registers[output.slot] = {scalars[output.scalar], output.pattern};
    return true;
}

} // namespace wg::cpu
