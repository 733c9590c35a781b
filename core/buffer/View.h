#pragma once

#include "core/buffer/Element.h"

#include <span>

namespace wg {
class RemoteBytes;
}

namespace wg::buffer {

/// The extents of a row-major array, first dimension first.
using Shape = std::vector<uint64_t>;

inline constexpr size_t maxDimensions = 4;

uint64_t elementCount(const Shape &shape);
/// The position of a flat index, one number per dimension.
Shape position(const Shape &shape, uint64_t index);
/// "[3][4]", for a shape or a position.
std::string subscripts(const Shape &shape);

struct Layout {
    ElementType type;
    Shape shape;

    uint64_t count() const { return elementCount(shape); }
    uint64_t bytes() const { return count() * type.bytes; }

    bool operator==(const Layout &) const = default;
};

/// Every byte of a buffer without a fill starts as this, so that what was never written can be told.
inline constexpr std::byte poison{0xCD};

/// Typed access to bytes. It owns neither them nor the layout; any number of threads may read at once.
/// Of bytes on another machine, read only the elements that it has(). The others are formatted as "?".
class View
{
public:
    View(const Layout &layout, const std::byte *data, RemoteBytes *remote = nullptr)
        : m_layout(&layout), m_data(data), m_remote(remote)
    {}

    const Layout &layout() const { return *m_layout; }
    const ElementType &type() const { return m_layout->type; }
    bool has(uint64_t index) const;
    /// These two wait for another machine's bytes, and throw Error if some cannot be had.
    void fetchAll() const;
    const std::byte *data() const
    {
        fetchAll();
        return m_data;
    }
    const std::byte *at(uint64_t index, size_t component = 0) const
    {
        return m_data + index * type().bytes + type().components[component].offset;
    }

    Number value(uint64_t index, size_t component = 0) const;
    /// One component of the elements `first`, `first + stride`, ...: far quicker than a `value` each.
    void read(std::span<double> to, uint64_t first, size_t component = 0, uint64_t stride = 1) const;
    std::string format(uint64_t index, size_t component, Notation notation = Notation::Decimal) const;
    /// The whole element: "1.5", or "{1, 2, 3}".
    std::string format(uint64_t index) const;
    /// Whether the component holds the poison. One of 1 or 2 bytes may well do so by chance.
    bool isPoison(uint64_t index, size_t component = 0) const;

private:
    const Layout *m_layout;
    const std::byte *m_data;
    RemoteBytes *m_remote;
};

} // namespace wg::buffer
