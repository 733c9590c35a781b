#pragma once

#include "core/worker/Protocol.h"

namespace wg::worker {

// Whoever shows these values indexes one of their fields by another, or counts up to one. A reader holds each value
// that it reads, wherever in a message, to the function for its type.

bool isSound(const buffer::ElementType &type);
bool isSound(const buffer::Layout &layout);
bool isSound(const device::Properties &device);
bool isSound(const run::Buffer &buffer);
bool isSound(const program::Recording &recording);
bool isSound(const replay::History &history);
bool isSound(const replay::SharedArray &array);
bool isSound(const replay::Stop &stop);

} // namespace wg::worker
