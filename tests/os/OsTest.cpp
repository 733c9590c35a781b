#include "core/base/Diagnostic.h"
#include "core/os/Memory.h"
#include "core/os/Parallel.h"
#include "core/os/Process.h"

#include <gtest/gtest.h>

#ifndef _WIN32
#include <sys/resource.h>
#endif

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

#ifndef _WIN32
TEST(Memory, WhatIsAvailableHeedsTheProcessLimit)
{
    rlimit original{};
    getrlimit(RLIMIT_DATA, &original);
    const rlimit capped{rlim_t{1} << 30, original.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_DATA, &capped), 0);
    const uint64_t available = os::availableMemory();
    setrlimit(RLIMIT_DATA, &original);
    EXPECT_GT(available, 0U);
    EXPECT_LT(available, capped.rlim_cur);
}
#endif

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
