#pragma once

#include "core/buffer/View.h"

namespace wg::buffer {

// Paths are UTF-8, and their extension names the format. Any thread may call these. Each throws an Error that names
// the file and the cause.

/// The shape that the file gives a buffer of this type.
Shape readShape(const std::string &path, const ElementType &type);
/// Writes `layout.bytes()` bytes: the file's numbers converted to the layout's type, unscaled.
void readFile(const std::string &path, const Layout &layout, std::byte *to);
/// The type and shape that suit the file best.
Layout suggestLayout(const std::string &path);
/// As CSV or PNG if the extension says so, else as NPY. A failure leaves an existing file as it was.
void writeFile(const std::string &path, const View &view);

} // namespace wg::buffer
