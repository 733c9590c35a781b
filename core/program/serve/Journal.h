#pragma once

#include "core/program/Execute.h"

namespace wg::program {

/// Writes down what a program does, in bounded memory: its recording, its buffers and its mistakes.
class Journal
{
public:
    /// An allocation's places in the outcome, as far as there was room.
    struct Entry {
        std::optional<uint32_t> recorded;
        std::optional<size_t> buffer;
    };

    Journal(Outcome &outcome, const ExecuteOptions &options);

    /// Makes the allocation's name unique.
    Entry open(Allocation &allocation);
    /// Does nothing if that name is taken.
    void rename(const Entry &entry, Allocation &allocation, const std::string &name);
    /// Stores what has been learnt of an allocation. `read` is called if its values are to be kept.
    void close(const Entry &entry, const Allocation &allocation, const std::function<void(std::span<std::byte>)> &read);

    /// Room for a step's data, until the next call: in the recording while that has room.
    std::span<std::byte> dataFor(Step &step);
    void add(Step step);
    void addFinding(Finding finding);
    void addMistake(const host::Place &place, std::string message, const std::string &buffer = {},
                    Severity severity = Severity::Error, FindingKind kind = FindingKind::ApiMisuse);
    /// If that line has a mistake already, counts it once more, which saves wording it again.
    bool countAgain(const host::Place &place);

    Outcome &outcome() { return m_outcome; }
    std::shared_ptr<os::Memory> newValues(uint64_t bytes) const { return std::make_shared<os::Memory>(bytes); }
    /// Room for bytes that are passing through, until the next call.
    std::span<std::byte> scratch(uint64_t bytes);

private:
    Outcome &m_outcome;
    const ExecuteOptions &m_options;
    std::map<std::string, uint64_t> m_namesakes;
    std::shared_ptr<os::Memory> m_block;
    std::unique_ptr<os::Memory> m_scratch;
    uint64_t m_blockUsed = 0;
    uint64_t m_recordedBytes = 0;
    uint64_t m_recordableBytes;
    uint64_t m_keptBytes = 0;
    bool m_isFull = false;
};

} // namespace wg::program
