#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include "ui/editor/Assist.h"
#include "ui/editor/Assistant.h"
#include "ui/editor/FindBar.h"
#include "ui/editor/Typing.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QTest>
#include <QToolButton>
#include <Qsci/qscilexercpp.h>
#include <gtest/gtest.h>

#include <random>

namespace wg::test {
namespace {

using ui::Editor;

class Editing : public testing::Test
{
protected:
    Editing() { editor.resize(700, 500); }

    long at(const char *part) const { return long(document.text().find(part)); }
    QStringList completions(const std::string &typed) const
    {
        const std::string text = multiplyLab.toStdString() + typed;
        return ui::completionsAt(text, text.size()).words;
    }
    QString argumentInTip(const std::string &typed) const
    {
        const std::string text = multiplyLab.toStdString() + typed;
        const auto tip = ui::callTipAt(text, text.size());
        return tip ? tip->form.mid(tip->argumentStart, tip->argumentEnd - tip->argumentStart) : "no tip";
    }

    ui::Document document{"lab.cu", multiplyLab};
    Editor editor{document};
};

TEST_F(Editing, CudaAndDirectivesAreHighlightedAndBlocksFold)
{
    editor.recolor();
    EXPECT_EQ(editor.send(Editor::SCI_GETSTYLEAT, at("__global__")), QsciLexerCPP::Keyword);
    EXPECT_EQ(editor.send(Editor::SCI_GETSTYLEAT, at("threadIdx")), QsciLexerCPP::GlobalClass);
    EXPECT_TRUE(editor.send(Editor::SCI_INDICATORVALUEAT, Editor::DirectiveKeyword, at("launch")));
    EXPECT_FALSE(editor.send(Editor::SCI_INDICATORVALUEAT, Editor::DirectiveText, at("one each")));
    document.apply({2, 0, "@"});
    EXPECT_FALSE(editor.send(Editor::SCI_INDICATORVALUEAT, Editor::DirectiveKeyword, at("const")));

    editor.foldAll();
    EXPECT_FALSE(editor.send(Editor::SCI_GETLINEVISIBLE, 11));
    editor.goTo(12);
    EXPECT_TRUE(editor.send(Editor::SCI_GETLINEVISIBLE, 11));
}

TEST_F(Editing, TypingIndentsAndReturnAfterAWholeNameIsALineBreak)
{
    document.setText("");
    typeInto(&editor, "void f()\n{\nif (a)\nb();\nfor (;;)\n{\nint\nc;\n}\n}");
    EXPECT_EQ(document.text(),
              "void f()\n{\n    if (a)\n        b();\n    for (;;)\n    {\n        int\n        c;\n    }\n}");
}

TEST_F(Editing, CommentsToggleAndADirectiveIsNoComment)
{
    editor.send(Editor::SCI_SETSEL, at("    if"), at("}"));
    ui::toggleComment(editor);
    EXPECT_GT(at("    // if (at < n)\n    //     product[at] = a[at] * b[at];\n}"), 0);
    ui::toggleComment(editor);
    EXPECT_EQ(document.text(), multiplyLab.toStdString());

    editor.goTo(6);
    ui::toggleComment(editor);
    EXPECT_TRUE(document.plan().expectations.empty());
    ui::toggleComment(editor);
    EXPECT_EQ(document.text(), multiplyLab.toStdString());
}

TEST_F(Editing, CompletesBuiltinsOwnNamesAndDirectives)
{
    EXPECT_EQ(completions("blockD"), QStringList{"blockDim"});
    EXPECT_EQ(completions("produ"), QStringList{"product"});
    EXPECT_EQ(completions("eac"), QStringList{});
    EXPECT_EQ(completions("threadIdx."), (QStringList{"x", "y", "z"}));
    EXPECT_EQ(completions("//@ sw"), (QStringList{"swap", "sweep"}));
    EXPECT_EQ(completions("//@ buffer int x[4] = randi"), QStringList{"randint"});

    document.setText("");
    typeInto(&editor, "__syncth");
    ASSERT_TRUE(editor.isListActive());
    QTest::keyClick(&editor, Qt::Key_Tab);
    EXPECT_EQ(document.text(), "__syncthreads");
    typeInto(&editor, " // thre");
    EXPECT_FALSE(editor.isListActive());
}

TEST_F(Editing, CompletionCopesWithAWordThatIsOnNoScreen)
{
    document.setText("__syncth" + QByteArray("\n").repeated(500));
    present(editor, {700, 300});
    editor.send(Editor::SCI_GOTOPOS, 8);
    editor.setFirstVisibleLine(400);
    editor.assistant().complete();
    EXPECT_EQ(editor.firstVisibleLine(), 0);
    EXPECT_TRUE(editor.isListActive());

    editor.move(-400, 0);
    typeInto(&editor, "r");
    EXPECT_FALSE(editor.isListActive());
    EXPECT_TRUE(document.text().starts_with("__syncthr\n"));
}

TEST_F(Editing, CallTipsFollowTheArgument)
{
    EXPECT_EQ(argumentInTip("atomicAdd("), "T *address");
    EXPECT_EQ(argumentInTip("atomicAdd(&a[min(1, 2)], "), "T value");
    EXPECT_EQ(argumentInTip("multiply<<<1, 2>>>(p, "), "const float *a");
    EXPECT_EQ(argumentInTip("//@ buffer int x[4] = randint(0, "), "HIGH");
    EXPECT_EQ(argumentInTip("atomicAdd(p, 1)"), "no tip");
    EXPECT_EQ(argumentInTip("if ("), "no tip");
    typeInto(&editor, "fmaf(");
    EXPECT_TRUE(editor.isCallTipActive());
    typeInto(&editor, "warpS\n");
    EXPECT_TRUE(eventually([this] { return editor.isCallTipActive(); }));
}

TEST_F(Editing, HoverExplainsNamesAsPlainText)
{
    const auto help = [this](const char *part) { return editor.assistant().explanation(at(part)); };
    EXPECT_PRED2(says, help("blockDim"), "threads in a block");
    EXPECT_PRED2(says, help("expect"), "right value");
    EXPECT_PRED2(says, help("n,128"), "Its value is 400");
    EXPECT_PRED2(says, help("at < n"), "int at = blockIdx.x");
    EXPECT_PRED2(says, help("b[at]"), "const float *b");
    editor.setProblems({{.line = 11, .message = "<img src=x>"}});
    EXPECT_PRED2(says, help("if ("), "&lt;img");

    editor.send(Editor::SCI_GOTOPOS, at("multiply<<<"));
    editor.goToDeclaration();
    EXPECT_EQ(editor.currentLine(), 8);
}

TEST_F(Editing, AssistanceStaysInsideAnyText)
{
    const char *pieces[] = {"//@", " ",   "\n",  "\r", "(",   ")",      "[", "]",    ",",
                            "<<<", ">>>", "int", "a",  "min", "buffer", ".", "\xC3", "//"};
    std::mt19937 random(2);
    for (int round = 0; round < 300; ++round) {
        std::string text;
        for (unsigned count = random() % 14; count > 0; --count)
            text += pieces[random() % std::size(pieces)];
        const size_t position = random() % (text.size() + 1);
        EXPECT_LE(ui::completionsAt(text, position).typedBytes, position) << text;
        EXPECT_LE(ui::callTipAt(text, position).value_or(ui::CallTip{}).position, position) << text;
        EXPECT_LE(ui::declarationAt(text, position).value_or(0), text.size()) << text;
        EXPECT_NO_THROW(ui::helpAt(text, position, document.plan())) << text;
    }
}

TEST_F(Editing, FindsWrapsRoundAndReplacesAllInOneStep)
{
    document.setText("at hat At\nat\n");
    ui::FindBar bar;
    bar.setView(&editor);
    bar.open(true);
    typeInto(widget<QLineEdit>(bar, "Find"), "at");
    widget<QToolButton>(bar, "Whole words")->click();
    widget<QToolButton>(bar, "Match case")->click();
    for (const long start : {10, 0}) {
        bar.findNext(1);
        EXPECT_EQ(editor.send(Editor::SCI_GETSELECTIONSTART), start);
    }
    widget<QLineEdit>(bar, "Replace with")->setText("at at");
    bar.replaceAll();
    EXPECT_EQ(document.text(), "at at hat At\nat at\n");
    editor.undo();
    EXPECT_EQ(document.text(), "at hat At\nat\n");

    widget<QToolButton>(bar, "Whole words")->click();
    widget<QToolButton>(bar, "Regular expression")->click();
    widget<QLineEdit>(bar, "Find")->setText("^(a?)");
    widget<QLineEdit>(bar, "Replace with")->setText("<\\1>");
    bar.replaceAll();
    EXPECT_TRUE(document.text().starts_with("<a>t hat At\n<a>t\n")) << document.text();
}

TEST_F(Editing, ASquiggleCountsColumnsInBytes)
{
    document.setText("/* é */ wrong = 1\n");
    editor.setProblems(
        {{.line = 1, .column = 10, .message = "undefined"}, {.line = 99, .column = 99, .message = "past the end"}});
    EXPECT_EQ(editor.send(Editor::SCI_INDICATORSTART, Editor::ErrorSquiggle, at("ong")), at("wrong"));
    EXPECT_EQ(editor.send(Editor::SCI_INDICATOREND, Editor::ErrorSquiggle, at("ong")), at(" = 1"));
    EXPECT_PRED2(says, editor.annotation(1), "past the end");
}

TEST_F(Editing, NotesDoNotMoveTheLineBeingTyped)
{
    document.setText(QByteArray("int a;\n").repeated(80));
    present(editor, {700, 300});
    editor.goTo(79);
    const auto caretHeight = [this] { return editor.send(Editor::SCI_POINTYFROMPOSITION, 0, editor.caret()); };
    const long before = caretHeight();
    for (const ui::Problems &problems : {ui::Problems{{.line = 78, .message = "one\ntwo\nthree"}}, ui::Problems{}}) {
        editor.setProblems(problems);
        EXPECT_EQ(caretHeight(), before);
    }
}

TEST_F(Editing, ALineHasOneMarkAndItsNoteShowsCodeAsCode)
{
    editor.setProblems({{.severity = Severity::Error, .line = 10, .message = "é `a<b>` is ` odd"},
                        {.severity = Severity::Warning, .line = 10, .message = "unused"}});
    EXPECT_EQ(editor.markersAtLine(9), 1U << Editor::ErrorMarker);
    EXPECT_PRED2(says, editor.annotation(9), " é a<b> is ` odd \n");
    std::string styles(editor.annotation(9).toUtf8().size(), '\0');
    editor.SendScintilla(Editor::SCI_ANNOTATIONGETSTYLES, 9UL, static_cast<void *>(styles.data()));
    const char code = char(Editor::ErrorStyle + Editor::codeInNote);
    EXPECT_EQ(styles.find(code), 4U);
    EXPECT_EQ(styles.rfind(code), 7U);
    EXPECT_PRED2(says, editor.assistant().explanation(at("int at")), "a&lt;b&gt;</span> is ` odd");
}

TEST_F(Editing, UndoingALongPasteGoesBackToTheViewBeforeIt)
{
    const auto settle = [this] {
        QCoreApplication::processEvents();
        editor.viewport()->repaint();
    };
    document.setText(QByteArray("int line;\n").repeated(300));
    present(editor, {700, 500});
    editor.goTo(115);
    editor.setFirstVisibleLine(100);
    settle();
    QApplication::clipboard()->setText(QString("int pasted;\n").repeated(500));
    QTest::keyClick(&editor, Qt::Key_V, Qt::ControlModifier);
    for (int round = 0; round < 2; ++round) {
        settle();
        ASSERT_GT(editor.firstVisibleLine(), 500);
        QTest::keyClick(&editor, Qt::Key_Z, Qt::ControlModifier);
        settle();
        EXPECT_EQ(editor.firstVisibleLine(), 100);
        editor.redo();
    }
}

TEST_F(Editing, TheUsesOfTheNameAtTheCaretAreShaded)
{
    const auto isShaded = [this](long position) {
        return editor.send(Editor::SCI_INDICATORVALUEAT, Editor::Occurrence, position) != 0;
    };
    present(editor, {700, 500});
    editor.goTo(10, 9);
    EXPECT_TRUE(eventually([&] { return isShaded(at("at < n")); }));
    EXPECT_FALSE(isShaded(at("at a[n]"))) << "the end of float";
}

} // namespace
} // namespace wg::test
