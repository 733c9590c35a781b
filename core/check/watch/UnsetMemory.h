#pragma once

#include "core/check/watch/UnsetRegisters.h"

namespace wg::check {

/// Follows uninitialised bytes between a block's registers and memory.
class UnsetMemory
{
public:
    UnsetMemory(WatchedBlock &block, UnsetRegisters &registers);

    void start();
    /// A function's frame is new.
    void enter(const cpu::Op &op, const cpu::LaneMask &lanes);
    void access(const cpu::Access &access, Array &array);
    void accessLocal(const cpu::Access &access);
    /// A store that was not made must not cause a second finding.
    void excuse(const cpu::BadAccess &access);

private:
    struct Stored {
        uint32_t bytes = 0; ///< A bit for each that is unset.
        Origin origin;
    };

    void load(const cpu::Access &access, const SetBytes &set);
    void loadUnset(const cpu::Access &access, unsigned lane, uint32_t bytes);
    void storeUnset(const cpu::Access &access, Array &array);
    void update(const cpu::Access &access, SetBytes &set);
    cpu::LaneMask lanesStoringUnset(const cpu::Access &access) const;
    Stored storedBy(const cpu::Op &op, unsigned lane) const;
    void remember(const cpu::Access &access, unsigned lane, const Stored &stored);
    Origin originOf(const cpu::Access &access, unsigned lane, uint32_t bytes) const;
    cpu::LaneMask *stack() const { return reinterpret_cast<cpu::LaneMask *>(m_stack.data()); }

    WatchedBlock &m_block;
    UnsetRegisters &m_registers;
    cpu::ZeroedBytes m_stack; ///< For each of its bytes, the threads that have set it.
    /// Where the unset values came from that were stored in a word: by its place in the stack and the lane, and by its
    /// place in shared memory. Any other word has never been written.
    std::map<uint64_t, std::vector<Origin>> m_localOrigins;
    std::unordered_map<uint64_t, Origin> m_sharedOrigins;
    /// By shared array: whether it is known to be all set, or how many more loads pass before that is tested again.
    std::vector<int> m_loadsUntilTest;
};

} // namespace wg::check
