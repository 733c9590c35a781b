#pragma once

#include "core/replay/Answer.h"
#include "core/run/Report.h"

namespace wg::run {

/// A warning if the replay did not end with what the run left in the cell; otherwise empty.
std::string describeDifference(const replay::History &history, const Report &report);

} // namespace wg::run
