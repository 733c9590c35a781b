#include "core/program/Replay.h"

#include "core/base/Phrase.h"
#include "core/buffer/View.h"

#include <algorithm>
#include <cstring>

namespace wg::program {
namespace {

/// A pointer this far outside an allocation, as `a - 1` is, still belongs to it.
constexpr uint64_t strayBytes = 256;

uint64_t wordAt(std::span<const std::byte> bytes, size_t at)
{
    uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, sizeof word);
    return word;
}

} // namespace

Replay::Replay(device::Device &device, const Recording &recording, std::vector<Code> codes)
    : m_device(device), m_recording(recording), m_codes(std::move(codes)), m_addresses(recording.allocations.size()),
      m_isLive(recording.allocations.size())
{}

Replay::~Replay()
{
    for (uint32_t index = 0; index < m_isLive.size(); ++index)
        release(index);
}

std::optional<Replay::Launch> Replay::next()
{
    while (m_next < m_recording.steps.size()) {
        const Step &step = m_recording.steps[m_next++];
        if (step.kind != Step::Kind::Launch) {
            carryOut(step);
            continue;
        }
        Launch launch{&step, module(step.unit), step.launch};
        for (std::vector<std::byte> &argument : launch.launch.arguments)
            translate(argument);
        return launch;
    }
    return std::nullopt;
}

device::Address Replay::at(const Region &region, uint64_t row) const
{
    return m_addresses.at(region.allocation) + region.offset + row * region.pitch;
}

void Replay::carryOut(const Step &step)
{
    switch (step.kind) {
    case Step::Kind::Load:
        for (const Code &code : m_codes)
            m_modules.push_back(code ? m_device.load(code->ptx) : nullptr);
        break;
    case Step::Kind::Allocate: place(step.target.allocation); break;
    case Step::Kind::Free:
        if (step.target.allocation >= m_kept)
            release(step.target.allocation);
        break;
    case Step::Kind::Upload: upload(step); break;
    case Step::Kind::Download: learnAddresses(step); break;
    case Step::Kind::Copy:
        for (uint64_t row = 0; row < step.rows; ++row)
            m_device.copy(at(step.target, row), at(step.source, row), step.bytes);
        break;
    case Step::Kind::Fill:
        for (uint64_t row = 0; row < step.rows; ++row)
            m_device.fill(at(step.target, row), std::byte(step.value), step.bytes);
        break;
    case Step::Kind::Launch: break;
    }
    if (step.kind == Step::Kind::Upload || step.kind == Step::Kind::Copy || step.kind == Step::Kind::Fill)
        onStored(step);
}

void Replay::keepBuffers()
{
    m_kept = std::min(m_recording.allocations.size(), maxBuffers);
    for (uint32_t index = 0; index < m_kept; ++index) {
        if (!m_recording.allocations[index].symbol.empty())
            continue;
        create(index);
        m_device.fill(m_addresses[index], buffer::poison,
                      std::min(m_recording.allocations[index].bytes, maxPoisonedBytes));
    }
}

void Replay::create(uint32_t index)
{
    const Allocation &allocation = m_recording.allocations.at(index);
    if (allocation.symbol.empty()) {
        m_addresses[index] =
            m_device.allocate(allocation.bytes, allocation.name, std::max(allocation.element.bytes, 1U));
    } else if (const auto range = module(allocation.unit)->variable(allocation.symbol)) {
        m_addresses[index] = range->address;
    } else {
        throw Error(phrase("This build of the device code has no variable {}.", allocation.name));
    }
    m_isLive[index] = true;
    onPlaced(index);
}

void Replay::place(uint32_t index)
{
    if (!m_isLive.at(index))
        create(index);
    const Allocation &allocation = m_recording.allocations[index];
    // A GPU gives out the addresses of freed memory again.
    m_byRecordedAddress.erase(m_byRecordedAddress.lower_bound(allocation.address),
                              m_byRecordedAddress.lower_bound(allocation.address + allocation.bytes));
    m_byRecordedAddress[allocation.address] = index;
}

void Replay::release(uint32_t index)
{
    if (m_isLive.at(index) && m_recording.allocations[index].symbol.empty())
        m_device.release(m_addresses[index]);
    m_isLive[index] = false;
}

void Replay::upload(const Step &step)
{
    const auto data = m_recording.data.at(step.block.value())->bytes().subspan(step.blockOffset);
    const bool hasAddresses = mayHoldAddresses(m_recording.allocations.at(step.target.allocation).element);
    for (uint64_t row = 0; row < step.rows; ++row) {
        const std::span<const std::byte> bytes = data.subspan(row * step.bytes, step.bytes);
        std::vector<std::byte> translated(bytes.begin(), hasAddresses ? bytes.end() : bytes.begin());
        translate(translated);
        m_device.upload(at(step.target, row), hasAddresses ? translated : bytes);
    }
}

/// The host may pass on what it has downloaded, so each pointer there is paired with what this device has in its place.
void Replay::learnAddresses(const Step &step)
{
    const compile::Type &element = m_recording.allocations.at(step.target.allocation).element;
    if (!step.block || step.rows != 1 || element.bytes == 0)
        return;
    const auto recorded = m_recording.data.at(*step.block)->bytes().subspan(step.blockOffset, step.bytes);
    std::vector<std::byte> own(step.bytes);
    m_device.download(own, at(step.target, 0));
    for (size_t offset = 0; offset + sizeof(uint64_t) <= own.size(); offset += sizeof(uint64_t)) {
        const auto field =
            std::ranges::find(element.fields, (step.target.offset + offset) % element.bytes, &compile::Field::offset);
        const compile::Scalar scalar = field == element.fields.end() ? element.scalar : field->scalar;
        if (scalar == compile::Scalar::Pointer && wordAt(recorded, offset) != 0)
            m_learnt[wordAt(recorded, offset)] = wordAt(own, offset);
    }
}

void Replay::translate(std::span<std::byte> bytes) const
{
    for (size_t offset = 0; offset + sizeof(uint64_t) <= bytes.size(); offset += sizeof(uint64_t)) {
        uint64_t word = wordAt(bytes, offset);
        const auto after = m_byRecordedAddress.upper_bound(word);
        auto owner = after == m_byRecordedAddress.begin() ? m_byRecordedAddress.end() : std::prev(after);
        if (owner == m_byRecordedAddress.end() || word - owner->first > m_recording.allocations[owner->second].bytes)
            owner = after != m_byRecordedAddress.end() && after->first - word <= strayBytes ? after
                                                                                            : m_byRecordedAddress.end();
        if (owner != m_byRecordedAddress.end())
            word += m_addresses[owner->second] - owner->first;
        else if (const auto learnt = m_learnt.find(word); learnt != m_learnt.end())
            word = learnt->second;
        std::memcpy(bytes.data() + offset, &word, sizeof word);
    }
}

std::vector<uint64_t> shapeOf(const Allocation &allocation)
{
    std::vector<uint64_t> shape = allocation.rows;
    uint64_t rowBytes = allocation.bytes;
    for (const uint64_t extent : shape)
        rowBytes /= extent;
    const uint32_t elementBytes = std::max(allocation.element.bytes, 1U);
    if (rowBytes % elementBytes != 0)
        return {allocation.bytes / elementBytes};
    shape.push_back(rowBytes / elementBytes);
    return shape;
}

} // namespace wg::program
