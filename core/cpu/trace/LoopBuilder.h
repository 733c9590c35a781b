#pragma once

#include "core/cpu/native/Loop.h"

#include <map>

namespace wg::cpu {

/// Collects the nodes of a trace's loop. A node is named by its index.
class LoopBuilder
{
public:
    explicit LoopBuilder(native::Target target) : m_target(target) {}

    uint32_t add(native::Node node);
    uint32_t compute(const native::Form &form, Width width, std::vector<uint32_t> inputs,
                     bool hasUnseenNanBits = false);
    /// scalars[scalar], plus the offsets if there are any.
    uint32_t spread(uint32_t scalar, const int32_t *offsets, Width width);
    /// The same value with a GPU's bits for a NaN. Floats are mended only where their bits can be seen.
    uint32_t exact(uint32_t node);
    /// The same value in a node that stays valid when rows are overwritten.
    uint32_t detached(uint32_t node);
    void storeRow(void *row, uint32_t node, bool keepsOthers);

    /// The nodes that the stores need, with each row stored as early as it can be.
    std::vector<native::Node> finish() const;

private:
    const native::Form &form(std::string_view spelling) const { return *native::findForm(spelling, m_target); }

    native::Target m_target;
    std::vector<native::Node> m_nodes;
    std::vector<native::Node> m_rowStores;
    std::map<std::pair<uint32_t, const int32_t *>, uint32_t> m_spread;
    std::map<uint32_t, uint32_t> m_exact;
};

} // namespace wg::cpu
