#pragma once

#include "core/replay/Answer.h"
#include "core/run/Report.h"
#include "core/run/Request.h"

namespace wg::run {

/// What a replay of this run needs: for a program, its recording too.
Request replayRequest(Request request, const Report &report);

/// Null unless the cell is in one of the report's buffers.
const Buffer *bufferWith(const replay::Cell &cell, const Report &report);

/// A warning if the replay did not end with what the run left in the cell; otherwise empty, as it is for a remote
/// cell that has not been fetched.
std::string describeDifference(const replay::History &history, const Report &report);

} // namespace wg::run
