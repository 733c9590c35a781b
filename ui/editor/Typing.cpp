#include "ui/editor/Typing.h"

#include "ui/editor/Assist.h"
#include "ui/editor/CodeView.h"

#include <QRegularExpression>

namespace wg::ui {
namespace {

/// The line without its comment and its spaces.
QString codeOn(const CodeView &view, long line)
{
    const std::string_view text = line < 0 ? std::string_view() : view.lineText(line);
    return QString::fromUtf8(text.data(), qsizetype(std::min(text.find("//"), text.size()))).trimmed();
}

/// An `if`, a loop or an `else` whose body is the next line alone.
bool isBareHeader(const QString &code)
{
    static const QRegularExpression header(QStringLiteral(R"(^(\}\s*)?((else\s+)?(if|for|while)\s*\(.*\)|else|do)$)"));
    return header.match(code).hasMatch() && code.count('(') == code.count(')');
}

int indentationAfter(const CodeView &view, long line)
{
    const QString code = codeOn(view, line);
    if (code.endsWith('{') || isBareHeader(code))
        return view.indentation(int(line)) + view.indentationWidth();
    while (code.endsWith(';') && isBareHeader(codeOn(view, line - 1)))
        --line;
    return view.indentation(int(line));
}

} // namespace

void indentAfter(CodeView &view, int typed)
{
    const int line = int(view.lineOf(view.caret()));
    if (typed == (view.eolMode() == CodeView::EolMac ? '\r' : '\n')) {
        const bool closes = codeOn(view, line).startsWith('}') && codeOn(view, line - 1).endsWith('{');
        view.beginUndoAction();
        if (closes) {
            view.send(CodeView::SCI_NEWLINE);
            view.setIndentation(line + 1, view.indentation(line - 1));
        }
        view.setIndentation(line, indentationAfter(view, line - 1));
        view.endUndoAction();
        view.send(CodeView::SCI_GOTOPOS, view.send(CodeView::SCI_GETLINEINDENTPOSITION, line));
    } else if (typed == '{' && codeOn(view, line) == "{" && isBareHeader(codeOn(view, line - 1))) {
        view.setIndentation(line, view.indentation(line - 1));
    } else if (typed == '}' && codeOn(view, line) == "}") {
        view.ensureStyled(view.caret()); // Only braces of one style match.
        if (const long open = view.send(CodeView::SCI_BRACEMATCH, view.caret() - 1); open >= 0)
            view.setIndentation(line, view.indentation(int(view.lineOf(open))));
    }
}

void toggleComment(CodeView &view)
{
    const long first = view.lineOf(view.send(CodeView::SCI_GETSELECTIONSTART));
    const long last = std::max(first, view.lineOf(view.send(CodeView::SCI_GETSELECTIONEND) - 1));
    std::vector<long> lines;
    bool areComments = true;
    size_t column = std::string_view::npos;
    for (long line = first; line <= last; ++line) {
        const std::string_view text = view.lineText(line);
        const size_t indent = text.find_first_not_of(" \t");
        if (indent == std::string_view::npos)
            continue;
        lines.push_back(line);
        column = std::min(column, indent);
        areComments &= text.substr(indent).starts_with("//") && !directiveStart(text);
    }
    view.beginUndoAction();
    for (const long line : lines) {
        // Unlike inserting, replacing a target leaves the selection in place.
        const long from =
            areComments ? view.send(CodeView::SCI_GETLINEINDENTPOSITION, line) : view.startOf(line) + long(column);
        const long length = !areComments ? 0 : view.send(CodeView::SCI_GETCHARAT, from + 2) == ' ' ? 3 : 2;
        view.send(CodeView::SCI_SETTARGETRANGE, from, from + length);
        view.send(CodeView::SCI_REPLACETARGET, -1, std::string_view(areComments ? "" : "// "));
    }
    view.endUndoAction();
}

} // namespace wg::ui
