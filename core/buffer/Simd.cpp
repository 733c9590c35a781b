#include "core/buffer/Simd.h"

#include <Random123/philox.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/buffer/Simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wg::buffer::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The compiler vectorises this loop, once for each target.
void randomWords(uint64_t seed, uint32_t stream, uint64_t batch, uint32_t *HWY_RESTRICT to)
{
    constexpr uint32_t counters = randomBatch / 4;
    const philox4x32_key_t key{{uint32_t(seed), uint32_t(seed >> 32)}};
    for (uint32_t i = 0; i < counters; ++i) {
        const philox4x32_ctr_t counter{{i, uint32_t(batch), uint32_t(batch >> 32), stream}};
        const philox4x32_ctr_t words = philox4x32(counter, key);
        to[i] = words.v[0];
        to[i + counters] = words.v[1];
        to[i + 2 * counters] = words.v[2];
        to[i + 3 * counters] = words.v[3];
    }
}

/// Highest power first. A fused multiply-add would round differently from a machine that has none.
template <class D, class... Rest>
HWY_INLINE hn::Vec<D> polynomial(D d, hn::Vec<D> x, float first, Rest... rest)
{
    auto sum = hn::Set(d, first);
    ((sum = hn::Add(hn::Mul(sum, x), hn::Set(d, rest))), ...);
    return sum;
}

/// Box and Muller's method, from only those operations that IEEE 754 defines to the last bit.
void normals(const uint32_t *words, float *to)
{
    const hn::CappedTag<float, 16> d;
    const hn::RebindToSigned<decltype(d)> di;
    const hn::RebindToUnsigned<decltype(d)> du;
    constexpr size_t pairs = randomBatch / 2;
    for (size_t i = 0; i < pairs; i += hn::Lanes(d)) {
        // u = m * 2^e lies in (0, 1], with m between the square roots of 1/2 and 2; ln m = 2 atanh s.
        const auto odd = hn::Or(hn::ShiftRight<1>(hn::LoadU(du, words + i)), hn::Set(du, 1));
        const auto bits = hn::BitCast(di, hn::Mul(hn::ConvertTo(d, hn::BitCast(di, odd)), hn::Set(d, 0x1p-31f)));
        const auto e = hn::ShiftRight<23>(hn::Sub(bits, hn::Set(di, 0x3f3504f3)));
        const auto m = hn::BitCast(d, hn::Sub(bits, hn::ShiftLeft<23>(e)));
        const auto s = hn::Div(hn::Sub(m, hn::Set(d, 1)), hn::Add(m, hn::Set(d, 1)));
        const auto lnM = hn::Mul(s, polynomial(d, hn::Mul(s, s), 2.f / 9, 2.f / 7, 2.f / 5, 2.f / 3, 2.f));
        const auto lnU = hn::Add(hn::Mul(hn::ConvertTo(d, e), hn::Set(d, 0.693147181f)), lnM);
        const auto radius = hn::Sqrt(hn::Mul(hn::Abs(lnU), hn::Set(d, 2)));

        // An angle in the right half of the circle; the word's lowest bit mirrors it.
        const auto word = hn::LoadU(du, words + pairs + i);
        const auto angle = hn::Mul(hn::ConvertTo(d, hn::BitCast(di, word)), hn::Set(d, 3.14159265f * 0x1p-32f));
        const auto square = hn::Mul(angle, angle);
        const auto sine =
            hn::Mul(angle, polynomial(d, square, -1.f / 39916800, 1.f / 362880, -1.f / 5040, 1.f / 120, -1.f / 6, 1.f));
        const auto cosine =
            polynomial(d, square, 1.f / 479001600, -1.f / 3628800, 1.f / 40320, -1.f / 720, 1.f / 24, -0.5f, 1.f);
        hn::StoreU(hn::Mul(radius, sine), d, to + i);
        hn::StoreU(hn::Xor(hn::Mul(radius, cosine), hn::BitCast(d, hn::ShiftLeft<31>(word))), d, to + pairs + i);
    }
}

/// Calls `step(vectors...)` over the arrays, with the last vectors padded.
template <class D, class Step, class... T>
HWY_INLINE void forEachVector(D d, size_t count, hn::TFromD<D> padding, Step step, const T *...arrays)
{
    size_t i = 0;
    for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d))
        step(hn::LoadU(d, arrays + i)...);
    const auto padded = [&](const hn::TFromD<D> *array) HWY_ATTR {
        hn::TFromD<D> lanes[hn::MaxLanes(D())];
        for (size_t lane = 0; lane < std::size(lanes); ++lane)
            lanes[lane] = i + lane < count ? array[i + lane] : padding;
        return hn::LoadU(d, lanes);
    };
    if (i < count)
        step(padded(arrays)...);
}

template <class D, class V>
HWY_INLINE hn::Vec<D> asDoubles(D d, V vector)
{
    if constexpr (std::is_same_v<hn::TFromV<V>, double>)
        return vector;
    else
        return hn::PromoteTo(d, vector);
}

void widen(const float *from, std::span<double> to)
{
    const hn::ScalableTag<double> d;
    size_t i = 0;
    for (; i + hn::Lanes(d) <= to.size(); i += hn::Lanes(d))
        hn::StoreU(hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, decltype(d)>(), from + i)), d, to.data() + i);
    std::copy(from + i, from + to.size(), to.data() + i);
}

Statistics summarize(std::span<const double> values)
{
    const hn::ScalableTag<double> d;
    using Vector = hn::Vec<decltype(d)>;
    Statistics result;
    auto low = hn::Inf(d);
    auto high = hn::Neg(low);
    auto sum = hn::Zero(d);
    uint64_t finiteCount = 0;
    forEachVector(
        d, values.size(), NAN,
        [&](Vector x) HWY_ATTR {
            const auto finite = hn::Lt(hn::Abs(x), hn::Inf(d));
            low = hn::Min(low, hn::IfThenElse(finite, x, hn::Inf(d)));
            high = hn::Max(high, hn::IfThenElse(finite, x, hn::Neg(hn::Inf(d))));
            // Scaled down, so that no sum overflows.
            sum = hn::Add(sum, hn::IfThenElseZero(finite, hn::Mul(x, hn::Set(d, 0x1p-20))));
            finiteCount += hn::CountTrue(d, finite);
        },
        values.data());
    result.finite = finiteCount;
    if (result.finite < values.size()) {
        result.nans = std::ranges::count_if(values, [](double x) { return std::isnan(x); });
        result.infinities = values.size() - result.finite - result.nans;
    }
    if (result.finite == 0)
        return result;
    result.min = hn::GetLane(hn::MinOfLanes(d, low));
    result.max = hn::GetLane(hn::MaxOfLanes(d, high));
    const double scaledSum = hn::GetLane(hn::SumOfLanes(d, sum));
    result.sum = scaledSum * 0x1p20;
    result.mean = scaledSum / double(result.finite) * 0x1p20;

    // Squares of doubles overflow and vanish unless they are brought near 1 first.
    const double unit = std::clamp(std::max(-result.min, result.max), 1e-300, 1e300);
    const auto scale = hn::Set(d, 1 / unit);
    const auto centre = hn::Mul(hn::Set(d, result.mean), scale);
    auto squares = hn::Zero(d);
    forEachVector(
        d, values.size(), NAN,
        [&](Vector x) HWY_ATTR {
            const auto away = hn::IfThenElseZero(hn::Lt(hn::Abs(x), hn::Inf(d)), hn::Sub(hn::Mul(x, scale), centre));
            squares = hn::Add(squares, hn::Mul(away, away));
        },
        values.data());
    result.deviation = unit * std::sqrt(hn::GetLane(hn::SumOfLanes(d, squares)) / double(result.finite));
    return result;
}

template <class T>
HWY_INLINE Verdict measureAs(const Pairs &pairs, Diff &diff)
{
    const Tolerance tolerance = pairs.tolerance;
    const hn::ScalableTag<double> d;
    const hn::Rebind<T, decltype(d)> dt;
    const hn::RebindToSigned<decltype(dt)> di;
    const hn::RebindToUnsigned<decltype(dt)> du;
    using Vector = hn::Vec<decltype(dt)>;
    const auto rank = [&](Vector x) HWY_ATTR {
        const auto sign = hn::BroadcastSignBit(hn::BitCast(di, x));
        return hn::Sub(hn::Xor(hn::BitCast(di, hn::Abs(x)), sign), sign);
    };
    auto good = hn::Eq(hn::Zero(d), hn::Zero(d));
    auto finite = good;
    auto maxAbs = hn::Zero(d);
    auto maxRel = hn::Zero(d);
    auto maxUlp = hn::Zero(du);
    forEachVector(
        dt, pairs.count, 0,
        [&](Vector got, Vector wanted) HWY_ATTR {
            const auto error = hn::Abs(hn::Sub(asDoubles(d, got), asDoubles(d, wanted)));
            const auto size = hn::Abs(asDoubles(d, wanted));
            const auto allowed = hn::Add(hn::Set(d, tolerance.atol), hn::Mul(hn::Set(d, tolerance.rtol), size));
            good = hn::And(good, hn::Le(error, allowed));
            finite = hn::And(finite, hn::Lt(error, hn::Inf(d)));
            maxAbs = hn::Max(maxAbs, error);
            maxRel = hn::Max(maxRel, hn::IfThenElseZero(hn::Gt(size, hn::Zero(d)), hn::Div(error, size)));
            const auto a = rank(got);
            const auto b = rank(wanted);
            maxUlp = hn::Max(maxUlp, hn::BitCast(du, hn::Sub(hn::Max(a, b), hn::Min(a, b))));
        },
        reinterpret_cast<const T *>(pairs.device), reinterpret_cast<const T *>(pairs.host));
    if (!hn::AllTrue(d, finite))
        return Verdict::NotFinite;
    diff.maxAbs = std::max(diff.maxAbs, hn::GetLane(hn::MaxOfLanes(d, maxAbs)));
    diff.maxRel = std::max(diff.maxRel, hn::GetLane(hn::MaxOfLanes(d, maxRel)));
    diff.maxUlp = std::max<uint64_t>(diff.maxUlp, hn::GetLane(hn::MaxOfLanes(du, maxUlp)));
    return hn::AllTrue(d, good) ? Verdict::AllMatch : Verdict::SomeDiffer;
}

Verdict measure(const Pairs &pairs, Diff &diff)
{
    return pairs.scalar == Scalar::F32 ? measureAs<float>(pairs, diff) : measureAs<double>(pairs, diff);
}

template <class T>
HWY_INLINE void markAs(const Pairs &pairs, uint8_t *to)
{
    const hn::CappedTag<double, 8> d;
    const hn::Rebind<T, decltype(d)> dt;
    const auto atol = hn::Set(d, pairs.tolerance.atol);
    const auto rtol = hn::Set(d, pairs.tolerance.rtol);
    forEachVector(
        dt, pairs.count, 0,
        [&](hn::Vec<decltype(dt)> device, hn::Vec<decltype(dt)> host) HWY_ATTR {
            const auto got = asDoubles(d, device);
            const auto wanted = asDoubles(d, host);
            const auto error = hn::Abs(hn::Sub(got, wanted));
            const auto close =
                hn::And(hn::Le(error, hn::Add(atol, hn::Mul(rtol, hn::Abs(wanted)))), hn::Lt(error, hn::Inf(d)));
            const auto same = hn::Or(hn::Eq(got, wanted), hn::And(hn::IsNaN(got), hn::IsNaN(wanted)));
            uint8_t bits[8];
            hn::StoreMaskBits(d, hn::Not(hn::Or(close, same)), bits);
            // Each bit becomes a byte.
            constexpr uint64_t ones = 0x0101010101010101;
            const uint64_t bytes = ((bits[0] * ones & 0x8040201008040201) + 0x7f * ones) >> 7 & ones;
            std::memcpy(to, &bytes, sizeof(bytes));
            to += hn::Lanes(d);
        },
        reinterpret_cast<const T *>(pairs.device), reinterpret_cast<const T *>(pairs.host));
}

void mark(const Pairs &pairs, uint8_t *to)
{
    pairs.scalar == Scalar::F32 ? markAs<float>(pairs, to) : markAs<double>(pairs, to);
}

} // namespace wg::buffer::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wg::buffer::simd {

HWY_EXPORT(randomWords);
HWY_EXPORT(normals);
HWY_EXPORT(widen);
HWY_EXPORT(summarize);
HWY_EXPORT(measure);
HWY_EXPORT(mark);

void randomWords(uint64_t seed, uint32_t stream, uint64_t batch, uint32_t *to)
{
    HWY_DYNAMIC_DISPATCH(randomWords)(seed, stream, batch, to);
}

void normals(const uint32_t *words, float *to)
{
    HWY_DYNAMIC_DISPATCH(normals)(words, to);
}

void widen(const float *from, std::span<double> to)
{
    HWY_DYNAMIC_DISPATCH(widen)(from, to);
}

Statistics summarize(std::span<const double> values)
{
    return HWY_DYNAMIC_DISPATCH(summarize)(values);
}

Verdict measure(const Pairs &pairs, Diff &diff)
{
    return HWY_DYNAMIC_DISPATCH(measure)(pairs, diff);
}

void mark(const Pairs &pairs, uint8_t *to)
{
    HWY_DYNAMIC_DISPATCH(mark)(pairs, to);
}

} // namespace wg::buffer::simd
#endif
