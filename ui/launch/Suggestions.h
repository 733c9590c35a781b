#pragma once

#include "core/lab/Plan.h"

#include <QString>

namespace wg::ui {

// What the form of a new directive starts with.

/// `wanted`, with a number after it if a buffer or a constant has that name.
lab::Part unusedName(const lab::Plan &plan, const std::string &wanted);
/// The first buffer without a fill; empty if there is none.
lab::Part likelyOutput(const lab::Plan &plan);
/// Of the type and size of the last one.
lab::BufferDirective suggestBuffer(const lab::Plan &plan);
/// One that holds a data file. Throws Error.
lab::BufferDirective suggestBuffer(const lab::Plan &plan, const QString &labFolder, const QString &path);
/// Of the first two buffers that can be swapped, if there are any.
lab::SwapDirective suggestSwap(const lab::Plan &plan);

/// Indices of the lab's directives.
std::vector<size_t> launchDirectives(const lab::Lab &lab);
/// The first and last directive of each launch, swap or whole repeat that is in no repeat.
struct OuterSteps {
    std::vector<size_t> starts;
    std::vector<size_t> ends;
};
OuterSteps outerSteps(const lab::Lab &lab);

/// A path relative to `labFolder` if it lies inside, so that the two can move together; else an absolute one.
QString labPath(const QString &labFolder, const QString &path);

} // namespace wg::ui
