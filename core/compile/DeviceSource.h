#pragma once

#include "core/compile/Compile.h"
#include "core/compile/scan/Scan.h"

namespace wg::compile {

/// What NVRTC is given of a source: its device code and what that names. The rest is spaces, so positions hold.
struct DeviceSource {
    std::string text;
    bool isMinimal = true; ///< It needs nothing that `-minimal` leaves out.
    /// Types and constants that are kept on the evidence of a name alone, and may yet be the host's.
    std::vector<const Declaration *> doubtful;
};

/// `excluded` are hidden whatever names them.
DeviceSource makeDeviceSource(const Scan &scan, const Request &request,
                              const std::unordered_set<const Declaration *> &excluded);

/// Whether this is one of the toolkit's headers that only declare what NVRTC has built in, or host functions.
bool isRuntimeHeader(std::string_view header);
/// One of those: a header of the CUDA samples whose usual helpers a program gets from us.
bool isSampleHelperHeader(std::string_view header);

} // namespace wg::compile
