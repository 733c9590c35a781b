#include "core/worker/server/HubStreams.h"

#include "core/worker/Frames.h"
#include "core/worker/remote/Messages.h"

#include <thread>

namespace wg::worker {

HubStreams::HubStreams(std::function<void(const std::optional<QByteArray> &)> take) : m_take(std::move(take))
{
    std::fputs(greeting().c_str(), m_streams.out);
    std::fflush(m_streams.out);
    std::thread(&HubStreams::read, this).detach();
    std::thread(&HubStreams::write, this).detach();
}

void HubStreams::send(std::string frame)
{
    const std::lock_guard lock(m_mutex);
    m_outbox.add(std::move(frame));
    m_filled.notify_one();
}

void HubStreams::read()
{
    try {
        QByteArray frames;
        for (FrameLength length = 0; std::fread(&length, sizeof length, 1, m_streams.in) == 1;) {
            requireIntact(length <= maxPacketBytes);
            QByteArray packet(qsizetype(length), '\0');
            if (std::fread(packet.data(), 1, length, m_streams.in) != length)
                break;
            m_hasHeard = true;
            frames += unpack(packet);
            while (const std::optional<QByteArray> payload = takePayload(frames, maxToHubBytes))
                m_take(payload);
        }
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    m_take({});
}

void HubStreams::write()
{
    for (bool isOpen = true; isOpen;) {
        std::unique_lock lock(m_mutex);
        m_filled.wait(lock, [this] { return !m_outbox.isEmpty(); });
        const QByteArray bytes = m_outbox.take();
        lock.unlock();
        const QByteArray packet = pack(bytes);
        isOpen =
            std::fwrite(packet.constData(), packet.size(), 1, m_streams.out) == 1 && std::fflush(m_streams.out) == 0;
    }
    m_take({});
}

} // namespace wg::worker
