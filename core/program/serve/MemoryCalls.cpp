#include "core/program/serve/Session.h"

#include "core/base/Phrase.h"

namespace wg::program {
namespace {

constexpr uint64_t pitchAlignment = 512;

uint64_t requirePointer(uint64_t address)
{
    if (address == 0)
        throw Refusal{Status::InvalidValue, phrase("It needs the address of a pointer to fill in, such as &d_a.")};
    return address;
}

/// The largest number, which no device has room for, if it overflows.
uint64_t saturatedProduct(uint64_t a, uint64_t b)
{
    return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

} // namespace

void Session::allocate(const Call &call)
{
    const uint64_t result = requirePointer(call.values[0]);
    const uint64_t bytes = call.values[1];
    m_link.answer(result, bytes == 0 ? 0 : m_space.allocate(call, bytes, Block::Kind::Device).allocation.address);
}

void Session::allocateManaged(const Call &call)
{
    const uint64_t result = requirePointer(call.values[0]);
    const uint64_t bytes = call.values[1];
    m_link.answer(result, bytes == 0 ? 0 : m_space.allocate(call, bytes, Block::Kind::Managed).allocation.address);
}

void Session::allocatePitched(const Call &call)
{
    const uint64_t result = requirePointer(call.values[0]);
    const uint64_t width = call.values[2];
    const uint64_t pitch = saturatedProduct(width / pitchAlignment + (width % pitchAlignment != 0), pitchAlignment);
    std::vector<uint64_t> rows = {call.values[3]};
    if (call.values[4] != 0)
        rows.insert(rows.begin(), call.values[4]);
    uint64_t bytes = pitch;
    for (const uint64_t extent : rows)
        bytes = saturatedProduct(bytes, extent);
    m_link.answer(result, bytes == 0 ? 0 : m_space.allocate(call, bytes, Block::Kind::Device, rows).allocation.address);
    m_link.answer(call.values[1], pitch);
}

void Session::free(const Call &call)
{
    synchronize();
    if (call.values[0] != 0)
        m_space.free(call, call.values[0]);
}

void Session::pin(const Call &call)
{
    m_space.pin(call, call.values[0], call.values[1], call.values[2] ? Block::Kind::Pinned : Block::Kind::Registered);
}

void Session::unpin(const Call &call)
{
    synchronize();
    if (call.values[0] != 0)
        m_space.unpin(call, call.values[0], call.values[1] ? Block::Kind::Pinned : Block::Kind::Registered);
}

void Session::devicePointer(const Call &call)
{
    Block *block = m_space.onHost(call.values[1]);
    if (!block || block->kind == Block::Kind::Variable)
        throw Refusal{Status::InvalidValue, phrase("That memory is not from cudaHostAlloc or cudaHostRegister.")};
    m_link.answer(call.values[0], m_space.deviceAddress(*block, call.values[1]));
}

void Session::pointerType(const Call &call)
{
    enum Type : int32_t { Unregistered, Host, Device, Managed };
    constexpr Type byKind[] = {Device, Managed, Host, Host, Device, Managed};
    const Block *block = m_space.onDevice(call.values[1]);
    const Block *hostSide = m_space.onHost(call.values[1]);
    block = block || !hostSide || hostSide->kind == Block::Kind::Variable ? block : hostSide;
    m_link.answer(call.values[0], block ? byKind[size_t(block->kind)] : Unregistered);
}

void Session::memory(const Call &call)
{
    m_link.answer(call.values[0], m_device.freeBytes());
    m_link.answer(call.values[1], m_device.properties().memoryBytes);
}

Block &Session::findVariable(uint64_t hostAddress)
{
    load();
    Block *block = m_space.onHost(hostAddress);
    if (!block || block->kind < Block::Kind::Variable || block->hostAddress != hostAddress) {
        throw Refusal{Status::InvalidSymbol, phrase("The symbol must be a __constant__ or __device__ variable itself: "
                                                    "not its address, its name in quotes, or a host variable.")};
    }
    return *block;
}

void Session::symbol(const Call &call)
{
    const Allocation &variable = findVariable(call.values[0]).allocation;
    m_link.answer(call.values[1], variable.address);
    m_link.answer(call.values[2], variable.bytes);
}

void Session::copy(const Call &call)
{
    const Space::Rows to{call.values[0], call.values[1]};
    const Space::Rows from{call.values[2], call.values[3]};
    const bool isAsynchronous = call.values[7] != 0;
    std::vector<Space::PendingDownload> downloads = m_space.releaseDownloads();
    findHandle(call.values[8], true);
    synchronize();
    if (call.values[4] == 0 || call.values[5] == 0)
        return;
    m_space.copy(call, to, from, call.values[4], call.values[5], call.values[6]);
    if (isAsynchronous && m_space.onDevice(from.address))
        downloads.push_back({to.address, call.values[4], call.place.line});
    if (isAsynchronous)
        m_space.guardDownloads(std::move(downloads));
}

void Session::copySymbol(const Call &call)
{
    const uint64_t bytes = call.values[2];
    const uint64_t offset = call.values[3];
    const uint64_t direction = call.values[4];
    const bool isToSymbol = call.values[5] != 0;
    synchronize();
    const Allocation &variable = findVariable(call.values[0]).allocation;
    if (offset > variable.bytes || bytes > variable.bytes - offset)
        throw Refusal{Status::InvalidValue, phrase("It covers {} bytes from byte {}, but {} has only {}.", bytes,
                                                   offset, variable.name, variable.bytes)};
    if (direction == 0 || direction == (isToSymbol ? 2 : 1))
        throw Refusal{Status::InvalidMemcpyDirection,
                      phrase("The symbol is on the device, so the direction cannot have the host on that side.")};
    const Space::Rows inside{variable.address + offset, bytes};
    const Space::Rows outside{call.values[1], bytes};
    if (bytes != 0)
        m_space.copy(call, isToSymbol ? inside : outside, isToSymbol ? outside : inside, bytes, 1, direction);
}

void Session::fill(const Call &call)
{
    if (call.values[3] != 0 && call.values[4] != 0 && m_stickyError == Status::Success)
        m_space.fill(call, {call.values[0], call.values[1]}, uint8_t(call.values[2]), call.values[3], call.values[4]);
}

} // namespace wg::program
