#include "core/worker/remote/Messages.h"

#include "core/worker/Archive.h"

namespace wg::worker {

std::string frame(const ToHub &message, const Writing &writing)
{
    return frameOf(message, writing);
}

std::string frame(const FromHub &message, const Writing &writing)
{
    return frameOf(message, writing);
}

ToHub readToHub(const QByteArray &payload, const Reading &reading)
{
    return messageIn<ToHub>({payload.constData(), size_t(payload.size())}, reading);
}

FromHub readFromHub(const QByteArray &payload, const Reading &reading)
{
    return messageIn<FromHub>({payload.constData(), size_t(payload.size())}, reading);
}

} // namespace wg::worker
