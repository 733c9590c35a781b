#pragma once

#include "core/lab/Expression.h"
#include "core/lab/Plan.h"

// The evaluation of launches and host calls. It throws as Environment does.

namespace wg::lab {

/// The name of a kernel or a function, with the values of the consts in its template arguments.
std::string calledName(const Environment &environment, const Part &name);
std::vector<Argument> evaluateArguments(const Environment &environment, const std::vector<Part> &arguments);
/// Fills in the sizes and the arguments.
void evaluateLaunch(const Environment &environment, const LaunchDirective &directive, Launch &launch);
/// The index of a repeat's `end`, or the size if it has none.
size_t matchingEnd(const std::vector<Directive> &directives, size_t repeat);
int64_t evaluateCount(const Environment &environment, const RepeatDirective &repeat);

} // namespace wg::lab
