#pragma once

#include "core/run/Report.h"
#include "core/run/Request.h"

namespace wg::exchange {

/// Writes a PyCUDA script if the path ends in `.py`, and else a program for nvcc. Either fills the buffers, launches,
/// compares, and ends with status 1 after a mismatch. The values of each `file` go beside it, as plain binary.
/// The compilation is the request's. Returns the paths that it wrote. Throws Error, also for the lab's own path.
std::vector<std::string> exportLab(const run::Request &request, const run::Compilation &compilation,
                                   const std::string &path);

/// Throws Error, and then leaves an existing file as it was.
void saveFile(const std::string &path, std::string_view bytes);

} // namespace wg::exchange
