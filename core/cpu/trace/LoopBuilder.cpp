#include "core/cpu/trace/LoopBuilder.h"

#include <algorithm>

namespace wg::cpu {

using native::Node;

uint32_t LoopBuilder::add(Node node)
{
    m_nodes.push_back(std::move(node));
    return uint32_t(m_nodes.size() - 1);
}

uint32_t LoopBuilder::compute(const native::Form &form, Width width, std::vector<uint32_t> inputs,
                              bool hasUnseenNanBits)
{
    if (!native::ignoresNanBits(form))
        for (uint32_t &input : inputs)
            input = exact(input);
    return add({.kind = Node::Kind::Compute,
                .width = width,
                .mayBeOddNan = native::makesOddNans(form) && !hasUnseenNanBits,
                .inputs = std::move(inputs),
                .form = &form});
}

uint32_t LoopBuilder::spread(uint32_t scalar, const int32_t *offsets, Width width)
{
    if (const auto known = m_spread.find({scalar, offsets});
        known != m_spread.end() && m_nodes[known->second].width == width)
        return known->second;
    uint32_t node = add({.kind = Node::Kind::Scalar, .width = width, .scalar = scalar});
    if (offsets)
        node = compute(form(width == Width::Word ? "add.u32" : "add.u64"), width,
                       {node, add({.kind = Node::Kind::Offsets, .width = width, .table = offsets})});
    return m_spread[{scalar, offsets}] = node;
}

uint32_t LoopBuilder::exact(uint32_t node)
{
    if (!m_nodes[node].mayBeOddNan)
        return node;
    if (!m_exact.contains(node))
        m_exact[node] = compute(form("nan"), Width::Word, {node});
    return m_exact[node];
}

uint32_t LoopBuilder::detached(uint32_t node)
{
    return m_nodes[node].kind == Node::Kind::Row ? compute(form("copy"), m_nodes[node].width, {node}) : node;
}

void LoopBuilder::storeRow(void *row, uint32_t node, bool keepsOthers)
{
    m_rowStores.push_back({.kind = Node::Kind::StoreRow,
                           .width = m_nodes[node].width,
                           .keepsOthers = keepsOthers,
                           .inputs = {node},
                           .row = row});
}

std::vector<Node> LoopBuilder::finish() const
{
    std::vector<bool> isNeeded(m_nodes.size());
    std::map<const void *, uint32_t> lastReadOfRow;
    for (const Node &store : m_rowStores)
        isNeeded[store.inputs[0]] = true;
    for (auto index = uint32_t(m_nodes.size()); index-- > 0;) {
        if (m_nodes[index].kind == Node::Kind::StoreRun)
            isNeeded[index] = true;
        for (const uint32_t input : isNeeded[index] ? m_nodes[index].inputs : std::vector<uint32_t>()) {
            isNeeded[input] = true;
            if (m_nodes[input].kind == Node::Kind::Row)
                lastReadOfRow.try_emplace(m_nodes[input].row, index);
        }
    }
    std::multimap<uint32_t, const Node *> storesAfter;
    for (const Node &store : m_rowStores)
        storesAfter.emplace(std::max(store.inputs[0], lastReadOfRow[store.row]), &store);

    std::vector<Node> kept;
    std::vector<uint32_t> newIndex(m_nodes.size());
    const auto keep = [&](const Node &node) {
        for (uint32_t &input : kept.emplace_back(node).inputs)
            input = newIndex[input];
        return uint32_t(kept.size() - 1);
    };
    for (uint32_t index = 0; index < m_nodes.size(); ++index) {
        if (isNeeded[index])
            newIndex[index] = keep(m_nodes[index]);
        for (auto [store, end] = storesAfter.equal_range(index); store != end; ++store) {
            const uint32_t stored = keep(*store->second);
            if (const uint32_t source = kept[stored].inputs[0]; kept[source].mayBeOddNan) {
                kept.insert(kept.end() - 1, {.kind = Node::Kind::Compute, .inputs = {source}, .form = &form("nan")});
                kept.back().inputs[0] = stored;
            }
        }
    }
    return kept;
}

} // namespace wg::cpu
