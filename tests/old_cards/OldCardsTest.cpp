#include "core/compile/Compile.h"
#include "core/compile/NvrtcLocations.h"

#include <QDir>
#include <gtest/gtest.h>

namespace wg::compile {
namespace {

class OldCards : public testing::TestWithParam<int>
{
protected:
    static void SetUpTestSuite() { qputenv(nvrtcVariable, WARPGLASS_WHEELS_ROOT); }

    static Result compileExample(const QFileInfo &example)
    {
        QFile file(example.filePath());
        EXPECT_TRUE(file.open(QFile::ReadOnly));
        return compile({.source = file.readAll().toStdString(), .architecture = GetParam(), .output = Output::Cubin});
    }

    QDir m_examples{WARPGLASS_SOURCE_DIR "/resources/examples"};
};

TEST_P(OldCards, TheExamplesCompileToMachineCodeWithoutAWarning)
{
    const QFileInfoList examples = m_examples.entryInfoList({"*.cu"});
    ASSERT_GT(examples.size(), 20);
    for (const QFileInfo &example : examples) {
        if (example.fileName().contains("tensor_cores"))
            continue;
        SCOPED_TRACE(example.fileName().toStdString());
        const Result result = compileExample(example);
        for (const Diagnostic &diagnostic : result.diagnostics)
            ADD_FAILURE() << diagnostic.message;
        EXPECT_NE(result.ptx.find(".target sm_" + std::to_string(GetParam())), std::string::npos);
        EXPECT_TRUE(result.cubin.starts_with("\177ELF"));
    }
}

TEST_P(OldCards, WhatTheCardLacksIsAnErrorAtItsLine)
{
    const Result result = compile({.source = "__global__ void k(int *a)\n{ *a = __reduce_add_sync(~0u, *a); }",
                                   .architecture = GetParam(),
                                   .output = Output::Cubin});
    ASSERT_FALSE(result.succeeded());
    EXPECT_EQ(result.diagnostics[0].line, 2);
}

INSTANTIATE_TEST_SUITE_P(Sm, OldCards, testing::Values(50, 61), testing::PrintToStringParamName());

} // namespace
} // namespace wg::compile
