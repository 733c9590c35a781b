#include "core/worker/remote/Packets.h"

#include "core/worker/Frames.h"
#include "core/worker/Protocol.h"

#include <QtEndian>

namespace wg::worker {
namespace {

constexpr qsizetype packedBytes = 64 << 10;

} // namespace

void Outbox::add(std::string frame)
{
    m_addedBytes = (isEmpty() ? 0 : m_addedBytes) + frame.size();
    m_waitingBytes += frame.size();
    m_frames.push_back(std::move(frame));
}

QByteArray Outbox::take()
{
    QByteArray bytes;
    while (!m_frames.empty() && bytes.size() < packedBytes) {
        const std::string_view part = std::string_view(m_frames.front()).substr(m_taken, packedBytes - bytes.size());
        bytes.append(part.data(), qsizetype(part.size()));
        m_taken += part.size();
        if (m_taken == m_frames.front().size()) {
            m_frames.pop_front();
            m_taken = 0;
        }
    }
    m_waitingBytes -= bytes.size();
    return bytes;
}

QByteArray pack(const QByteArray &bytes)
{
    const QByteArray payload = qCompress(bytes, 1) + '\n';
    const FrameLength length = payload.size();
    return QByteArray(reinterpret_cast<const char *>(&length), sizeof length) + payload;
}

QByteArray unpack(const QByteArray &payload)
{
    // Qt puts the length first.
    requireIntact(payload.size() > 5 && qFromBigEndian<quint32>(payload.constData()) <= packedBytes);
    QByteArray bytes = qUncompress(payload.chopped(1));
    requireIntact(!bytes.isEmpty() && bytes.size() <= packedBytes);
    return bytes;
}

} // namespace wg::worker
