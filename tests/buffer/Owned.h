#pragma once

#include "core/buffer/Fill.h"

namespace wg::buffer {

/// A buffer with its bytes.
struct Owned {
    Layout layout;
    std::vector<std::byte> bytes;

    Owned(const ElementType &type, Shape shape, const Fill &how = {})
        : layout{type, std::move(shape)}, bytes(layout.bytes())
    {
        fill(layout, bytes.data(), how);
    }
    Owned(std::string_view type, Shape shape, const Fill &how = {}) : Owned(*builtinType(type), std::move(shape), how)
    {}

    View view() const { return {layout, bytes.data()}; }
    double operator[](uint64_t index) const { return toDouble(view().value(index)); }

    void set(uint64_t index, const Number &number, size_t component = 0)
    {
        store(layout.type.components[component].scalar, &bytes[view().at(index, component) - bytes.data()], number);
    }

    std::vector<double> numbers() const
    {
        std::vector<double> all;
        for (uint64_t index = 0; index < layout.count(); ++index) {
            for (size_t component = 0; component < layout.type.components.size(); ++component)
                all.push_back(toDouble(view().value(index, component)));
        }
        return all;
    }
};

inline ElementType particleType()
{
    return {"Particle", 24, {{"tag", Scalar::U8, 0}, {"mass", Scalar::F64, 8}, {"x", Scalar::F32, 16}}, true};
}

} // namespace wg::buffer
