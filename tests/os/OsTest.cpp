#include "core/base/Diagnostic.h"
#include "core/os/Memory.h"
#include "core/os/Parallel.h"
#include "core/os/Process.h"

#include <gtest/gtest.h>

#include <thread>

using namespace wg;

TEST(Memory, AMappingSeesTheOwnersBytesAndOutlivesIt)
{
    auto owner = std::make_unique<os::Memory>(1 << 20);
    const std::string handle = owner->handle();
    const os::Memory mapped(handle, owner->size());
    owner->data()[12345] = std::byte{7};
    EXPECT_THROW(os::Memory(handle, 2 << 20), Error);
    owner.reset();
    EXPECT_EQ(mapped.data()[12345], std::byte{7});
    EXPECT_THROW(os::Memory(handle, 1 << 20), Error);
}

TEST(Memory, SmallAndPrivateMemoryHasNoHandleAndIsAligned)
{
    const os::Memory small(100);
    EXPECT_EQ(small.handle(), "");
    EXPECT_EQ(uintptr_t(small.data()) % 256, 0U);
    EXPECT_EQ(os::Memory(1 << 20, os::Memory::Sharing::Private).handle(), "");
}

TEST(MemoryDeathTest, WhatIsAvailableHeedsTheLimit)
{
    const auto limited = [] {
        constexpr uint64_t limit = uint64_t{1} << 30;
        os::limitMemory(limit);
        std::_Exit(os::availableMemory() > 0 && os::availableMemory() <= limit ? 0 : 1);
    };
    EXPECT_EXIT(limited(), testing::ExitedWithCode(0), "");
}

TEST(MemoryDeathTest, AWorkerCannotHoldMoreThanTheLimit)
{
    const auto greedy = [] {
        os::limitMemory(64 << 20);
        os::becomeWorker();
        try {
            os::Memory memory(128 << 20, os::Memory::Sharing::Private);
            std::ranges::fill(memory.bytes(), std::byte{1});
            std::this_thread::sleep_for(std::chrono::seconds(30));
            std::_Exit(0);
        } catch (const Error &) {
            std::_Exit(1);
        }
    };
    EXPECT_DEATH(greedy(), "");
}

TEST(Parallel, ReachesTheLastByteOfAnOddSize)
{
    std::vector<std::byte> first(3'000'001);
    std::vector<std::byte> second(first.size());
    os::fillBytes(first, std::byte{5});
    os::copyBytes(second, first.data());
    EXPECT_TRUE(second == std::vector(first.size(), std::byte{5}));
    EXPECT_TRUE(os::equalBytes(first, second.data()));
    second.back() = std::byte{6};
    EXPECT_FALSE(os::equalBytes(first, second.data()));
}

TEST(OutputCapture, KeepsBothStreamsAndBoundsAFlood)
{
    std::string first;
    std::string flood;
    std::string after;
    {
        os::OutputCapture capture;
        std::fputs("error ", stderr);
        std::fputs("output", stdout);
        first = capture.take();
        for (int i = 0; i < 5000; ++i)
            std::printf("%1000d", i);
        flood = capture.take();
        std::fputs("again", stdout);
        after = capture.take();
    }
    EXPECT_EQ(first, "error output");
    EXPECT_LE(flood.size(), os::OutputCapture::capacity);
    EXPECT_GT(flood.size(), os::OutputCapture::capacity * 3 / 4);
    EXPECT_EQ(after, "again");
}
