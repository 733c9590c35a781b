#include "core/host/PrivateCompiler.h"
#include "core/host/Condense.h"
#include "core/host/LineTable.h"

#include <gtest/gtest.h>

#include <random>

using namespace wg;

TEST(PrivateCompiler, TheLinkersErrorsGetTheirLines)
{
    const QString log = "lld-link: error: undefined symbol: helper(int)\r\n"
                        ">>> referenced by C:\\Задания 課題\\lab.cu:2\r\n"
                        ">>>               C:/cache/a.bin:(main)\r\n"
                        "lld-link: error: duplicate symbol: total\n"
                        ">>> defined at C:/cache/a.bin\n";
    const std::vector<Diagnostic> found = host::condense("int a;\nint b;\n", "C:/Задания 課題/lab.cu", true)
                                              .readLog(host::privateCompilerLog(log).toStdString());
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(found[0].message, "helper(int) is declared but never defined");
    EXPECT_EQ(found[0].line, 2);
    EXPECT_EQ(found[1].message, "total is defined more than once");
}

TEST(LineTable, ADamagedProgramStillGivesALineForEachAddress)
{
    // One section, named by the string at 96, whose bytes are at 256.
    std::string image(512, '\0');
    image[0x3c] = 60;
    image[66] = 1;
    image[80] = 44;
    image.replace(96, 11, ".debug_line").replace(128, 3, "/96");
    image[137] = image[149] = 1;
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        std::generate(image.begin() + 256, image.end(), [&] { return char(random() % (round % 2 == 0 ? 256 : 12)); });
        image.replace(256, 10, std::string("\xf0\0\0\0\4\0\x20\0\0\0", 10));
        EXPECT_EQ(host::linesInWindowsProgram(image, {0, 40, UINT64_MAX}).size(), 3U);
    }
}
