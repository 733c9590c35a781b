#include "core/cpu/isa/Form.h"
#include "core/cpu/isa/MemoryBarrier.h"
#include "core/cpu/isa/Real.h"

#include <algorithm>

namespace wg::cpu::isa {
namespace {

/// In the order of the modifiers.
enum class AtomicKind { Add, Min, Max, And, Or, Xor, Exchange, CompareAndSwap, Increment, Decrement };

template <class T, AtomicKind kind>
uint64_t updateInteger(uint64_t oldBits, uint64_t bBits, uint64_t c, ptx::Space)
{
    using Bits = std::make_unsigned_t<T>;
    const auto old = Bits(oldBits);
    const auto b = Bits(bBits);
    switch (kind) {
    case AtomicKind::Add: return Bits(old + b);
    case AtomicKind::Min: return Bits(std::min(T(old), T(b)));
    case AtomicKind::Max: return Bits(std::max(T(old), T(b)));
    case AtomicKind::And: return old & b;
    case AtomicKind::Or: return old | b;
    case AtomicKind::Xor: return old ^ b;
    case AtomicKind::Exchange: return b;
    case AtomicKind::CompareAndSwap: return old == b ? Bits(c) : old;
    case AtomicKind::Increment: return old >= b ? 0 : old + 1;
    case AtomicKind::Decrement: return old == 0 || old > b ? b : old - 1;
    }
    return old;
}

template <class T, size_t... kind>
AtomicFunction integerUpdate(int index, std::index_sequence<kind...>)
{
    static constexpr AtomicFunction functions[] = {updateInteger<T, AtomicKind(kind)>...};
    return functions[index];
}

/// Global memory's adder flushes subnormal floats and leaves a double NaN as it is. Shared memory's does neither.
template <class T>
uint64_t accumulateReal(uint64_t old, uint64_t b, uint64_t, ptx::Space space)
{
    const Modes modes{space == ptx::Space::Shared ? 0u : Modes::Ftz};
    const auto value = [&](uint64_t bits) { return flushed(fromLane<T>(Lane<T>(bits)), modes); };
    if (sizeof(T) == 8 && modes.has(Modes::Ftz) && std::isunordered(value(old), value(b)))
        return std::isnan(value(b)) ? b : old;
    return toLane(finished(flushed(value(old) + value(b), modes)));
}

template <class H, bool pair>
uint64_t accumulateHalves(uint64_t old, uint64_t b, uint64_t, ptx::Space)
{
    const auto sumAt = [&](unsigned shift) {
        return narrowedTo<H>(H{uint32_t(old >> shift)}.widened() + H{uint32_t(b >> shift)}.widened()).bits << shift;
    };
    return pair ? sumAt(0) | sumAt(16) : sumAt(0);
}

template <bool leaves>
uint64_t arriveAtBarrier(uint64_t old, uint64_t count, uint64_t, ptx::Space)
{
    return barrier::afterArrival(old, uint32_t(count), leaves ? uint32_t(count) : 0);
}

} // namespace

AtomicFunction decodeAtomic(const ptx::Instruction &instruction)
{
    Form form(instruction);
    form.takeOneOf({"relaxed", "acquire", "release", "acq_rel"});
    form.takeOneOf({"cta", "gpu", "sys"});
    form.takeOneOf({"global", "shared", "shared::cta"});
    form.take("noftz");
    // These two are no PTX: they stand for an arrival at an `mbarrier`.
    if (const int arrival = form.takeOneOf({"arrive", "arrive_drop"}); arrival >= 0)
        return arrival ? arriveAtBarrier<true> : arriveAtBarrier<false>;
    const int kind = form.takeOneOf({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
    if (!(form.is("atom") || form.is("red")) || kind < 0 || !form.isSpent())
        return nullptr;
    if (ptx::isFloat(form.type()) && AtomicKind(kind) != AtomicKind::Add)
        return nullptr;

    constexpr std::make_index_sequence<size_t(AtomicKind::Decrement) + 1> kinds;
    switch (form.type()) {
    case Type::B16: return integerUpdate<uint16_t>(kind, kinds);
    case Type::B32:
    case Type::U32: return integerUpdate<uint32_t>(kind, kinds);
    case Type::B64:
    case Type::U64: return integerUpdate<uint64_t>(kind, kinds);
    case Type::S32: return integerUpdate<int32_t>(kind, kinds);
    case Type::S64: return integerUpdate<int64_t>(kind, kinds);
    case Type::F16: return accumulateHalves<Half, false>;
    case Type::F16x2: return accumulateHalves<Half, true>;
    case Type::F32: return accumulateReal<float>;
    case Type::F64: return accumulateReal<double>;
    default: return nullptr;
    }
}

} // namespace wg::cpu::isa
