#pragma once

#include "core/lab/Helpers.h"
#include "core/lab/Scope.h"

namespace wg::lab {

/// The C++ of a fill or an `expect`, ready to stand in its helper kernel.
struct Formula {
    std::vector<std::string> indices;
    HelperKernel kernel;
    std::string text;
    std::set<std::string> constants; ///< Those of the scope that it uses.
    std::set<std::string> support;   ///< Definitions that it needs before the kernel.
    std::vector<Diagnostic> warnings;
    bool needsLabSource = false;
};

/// Completes a formula that has its indices and its kernel's buffer. Throws Error.
void translateFormula(const Plan &plan, const Part &value, HelperStyle style, Formula &formula);

} // namespace wg::lab
