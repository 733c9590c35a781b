#pragma once

#include "core/os/Process.h"
#include "core/worker/remote/Packets.h"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>

namespace wg::worker {

/// A hub's standard streams, each on a thread of its own, so that a dropped link blocks nothing else. The threads
/// never end, so neither may this.
class HubStreams
{
public:
    /// Makes this process a worker and greets. `take` gets each payload, and nothing once the link has ended, on
    /// another thread.
    explicit HubStreams(std::function<void(const std::optional<QByteArray> &payload)> take);

    void send(std::string frame);
    /// Whether anything has come since the last call.
    bool hasHeard() { return m_hasHeard.exchange(false); }

private:
    void read();
    void write();

    std::function<void(const std::optional<QByteArray> &)> m_take;
    const os::Streams m_streams = os::becomeWorker();
    std::mutex m_mutex;
    std::condition_variable m_filled;
    Outbox m_outbox;
    std::atomic<bool> m_hasHeard = false;
};

} // namespace wg::worker
