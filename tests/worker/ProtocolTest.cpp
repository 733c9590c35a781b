#include "core/worker/Protocol.h"
#include "core/worker/Frames.h"

#include <gtest/gtest.h>

#include <random>

using namespace wg;
using namespace wg::worker;

namespace {

std::string payloadOf(const std::string &frame)
{
    return frame.substr(sizeof(FrameLength));
}

run::Report reportWithBuffer(uint64_t elements, uint64_t bytes)
{
    const auto values = std::make_shared<os::Memory>(bytes);
    values->data()[bytes - 1] = std::byte{9};
    return {.buffers = {{"a", {buffer::scalarType(buffer::Scalar::F32), {elements}}, 3, values, values}},
            .findings = {{.kind = FindingKind::Race, .index = -4, .thread = ThreadId{{1, 2, 3}}, .message = "m"}}};
}

} // namespace

TEST(Protocol, ARequestArrivesAsItWasSent)
{
    const run::Request request{.source = std::string("a\0\xff", 3), .settings = {{"n", "4"}}, .timeoutSeconds = 2.5};
    const Order order = readOrder(payloadOf(frame(Order{RunJob{request}})));
    EXPECT_TRUE(std::get<RunJob>(order.job).request == request);
}

TEST(Protocol, SmallBuffersAreCopiedAndLargeOnesShared)
{
    for (const uint64_t elements : {10, 1'000'000}) {
        const run::Report sent = reportWithBuffer(elements, elements * 4);
        SharedValues lent;
        SharedValues mapped;
        const std::string payload = payloadOf(frame(Done{sent}, lent));
        const auto received = std::get<run::Report>(std::get<Done>(readReply(payload, mapped)).answer);
        EXPECT_LT(payload.size(), 2000U);
        EXPECT_EQ(mapped.size(), elements > 10 ? 1U : 0U);
        EXPECT_EQ(received.findings, sent.findings);
        EXPECT_EQ(received.buffers[0].device, received.buffers[0].before);
        EXPECT_EQ(received.buffers[0].device->bytes().back(), std::byte{9});
    }
}

TEST(Protocol, RefusesWhatAViewCouldNotIndex)
{
    SharedValues shared;
    const auto arrives = [&](const Answer &answer) {
        try {
            readReply(payloadOf(frame(Done{answer}, shared)), shared);
            return true;
        } catch (const Error &) {
            return false;
        }
    };
    EXPECT_TRUE(arrives(reportWithBuffer(10, 40)));
    EXPECT_FALSE(arrives(reportWithBuffer(11, 40)));
    EXPECT_FALSE(arrives(reportWithBuffer((uint64_t{1} << 62) + 10, 40)));
    EXPECT_TRUE(arrives(run::Report{.device = {.multiprocessors = 132}}));
    EXPECT_FALSE(arrives(run::Report{.device = {.multiprocessors = 1 << 30}}));
    EXPECT_FALSE(arrives(run::Report{.device = {.maxThreadsPerBlock = ~0U}}));
    EXPECT_TRUE(arrives(run::Compilation{.diagnostics = {{.severity = Severity::Error}}}));
    EXPECT_FALSE(arrives(run::Compilation{.diagnostics = {{.severity = Severity(3)}}}));
    EXPECT_FALSE(arrives(run::Compilation{.diagnostics = {{.severity = Severity(-1)}}}));
    EXPECT_FALSE(arrives(replay::Answer(replay::Stop{})));

    run::Report report = reportWithBuffer(10, 40);
    report.buffers[0].diff = {.mismatches = 1, .firstIndex = 10, .tolerances = {{}}};
    EXPECT_FALSE(arrives(report));
    const program::Recording recording{.steps = {{.kind = program::Step::Kind::Upload, .target = {3}}}};
    EXPECT_FALSE(arrives(run::Report{.program = {{.recording = std::make_shared<program::Recording>(recording)}}}));
}

TEST(Protocol, ADamagedMessageIsRefusedOrStillConsistent)
{
    SharedValues lent;
    const std::string whole = payloadOf(frame(Done{reportWithBuffer(10, 40)}, lent));
    for (size_t length = 0; length < whole.size(); ++length)
        EXPECT_THROW(readReply(whole.substr(0, length), lent), Error);

    std::mt19937 random(1);
    for (int round = 0; round < 3000; ++round) {
        std::string damaged = whole;
        damaged[random() % damaged.size()] = char(random());
        Reply reply;
        try {
            reply = readReply(damaged, lent);
        } catch (const Error &) {
            continue;
        }
        for (const run::Buffer &buffer : std::get<run::Report>(std::get<Done>(reply).answer).buffers)
            ASSERT_TRUE(!buffer.device || buffer.device->size() == buffer.layout.bytes());
    }
}
