#pragma once

#include "core/buffer/View.h"

namespace wg::buffer {

/// "a[3][4]", for a flat index.
inline std::string cellName(std::string_view array, const Shape &shape, uint64_t index)
{
    return std::string(array) + subscripts(position(shape, index));
}

} // namespace wg::buffer
