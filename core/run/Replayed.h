#pragma once

#include "core/replay/Answer.h"
#include "core/run/Report.h"
#include "core/run/Request.h"

namespace wg::run {

/// What a replay of this run needs: for a program, its recording too.
Request replayRequest(Request request, const Report &report);

/// A warning if the replay did not end with what the run left in the cell; otherwise empty.
std::string describeDifference(const replay::History &history, const Report &report);

} // namespace wg::run
