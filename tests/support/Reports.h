#pragma once

#include "core/run/Report.h"

#include <functional>

namespace wg::test {

/// The number for each component of each element, counted through. Nothing leaves it unwritten.
using Numbers = std::function<std::optional<buffer::Number>(uint64_t)>;

/// A buffer as a run would report it. It had no fill, and is compared if `host` is given.
run::Buffer makeBuffer(const std::string &name, const buffer::Layout &layout, const Numbers &device,
                       const Numbers &host = {});
/// Of a built-in type, such as "float4".
buffer::Layout layoutOf(const char *type, const buffer::Shape &shape);
/// Of one launch on the CPU device.
run::Report makeReport(std::vector<run::Buffer> buffers);

/// 0, 1, 2, ... except for these.
Numbers counting(std::map<uint64_t, std::optional<double>> exceptions = {});

} // namespace wg::test
