#include "core/program/serve/Space.h"

#include "core/base/Phrase.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace wg::program {

/// Where both sides have changed a byte, the host's wins.
void Space::reconcile(Block &block, const host::Place &place)
{
    const Allocation &allocation = block.allocation;
    const std::span<std::byte> agreed = block.agreed->bytes();
    std::vector<std::byte> fetched(block.shared ? 0 : allocation.bytes);
    const std::span<std::byte> hosts = block.shared ? block.shared->bytes().first(allocation.bytes) : fetched;
    if (!block.shared)
        m_link.read(hosts, block.hostAddress);
    bool hostHasChanged = std::memcmp(hosts.data(), agreed.data(), agreed.size()) != 0;

    if (std::exchange(block.isAhead, false)) {
        const std::span<std::byte> devices = hostHasChanged ? m_journal.scratch(allocation.bytes) : hosts;
        m_device.download(devices, allocation.address);
        for (size_t at = 0; hostHasChanged && at < hosts.size(); ++at)
            hosts[at] = hosts[at] == agreed[at] ? devices[at] : hosts[at];
        if (!block.shared && std::memcmp(devices.data(), agreed.data(), agreed.size()) != 0)
            m_link.write(block.hostAddress, hosts);
        std::memcpy(agreed.data(), devices.data(), agreed.size());
        hostHasChanged = hostHasChanged && std::memcmp(hosts.data(), agreed.data(), agreed.size()) != 0;
    }
    if (!hostHasChanged)
        return;
    // Whole words, so that a replay finds whole addresses.
    const size_t first = (std::ranges::mismatch(hosts, agreed).in1 - hosts.begin()) / 8 * 8;
    const size_t last = std::mismatch(hosts.rbegin(), hosts.rend(), agreed.rbegin()).first.base() - hosts.begin();
    const std::span<std::byte> changed = hosts.first(std::min(hosts.size(), (last + 7) / 8 * 8)).subspan(first);
    std::memcpy(agreed.data() + first, changed.data(), changed.size());
    upload({.file = place.file, .line = place.line, .bytes = changed.size()}, block,
           {allocation.address + first, changed.size()},
           [&](std::span<std::byte> data) { std::memcpy(data.data(), changed.data(), changed.size()); });
}

void Space::lend(const Call &call, const std::vector<Block *> &written)
{
    for (const auto &[address, block] : m_byHostAddress) {
        if (!block->agreed)
            continue;
        const bool isUntouched =
            block->isProtected ||
            (block->shared && std::memcmp(block->shared->data(), block->agreed->data(), block->agreed->size()) == 0);
        if (!isUntouched)
            reconcile(*block, call.place);
        m_isLent = block->isAhead = true;
        if (block->kind == Block::Kind::ManagedVariable)
            block->launchLine = call.place.line;
    }
    for (Block *block : written) {
        block->launchLine = call.place.line;
        if (block->shared && !std::exchange(block->isProtected, true))
            m_link.protect(block->hostAddress, block->shared->size(), true);
    }
}

void Space::settle()
{
    if (!std::exchange(m_isLent, false))
        return;
    for (const auto &[address, block] : m_byHostAddress) {
        if (std::exchange(block->isProtected, false))
            m_link.protect(address, block->shared->size(), false);
        if (block->isAhead && m_hasDevice)
            reconcile(*block, {});
    }
}

bool Space::touch(const Call &call, uint64_t address)
{
    Block *block = onHost(address);
    if (block && block->kind == Block::Kind::Pinned) {
        touchPinned(call, *block, address);
        return true;
    }
    if (!block || !block->shared)
        return false;
    if (!std::exchange(block->isProtected, false))
        return true; // Another thread was first.
    m_link.protect(block->hostAddress, block->shared->size(), false);
    if (!m_hasDevice)
        return true;
    constexpr uint64_t nearby = 64;
    const uint64_t offset = address - block->hostAddress;
    const std::span<std::byte> around = block->shared->bytes()
                                            .subspan(offset / nearby * nearby)
                                            .first(std::min(nearby, block->shared->size() - offset / nearby * nearby));
    const std::vector<std::byte> before(around.begin(), around.end());
    reconcile(*block, {});
    if (!std::ranges::equal(before, around))
        reportEarlyUse(m_link.placeOfBacktrace(call), *block);
    return true;
}

void Space::touchVariable(const Call &call, Block &block, bool isRead)
{
    if (!block.isAhead || !m_hasDevice)
        return;
    std::vector<std::byte> devices(block.allocation.bytes);
    m_device.download(devices, block.allocation.address);
    if (isRead && !std::ranges::equal(devices, block.agreed->bytes()))
        reportEarlyUse(call.place, block);
    reconcile(block, call.place);
}

void Space::reportEarlyUse(const host::Place &place, const Block &block)
{
    m_journal.addMistake(place,
                         phrase("The host uses {} while the kernel launched on line {} may still be writing it. A "
                                "launch does not wait: call cudaDeviceSynchronize() first.",
                                block.name(), block.launchLine),
                         block.name());
}

} // namespace wg::program
