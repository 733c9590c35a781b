#include "core/compile/AsciiPaths.h"

#include <QTemporaryDir>
#include <gtest/gtest.h>

TEST(AsciiPaths, TheCompilerSeesAsciiAndTheResultHasTheRealPaths)
{
    using namespace wg::compile;
    const QTemporaryDir headers(QDir::tempPath() + "/課題 XXXXXX");
    const QString before = QDir::currentPath();
    const NvrtcJob job{"#line 1 \"я.h\"\n\"é\"", "я~wg41.cu", {"-G", "-I" + headers.path().toStdString()}};
    const NvrtcResult result = withAsciiPaths(job, [&](const NvrtcJob &seen) {
        EXPECT_EQ(seen.source, "#line 1 \"~wgD1~wg8F.h\"\n\"é\"");
        EXPECT_EQ(seen.options.back(), "-I.");
        EXPECT_EQ(QDir::current(), QDir(headers.path()));
        return NvrtcResult{.log = seen.fileName + "(1)", .ptx = seen.fileName};
    });
    EXPECT_EQ(result.log, "я~wg41.cu(1)");
    EXPECT_EQ(result.ptx, "\\321\\217~wg41.cu");
    EXPECT_EQ(QDir::currentPath(), before);
}

TEST(AsciiPaths, OnlyLiteralsAndMessagesKeepTheirLetters)
{
    using namespace wg::compile;
    std::string source;
    withAsciiPaths({"#define A é \"é\"\n#error é\n/* é */ é = R\"(é)\";"}, [&](const NvrtcJob &seen) {
        source = seen.source;
        return NvrtcResult();
    });
    EXPECT_EQ(source, "#define A @@ \"é\"\n#error é\n/* @@ */ @@ = R\"(é)\";");
}
