#pragma once

#include "ui/problems/Problem.h"

namespace wg::ui {

class Document;

/// For each `#include` of `lab` that leads to a header with a compile error, the first such error, put on that line.
/// The files of `problems` are absolute. It reads headers from disk, but only if one has an error.
Problems includeMarks(const Document &lab, const Problems &problems);

} // namespace wg::ui
