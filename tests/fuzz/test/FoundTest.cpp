#include "core/compile/Explain.h"
#include "tests/fuzz/Targets.h"

#include <gtest/gtest.h>

// One test for each kind of fault that the fuzzer has found.

namespace wg::fuzz {
namespace {

TEST(Found, AnErrorOnTheLineOfTheEndOfTheTextReadsNothingPastIt)
{
    const std::string text = "int a;\n\xE2";
    const compile::Scan scan(std::string_view(text).substr(0, 7), "lab.cu");
    for (const int line : {0, 1, 2}) {
        Diagnostic diagnostic{.line = line, .message = "unrecognized token"};
        compile::addHint(diagnostic, scan, 0);
        EXPECT_EQ(diagnostic, (Diagnostic{.line = line, .message = "unrecognized token"}));
    }
}

TEST(Found, AnyNumberCanBeTheSizeThatAProposalStartsFrom)
{
    for (const char *size : {"9223372036854775807", "-1e300", "NAN", "0"})
        EXPECT_TRUE(findTarget("directives")->accepts(std::string("//@ const n = ") + size)) << size;
}

TEST(Found, APythonStatementMayStartWithAnEqualsSign)
{
    EXPECT_FALSE(findTarget("python")->accepts("=: = 16\n"));
}

} // namespace
} // namespace wg::fuzz
