#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include "ui/inspector/InspectorPanel.h"
#include "ui/launch/LaunchPanel.h"

#include <gtest/gtest.h>

namespace wg::test {
namespace {

using run::Status;
using ui::Editor;
using Tone = ui::Verdict::Tone;

class ShowingProblems : public testing::Test, public Driver
{
};

TEST_F(ShowingProblems, AMistypedNameIsMarkedUnderItAndTheListJumpsThere)
{
    startWith(multiplyLab);
    retype("b[at]", "b[i]");
    ASSERT_TRUE(eventually([this] { return !problems().empty(); }));
    const long name = long(text().rfind("i]"));
    EXPECT_PRED2(says, editor().annotation(11), "\"i\" is undefined");
    EXPECT_TRUE(editor().markersAtLine(11) & 1U << Editor::ErrorMarker);
    EXPECT_TRUE(editor().send(Editor::SCI_INDICATORVALUEAT, Editor::ErrorSquiggle, name));
    EXPECT_FALSE(editor().send(Editor::SCI_INDICATORVALUEAT, Editor::ErrorSquiggle, name - 1));

    editor().goTo(1);
    press(Qt::Key_F8);
    EXPECT_EQ(editor().caret(), name);
    EXPECT_EQ(run().status(), Status::Error);
    EXPECT_EQ(problems().size(), 1U);

    retype("b[i];", "b[at];");
    ASSERT_TRUE(eventually([this] { return problems().empty(); }));
    EXPECT_EQ(editor().annotation(11), "");
}

TEST_F(ShowingProblems, AMismatchLeadsToItsCell)
{
    startWith(changed(multiplyLab, "at < n", "at < n - 16"));
    EXPECT_EQ(run().status(), Status::Wrong);
    EXPECT_EQ(verdict().tone, Tone::Bad);
    ASSERT_EQ(problems().size(), 1U);
    EXPECT_PRED2(says, problems()[0].message, "16 of 400 elements. The first is product[384], which was never written");
    EXPECT_FALSE(problems()[0].notes.isEmpty()) << "the pattern";
    press(Qt::Key_F8);
    EXPECT_TRUE(eventually([this] { return says(visibleText(*window->panels().inspector), "product[384]"); }));
}

TEST_F(ShowingProblems, ARaceIsShownAtBothLinesAndFollowsEdits)
{
    startWith(R"(//@ buffer int out[64]
//@ launch reverse<<<1, 64>>>(out)
__global__ void reverse(int *out)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = tile[63 - threadIdx.x];
}
)");
    run();
    EXPECT_PRED2(says, verdict().text, "race");
    for (const int line : {5, 6})
        EXPECT_NE(editor().annotation(line), "") << line;

    editor().goTo(7);
    typeInto(&editor(), "__syncthreads();\n");
    ASSERT_TRUE(waitForCompile());
    EXPECT_TRUE(problems().at(0).isStale);
    EXPECT_EQ(editor().annotation(6), "");
    EXPECT_NE(editor().annotation(7), "");
    EXPECT_PRED2(says, verdict().text, "Before your edits");
    EXPECT_EQ(run().status(), Status::Ran);
    EXPECT_TRUE(problems().empty());
}

TEST_F(ShowingProblems, AHeadersErrorOpensItAndRunWaitsForItToBeSaved)
{
    write("times.cuh", "__device__ float times(float x, float y)\n{\n    return x * z;\n}\n");
    startWith("#include \"times.cuh\"\n" + changed(multiplyLab, "a[at] * b[at]", "times(a[at], b[at])"));
    ASSERT_TRUE(eventually([this] { return !problems().empty(); }));
    press(Qt::Key_F8);
    EXPECT_EQ(page().document().name(), "times.cuh");
    EXPECT_EQ(editor().currentLine(), 3);
    EXPECT_PRED2(says, editor().annotation(2), "\"z\" is undefined");

    retype("z", "w");
    ASSERT_TRUE(eventually([this] { return says(editor().annotation(2), "\"w\" is undefined"); })) << "unsaved";
    retype("* w", "* y");
    ASSERT_TRUE(eventually([this] { return problems().empty(); }));
    press(Qt::Key_F5);
    click("Save and run");
    ASSERT_TRUE(eventually([this] { return verdict().tone == Tone::Good; }));
    EXPECT_TRUE(eventually([this] { return editor().annotation(2).isEmpty(); }));
}

TEST_F(ShowingProblems, AHeadersErrorMarksTheIncludeThatLeadsToIt)
{
    write("fine.cuh", "#pragma once\n");
    write("outer.cuh", "#include \"inner.cuh\"\n");
    write("inner.cuh", "\n__device__ int one() { return z; }\n");
    startWith("#include \"fine.cuh\"\n// #include \"inner.cuh\"\n#include \"outer.cuh\"\n" + multiplyLab);
    ASSERT_TRUE(eventually([this] { return !problems().empty(); }));
    EXPECT_EQ(problems().size(), 1U);
    EXPECT_EQ(editor().markerFindNext(0, 1U << Editor::ErrorMarker), 2);
    EXPECT_TRUE(editor().send(Editor::SCI_INDICATORVALUEAT, Editor::ErrorSquiggle, long(text().find("outer"))));
    EXPECT_PRED2(says, editor().annotation(2), "inner.cuh, line 2");

    write("inner.cuh", "\n");
    EXPECT_TRUE(eventually([this] { return editor().markersAtLine(2) == 0; }));
}

TEST_F(ShowingProblems, MessagesShowCodeWithoutBackticksAndNoMarkup)
{
    startWith(changed(multiplyLab, "ceil_div(n,128)", "missing"));
    ASSERT_TRUE(waitForCompile());
    EXPECT_PRED2(says, problems().at(0).message, "`missing`");
    EXPECT_PRED2(says, visibleText(*window->panels().launch), "missing is not");
    EXPECT_PRED2(says, editor().annotation(4), "missing is not");
    window->open({path("`<b>`<img src=x>.cu")});
    EXPECT_PRED2(says, visibleText(*window), "<b><img src=x>.cu");
}

} // namespace
} // namespace wg::test
