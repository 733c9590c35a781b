#include "core/buffer/Fill.h"

#include "core/buffer/Parallel.h"
#include "core/buffer/ScalarTypes.h"
#include "core/buffer/Simd.h"

#include <hwy/base.h>

namespace wg::buffer {
namespace {

using simd::randomBatch;

/// One batch of a fill's sequence. A buffer takes the sequence component by component, element by element.
class FillBatch
{
public:
    FillBatch(const Fill &fill, uint64_t batch, bool hasDoubles) : m_fill(fill), m_first(batch * randomBatch)
    {
        if (fill.kind == Fill::Kind::Iota)
            return;
        simd::randomWords(fill.seed, 0, batch, m_high);
        if (hasDoubles || fill.kind == Fill::Kind::Randint)
            simd::randomWords(fill.seed, 1, batch, m_low);
        if (fill.kind == Fill::Kind::Randn)
            simd::normals(m_high, m_normals);
    }

    /// Writes `count` of its numbers from `first` on, side by side.
    void write(Scalar scalar, std::byte *to, size_t first, size_t count) const
    {
        const auto each = [&](auto valueAt) { storeEach(scalar, to, byteSize(scalar), count, valueAt); };
        const uint32_t *high = m_high + first;
        const uint32_t *low = m_low + first;
        const float *normals = m_normals + first;
        const auto word = [=](size_t i) { return uint64_t{high[i]} << 32 | low[i]; };
        if (m_fill.kind == Fill::Kind::Iota) {
            each([start = m_first + first](size_t i) { return int64_t(start + i); });
        } else if (m_fill.kind == Fill::Kind::Randint) {
            each([word, start = uint64_t(m_fill.low), range = uint64_t(m_fill.high) - uint64_t(m_fill.low)](size_t i) {
                uint64_t step = 0;
                hwy::Mul128(word(i), range, &step);
                return int64_t(start + step);
            });
        } else if (m_fill.kind == Fill::Kind::Rand && scalar == Scalar::F64) {
            each([=](size_t i) { return double(int64_t(word(i) >> 11)) * 0x1p-53; });
        } else if (m_fill.kind == Fill::Kind::Rand) {
            const int bits = randomBits(scalar);
            each([=, unit = 1.0f / float(1 << bits)](size_t i) { return float(int(high[i] >> (32 - bits))) * unit; });
        } else if (scalar == Scalar::F64) {
            // The float's value, with the digits that a float lacks drawn too.
            each([=](size_t i) { return normals[i] * (1 + int32_t(low[i]) * 0x1p-57); });
        } else if (scalar == Scalar::F32) {
            std::memcpy(to, normals, count * sizeof(float));
        } else {
            each([=](size_t i) { return normals[i]; });
        }
    }

private:
    const Fill &m_fill;
    uint64_t m_first;
    uint32_t m_high[randomBatch];
    uint32_t m_low[randomBatch];
    float m_normals[randomBatch];
};

void repeatElement(const Layout &layout, std::byte *to, const std::vector<std::byte> &element)
{
    forEachChunk(layout.count(), chunkElements, [&](uint64_t begin, uint64_t end) {
        std::byte *chunk = to + begin * element.size();
        const uint64_t bytes = (end - begin) * element.size();
        std::ranges::copy(element, chunk);
        for (uint64_t done = element.size(); done < bytes; done *= 2)
            std::memcpy(chunk + done, chunk, std::min(done, bytes - done));
    });
}

void writeSequence(const Layout &layout, std::byte *to, const Fill &fill)
{
    const std::vector<Component> &components = layout.type.components;
    const std::optional<Scalar> uniform = layout.type.uniformScalar();
    const bool hasDoubles = std::ranges::count(components, Scalar::F64, &Component::scalar) > 0;
    forEachChunk(layout.count() * components.size(), chunkElements, [&](uint64_t begin, uint64_t end) {
        for (uint64_t first = begin; first < end; first += randomBatch) {
            const FillBatch batch(fill, first / randomBatch, hasDoubles);
            const size_t count = std::min<uint64_t>(randomBatch, end - first);
            if (uniform) {
                batch.write(*uniform, to + first * byteSize(*uniform), 0, count);
                continue;
            }
            for (size_t i = 0; i < count; ++i) {
                const Component &component = components[(first + i) % components.size()];
                batch.write(component.scalar,
                            to + (first + i) / components.size() * layout.type.bytes + component.offset, i, 1);
            }
        }
    });
}

} // namespace

void fill(const Layout &layout, std::byte *to, const Fill &fill)
{
    const std::vector<Component> &components = layout.type.components;
    std::vector<std::byte> element(layout.type.bytes, fill.kind == Fill::Kind::Poison ? poison : std::byte{0});
    switch (fill.kind) {
    case Fill::Kind::Constant:
        for (const Component &component : components)
            store(component.scalar, element.data() + component.offset, fill.values.at(0));
        [[fallthrough]];
    case Fill::Kind::Poison: return repeatElement(layout, to, element);
    case Fill::Kind::List:
        repeatElement(layout, to, element);
        for (size_t i = 0; i < std::min<uint64_t>(fill.values.size(), layout.count() * components.size()); ++i) {
            const Component &component = components[i % components.size()];
            store(component.scalar, to + i / components.size() * layout.type.bytes + component.offset, fill.values[i]);
        }
        return;
    default:
        if (!layout.type.uniformScalar())
            repeatElement(layout, to, element); // For the padding.
        writeSequence(layout, to, fill);
    }
}

} // namespace wg::buffer
