#pragma once

#include "core/lab/Plan.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace wg::lab {

inline std::string describe(const Diagnostic &diagnostic)
{
    return std::to_string(diagnostic.line) + ":" + std::to_string(diagnostic.column) + ": " + diagnostic.message;
}

/// Of a lab that should have no errors.
inline Plan planOf(const std::string &source, const Context &context = {})
{
    Plan plan = resolve(parse(source), context);
    for (const Diagnostic &diagnostic : plan.diagnostics)
        EXPECT_NE(diagnostic.severity, Severity::Error) << describe(diagnostic) << "\n" << source;
    return plan;
}

template <class Work>
std::string errorOf(Work work)
{
    try {
        work();
        return "no error";
    } catch (const Error &error) {
        return describe(error.diagnostic());
    }
}

#define EXPECT_STARTS(text, start) EXPECT_EQ(std::string(text).substr(0, std::string_view(start).size()), start)

} // namespace wg::lab
