#include "core/cpu/isa/Form.h"
#include "core/cpu/isa/WarpRow.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/isa/Shuffle.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wg::cpu::isa::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// In the order of the modifiers.
enum ShuffleMode { Up, Down, Butterfly, Index };

/// The lane to read, and whether it is in range.
template <ShuffleMode mode, class D>
HWY_INLINE hn::Mask<D> findSources(D d, hn::Vec<D> lane, hn::Vec<D> b, hn::Vec<D> c, hn::Vec<D> &source)
{
    const auto laneMask = hn::Set(d, 31);
    const auto offset = hn::And(b, laneMask);
    const auto segment = hn::And(hn::ShiftRight<8>(c), laneMask);
    const auto first = hn::And(lane, segment);
    const auto bound = hn::Or(first, hn::AndNot(segment, hn::And(c, laneMask)));
    const auto wanted = mode == Up          ? hn::Sub(lane, offset)
                        : mode == Down      ? hn::Add(lane, offset)
                        : mode == Butterfly ? hn::Xor(lane, offset)
                                            : hn::Or(first, hn::AndNot(segment, offset));
    const auto outside = mode == Up ? hn::Lt(wanted, bound) : hn::Gt(wanted, bound);
    source = hn::IfThenElse(outside, lane, wanted);
    return hn::Not(outside);
}

template <ShuffleMode mode>
unsigned sourceLane(unsigned lane, uint32_t b, uint32_t c, uint32_t)
{
    const hn::CappedTag<int32_t, 1> d;
    auto source = hn::Zero(d);
    findSources<mode>(d, hn::Set(d, lane), hn::Set(d, b), hn::Set(d, c), source);
    return hn::GetLane(source);
}

template <class D>
HWY_INLINE hn::Vec<D> gatherLanes(D d, const int32_t *values, hn::Vec<D> source)
{
    constexpr int width = hn::MaxLanes(D());
    if constexpr (width < 8) {
        return hn::GatherIndex(d, values, source);
    } else {
        const auto within = hn::IndicesFromVec(d, hn::And(source, hn::Set(d, width - 1)));
        auto result = hn::TableLookupLanes(hn::LoadU(d, values), within);
#pragma GCC unroll 4
        for (int part = width; part < 32; part += width)
            result = hn::IfThenElse(hn::Gt(source, hn::Set(d, part - 1)),
                                    hn::TableLookupLanes(hn::LoadU(d, values + part), within), result);
        return result;
    }
}

template <ShuffleMode mode>
void shuffle(void *const *outputs, const void *const *inputs, uint32_t lanes, uint32_t hasPredicate)
{
    alignas(64) static constexpr int32_t numbers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                                      16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    const hn::CappedTag<int32_t, 16> d;
    const auto row = [&](unsigned input) { return static_cast<const int32_t *>(inputs[input]); };
    uint32_t inRange = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < 32; at += hn::Lanes(d)) {
        auto source = hn::Zero(d);
        const auto found = findSources<mode>(d, hn::Load(d, numbers + at), hn::LoadU(d, row(1) + at),
                                             hn::LoadU(d, row(2) + at), source);
        int32_t *to = static_cast<int32_t *>(outputs[0]) + at;
        auto result = gatherLanes(d, row(0), source);
        uint8_t bits[8] = {uint8_t(lanes >> at), uint8_t(lanes >> at >> 8)};
        if (lanes != ~0u)
            result = hn::IfThenElse(hn::LoadMaskBits(d, bits), result, hn::LoadU(d, to));
        hn::StoreU(result, d, to);
        hn::StoreMaskBits(d, found, bits);
        inRange |= uint32_t(hn::Lanes(d) > 8 ? bits[0] | bits[1] << 8 : bits[0]) << at;
    }
    if (hasPredicate)
        writePredicates(outputs[1], inRange, lanes);
}

} // namespace

void setShuffleFunctions(WarpOperation &operation, int mode)
{
    operation.apply = std::array{shuffle<Up>, shuffle<Down>, shuffle<Butterfly>, shuffle<Index>}[mode];
    operation.sourceLane = std::array{sourceLane<Up>, sourceLane<Down>, sourceLane<Butterfly>, sourceLane<Index>}[mode];
}

} // namespace wg::cpu::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wg::cpu::isa {

HWY_EXPORT(setShuffleFunctions);

std::optional<WarpOperation> decodeShuffle(Form &form)
{
    const int mode = form.takeOneOf({"up", "down", "bfly", "idx"});
    if (mode < 0)
        return {};
    WarpOperation operation{{{Type::B32}, {Type::B32, Type::B32, Type::B32}}};
    if (form.valueCount(0) == 2) {
        operation.signature.outputs.push_back(Type::Pred);
        operation.variant = 1;
    }
    HWY_DYNAMIC_DISPATCH(setShuffleFunctions)(operation, mode);
    return operation;
}

} // namespace wg::cpu::isa
#endif
