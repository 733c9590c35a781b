#include "core/worker/remote/HeldValues.h"

#include <algorithm>

namespace wg::worker {
namespace {

/// Whatever else is asked waits behind a response, so none is larger.
constexpr uint64_t mostBytesAtOnce = 2 << 20;

} // namespace

run::Values HeldValues::standIn(std::shared_ptr<Mailbox> mailbox, std::string handle, uint64_t bytes)
{
    const auto memory = std::make_shared<os::Memory>(bytes, os::Memory::Sharing::Private);
    memory->remote = std::make_shared<HeldValues>(std::move(mailbox), std::move(handle), memory);
    return memory;
}

HeldValues *HeldValues::behindRecording(const run::Request &request)
{
    const auto &recording = request.program.recording;
    return recording && recording->data.size() == 1 ? behind(recording->data.front()) : nullptr;
}

HeldValues::HeldValues(std::shared_ptr<Mailbox> mailbox, std::string handle, const std::shared_ptr<os::Memory> &memory)
    : m_mailbox(std::move(mailbox)), m_handle(std::move(handle)), m_memory(memory)
{}

HeldValues::~HeldValues()
{
    m_mailbox->post(Release{m_handle});
}

void HeldValues::store(uint64_t offset, std::span<const char> bytes)
{
    const auto memory = m_memory.lock();
    requireIntact(offset <= memory->size() && bytes.size() <= memory->size() - offset);
    const std::lock_guard lock(m_mutex);
    // Only the gaps are filled, since other threads may be reading the rest.
    uint64_t start = offset;
    uint64_t end = offset + bytes.size();
    uint64_t filled = offset;
    const auto fillUpTo = [&](uint64_t limit) {
        if (limit > filled)
            std::ranges::copy(bytes.subspan(filled - offset, limit - filled),
                              reinterpret_cast<char *>(memory->data()) + filled);
    };
    auto stretch = m_present.upper_bound(offset);
    if (stretch != m_present.begin() && std::prev(stretch)->second >= offset)
        --stretch;
    for (; stretch != m_present.end() && stretch->first <= offset + bytes.size(); stretch = m_present.erase(stretch)) {
        fillUpTo(stretch->first);
        filled = stretch->second;
        start = std::min(start, stretch->first);
        end = std::max(end, stretch->second);
    }
    fillUpTo(offset + bytes.size());
    m_present[start] = end;
}

bool HeldValues::has(ByteRange range) const
{
    const std::lock_guard lock(m_mutex);
    const auto after = m_present.upper_bound(range.offset);
    return range.size == 0 || (after != m_present.begin() && std::prev(after)->second >= range.offset + range.size);
}

void HeldValues::fetchAll()
{
    const auto memory = m_memory.lock();
    fetch({memory}, {{0, memory->size()}}, {});
}

void HeldValues::fetch(const std::vector<run::Values> &values, const std::vector<ByteRange> &ranges,
                       const std::stop_token &stop)
{
    BytesQuestion question{values};
    uint64_t asked = 0;
    for (ByteRange rest : ranges) {
        while (rest.size > 0) {
            const ByteRange part{rest.offset, std::min(rest.size, mostBytesAtOnce)};
            rest = {rest.offset + part.size, rest.size - part.size};
            if (std::ranges::all_of(values, [&](const run::Values &each) { return of(each)->has(part); }))
                continue;
            ByteRange *last = question.ranges.empty() ? nullptr : &question.ranges.back();
            if (last && last->offset <= part.offset && part.offset <= last->offset + last->size)
                last->size = std::max(last->size, part.offset + part.size - last->offset);
            else
                question.ranges.push_back(part);
            asked += part.size * values.size();
            if (asked >= mostBytesAtOnce) {
                fetchAtOnce(question, stop);
                question.ranges.clear();
                asked = 0;
            }
        }
    }
    if (asked > 0)
        fetchAtOnce(question, stop);
}

void HeldValues::fetchAtOnce(const BytesQuestion &question, const std::stop_token &stop)
{
    const Response response = m_mailbox->ask({.what = question}, stop);
    const auto *bytes = std::get_if<std::vector<char>>(&response.what);
    uint64_t expected = 0;
    for (const ByteRange &range : question.ranges)
        expected += range.size * question.values.size();
    requireIntact(bytes && bytes->size() == expected);
    std::span<const char> rest(*bytes);
    for (const run::Values &values : question.values) {
        for (const ByteRange &range : question.ranges) {
            behind(values)->store(range.offset, rest.first(range.size));
            rest = rest.subspan(range.size);
        }
    }
}

cells::Answer HeldValues::ask(const cells::Plane &plane, const cells::Query &query, const std::stop_token &stop)
{
    PlaneQuestion question{*plane.subject(), plane.source(), plane.slicing(), query};
    if (plane.source() != cells::Source::Change)
        question.subject.previous = nullptr;
    Response response = m_mailbox->ask({.what = std::move(question)}, stop);
    auto *answer = std::get_if<cells::Answer>(&response.what);
    requireIntact(answer && cells::isAnswerTo(*answer, query, plane));
    return std::move(*answer);
}

} // namespace wg::worker
