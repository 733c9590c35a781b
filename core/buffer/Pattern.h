#pragma once

#include "core/buffer/Diff.h"

namespace wg::buffer {

/// What the wrong cells of a buffer have in common.
struct Pattern {
    enum class Kind : uint8_t { NeverWritten, Tail, Head, Edge, Transposed, Rounding, Shifted, Scaled, NotFinite };

    Kind kind = Kind::NeverWritten;
    std::string message; ///< Whole sentences, with a hint if the evidence supports one.

    bool operator==(const Pattern &) const = default;
};

/// The kind's name in reports, such as "never-written".
std::string_view name(Pattern::Kind kind);

/// Nothing unless every wrong cell fits the pattern. `before` is what the buffer held before the first launch, or
/// null if that was the poison.
std::optional<Pattern> findPattern(std::string_view bufferName, const View &device, const View &host,
                                   const std::byte *before, const Diff &diff);

} // namespace wg::buffer
