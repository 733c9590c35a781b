#include "core/program/serve/Space.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/buffer/View.h"
#include "core/compile/Types.h"

#include <QRegularExpression>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <utility>

namespace wg::program {
namespace {

enum Direction : uint8_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Inferred };

constexpr const char *directionNames[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                                          "cudaMemcpyDeviceToDevice"};
constexpr uint64_t maxAddressTableBytes = 64 << 10;

/// The size of the whole, or the largest number if that overflows.
uint64_t extentOf(Space::Rows rows, uint64_t bytes, uint64_t count)
{
    return count > 1 && rows.pitch > (UINT64_MAX - bytes) / (count - 1) ? UINT64_MAX : rows.pitch * (count - 1) + bytes;
}

Region regionOf(const Block &block, Space::Rows rows)
{
    return {block.entry.recorded.value_or(0), rows.address - block.allocation.address, rows.pitch};
}

/// How many of a run's bytes are inside the host's array.
uint64_t bytesWithin(Space::Rows rows, uint64_t row, uint64_t bytes)
{
    return std::min(bytes, rows.limit - std::min(rows.limit, rows.address + row * rows.pitch));
}

void forEachRun(bool isContiguous, uint64_t bytes, uint64_t rows, const std::function<void(uint64_t, uint64_t)> &work)
{
    for (uint64_t row = 0; row < (isContiguous ? 1 : rows); ++row)
        work(row, isContiguous ? bytes * rows : bytes);
}

/// The built-in type whose size a count takes.
std::optional<compile::Type> typeSizedIn(const std::string &count)
{
    static const QRegularExpression size(R"(\bsizeof *\( *(\w[\w ]*?) *\))");
    return compile::builtInType(size.match(QString::fromStdString(count)).captured(1).toStdString());
}

} // namespace

void Space::carryOut(Step step, bool isContiguous, const std::function<void(uint64_t, uint64_t)> &work)
{
    const auto start = std::chrono::steady_clock::now();
    forEachRun(isContiguous, step.bytes, step.rows, work);
    step.milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    milliseconds += step.milliseconds;
    m_journal.add(std::move(step));
}

void Space::readHost(std::span<std::byte> to, Rows from, uint64_t row)
{
    const uint64_t bytes = bytesWithin(from, row, to.size());
    m_link.read(to.first(bytes), from.address + row * from.pitch);
    std::ranges::fill(to.subspan(bytes), std::byte());
}

void Space::writeHost(Rows to, uint64_t row, std::span<const std::byte> from)
{
    m_link.write(to.address + row * to.pitch, from.first(bytesWithin(to, row, from.size())));
}

void Space::upload(Step step, Block &block, Rows to, const std::function<void(std::span<std::byte>)> &fetch)
{
    block.isSearched = false;
    step.kind = Step::Kind::Upload;
    step.target = regionOf(block, to);
    const std::span<std::byte> data = m_journal.dataFor(step);
    fetch(data);
    carryOut(step, to.pitch == step.bytes, [&](uint64_t row, uint64_t bytes) {
        m_device.upload(to.address + row * to.pitch, data.subspan(row * step.bytes, bytes));
    });
}

void Space::download(Step step, Block &block, Rows to, Rows from)
{
    step.kind = Step::Kind::Download;
    step.target = regionOf(block, from);
    // A replay has other addresses, and learns from these which of its own they stand for.
    const uint64_t total = step.bytes * step.rows;
    const bool isRecorded = total <= maxAddressTableBytes && block.allocation.element.bytes > 0 &&
                            mayHoldAddresses(block.allocation.element);
    const std::span<std::byte> data = isRecorded ? m_journal.dataFor(step) : m_journal.scratch(total);
    carryOut(step, from.pitch == step.bytes, [&](uint64_t row, uint64_t bytes) {
        m_device.download(data.subspan(row * step.bytes, bytes), from.address + row * from.pitch);
    });
    forEachRun(to.pitch == step.bytes, step.bytes, step.rows,
               [&](uint64_t row, uint64_t bytes) { writeHost(to, row, data.subspan(row * step.bytes, bytes)); });
    noteUnwritten(step, block, data);
}

/// Only the end is looked at, which costs a right program nothing. That is what a grid that is too small leaves.
void Space::noteUnwritten(const Step &step, const Block &block, std::span<const std::byte> data)
{
    const uint32_t elementBytes = block.allocation.element.bytes;
    const auto isHere = [&](const Diagnostic &other) { return other.line == step.line && other.file == step.file; };
    if (elementBytes < sizeof(int) || !block.allocation.rows.empty() || std::ranges::any_of(unwrittenDownloads, isHere))
        return;
    const auto written =
        std::find_if(data.rbegin(), data.rend(), [](std::byte each) { return each != buffer::poison; });
    const uint64_t count = uint64_t(written - data.rbegin()) / elementBytes;
    if (count == 0)
        return;
    unwrittenDownloads.push_back(
        {Severity::Warning, step.file, step.line, 0,
         phrase("Nothing has written the last {} of the {} elements that this copies from {}. If the host uses them, "
                "check that the grid covers them all, and that each count before this is in bytes.",
                count, data.size() / elementBytes, block.name())});
}

/// Null for host memory. Managed memory counts as that: the device gets its changes at the next launch.
Block *Space::deviceSide(const Call &call, size_t operand, Rows rows, uint64_t bytes, uint64_t count) const
{
    Block *block = onDevice(rows.address);
    if (rows.address == 0)
        throw Refusal{Status::InvalidValue, phrase("{} is a null pointer.", call.operand(operand))};
    if (rows.pitch < bytes)
        throw Refusal{Status::InvalidPitchValue,
                      phrase("A pitch of {} bytes is less than the width of {}.", rows.pitch, bytes)};
    if (const std::string freed = block ? "" : describeFreed(rows.address);
        !freed.empty() && !m_link.isHostMemory(rows.address))
        throw Refusal{Status::InvalidValue, phrase("It uses {}.", freed)};
    if (!block)
        return nullptr;
    const uint64_t offset = rows.address - block->allocation.address;
    if (const uint64_t extent = extentOf(rows, bytes, count); extent > block->allocation.bytes - offset) {
        const Allocation &allocation = block->allocation;
        std::string reason =
            offset > 0 ? phrase("It covers {} bytes from byte {}, but {} has only {}.", extent, offset, allocation.name,
                                allocation.bytes)
                       : phrase("It covers {} bytes, but {} has only {}.", extent, allocation.name, allocation.bytes);
        if (allocation.line > 0)
            reason = sentences({reason, phrase("It was allocated on line {}.", allocation.line)});
        throw Refusal{Status::InvalidValue, reason};
    }
    return block->kind == Block::Kind::Managed ? nullptr : block;
}

void Space::checkDirection(const Call &call, Rows to, Rows from, uint64_t direction)
{
    if (direction > Inferred)
        throw Refusal{Status::InvalidMemcpyDirection, phrase("That is no direction of a copy.")};
    if (direction == Inferred)
        return;
    const uint64_t addresses[] = {to.address, from.address};
    const bool saysDevice[] = {direction == HostToDevice || direction == DeviceToDevice, direction >= DeviceToHost};
    bool isDevices[2];
    bool isHosts[2];
    for (size_t side = 0; side < 2; ++side) {
        const Block *block = onDevice(addresses[side]);
        const Block *hostSide = onHost(addresses[side]);
        isDevices[side] = block && !block->agreed;
        isHosts[side] = !block && (!hostSide || hostSide->kind == Block::Kind::Variable);
    }
    const auto isWrong = [&](size_t side) { return saysDevice[side] ? isHosts[side] : isDevices[side]; };
    if (!isWrong(0) && !isWrong(1))
        return;
    const size_t side = isWrong(0) ? 0 : 1;
    std::string reason =
        saysDevice[side]
            ? phrase("The direction is {}, but {} is not device memory.", directionNames[direction], call.operand(side))
            : phrase("The direction is {}, but {} is device memory.", directionNames[direction], call.operand(side));
    if (const Block *variable = onHost(addresses[side]); variable && saysDevice[side])
        reason =
            sentences({reason, phrase("{} is a variable of the device: use cudaMemcpyToSymbol or cudaMemcpyFromSymbol.",
                                      variable->name())});
    else if (isWrong(0) && isWrong(1) && saysDevice[0] != saysDevice[1])
        reason = sentences(
            {reason, phrase("The destination comes first and the source second: swap the two, or the direction.")});
    // CUDA refuses a host pointer on the device's side, and may let the opposite pass.
    if ((isWrong(0) && saysDevice[0]) || (isWrong(1) && saysDevice[1]))
        throw Refusal{Status::InvalidValue, reason};
    m_journal.addMistake(call.place, reason);
}

void Space::noteCopy(const Call &call, Block &block, Rows rows, Rows host, uint64_t bytes, uint64_t count,
                     bool isDownload)
{
    uint64_t &end = block.copiedEnd[isDownload];
    end = std::max(end, rows.address - block.allocation.address + extentOf(rows, bytes, count));
    if (block.allocation.element.bytes == 0)
        block.allocation.element =
            call.pointee(isDownload ? 0 : 1).value_or(call.pointee(isDownload ? 1 : 0).value_or(compile::Type()));
    if (call.function == "cudaMemcpy" && rows.address == block.allocation.address && bytes < block.allocation.bytes &&
        !block.doubts[isDownload]) {
        // A copy of all of a host variable is as long as it can be.
        const WgHostObject object = m_link.findHostObject(host.address);
        if (object.name[0] != 0 && object.bytes == bytes)
            return;
        block.doubts[isDownload] = {call.place, call.argument(2), bytes,
                                    call.pointee(isDownload ? 0 : 1).value_or(compile::Type()).bytes};
    }
    std::string size = block.doubts[isDownload] ? block.doubts[isDownload]->count : "";
    std::erase(size, ' ');
    if (bytes == sizeof(void *) &&
        (size == "sizeof(" + call.argument(0) + ')' || size == "sizeof(" + call.argument(1) + ')')) {
        m_journal.addMistake(
            call.place,
            phrase("This copies 8 of the {} bytes of {}: {} is the size of a pointer, not of what it points to.",
                   block.allocation.bytes, block.name(), size),
            block.name());
        block.doubts[isDownload].reset();
    }
}

void Space::reportShortCopies(const Block &block)
{
    const Allocation &allocation = block.allocation;
    for (const bool isDownload : {false, true}) {
        const std::optional<Block::Doubt> &doubt = block.doubts[isDownload];
        if (!doubt || doubt->bytes != block.copiedEnd[isDownload])
            continue;
        const uint64_t scaled = doubt->bytes * allocation.element.bytes;
        if (const std::optional<compile::Type> sized = typeSizedIn(doubt->count);
            sized && doubt->bytes > sized->bytes && scaled == allocation.bytes * sized->bytes &&
            doubt->hostElementBytes == allocation.element.bytes) {
            m_journal.addMistake(
                doubt->place,
                phrase(
                    "This copies {} of the {} bytes of {}: the count has sizeof({}), but the elements are of type {}.",
                    doubt->bytes, allocation.bytes, block.name(), sized->name, allocation.element.name),
                block.name());
        }
        if (scaled != allocation.bytes)
            continue;
        // A count that is said to be in bytes may just happen to be that share of the whole.
        const auto says = [&](const char *word) { return doubt->count.find(word) != std::string::npos; };
        if (says("sizeof") || says("ytes") || says("BYTES") || says("/") || says("strlen"))
            continue;
        m_journal.addMistake(
            doubt->place,
            phrase("This copies {} of the {} bytes of {}. The count is in bytes, not elements: write {} * sizeof({}).",
                   doubt->bytes, allocation.bytes, block.name(), doubt->count, allocation.element.name),
            block.name());
    }
}

void Space::copy(const Call &call, Rows to, Rows from, uint64_t bytes, uint64_t rows, uint64_t direction)
{
    Block *target = deviceSide(call, 0, to, bytes, rows);
    Block *source = deviceSide(call, 1, from, bytes, rows);
    checkDirection(call, to, from, direction);
    if (!target)
        to.limit = hostLimit(call, 0, to.address, extentOf(to, bytes, rows));
    if (!source)
        from.limit = hostLimit(call, 1, from.address, extentOf(from, bytes, rows));
    Step step{Step::Kind::Copy, call.place.file, call.place.line, 0, {}, {}, bytes, rows};
    const bool isContiguous = to.pitch == bytes && from.pitch == bytes;
    // Pinned memory has two addresses here, and a copy that names the device's must come between the host's changes.
    for (Block *block : {target, source}) {
        if (block && block->agreed) {
            reconcile(*block, call.place);
            m_isLent = block->isAhead = true;
        }
    }
    if (target && source) {
        step.target = regionOf(*target, to);
        step.source = regionOf(*source, from);
        carryOut(step, isContiguous, [&](uint64_t row, uint64_t count) {
            m_device.copy(to.address + row * to.pitch, from.address + row * from.pitch, count);
        });
    } else if (target) {
        noteCopy(call, *target, to, from, bytes, rows, false);
        upload(step, *target, to, [&](std::span<std::byte> data) {
            forEachRun(from.pitch == bytes, bytes, rows,
                       [&](uint64_t row, uint64_t count) { readHost(data.subspan(row * bytes, count), from, row); });
        });
    } else if (source) {
        noteCopy(call, *source, from, to, bytes, rows, true);
        download(step, *source, to, from);
    } else {
        forEachRun(isContiguous, bytes, rows, [&](uint64_t row, uint64_t count) {
            const std::span<std::byte> data = m_journal.scratch(bytesWithin(to, row, count));
            readHost(data, from, row);
            writeHost(to, row, data);
        });
    }
    settle();
}

void Space::fill(const Call &call, Rows to, uint8_t value, uint64_t bytes, uint64_t rows)
{
    const Block *block = deviceSide(call, 0, to, bytes, rows);
    if (block && !block->agreed) {
        return carryOut(
            {Step::Kind::Fill, call.place.file, call.place.line, 0, regionOf(*block, to), {}, bytes, rows, value},
            to.pitch == bytes,
            [&](uint64_t row, uint64_t count) { m_device.fill(to.address + row * to.pitch, std::byte(value), count); });
    }
    const uint64_t address = block ? block->hostAddress + (to.address - block->allocation.address) : to.address;
    if (const Block *hostSide = onHost(address); !hostSide || hostSide->kind == Block::Kind::Variable)
        throw Refusal{Status::InvalidValue,
                      phrase("{} is not device memory. For host memory, use memset.", call.operand(0))};
    settle();
    forEachRun(to.pitch == bytes, bytes, rows, [&](uint64_t row, uint64_t count) {
        std::memset(m_journal.scratch(count).data(), value, count);
        m_link.write(address + row * to.pitch, m_journal.scratch(count));
    });
}

} // namespace wg::program
