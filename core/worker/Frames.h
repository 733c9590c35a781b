#pragma once

#include <QByteArray>

#include <optional>
#include <string>

namespace wg::worker {

// A worker's stream begins with a greeting, which is a line of text, and goes on with frames.

/// Names the protocol and the release.
std::string greeting();
/// Takes the greeting off the front of `input`, with all that precedes it, such as a login banner. Nothing if it has
/// not come yet.
std::optional<std::string> takeGreeting(QByteArray &input);
/// "0.1.0"
std::string releaseIn(const std::string &greeting);

/// A frame is its payload's length, and then the payload.
using FrameLength = uint64_t;

/// Takes a payload off the front of `input`, if a whole one is there. Throws Error if it is longer than `mostBytes`, or
/// than this machine can hold.
std::optional<QByteArray> takePayload(QByteArray &input, uint64_t mostBytes);

} // namespace wg::worker
