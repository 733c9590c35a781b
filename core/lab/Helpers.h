#pragma once

#include "core/lab/Plan.h"

namespace wg::lab {

/// Computes one C++ fill or one `expect`. Its arguments are the output's address, and then each input's.
struct HelperKernel {
    std::string symbol;
    bool isFill = false; ///< The output is the buffer's initial values; else the host's values for it.
    size_t buffer = 0;
    std::vector<size_t> inputs; ///< Buffers, as they are before the first launch.
    Dim3 grid;
    Dim3 block;
    int line = 0;
};

/// CUDA source for the CPU device. Its `#line`s and spacing put each diagnostic and fault at the directive's own line
/// and column.
struct Helpers {
    std::string source;
    /// It uses the lab's types or functions: compile it after the lab's device code. Otherwise compile it alone; it
    /// then stays the same while the user edits kernels.
    bool needsLabSource = false;
    std::vector<HelperKernel> kernels; ///< Run them in this order, after the other fills. Fills come first.
};

enum class HelperStyle : uint8_t {
    Placed,
    Exported, ///< For people to read: without `#line`s, and always after the lab's source.
};

/// The plan has no errors.
Helpers makeHelpers(const Plan &plan, HelperStyle style = HelperStyle::Placed);
/// What is wrong with their C++ that takes no compiler to see. It is in the diagnostics of a plan already.
std::vector<Diagnostic> checkHelpers(const Plan &plan);

} // namespace wg::lab
