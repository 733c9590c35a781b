#include "core/buffer/View.h"

#include "core/base/RemoteBytes.h"
#include "core/buffer/ScalarTypes.h"
#include "core/buffer/Simd.h"

namespace wg::buffer {

uint64_t elementCount(const Shape &shape)
{
    uint64_t count = shape.empty() ? 0 : 1;
    for (const uint64_t extent : shape)
        count *= extent;
    return count;
}

Shape position(const Shape &shape, uint64_t index)
{
    Shape result(shape.size());
    for (size_t axis = shape.size(); axis-- > 0;) {
        // What lies past the end stays visible in the first subscript.
        result[axis] = axis == 0 ? index : index % shape[axis];
        index /= std::max<uint64_t>(shape[axis], 1);
    }
    return result;
}

std::string subscripts(const Shape &shape)
{
    std::string text;
    for (const uint64_t extent : shape)
        text.append("[").append(std::to_string(extent)).append("]");
    return text;
}

bool View::has(uint64_t index) const
{
    return !m_remote || m_remote->has({index * type().bytes, type().bytes});
}

void View::fetchAll() const
{
    if (m_remote)
        m_remote->fetchAll();
}

Number View::value(uint64_t index, size_t component) const
{
    return load(type().components[component].scalar, at(index, component));
}

void View::read(std::span<double> to, uint64_t first, size_t component, uint64_t stride) const
{
    const Scalar scalar = type().components[component].scalar;
    const std::byte *from = at(first, component);
    const uint64_t step = stride * type().bytes;
    if (scalar == Scalar::F32 && step == sizeof(float))
        return simd::widen(reinterpret_cast<const float *>(from), to);
    withType(scalar, [=]<class T>(T) {
        for (size_t i = 0; i < to.size(); ++i)
            to[i] = double(loadAs<T>(from + i * step));
    });
}

std::string View::format(uint64_t index, size_t component, Notation notation) const
{
    return has(index) ? buffer::format(type().components[component].scalar, at(index, component), notation) : "?";
}

std::string View::format(uint64_t index) const
{
    if (type().components.size() == 1)
        return format(index, 0);
    std::string text = "{";
    for (size_t component = 0; component < type().components.size(); ++component)
        text.append(component ? ", " : "").append(format(index, component));
    return text + "}";
}

bool View::isPoison(uint64_t index, size_t component) const
{
    const std::byte *first = at(index, component);
    return std::all_of(first, first + byteSize(type().components[component].scalar),
                       [](std::byte byte) { return byte == poison; });
}

} // namespace wg::buffer
