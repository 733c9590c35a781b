#include "core/program/serve/Space.h"

#include "core/base/Phrase.h"
#include "core/buffer/View.h"
#include "core/compile/Types.h"
#include "core/cpu/CpuDevice.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wg::program {
namespace {

constexpr size_t rememberedFrees = 1024;

/// "m_elements" for `(void **)&(m[i].elements)`.
std::string variableIn(const std::string &argument)
{
    const compile::Tokens tokens = compile::lex(argument).code;
    std::string name;
    bool isPastAmpersand = false;
    for (size_t at = 0; at < tokens.size(); at = tokens[at] == "[" ? tokens[at].partner + 1 : at + 1) {
        if (tokens[at].isName() && tokens[at] != "this")
            name = isPastAmpersand && !name.empty() ? fmt::format("{}_{}", name, tokens[at].text)
                                                    : std::string(tokens[at].text);
        if (tokens[at] == "&" && !std::exchange(isPastAmpersand, true))
            name.clear();
    }
    return name.empty() ? "allocation" : name;
}

compile::Type elementIn(const Call &call)
{
    if (std::optional<compile::Type> type = call.pointee(0))
        return *type;
    const compile::Tokens tokens = compile::lex(call.argumentText).code;
    const auto size = std::ranges::find(tokens, std::string_view("sizeof"), &compile::Token::text);
    if (size == tokens.end() || size[1] != "(")
        return {};
    const auto plain =
        compile::readPlainParameter(tokens, {size_t(size - tokens.begin()) + 2, size[1].partner}, std::nullopt);
    return plain && !plain->isPointer ? plain->type : compile::Type();
}

Allocation allocationFor(const Call &call, uint64_t bytes)
{
    return {variableIn(call.argument(0)), call.place.file, call.place.line, 0, bytes, elementIn(call)};
}

} // namespace

Space::~Space()
{
    for (const auto &[address, block] : m_byAddress) {
        if (block->base != 0 && m_hasDevice)
            m_device.release(block->base);
    }
}

Block *Space::blockAt(const Blocks &blocks, uint64_t address)
{
    auto after = blocks.upper_bound(address);
    if (after == blocks.begin())
        return nullptr;
    --after;
    return address - after->first <= after->second->allocation.bytes ? after->second.get() : nullptr;
}

std::string Space::describeFreed(uint64_t address) const
{
    const auto found =
        std::ranges::find_if(m_freed, [&](const Freed &freed) { return address - freed.address < freed.bytes; });
    return found == m_freed.end() ? std::string() : found->description;
}

void Space::rememberFree(const Block &block, uint64_t address, int line)
{
    m_freed.push_front({address, block.allocation.bytes, phrase("{}, which was freed on line {}", block.name(), line)});
    m_freed.resize(std::min(m_freed.size(), rememberedFrees));
}

device::Address Space::allocateOnDevice(const Allocation &allocation, uint64_t bytes)
{
    try {
        return m_device.allocate(bytes, allocation.name, std::max(allocation.element.bytes, 1U));
    } catch (const Error &) {
        throw Refusal{Status::MemoryAllocation, phrase("It asks for {} bytes, and the device has {} free.",
                                                       allocation.bytes, m_device.freeBytes())};
    }
}

/// Pointers stored in managed memory must mean the same on both sides, so the two sides share an address.
void Space::placeManaged(Block &block)
{
    Allocation &allocation = block.allocation;
    if (const uint64_t room =
            std::min(m_device.freeBytes(), allocation.bytes < (64 << 20) ? UINT64_MAX : os::availableMemory() / 3);
        allocation.bytes > room)
        throw Refusal{Status::MemoryAllocation,
                      phrase("It asks for {} bytes, and there is room for {}.", allocation.bytes, room)};
    const uint64_t mapped = alignedForMapping(allocation.bytes);
    block.shared = std::make_unique<os::Memory>(mapped);
    block.agreed = std::make_unique<os::Memory>(allocation.bytes, os::Memory::Sharing::Private);
    if (auto *cpu = dynamic_cast<cpu::CpuDevice *>(&m_device)) {
        block.storage = std::make_unique<os::Memory>(allocation.bytes, os::Memory::Sharing::Private);
        block.base = allocation.address = m_link.map(0, mapped, block.shared->handle());
        if (block.base != 0)
            cpu->adoptAt(block.base, block.storage->bytes(), allocation.name, std::max(allocation.element.bytes, 1U));
    } else {
        block.base = allocateOnDevice(allocation, mapped + wgPageBytes);
        allocation.address = m_link.map(alignedForMapping(block.base), mapped, block.shared->handle());
        if (allocation.address == 0)
            m_device.release(block.base);
    }
    if (allocation.address == 0)
        throw Refusal{Status::MemoryAllocation, phrase("The program's address space has no room for it.")};
    block.hostAddress = allocation.address;
}

void Space::enter(const std::shared_ptr<Block> &block)
{
    const Allocation &allocation = block->allocation;
    m_byAddress[allocation.address] = block;
    if (block->hostAddress != 0)
        m_byHostAddress[block->hostAddress] = block;
    block->entry = m_journal.open(block->allocation);
    if (!block->agreed)
        return;
    if (block->kind == Block::Kind::ManagedVariable) {
        m_device.download(block->agreed->bytes(), allocation.address);
        return;
    }
    carryOut({Step::Kind::Fill,
              allocation.file,
              allocation.line,
              0,
              {block->entry.recorded.value_or(0)},
              {},
              allocation.bytes},
             true, [&](uint64_t, uint64_t bytes) { m_device.fill(allocation.address, {}, bytes); });
}

Block &Space::allocate(const Call &call, uint64_t bytes, Block::Kind kind, std::vector<uint64_t> rows)
{
    const auto block = std::make_shared<Block>(Block{kind, allocationFor(call, bytes)});
    block->variable = block->name();
    block->allocation.rows = std::move(rows);
    if (kind == Block::Kind::Managed) {
        placeManaged(*block);
    } else {
        block->base = block->allocation.address = allocateOnDevice(block->allocation, bytes);
        if (bytes <= maxPoisonedBytes)
            m_device.fill(block->base, buffer::poison, bytes);
    }
    enter(block);
    return *block;
}

void Space::nameAfterArgument(Block &block, const std::string &argument, const std::string &field)
{
    const auto isTwin = [&](const auto &entry) {
        const Allocation &other = entry.second->allocation;
        return entry.second.get() != &block && other.line == block.allocation.line &&
               other.file == block.allocation.file && entry.second->variable == block.variable;
    };
    if (std::exchange(block.isNamedByLaunch, true) || !block.entry.buffer || std::ranges::none_of(m_byAddress, isTwin))
        return;
    // `a`, `a.data` or `a.get()`.
    static const QRegularExpression plain(R"(^([A-Za-z_]\w*) *(?:(?:\.|->) *(?:\w+ *\( *\)|(\w+)))?$)");
    const QRegularExpressionMatch match = plain.match(QString::fromStdString(argument));
    QStringList parts{match.captured(1), match.captured(2), QString::fromStdString(variableIn('&' + field))};
    parts.resize(field.empty() ? 2 : 3);
    parts.removeAll(QString());
    if (match.hasMatch())
        m_journal.rename(block.entry, block.allocation, parts.join('_').toStdString());
}

void Space::addVariable(Allocation allocation, uint64_t hostAddress, bool isManaged)
{
    const auto block = std::make_shared<Block>(
        Block{isManaged ? Block::Kind::ManagedVariable : Block::Kind::Variable, std::move(allocation)});
    block->hostAddress = hostAddress;
    if (isManaged)
        block->agreed = std::make_unique<os::Memory>(block->allocation.bytes, os::Memory::Sharing::Private);
    enter(block);
}

void Space::pin(const Call &call, uint64_t address, uint64_t bytes, Block::Kind kind)
{
    if (address == 0 && kind == Block::Kind::Pinned)
        throw Refusal{Status::MemoryAllocation, phrase("This machine cannot give {} bytes.", bytes)};
    if (m_byHostAddress.contains(address))
        throw Refusal{Status::AlreadyRegistered, phrase("That memory is pinned already.")};
    auto &block = m_byHostAddress[address] = std::make_shared<Block>(Block{kind, allocationFor(call, bytes)});
    block->hostAddress = address;
}

device::Address Space::deviceAddress(Block &block, uint64_t hostAddress)
{
    if (block.allocation.address == 0) {
        releaseDownloads();
        block.base = block.allocation.address = allocateOnDevice(block.allocation, block.allocation.bytes);
        block.agreed = std::make_unique<os::Memory>(block.allocation.bytes, os::Memory::Sharing::Private);
        enter(m_byHostAddress.at(block.hostAddress));
    }
    return block.allocation.address + (hostAddress - block.hostAddress);
}

void Space::free(const Call &call, uint64_t address)
{
    const Block *block = onDevice(address);
    const bool isAllocated = block && (block->kind == Block::Kind::Device || block->kind == Block::Kind::Managed);
    if (isAllocated && block->allocation.address == address)
        return retire(m_byAddress.at(address), call.place);
    const Block *pinned = onHost(address);
    const std::string freed = describeFreed(address);
    throw Refusal{Status::InvalidValue,
                  isAllocated      ? phrase("The pointer is {} bytes into {}, not at its start.",
                                            address - block->allocation.address, block->name())
                  : !freed.empty() ? phrase("It frees {}.", freed)
                  : pinned && pinned->kind == Block::Kind::Pinned
                      ? phrase("That memory is from cudaMallocHost: free it with cudaFreeHost.")
                      : phrase("That pointer is not from cudaMalloc. Host memory is freed with free or delete.")};
}

void Space::unpin(const Call &call, uint64_t address, Block::Kind kind)
{
    const auto found = m_byHostAddress.find(address);
    if (found != m_byHostAddress.end() && found->second->kind == kind) {
        if (kind == Block::Kind::Pinned && call.place.line > 0)
            rememberFree(*found->second, address, call.place.line);
        return retire(found->second, call.place);
    }
    if (kind == Block::Kind::Registered)
        throw Refusal{Status::NotRegistered, phrase("That memory was not registered.")};
    throw Refusal{Status::InvalidValue,
                  phrase("That pointer is not from cudaMallocHost or cudaHostAlloc, or has been freed.")};
}

void Space::retire(std::shared_ptr<Block> block, const host::Place &place)
{
    const Allocation &allocation = block->allocation;
    m_byHostAddress.erase(block->hostAddress);
    if (m_byAddress.erase(allocation.address) == 0)
        return;
    reportShortCopies(*block);
    const auto read = [&](std::span<std::byte> to) {
        if (block->shared && !block->isAhead)
            std::copy_n(block->shared->data(), to.size(), to.begin());
        else
            m_device.download(to, allocation.address);
    };
    m_journal.close(block->entry, allocation, m_hasDevice ? std::function(read) : nullptr);
    if (block->base == 0)
        return;
    if (place.line > 0) {
        m_journal.add(
            {Step::Kind::Free, place.file, place.line, 0, {block->entry.recorded.value_or(0)}, {}, allocation.bytes});
        rememberFree(*block, allocation.address, place.line);
    }
    if (block->shared && m_hasHost)
        m_link.unmap(allocation.address, block->shared->size());
    if (m_hasDevice)
        m_device.release(block->base);
}

void Space::clear(bool reportsLeaks)
{
    std::map<std::pair<std::string, int>, std::vector<const Block *>> leaks;
    for (const Blocks *blocks : {&m_byAddress, &m_byHostAddress}) {
        for (const auto &[address, block] : *blocks) {
            const bool isHosts = blocks == &m_byHostAddress;
            if (isHosts ? block->kind == Block::Kind::Pinned : block->kind <= Block::Kind::Managed)
                leaks[{block->allocation.file, block->allocation.line}].push_back(block.get());
        }
    }
    for (const auto &[place, blocks] : reportsLeaks ? leaks : decltype(leaks)()) {
        const Block &first = **std::ranges::min_element(
            blocks, {}, [](const Block *block) { return block->entry.recorded.value_or(UINT32_MAX); });
        const char *remedy = first.kind == Block::Kind::Pinned ? "cudaFreeHost" : "cudaFree";
        m_journal.addFinding(
            {.kind = FindingKind::Leak,
             .severity = Severity::Warning,
             .file = place.first,
             .line = place.second,
             .buffer = first.name(),
             .count = blocks.size(),
             .message = blocks.size() == 1
                            ? phrase("{} ({} bytes) is never freed. Call {} when it is no longer needed.", first.name(),
                                     first.allocation.bytes, remedy)
                            : phrase("{} allocations from this line, such as {}, are never freed. Call {} for each.",
                                     blocks.size(), first.name(), remedy)});
    }
    while (!m_byAddress.empty())
        retire(m_byAddress.begin()->second, {});
    m_byHostAddress.clear();
}

} // namespace wg::program
