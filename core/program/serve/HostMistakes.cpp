// Mistakes with the host's own memory, which CUDA lets pass.

#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/program/serve/Session.h"

#include <algorithm>
#include <set>

namespace wg::program {

/// Returns where the host's side of a copy must end, so that the program's other data stays whole.
uint64_t Space::hostLimit(const Call &call, size_t operand, uint64_t address, uint64_t bytes)
{
    const WgHostObject object = m_link.findHostObject(address);
    const uint64_t room = object.start + object.bytes - address;
    if (object.start == 0 || (object.freedAt == 0 && bytes <= room))
        return UINT64_MAX;
    if (m_journal.countAgain(call.place))
        return object.freedAt == 0 ? address + room : UINT64_MAX;
    const std::string argument = call.operand(operand);
    if (object.freedAt != 0) {
        const int line = m_link.placeOf({object.freedAt}).line;
        m_journal.addMistake(call.place, line > 0
                                             ? phrase("This copy uses {}, which was freed on line {}.", argument, line)
                                             : phrase("This copy uses {}, which has been freed.", argument));
        return UINT64_MAX;
    }
    const std::string name = object.name[0] != 0 ? object.name : argument;
    std::string message = operand == 0
                              ? phrase("This copies {} bytes into {}, which has room for only {}.", bytes, name, room)
                              : phrase("This copies {} bytes out of {}, which has only {}.", bytes, name, room);
    if (const int line = object.allocatedAt != 0 ? m_link.placeOf({object.allocatedAt}).line : 0; line > 0)
        message = sentences({message, phrase("It was allocated on line {}.", line)});
    const std::optional<compile::Type> element = call.pointee(operand);
    const bool isAddressed = argument.ends_with('&' + name) || argument.ends_with("& " + name);
    if (isAddressed && object.bytes == sizeof(void *) && call.type(operand).find("**") != std::string::npos)
        message = sentences({message, phrase("&{0} is the address of the pointer itself: pass {0}.", name)});
    else if (isAddressed && call.type(operand).find("std::vector") != std::string::npos)
        message = sentences({message, phrase("&{0} is the address of the vector itself: pass {0}.data().", name)});
    else if (object.allocatedAt != 0 && element && element->bytes > 1 && bytes == room * element->bytes)
        message = sentences(
            {message, phrase("Was sizeof({}) left out of the allocation, or counted twice here?", element->name)});
    m_journal.addMistake(call.place, message);
    return address + room;
}

bool Space::holdsHostPointer(Block &block)
{
    const compile::Type &element = block.allocation.element;
    if (std::exchange(block.isSearched, true) || element.bytes == 0 || element.bytes > block.allocation.bytes)
        return block.holdsHostPointer;
    const auto isHosts = [&](const compile::Field &field) {
        uint64_t address = 0;
        if (field.scalar == compile::Scalar::Pointer)
            m_device.download(std::as_writable_bytes(std::span(&address, 1)), block.allocation.address + field.offset);
        return address != 0 && !onDevice(address) && !onHost(address) && m_link.isHostMemory(address);
    };
    return block.holdsHostPointer = isHosts({.scalar = element.scalar}) || std::ranges::any_of(element.fields, isHosts);
}

void Space::guardDownloads(std::vector<PendingDownload> downloads)
{
    constexpr size_t maxGuarded = 64;
    std::erase_if(downloads, [&](const PendingDownload &download) {
        const Block *block = onHost(download.address);
        return !block || block->kind != Block::Kind::Pinned || block->agreed;
    });
    downloads.resize(std::min(downloads.size(), maxGuarded));
    m_pendingDownloads = std::move(downloads);
    protectDownloads(true);
}

std::vector<Space::PendingDownload> Space::releaseDownloads()
{
    protectDownloads(false);
    return std::exchange(m_pendingDownloads, {});
}

void Space::protectDownloads(bool refuses)
{
    std::set<const Block *> blocks;
    for (const PendingDownload &download : m_pendingDownloads)
        blocks.insert(onHost(download.address));
    for (const Block *block : blocks)
        m_link.protect(block->hostAddress, alignedForMapping(block->allocation.bytes), refuses);
}

void Space::touchPinned(const Call &call, const Block &block, uint64_t address)
{
    const std::vector<PendingDownload> downloads = releaseDownloads();
    const auto hit = std::ranges::find_if(
        downloads, [&](const PendingDownload &download) { return address - download.address < download.bytes; });
    if (hit != downloads.end()) {
        m_journal.addMistake(m_link.placeOfBacktrace(call),
                             phrase("The host uses {} while the copy on line {} may still be filling it. An "
                                    "asynchronous copy does not wait: call cudaStreamSynchronize() first.",
                                    block.name(), hit->line));
    }
}

void Session::hostFree(const Call &call)
{
    const uint64_t address = call.values[0];
    const Block *pinned = m_space.onHost(address);
    if (const Block *block = m_space.onDevice(address)) {
        m_abortCause = {.buffer = block->name(),
                        .message = phrase("{} is CUDA's memory, which free and delete cannot release. Use cudaFree.",
                                          block->name())};
    } else if (pinned && pinned->kind == Block::Kind::Pinned) {
        m_abortCause = {
            .message =
                phrase("{} is pinned memory, which free and delete cannot release. Use cudaFreeHost.", pinned->name())};
    } else if (call.values[1] != 0) {
        const int line = m_link.placeOf({call.values[1]}).line;
        m_abortCause = {.message = line > 0 ? phrase("This host memory was already freed on line {}.", line)
                                            : phrase("This host memory was already freed.")};
    } else if (const std::string freed = m_space.describeFreed(address); !freed.empty()) {
        m_abortCause = {.message = phrase("free or delete is given {}.", freed)};
    } else {
        return;
    }
    throw Refusal{Status::InvalidValue};
}

bool Session::differsOnHost(const Block &variable)
{
    constexpr uint64_t maxComparedBytes = 1 << 20;
    std::vector<std::byte> hosts(std::min(variable.allocation.bytes, maxComparedBytes));
    std::vector<std::byte> devices(hosts.size());
    m_link.read(hosts, variable.hostAddress);
    m_device.download(devices, variable.allocation.address);
    return hosts != devices;
}

/// The host's copy of a device variable is ordinary memory. Using it is wrong only once the two differ.
void Session::useVariable(const Call &call)
{
    if (m_stickyError != Status::Success)
        return;
    load();
    Block *variable = m_space.onHost(call.values[0]);
    if (variable && variable->kind == Block::Kind::ManagedVariable)
        return m_space.touchVariable(call, *variable, call.values[1] == 0);
    if (!variable || variable->kind != Block::Kind::Variable || variable->hostAddress != call.values[0])
        return;
    const std::string &name = variable->name();
    const Diagnostic warning{Severity::Warning, call.place.file, call.place.line, 0,
                             phrase("{} is a variable of the device, and the host has only a copy of its own.", name)};
    if (std::ranges::count(m_outcome.notes, warning) == 0)
        m_outcome.notes.push_back(warning);
    if (call.values[1] != 0) {
        m_hostWrites.emplace(call.values[0], call.place);
    } else if (!m_hostWrites.contains(call.values[0]) && differsOnHost(*variable)) {
        m_journal.addMistake(call.place,
                             phrase("The host reads {}, a variable of the device, and gets a stale copy of its own. "
                                    "Fetch its value with cudaMemcpyFromSymbol, or make it __managed__.",
                                    name),
                             name);
    }
}

void Session::checkHostWrites()
{
    for (const auto &[address, place] : std::exchange(m_hostWrites, {})) {
        if (const Block *variable = m_space.onHost(address); variable && differsOnHost(*variable)) {
            m_journal.addMistake(place,
                                 phrase("The host writes {}, a variable of the device, and changes only a copy of its "
                                        "own that no kernel sees. Use cudaMemcpyToSymbol, or make it __managed__.",
                                        variable->name()),
                                 variable->name());
        }
    }
}

} // namespace wg::program
