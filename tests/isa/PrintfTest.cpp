#include "core/cpu/isa/Printf.h"

#include <gtest/gtest.h>

#include <random>

// What a GPU prints for well-formed formats is in tests/cpu_labs/labs/printing.txt.
namespace wg::cpu::isa {
namespace {

Printed printedWith(std::string_view format, uint64_t everyArgument)
{
    return formatPrintf(format,
                        {[&](uint32_t, uint32_t bytes) { return bytes == 4 ? uint32_t(everyArgument) : everyArgument; },
                         [](uint64_t) { return std::string("text"); }});
}

TEST(Printf, AlignsEachArgumentToItsSize)
{
    std::vector<uint32_t> offsets;
    const auto read = [&](uint32_t offset, uint32_t) { return offsets.emplace_back(offset); };
    EXPECT_EQ(formatPrintf("%d %lld %c %hd %d %f", {read, {}}).argumentCount, 6);
    EXPECT_EQ(offsets, (std::vector<uint32_t>{0, 8, 16, 20, 24, 32}));
}

TEST(Printf, LeavesWhatIsNoConversionAsItIs)
{
    EXPECT_EQ(printedWith("%n %5y %d 100%", 7).text, "%n %5y 7 100%");
}

TEST(Printf, LimitsAField)
{
    EXPECT_EQ(printedWith("%99999999999999d", 7).text.size(), 4096u);
    EXPECT_EQ(printedWith("%*d", INT32_MAX).text.size(), 4096u);
}

TEST(Printf, TakesAnyFormat)
{
    constexpr std::string_view alphabet = "%%%%#0- +*.19hlzdxfgacspn";
    std::mt19937 engine(1);
    for (int round = 0; round < 5000; ++round) {
        std::string format(engine() % 12, ' ');
        for (char &character : format)
            character = alphabet[engine() % alphabet.size()];
        const Printed printed = printedWith(format, engine() % 100);
        ASSERT_LE(size_t(printed.argumentCount), format.size()) << format;
        ASSERT_TRUE(printed.text.starts_with(format.substr(0, format.find('%')))) << format;
    }
}

} // namespace
} // namespace wg::cpu::isa
