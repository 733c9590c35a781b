#pragma once

#include <QByteArray>

#include <deque>
#include <optional>
#include <string>

namespace wg::worker {

// On a link, frames are cut into packets. A packet is a frame whose payload is some compressed bytes and a line feed,
// without which srun would hold it back.

inline constexpr uint64_t maxPacketBytes = 128 << 10;

/// Frames that are waiting to be sent.
class Outbox
{
public:
    void add(std::string frame);
    bool isEmpty() const { return m_frames.empty(); }
    /// Of all that was added since it was last empty.
    double fractionTaken() const { return 1 - double(m_waitingBytes) / double(m_addedBytes); }
    uint64_t waitingBytes() const { return m_waitingBytes; }
    /// The next bytes, as many as a packet holds.
    QByteArray take();

private:
    std::deque<std::string> m_frames;
    size_t m_taken = 0; ///< Of the first.
    uint64_t m_addedBytes = 0;
    uint64_t m_waitingBytes = 0;
};

QByteArray pack(const QByteArray &bytes);
/// Of a packet's payload. Throws Error.
QByteArray unpack(const QByteArray &payload);

} // namespace wg::worker
