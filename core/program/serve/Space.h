#pragma once

#include "core/program/serve/Journal.h"
#include "core/program/serve/Link.h"

#include <deque>

namespace wg::program {

/// Memory that the runtime knows of. Some kinds have a host side too, which is reconciled with the device's around
/// launches: that is how managed memory is emulated on any device.
struct Block {
    enum class Kind : uint8_t {
        Device,
        Managed,    ///< Both sides have one address.
        Pinned,     ///< From cudaMallocHost. It gets a device side when a kernel is first given it.
        Registered, ///< Likewise, from cudaHostRegister.
        Variable,   ///< Its host side only names it.
        ManagedVariable,
    };

    /// A copy that may have been given a count of elements for one of bytes.
    struct Doubt {
        host::Place place;
        std::string count;
        uint64_t bytes = 0;
        uint32_t hostElementBytes = 0; ///< 0 if that is not known.
    };

    Kind kind = Kind::Device;
    Allocation allocation; ///< Its address is 0 while it has no device side.
    Journal::Entry entry;
    device::Address base = 0; ///< What to release.
    uint64_t hostAddress = 0;
    std::unique_ptr<os::Memory> shared;  ///< The host side of managed memory.
    std::unique_ptr<os::Memory> storage; ///< Its device side, on the CPU device.
    std::unique_ptr<os::Memory> agreed;  ///< What both sides held when they were last reconciled.
    bool isAhead = false;                ///< A kernel has run since then.
    bool isProtected = false;
    bool isTypedByKernel = false;
    bool isNamedByLaunch = false;
    bool isSearched = false; ///< For host pointers, since its last upload.
    bool holdsHostPointer = false;
    std::string variable; ///< Its name before that was made unique.
    int launchLine = 0;
    uint64_t copiedEnd[2] = {}; ///< How far uploads and downloads have reached.
    std::optional<Doubt> doubts[2];

    const std::string &name() const { return allocation.name; }
};

inline uint64_t alignedForMapping(uint64_t bytes)
{
    return (bytes + wgPageBytes - 1) / wgPageBytes * wgPageBytes;
}

/// A program's device memory. All that it is given outlives it. Its functions throw Refusal, and Hangup.
class Space
{
public:
    struct Rows {
        uint64_t address = 0;
        uint64_t pitch = 0;
        uint64_t limit = UINT64_MAX; ///< On the host, where the array ends if they do not fit in it.
    };

    struct PendingDownload {
        uint64_t address = 0;
        uint64_t bytes = 0;
        int line = 0;
    };

    Space(device::Device &device, Link &link, Journal &journal) : m_device(device), m_link(link), m_journal(journal) {}
    ~Space();

    Block &allocate(const Call &call, uint64_t bytes, Block::Kind kind, std::vector<uint64_t> rows = {});
    void free(const Call &call, uint64_t address);
    void pin(const Call &call, uint64_t address, uint64_t bytes, Block::Kind kind);
    void unpin(const Call &call, uint64_t address, Block::Kind kind);
    void addVariable(Allocation allocation, uint64_t hostAddress, bool isManaged);
    /// Frees everything. With `reportsLeaks`, what the program should have freed is a finding.
    void clear(bool reportsLeaks);
    /// The program has ended, or the device is ruined, so that side cannot be reached any more.
    void loseHost() { m_hasHost = false; }
    void loseDevice() { m_hasDevice = false; }

    /// These find an address one past the end too.
    Block *onDevice(uint64_t address) const { return blockAt(m_byAddress, address); }
    Block *onHost(uint64_t address) const { return blockAt(m_byHostAddress, address); }
    /// "d_a, which was freed on line 31"; empty unless the address is in memory that was freed of late.
    std::string describeFreed(uint64_t address) const;
    /// Allocations that one line makes, as in a wrapper class, are told apart by how a launch first spells them.
    void nameAfterArgument(Block &block, const std::string &argument, const std::string &field);
    /// Whether its first element has a pointer to memory that only the host can reach.
    bool holdsHostPointer(Block &block);
    /// Gives pinned memory its device side, if it has none yet.
    device::Address deviceAddress(Block &block, uint64_t hostAddress);

    /// `direction` is a cudaMemcpyKind.
    void copy(const Call &call, Rows to, Rows from, uint64_t bytes, uint64_t rows, uint64_t direction);
    void fill(const Call &call, Rows to, uint8_t value, uint64_t bytes, uint64_t rows);

    /// Before a launch: the device gets what the host has written. The host may not touch `written` until it waits.
    void lend(const Call &call, const std::vector<Block *> &written);
    /// When the host has waited: it gets what kernels have written.
    void settle();
    /// The host has touched an address without waiting. False unless that is managed or pinned memory.
    bool touch(const Call &call, uint64_t address);

    /// The host uses a `__managed__` variable, and gets what kernels have written. A read that needs that is a mistake.
    void touchVariable(const Call &call, Block &block, bool isRead);

    /// The host may not touch these, as far as they go to pinned memory, until they are released.
    void guardDownloads(std::vector<PendingDownload> downloads);
    std::vector<PendingDownload> releaseDownloads();

    /// The time that the device has spent on copies.
    double milliseconds = 0;
    /// A warning for each copy that has brought the host elements that nothing had written.
    std::vector<Diagnostic> unwrittenDownloads;

private:
    using Blocks = std::map<uint64_t, std::shared_ptr<Block>>;

    struct Freed {
        device::Address address;
        uint64_t bytes;
        std::string description;
    };

    static Block *blockAt(const Blocks &blocks, uint64_t address);
    device::Address allocateOnDevice(const Allocation &allocation, uint64_t bytes);
    void placeManaged(Block &block);
    void enter(const std::shared_ptr<Block> &block);
    void retire(std::shared_ptr<Block> block, const host::Place &place);
    void rememberFree(const Block &block, uint64_t address, int line);
    void noteUnwritten(const Step &step, const Block &block, std::span<const std::byte> data);
    void reportEarlyUse(const host::Place &place, const Block &block);
    void reportShortCopies(const Block &block);
    void protectDownloads(bool refuses);
    void touchPinned(const Call &call, const Block &block, uint64_t address);
    void reconcile(Block &block, const host::Place &place);

    Block *deviceSide(const Call &call, size_t argument, Rows rows, uint64_t bytes, uint64_t count) const;
    uint64_t hostLimit(const Call &call, size_t operand, uint64_t address, uint64_t bytes);
    void readHost(std::span<std::byte> to, Rows from, uint64_t row);
    void writeHost(Rows to, uint64_t row, std::span<const std::byte> from);
    void checkDirection(const Call &call, Rows to, Rows from, uint64_t direction);
    void noteCopy(const Call &call, Block &block, Rows rows, Rows host, uint64_t bytes, uint64_t count,
                  bool isDownload);
    void upload(Step step, Block &block, Rows to, const std::function<void(std::span<std::byte>)> &fetch);
    void download(Step step, Block &block, Rows to, Rows from);
    /// Does the work once for each run of adjacent rows, times it, and records the step.
    void carryOut(Step step, bool isContiguous, const std::function<void(uint64_t row, uint64_t bytes)> &work);

    device::Device &m_device;
    Link &m_link;
    Journal &m_journal;
    Blocks m_byAddress;
    Blocks m_byHostAddress;
    std::deque<Freed> m_freed;
    std::vector<PendingDownload> m_pendingDownloads;
    bool m_hasHost = true;
    bool m_hasDevice = true;
    bool m_isLent = false;
};

} // namespace wg::program
