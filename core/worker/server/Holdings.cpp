#include "core/worker/server/Holdings.h"

#include <algorithm>

namespace wg::worker {
namespace {

constexpr size_t mostResponders = 8;

std::array<run::Values, 4> valuesIn(const cells::Subject &subject)
{
    return {subject.buffer.device, subject.buffer.host, subject.buffer.before, subject.previous};
}

bool staysHere(const run::Values &values)
{
    return values && values->size() >= os::Memory::smallestShared;
}

} // namespace

std::string Holdings::hold(const run::Values &values)
{
    if (!staysHere(values))
        return {};
    return m_values.emplace(std::to_string(++m_lastHandle), values).first->first;
}

run::Values Holdings::valuesAt(const std::string &handle) const
{
    requireIntact(m_values.contains(handle));
    return m_values.at(handle);
}

void Holdings::release(const std::string &handle)
{
    const run::Values values = valuesAt(handle);
    m_values.erase(handle);
    m_recordings.erase(values);
    m_responders.remove_if([&](const std::shared_ptr<cells::Responder> &responder) {
        return std::ranges::count(valuesIn(*responder->plane().subject()), values) > 0;
    });
}

void Holdings::prepare(ChannelReply &reply)
{
    auto *report = std::get_if<run::Report>(&std::get<Done>(reply.reply).answer);
    if (!report)
        return;
    for (const run::Buffer &buffer : report->buffers) {
        if (!buffer.diff || !buffer.diff->firstIndex)
            continue;
        const ByteRange first{*buffer.diff->firstIndex * buffer.layout.type.bytes, buffer.layout.type.bytes};
        for (const run::Values &values : {buffer.device, buffer.host, buffer.before}) {
            if (staysHere(values))
                reply.excerpts.push_back({values, first.offset, bytesFor({{values}, {first}})});
        }
    }
    if (report->program && report->program->recording) {
        const auto standIn = std::make_shared<os::Memory>(os::Memory::smallestShared, os::Memory::Sharing::Private);
        auto sent = std::make_shared<program::Recording>(*report->program->recording);
        sent->data = {standIn};
        m_recordings[standIn] = std::exchange(report->program->recording, sent);
    }
}

void Holdings::complete(run::Request &request) const
{
    auto &recording = request.program.recording;
    if (recording && recording->data.size() == 1 && m_recordings.contains(recording->data.front()))
        recording = m_recordings.at(recording->data.front());
}

std::shared_ptr<cells::Responder> Holdings::responderFor(const PlaneQuestion &question)
{
    const auto known = std::ranges::find_if(m_responders, [&](const std::shared_ptr<cells::Responder> &responder) {
        const cells::Plane &plane = responder->plane();
        return valuesIn(*plane.subject()) == valuesIn(question.subject) && plane.source() == question.source &&
               plane.slicing() == question.slicing && plane.buffer().layout == question.subject.buffer.layout &&
               plane.buffer().diff == question.subject.buffer.diff;
    });
    if (known != m_responders.end()) {
        m_responders.splice(m_responders.begin(), m_responders, known);
    } else {
        m_responders.push_front(std::make_shared<cells::Responder>(
            cells::Plane(std::make_shared<cells::Subject>(question.subject), question.source, question.slicing)));
        m_responders.resize(std::min(m_responders.size(), mostResponders));
    }
    return m_responders.front();
}

std::vector<char> bytesFor(const BytesQuestion &question)
{
    std::vector<char> bytes;
    for (const run::Values &values : question.values) {
        for (const ByteRange &range : question.ranges) {
            requireIntact(values && range.offset <= values->size() && range.size <= values->size() - range.offset);
            const auto *first = reinterpret_cast<const char *>(values->data()) + range.offset;
            bytes.insert(bytes.end(), first, first + range.size);
        }
    }
    return bytes;
}

} // namespace wg::worker
