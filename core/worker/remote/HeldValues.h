#pragma once

#include "core/worker/remote/Mailbox.h"

namespace wg::worker {

/// Values that a hub holds for this client, with the parts of them that have been fetched.
class HeldValues : public cells::RemoteValues
{
public:
    /// The hub lets go of them when the result ends. Throws Error.
    static run::Values standIn(std::shared_ptr<Mailbox> mailbox, std::string handle, uint64_t bytes);
    /// Null for values of this machine.
    static HeldValues *behind(const run::Values &values) { return static_cast<HeldValues *>(of(values)); }
    /// A recording stays with the hub too, and has one block of data that stands for it. Null for any other request.
    static HeldValues *behindRecording(const run::Request &request);

    HeldValues(std::shared_ptr<Mailbox> mailbox, std::string handle, const std::shared_ptr<os::Memory> &memory);
    ~HeldValues() override;

    const Mailbox &mailbox() const { return *m_mailbox; }
    const std::string &handle() const { return m_handle; }
    /// Throws Error if they do not fit.
    void store(uint64_t offset, std::span<const char> bytes);

    void fetchAll() override;
    const void *machine() const override { return m_mailbox.get(); }
    bool has(ByteRange range) const override;
    void fetch(const std::vector<run::Values> &values, const std::vector<ByteRange> &ranges,
               const std::stop_token &stop) override;
    cells::Answer ask(const cells::Plane &plane, const cells::Query &query, const std::stop_token &stop) override;

private:
    void fetchAtOnce(const BytesQuestion &question, const std::stop_token &stop);

    std::shared_ptr<Mailbox> m_mailbox;
    std::string m_handle;
    std::weak_ptr<os::Memory> m_memory; ///< It owns this.
    mutable std::mutex m_mutex;
    std::map<uint64_t, uint64_t> m_present; ///< The end of each stretch, by its start. No two touch.
};

} // namespace wg::worker
