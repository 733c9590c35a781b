#include "core/program/serve/Journal.h"

#include <algorithm>

namespace wg::program {
namespace {

constexpr size_t maxHostFindings = 100;
constexpr uint64_t smallestBlock = 16 << 10;

} // namespace

Journal::Journal(Outcome &outcome, const ExecuteOptions &options)
    : m_outcome(outcome), m_options(options), m_recordableBytes(std::min(maxRecordedBytes, os::availableMemory() / 8))
{}

Journal::Entry Journal::open(Allocation &allocation)
{
    for (const std::string stem = allocation.name; ++m_namesakes[allocation.name] > 1;)
        allocation.name = stem + '_' + std::to_string(m_namesakes[stem]);
    Entry entry;
    if (!m_isFull) {
        entry.recorded = uint32_t(m_outcome.recording.allocations.size());
        m_outcome.recording.allocations.push_back(allocation);
        add({Step::Kind::Allocate, allocation.file, allocation.line, 0, {*entry.recorded}, {}, allocation.bytes});
    } else if (m_namesakes[allocation.name] == 1 && m_namesakes.size() > maxRecordedSteps / 2) {
        m_namesakes.erase(allocation.name);
    }
    if (m_outcome.buffers.size() < maxBuffers) {
        entry.buffer = m_outcome.buffers.size();
        m_outcome.buffers.push_back({allocation});
    }
    return entry;
}

void Journal::rename(const Entry &entry, Allocation &allocation, const std::string &name)
{
    if (!entry.buffer || !m_namesakes.emplace(name, 1).second)
        return;
    m_outcome.buffers[*entry.buffer].allocation.name = allocation.name = name;
    if (entry.recorded)
        m_outcome.recording.allocations[*entry.recorded].name = name;
}

void Journal::close(const Entry &entry, const Allocation &allocation,
                    const std::function<void(std::span<std::byte>)> &read)
{
    if (entry.recorded)
        m_outcome.recording.allocations[*entry.recorded] = allocation;
    if (!entry.buffer)
        return;
    Outcome::Buffer &buffer = m_outcome.buffers[*entry.buffer];
    buffer.allocation = allocation;
    if (!read || m_keptBytes + allocation.bytes > m_options.keptBytes)
        return;
    m_keptBytes += allocation.bytes;
    const std::shared_ptr<os::Memory> values = newValues(allocation.bytes);
    read(values->bytes());
    buffer.values = values;
}

std::span<std::byte> Journal::scratch(uint64_t bytes)
{
    if (!m_scratch || m_scratch->size() < bytes) {
        m_scratch.reset();
        m_scratch = std::make_unique<os::Memory>(bytes, os::Memory::Sharing::Private);
    }
    return m_scratch->bytes().first(bytes);
}

std::span<std::byte> Journal::dataFor(Step &step)
{
    const uint64_t bytes = step.bytes * step.rows;
    if (!m_block || m_block->size() - m_blockUsed < bytes) {
        // Blocks grow with the recording, since each is an open file in every process that holds it.
        const uint64_t size = std::max({bytes, smallestBlock, m_recordedBytes / 8});
        m_isFull |= m_recordedBytes + size > m_recordableBytes;
        if (!m_isFull) {
            m_outcome.recording.data.push_back(m_block = newValues(size));
            m_recordedBytes += size;
            m_blockUsed = 0;
        }
    }
    if (m_isFull)
        return scratch(bytes);
    step.block = uint32_t(m_outcome.recording.data.size() - 1);
    step.blockOffset = m_blockUsed;
    m_blockUsed += bytes;
    return m_block->bytes().subspan(step.blockOffset, bytes);
}

void Journal::add(Step step)
{
    Recording &recording = m_outcome.recording;
    Outcome::Total *total = step.kind == Step::Kind::Upload     ? &m_outcome.uploads
                            : step.kind == Step::Kind::Download ? &m_outcome.downloads
                            : step.kind == Step::Kind::Launch   ? &m_outcome.kernels
                                                                : nullptr;
    if (total)
        *total = {total->milliseconds + step.milliseconds, total->bytes + step.bytes * step.rows};
    if (step.kind == Step::Kind::Launch)
        ++(m_isFull ? recording.unrecordedLaunches : recording.launches);
    if (!m_isFull)
        recording.steps.push_back(std::move(step));
    m_isFull |= recording.steps.size() >= maxRecordedSteps;
}

void Journal::addFinding(Finding finding)
{
    const auto same = std::ranges::find_if(m_outcome.findings, [&](const Finding &other) {
        return other.kind == finding.kind && other.line == finding.line && other.file == finding.file &&
               other.severity == finding.severity && (other.line > 0 || other.message == finding.message);
    });
    if (same != m_outcome.findings.end())
        same->count += finding.count;
    else if (m_outcome.findings.size() < maxHostFindings)
        m_outcome.findings.push_back(std::move(finding));
}

void Journal::addMistake(const host::Place &place, std::string message, const std::string &buffer, Severity severity,
                         FindingKind kind)
{
    addFinding({.kind = kind,
                .severity = severity,
                .file = place.file,
                .line = place.line,
                .buffer = buffer,
                .message = std::move(message)});
}

bool Journal::countAgain(const host::Place &place)
{
    const auto same = std::ranges::find_if(m_outcome.findings, [&](const Finding &other) {
        return other.kind == FindingKind::ApiMisuse && other.line == place.line && other.file == place.file;
    });
    return same != m_outcome.findings.end() && ++same->count > 0;
}

} // namespace wg::program
