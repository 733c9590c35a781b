#pragma once

#include "core/base/Diagnostic.h"

#include <algorithm>

namespace wg {

/// Among diagnostics or findings; null if none is an error.
template <class Problem>
const Problem *firstError(const std::vector<Problem> &problems)
{
    const auto found = std::ranges::find(problems, Severity::Error, &Problem::severity);
    return found == problems.end() ? nullptr : &*found;
}

inline void throwFirstError(const std::vector<Diagnostic> &diagnostics)
{
    if (const Diagnostic *error = firstError(diagnostics))
        throw Error(*error);
}

} // namespace wg
