#pragma once

#include "core/worker/Frames.h"
#include "core/worker/remote/Messages.h"

namespace wg::fuzz {

/// A message to or from a hub, with its buffers in it.
template <class Message>
QByteArray payloadOf(const Message &message)
{
    const worker::Writing writing{[](const run::Values &) { return std::string(); }};
    return QByteArray::fromStdString(worker::frame(message, writing)).mid(sizeof(worker::FrameLength));
}

} // namespace wg::fuzz
