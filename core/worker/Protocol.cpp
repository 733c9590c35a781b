#include "core/worker/Protocol.h"

#include "core/base/Phrase.h"
#include "core/worker/Archive.h"

namespace wg::worker {
namespace {

Writing lendingTo(SharedValues &lent)
{
    return {[&lent](const run::Values &values) {
        if (values->remote)
            throw Error(phrase("That run was on another machine, which is out of reach now. Run again."));
        std::string handle = values->handle();
        if (!handle.empty())
            lent[handle] = values;
        return handle;
    }};
}

Reading mappingInto(SharedValues &mapped)
{
    return {[&mapped](const std::string &handle, uint64_t bytes) {
        return mapped[handle] = std::make_shared<os::Memory>(handle, bytes);
    }};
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

void requireIntact(bool condition)
{
    if (!condition)
        throw Error(phrase("A message between Warpglass and its worker was damaged."));
}

// A program's recording goes back to a worker from the client, which still holds its memory.

std::string frame(const Order &order)
{
    SharedValues lent;
    return frameOf(order, lendingTo(lent));
}

Order readOrder(std::string_view payload)
{
    SharedValues mapped;
    return messageIn<Order>(payload, mappingInto(mapped));
}

std::string frame(const Reply &reply, SharedValues &lent)
{
    return frameOf(reply, lendingTo(lent));
}

Reply readReply(std::string_view payload, SharedValues &mapped)
{
    return messageIn<Reply>(payload, mappingInto(mapped));
}

} // namespace wg::worker
