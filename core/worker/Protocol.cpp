#include "core/worker/Protocol.h"

#include "core/worker/Archive.h"

#include <fmt/core.h>

namespace wg::worker {
namespace {

template <class Message>
std::string frameOf(const Message &message, SharedValues *lent)
{
    Writer writer(lent);
    writer.put(FrameLength{});
    writer.put(message);
    const FrameLength length = writer.bytes.size() - sizeof length;
    std::memcpy(writer.bytes.data(), &length, sizeof length);
    return std::move(writer.bytes);
}

template <class Message>
Message messageIn(std::string_view payload, SharedValues *mapped)
{
    Reader reader(payload, mapped);
    auto message = reader.next<Message>();
    Reader::require(reader.atEnd());
    return message;
}

/// Whoever shows a buffer indexes its values by its layout.
void requireConsistent(const run::Buffer &buffer)
{
    const buffer::ElementType &type = buffer.layout.type;
    for (const buffer::Component &component : type.components)
        Reader::require(component.scalar <= buffer::Scalar::F64 &&
                        uint64_t{component.offset} + byteSize(component.scalar) <= type.bytes);
    double bytes = type.bytes;
    for (const uint64_t extent : buffer.layout.shape)
        bytes *= double(extent);
    Reader::require(buffer.layout.shape.size() <= buffer::maxDimensions);
    for (const run::Values &values : {buffer.before, buffer.device, buffer.host})
        Reader::require(!values || double(values->size()) == bytes);
    Reader::require(!buffer.diff || (buffer.diff->tolerances.size() == type.components.size() &&
                                     buffer.diff->firstIndex.value_or(0) <= buffer.layout.count()));
}

} // namespace

run::Request *requestOf(Job &job)
{
    const auto request = [](auto &kind) -> run::Request * {
        if constexpr (requires { kind.request; })
            return &kind.request;
        return nullptr;
    };
    return std::visit(request, job);
}

std::string greeting()
{
    return fmt::format("{}{} {}\n", greetingStart, protocolVersion, WARPGLASS_VERSION);
}

std::string frame(const Order &order)
{
    return frameOf(order, nullptr);
}

std::string frame(const Reply &reply, SharedValues &lent)
{
    return frameOf(reply, &lent);
}

Order readOrder(std::string_view payload)
{
    // A program's recording comes back from the client, which still holds its memory.
    SharedValues mapped;
    return messageIn<Order>(payload, &mapped);
}

Reply readReply(std::string_view payload, SharedValues *mapped)
{
    auto reply = messageIn<Reply>(payload, mapped);
    if (const auto *progress = std::get_if<run::Progress>(&reply))
        Reader::require(progress->stage <= run::Progress::Stage::Checking);
    const auto *done = std::get_if<Done>(&reply);
    if (const auto *report = done ? std::get_if<run::Report>(&done->answer) : nullptr) {
        std::ranges::for_each(report->buffers, requireConsistent);
        for (const Finding &finding : report->findings)
            Reader::require(unsigned(finding.kind) <= unsigned(FindingKind::HostCrash));
    }
    return reply;
}

} // namespace wg::worker
