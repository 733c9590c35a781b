#pragma once

#include "core/base/Finding.h"

namespace wg::gpu {

/// What a launch that ended with this CUresult means to its author. The driver prints failed assertions among the
/// kernel's `output`; they move from there into the finding.
Finding explainFault(int error, const std::string &errorText, std::string &output);
/// The message of a finding for an illegal address.
std::string illegalAddressMessage();

} // namespace wg::gpu
