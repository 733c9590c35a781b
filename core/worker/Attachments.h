#pragma once

#include "core/run/Request.h"

#include <map>

namespace wg::worker {

/// The files that a lab needs on another machine: their contents, by absolute path on this one.
using Attachments = std::map<std::string, std::string>;

inline constexpr uint64_t maxAttachedBytes = uint64_t{1} << 30;

/// The data files and local headers that the lab names by a relative path. One that is missing is left to the worker to
/// report. Throws Error if they are too large.
Attachments attachmentsOf(const run::Request &request);

} // namespace wg::worker
