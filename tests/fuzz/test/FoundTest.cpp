#include "core/compile/Explain.h"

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

} // namespace
} // namespace wg::fuzz
