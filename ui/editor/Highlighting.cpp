#include "ui/editor/Highlighting.h"

#include "ui/common/Theme.h"
#include "ui/editor/Assist.h"
#include "ui/editor/CodeView.h"
#include "ui/editor/Vocabulary.h"

#include <Qsci/qscilexercpp.h>

namespace wg::ui {
namespace {

/// To the C++ lexer a directive is a comment, so it is coloured over.
void colorDirectives(const CodeView &view, long firstLine, long lastLine)
{
    for (const auto indicator : {CodeView::DirectiveText, CodeView::DirectiveKeyword})
        view.clearIndicator(indicator, view.startOf(firstLine), view.endOf(lastLine));
    for (long line = firstLine; line <= lastLine; ++line) {
        const std::string_view text = view.lineText(line);
        const std::optional<size_t> body = directiveStart(text);
        if (!body)
            continue;
        const long start = view.startOf(line);
        const size_t keywordEnd = *body + wordAt(text, *body).size();
        view.fillIndicator(CodeView::DirectiveKeyword, start + long(*body), start + long(keywordEnd));
        view.fillIndicator(CodeView::DirectiveText, start + long(keywordEnd),
                           start + long(std::min(text.find("//", keywordEnd), text.size())));
    }
}

} // namespace

void highlightCuda(CodeView &view)
{
    view.send(CodeView::SCI_SETLEXER, CodeView::SCLEX_CPP);
    view.send(CodeView::SCI_SETKEYWORDS, 0, languageKeywords().join(' ').toStdString());
    view.send(CodeView::SCI_SETKEYWORDS, 1, typeNames().join(' ').toStdString());
    view.send(CodeView::SCI_SETKEYWORDS, 3, builtinNames().join(' ').toStdString());
    view.SendScintilla(CodeView::SCI_SETPROPERTY, "fold", "1");
    view.SendScintilla(CodeView::SCI_SETPROPERTY, "fold.comment", "1");
    view.SendScintilla(CodeView::SCI_SETPROPERTY, "fold.compact", "0");
    view.SendScintilla(CodeView::SCI_SETPROPERTY, "fold.preprocessor", "1");
    // The lexer does not know the compiler's macros, and would grey out what `#ifdef __CUDA_ARCH__` guards.
    view.SendScintilla(CodeView::SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");

    colorDirectives(view, 0, view.lines() - 1);
    QObject::connect(
        &view, &CodeView::SCN_MODIFIED, &view, [&view](int position, int type, const char *, int, int linesAdded) {
            if (type & (CodeView::SC_MOD_INSERTTEXT | CodeView::SC_MOD_DELETETEXT))
                colorDirectives(view, view.lineOf(position), view.lineOf(position) + std::max(linesAdded, 0));
        });
}

void colorSyntax(CodeView &view)
{
    using Cpp = QsciLexerCPP;
    const Colors &c = colors();
    const auto paint = [&view](const QColor &color, std::initializer_list<int> styles) {
        for (const int style : styles)
            view.send(CodeView::SCI_STYLESETFORE, style, color);
    };
    paint(c.comment, {Cpp::Comment, Cpp::CommentLine, Cpp::CommentDoc, Cpp::CommentLineDoc, Cpp::CommentDocKeyword,
                      Cpp::CommentDocKeywordError, Cpp::PreProcessorComment, Cpp::PreProcessorCommentLineDoc});
    paint(c.string, {Cpp::DoubleQuotedString, Cpp::SingleQuotedString, Cpp::RawString, Cpp::UnclosedString});
    paint(c.number, {Cpp::Number, Cpp::UserLiteral});
    paint(c.keyword, {Cpp::Keyword});
    paint(c.type, {Cpp::KeywordSet2});
    paint(c.builtin, {Cpp::GlobalClass});
    paint(c.preprocessor, {Cpp::PreProcessor});
    for (const auto &[indicator, color] :
         {std::pair{CodeView::DirectiveText, c.directive}, {CodeView::DirectiveKeyword, c.preprocessor}}) {
        view.send(CodeView::SCI_INDICSETSTYLE, indicator, CodeView::INDIC_TEXTFORE);
        view.send(CodeView::SCI_INDICSETFORE, indicator, color);
    }
}

bool isInProse(const CodeView &view, long position)
{
    using Cpp = QsciLexerCPP;
    view.ensureStyled(position);
    switch (view.send(CodeView::SCI_GETSTYLEAT, position)) {
    case Cpp::Comment:
    case Cpp::CommentLine:
    case Cpp::CommentDoc:
    case Cpp::CommentLineDoc:
    case Cpp::DoubleQuotedString:
    case Cpp::SingleQuotedString:
    case Cpp::RawString:
    case Cpp::UnclosedString: return true;
    default: return false;
    }
}

} // namespace wg::ui
