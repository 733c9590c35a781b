#pragma once

#include "core/lab/Plan.h"

#include <QString>

namespace wg::ui {

/// How a launch's threads lie over the buffer that they seem meant to cover, one thread to an element.
/// Counts are doubles because a grid can have more than 2^64 threads.
struct Coverage {
    struct Axis {
        double blocks = 1;
        double blockThreads = 1;
        double elements = 1;

        double threads() const { return blocks * blockThreads; }
    };

    Axis x;
    Axis y;         ///< Trivial unless both the launch and the buffer have two dimensions.
    QString buffer; ///< Empty if the launch has no buffer of a known size.

    /// The buffer is the argument whose size is nearest to the number of threads.
    static Coverage of(const lab::Plan &plan, const lab::Launch &launch);

    bool isFlat() const { return y.threads() == 1 && y.elements == 1; }
    double spareThreads() const;
    double uncoveredElements() const;
    /// Threads, warps and what is spare, a line each.
    QString summary() const;
};

} // namespace wg::ui
