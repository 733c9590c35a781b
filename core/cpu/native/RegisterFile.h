#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace wg::cpu::native {

/// Decides which values are in which registers along straight-line code. When they run out, the value whose next use
/// is furthest away gives up its register.
class RegisterFile
{
public:
    using ValueId = uint32_t;
    /// Told of a value that is leaving a register, and is needed again.
    using Evict = std::function<void(ValueId value, unsigned from)>;

    /// `uses` lists, for each step in order, the values that it reads.
    RegisterFile(unsigned registers, size_t valueCount, const std::vector<std::vector<ValueId>> &uses, Evict evict);

    std::optional<unsigned> find(ValueId value) const { return m_registerOf[value]; }
    /// Gives `value` a register: a free one, or that of a value which the step at hand does not read.
    unsigned place(ValueId value);
    /// Notes that the step at hand has read `value`. After its last use, its register is free.
    void use(ValueId value);

private:
    std::vector<std::optional<ValueId>> m_holders;
    std::vector<unsigned> m_free;
    std::vector<std::optional<unsigned>> m_registerOf;
    std::vector<std::vector<uint32_t>> m_usesLeft; ///< By value, the last first.
    Evict m_evict;
};

} // namespace wg::cpu::native
