#include "core/buffer/Diff.h"

#include "core/buffer/Parallel.h"
#include "core/buffer/ScalarTypes.h"
#include "core/buffer/Simd.h"

#include <hwy/base.h>

namespace wg::buffer {
namespace {

/// Short, so that one wrong cell sends few others down the slow path.
constexpr uint64_t compareRun = 2048;
constexpr size_t mostSimdComponents = 4;

template <class T>
HWY_INLINE uint64_t stepsApart(T a, T b)
{
    const auto rank = [](T value) {
        if constexpr (isReal<T>) {
            using Bits =
                std::conditional_t<sizeof(T) == 2, int16_t, std::conditional_t<sizeof(T) == 4, int32_t, int64_t>>;
            const auto bits = std::bit_cast<Bits>(value);
            const int64_t size = bits & std::numeric_limits<Bits>::max();
            const int64_t sign = int64_t{bits} >> 63;
            return (size ^ sign) - sign;
        } else {
            return widen(value);
        }
    };
    const auto x = rank(a);
    const auto y = rank(b);
    const uint64_t flip = 0 - uint64_t(x < y); // A branch here would be guessed wrong half the time.
    return ((uint64_t(x) - uint64_t(y)) ^ flip) - flip;
}

/// Counts the pair in `diff`, and says whether it matches.
template <class T>
HWY_INLINE bool comparePair(T device, T host, Tolerance tolerance, Diff &diff)
{
    const auto got = double(device);
    const auto wanted = double(host);
    if (isReal<T> && !(std::isfinite(got) && std::isfinite(wanted))) {
        diff.deviceNans += std::isnan(got);
        diff.deviceInfinities += std::isinf(got);
        diff.hostNans += std::isnan(wanted);
        diff.hostInfinities += std::isinf(wanted);
        return got == wanted || (std::isnan(got) && std::isnan(wanted));
    }
    const uint64_t steps = stepsApart(device, host);
    // Two 64-bit integers can differ by less than a double shows.
    const double error = isReal<T> ? std::abs(got - wanted) : double(steps);
    diff.maxAbs = std::max(diff.maxAbs, error);
    if (wanted != 0)
        diff.maxRel = std::max(diff.maxRel, error / std::abs(wanted));
    diff.maxUlp = std::max(diff.maxUlp, steps);
    return error <= tolerance.atol + tolerance.rtol * std::abs(wanted);
}

void addErrors(Diff &whole, const Diff &part)
{
    whole.mismatches += part.mismatches;
    if (!whole.firstIndex)
        whole.firstIndex = part.firstIndex;
    whole.maxAbs = std::max(whole.maxAbs, part.maxAbs);
    whole.maxRel = std::max(whole.maxRel, part.maxRel);
    whole.maxUlp = std::max(whole.maxUlp, part.maxUlp);
    whole.deviceNans += part.deviceNans;
    whole.deviceInfinities += part.deviceInfinities;
    whole.hostNans += part.hostNans;
    whole.hostInfinities += part.hostInfinities;
}

/// The run as one array for the SIMD loops, if it is one.
std::optional<simd::Pairs> asPairs(uint64_t first, size_t count, const View &device, const View &host,
                                   std::span<const Tolerance> tolerances)
{
    const std::optional<Scalar> scalar = device.type().uniformScalar();
    if ((scalar != Scalar::F32 && scalar != Scalar::F64) || tolerances.size() > mostSimdComponents ||
        size_t(std::ranges::count(tolerances, tolerances[0])) < tolerances.size())
        return {};
    return simd::Pairs{*scalar, device.at(first), host.at(first), count * tolerances.size(), tolerances[0]};
}

void markPairs(std::span<uint8_t> marks, const simd::Pairs &pairs)
{
    uint8_t each[compareRun * mostSimdComponents + 8];
    simd::mark(pairs, each);
    const size_t components = pairs.count / marks.size();
    if (components == 1)
        std::memcpy(marks.data(), each, marks.size());
    for (size_t i = 0; components > 1 && i < marks.size(); ++i)
        marks[i] = *std::max_element(each + i * components, each + (i + 1) * components);
}

/// Like markMismatches, for one run, and it adds to `diff` if it measures. Returns false, and leaves the marks alone,
/// if it is sure that all match.
template <bool measures>
bool markRun(std::span<uint8_t> marks, uint64_t first, const View &device, const View &host,
             std::span<const Tolerance> tolerances, Diff &diff)
{
    const ElementType &type = device.type();
    if (const std::optional<simd::Pairs> pairs = asPairs(first, marks.size(), device, host, tolerances)) {
        const simd::Verdict verdict = measures ? simd::measure(*pairs, diff) : simd::Verdict::SomeDiffer;
        if (verdict == simd::Verdict::SomeDiffer)
            markPairs(marks, *pairs);
        if (verdict != simd::Verdict::NotFinite)
            return verdict == simd::Verdict::SomeDiffer;
    } else if (!measures || std::ranges::none_of(type.components, isFloat, &Component::scalar)) {
        if (std::memcmp(device.data() + first * type.bytes, host.data() + first * type.bytes,
                        marks.size() * type.bytes) == 0)
            return false;
    }
    std::ranges::fill(marks, 0);
    for (size_t component = 0; component < tolerances.size(); ++component) {
        const std::byte *got = device.at(first, component);
        const std::byte *wanted = host.at(first, component);
        withType(type.components[component].scalar, [&, marks, got, wanted, stride = type.bytes,
                                                     tolerance = tolerances[component]]<class T>(T) {
            Diff run; // Local, so that it stays in registers, or is not worked out at all.
            for (size_t i = 0; i < marks.size(); ++i)
                marks[i] |= !comparePair(loadAs<T>(got + i * stride), loadAs<T>(wanted + i * stride), tolerance, run);
            if constexpr (measures)
                addErrors(diff, run);
        });
    }
    return true;
}

Tolerance settleTolerance(const View &host, size_t component, const ToleranceRequest &request)
{
    const Scalar scalar = host.type().components[component].scalar;
    const double rtol = request.rtol.value_or(defaultRtol(scalar));
    if (request.atol || rtol == 0 || !isFloat(scalar))
        return {rtol, request.atol.value_or(0)};
    return {rtol, rtol * statistics(host, component).rms};
}

std::vector<Tolerance> settleTolerances(const View &host, const ToleranceRequest &request)
{
    const size_t count = host.type().components.size();
    std::vector<Tolerance> tolerances;
    if (const std::optional<Scalar> scalar = host.type().uniformScalar(); scalar && !host.type().isStruct) {
        const Layout flat{scalarType(*scalar), {host.layout().count() * count}};
        tolerances.assign(count, settleTolerance({flat, host.data()}, 0, request));
    }
    // A struct's fields have their own units: a mass must not loosen a position.
    while (tolerances.size() < count)
        tolerances.push_back(settleTolerance(host, tolerances.size(), request));
    return tolerances;
}

} // namespace

double defaultRtol(Scalar scalar)
{
    switch (scalar) {
    case Scalar::F16: return 2e-3;
    case Scalar::BF16: return 2e-2;
    case Scalar::F32: return 1e-5;
    case Scalar::F64: return 1e-12;
    default: return 0;
    }
}

Diff compare(const View &device, const View &host, const ToleranceRequest &request)
{
    Diff diff;
    diff.elements = device.layout().count();
    diff.tolerances = settleTolerances(host, request);
    const auto parts = mapChunks(diff.elements, chunkElements, [&](uint64_t begin, uint64_t end) {
        Diff part;
        uint8_t storage[compareRun];
        for (; begin < end; begin += compareRun) {
            const std::span marks(storage, std::min(compareRun, end - begin));
            if (!markRun<true>(marks, begin, device, host, diff.tolerances, part))
                continue;
            part.mismatches += std::ranges::count(marks, 1);
            if (part.mismatches && !part.firstIndex)
                part.firstIndex = begin + (std::ranges::find(marks, 1) - marks.begin());
        }
        return part;
    });
    for (const Diff &part : parts)
        addErrors(diff, part);
    return diff;
}

void markMismatches(std::span<uint8_t> to, uint64_t first, const View &device, const View &host,
                    std::span<const Tolerance> tolerances)
{
    Diff unused;
    for (size_t done = 0; done < to.size(); done += compareRun) {
        const auto marks = to.subspan(done, std::min<size_t>(compareRun, to.size() - done));
        if (!markRun<false>(marks, first + done, device, host, tolerances, unused))
            std::ranges::fill(marks, 0);
    }
}

bool matches(Scalar scalar, const std::byte *device, const std::byte *host, Tolerance tolerance)
{
    Diff unused;
    return withType(scalar,
                    [&]<class T>(T) { return comparePair(loadAs<T>(device), loadAs<T>(host), tolerance, unused); });
}

uint64_t ulpDistance(Scalar scalar, const std::byte *a, const std::byte *b)
{
    return withType(scalar, [&]<class T>(T) { return stepsApart(loadAs<T>(a), loadAs<T>(b)); });
}

} // namespace wg::buffer
