#include "ui/editor/Assist.h"

#include "core/lab/Plan.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <set>

namespace wg::ui {
namespace {

constexpr size_t nowhere = std::string_view::npos;
/// How far a declaration or a call is followed, which keeps each keystroke quick on a file that is one long line.
constexpr size_t reach = 600;

QString toQString(std::string_view text)
{
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

bool isWordByte(char c)
{
    return c == '_' || (uchar(c) < 128 && QChar::isLetterOrNumber(uchar(c)));
}

/// The text of the line up to `position`.
std::string_view lineBefore(std::string_view text, size_t position)
{
    const std::string_view before = text.substr(0, position).substr(position - std::min(position, reach));
    return before.substr(before.find_last_of("\r\n") + 1);
}

std::optional<Help> keywordHelp(const std::vector<lab::Keyword> &keywords, std::string_view name)
{
    for (const lab::Keyword &keyword : keywords) {
        if (keyword.name == name)
            return Help{toQString(keyword.form), toQString(keyword.meaning)};
    }
    return {};
}

QStringList namesOf(const std::vector<lab::Keyword> &keywords)
{
    QStringList names;
    for (const lab::Keyword &keyword : keywords)
        names << toQString(keyword.name);
    return names;
}

/// Calls `visit` with each identifier outside `//` comments that starts with `prefix`. Directives count as code.
template <class Visit>
void forEachWord(std::string_view text, std::string_view prefix, const Visit &visit)
{
    for (size_t at = text.find(prefix); at < text.size(); at = text.find(prefix, at + 1)) {
        if (!isWordByte(text[at]) || QChar::isDigit(uchar(text[at])) || (at > 0 && isWordByte(text[at - 1])))
            continue;
        const std::string_view before = lineBefore(text, at);
        if (before.find("//", directiveStart(before).value_or(0)) == nowhere)
            visit(wordAt(text, at));
    }
}

/// Whether a name that follows this text is being declared.
bool introducesName(std::string_view before)
{
    static const QRegularExpression pattern(
        QStringLiteral(R"((#\s*)?(\w+)(?:<[\w\s,:]*>)?(?:[\s*&]|\bconst\b|__restrict__)+$)"));
    const QRegularExpressionMatch match = pattern.match(toQString(before));
    const QString type = match.captured(2);
    if (match.capturedLength(1) > 0)
        return type == "define";
    if (type == "struct" || type == "class" || type == "const" || typeNames().contains(type))
        return true;
    // Any other name is a type only at the start of a declaration, where it cannot be a factor.
    static const QRegularExpression start(QStringLiteral(R"((^|[;{(,]|const|__|static|inline)\s*$)"));
    return !type.isEmpty() && (type[0].isUpper() || type.endsWith("_t")) &&
           start.match(toQString(before).left(match.capturedStart())).hasMatch();
}

/// A function's head up to its `)`, or else the declaration's line.
QString declarationText(std::string_view text, size_t position)
{
    const size_t nameEnd = position + wordAt(text, position).size();
    const size_t start = position - lineBefore(text, position).size();
    const std::string_view rest = text.substr(nameEnd, reach);
    const size_t length = rest.starts_with('(') ? rest.find_first_of("{;") : rest.find_first_of("\r\n{");
    return toQString(text.substr(start, nameEnd - start + std::min(length, rest.size()))).simplified();
}

std::optional<Help> directiveHelp(std::string_view name, bool isKeyword)
{
    if (isKeyword)
        return keywordHelp(lab::directiveKeywords(), name);
    if (name == "ceil_div")
        return Help{"ceil_div(count, size)",
                    QCoreApplication::translate(
                        "Directives", "Divides and rounds up: how many blocks of this size cover the count.")};
    if (name == "sum")
        return Help{"sum(k, count, term)",
                    QCoreApplication::translate("Directives", "Adds the term over k from 0 to count - 1.")};
    return keywordHelp(lab::fillKeywords(), name);
}

std::optional<Help> textHelp(std::string_view text, std::string_view word)
{
    const size_t start = word.data() - text.data();
    const std::string_view before = lineBefore(text, start);
    if (const auto keyword = directiveStart(before)) {
        if (auto help = directiveHelp(word, *keyword == before.size()))
            return help;
    }
    if (const auto declaration = declarationAt(text, start)) {
        return Help{declarationText(text, *declaration), {}};
    }
    return builtinHelp(toQString(word));
}

} // namespace

std::string_view wordAt(std::string_view text, size_t position)
{
    size_t start = position;
    size_t end = position;
    while (start > 0 && isWordByte(text[start - 1]))
        --start;
    while (end < text.size() && isWordByte(text[end]))
        ++end;
    return text.substr(start, end - start);
}

std::optional<size_t> directiveStart(std::string_view line)
{
    const std::string_view rest = line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!rest.starts_with("//@") || rest.starts_with("//@@"))
        return {};
    return std::min(line.find_first_not_of(" \t", line.size() - rest.size() + 3), line.size());
}

Completions completionsAt(std::string_view text, size_t position)
{
    const std::string_view prefix = wordAt(text.substr(0, position), position);
    const std::string_view before = lineBefore(text, position - prefix.size());
    const std::optional<size_t> keyword = directiveStart(before);
    const bool isBuffer = keyword && wordAt(before, *keyword) == "buffer";

    QStringList known;
    bool offersFileWords = true;
    static const QRegularExpression afterDimensions(QStringLiteral(R"(\b(threadIdx|blockIdx|blockDim|gridDim)\.$)"));
    if (keyword == before.size()) {
        known = namesOf(lab::directiveKeywords());
        offersFileWords = false;
    } else if (afterDimensions.match(toQString(before)).hasMatch()) {
        known = QStringList{"x", "y", "z"};
        offersFileWords = false;
    } else if (isBuffer) {
        known = before.find('=') == nowhere ? typeNames() : namesOf(lab::fillKeywords());
    } else if (keyword) {
        known = QStringList{"ceil_div", "dim3", "sizeof", "min", "max", "sum", "file", "rtol", "atol"};
    } else {
        known = languageKeywords() + typeNames() + builtinNames();
    }

    Completions result{.typedBytes = prefix.size()};
    const QString typed = toQString(prefix);
    for (const QString &word : known) {
        if (word.startsWith(typed))
            result.words << word;
    }
    std::set<std::string_view> own;
    if (offersFileWords) {
        forEachWord(text, prefix, [&](std::string_view word) {
            if (word.data() != prefix.data())
                own.insert(word);
        });
    }
    for (const std::string_view word : own)
        result.words << toQString(word);
    result.words.sort();
    result.words.removeDuplicates();
    return result;
}

std::optional<CallTip> callTipAt(std::string_view text, size_t position)
{
    int depth = 0;
    int argument = 0;
    size_t open = position;
    for (;; --open) {
        if (open == 0 || position - open > reach || std::string_view(";{}").find(text[open - 1]) != nowhere)
            return {};
        const char c = text[open - 1];
        if (c == '(' && depth == 0)
            break;
        depth += (c == ')' || c == ']') - (c == '(' || (c == '[' && depth > 0));
        argument += c == ',' && depth == 0;
    }
    size_t nameEnd = open - 1;
    if (text.substr(0, nameEnd).ends_with(">>>"))
        nameEnd = std::min(text.rfind("<<<", nameEnd), nameEnd);
    const std::string_view name = wordAt(text.substr(0, nameEnd), nameEnd);
    const size_t start = nameEnd - name.size();
    if (name.empty() || declarationAt(text, start) == start)
        return {};
    const std::optional<Help> help = textHelp(text, text.substr(start, name.size()));
    const qsizetype nameInForm = help ? help->form.indexOf(toQString(name) + '(') : -1;
    if (nameInForm < 0)
        return {};

    CallTip tip{.position = start, .form = help->form.mid(nameInForm)};
    static const QRegularExpression parameter(QStringLiteral(R"([(,]\s*((?:[^,()]|\([^()]*\))+))"));
    for (auto matches = parameter.globalMatch(tip.form); matches.hasNext() && argument >= 0; --argument) {
        if (const QRegularExpressionMatch match = matches.next(); argument == 0) {
            tip.argumentStart = int(match.capturedStart(1));
            tip.argumentEnd = int(match.capturedEnd(1));
        }
    }
    return tip;
}

std::optional<Help> helpAt(std::string_view text, size_t position, const lab::Plan &plan)
{
    const std::string_view word = wordAt(text, position);
    if (word.empty())
        return {};
    std::optional<Help> help = textHelp(text, word);
    if (!help)
        return {};
    const bool isInDirective = directiveStart(lineBefore(text, position)).has_value();
    for (const lab::Constant &constant : plan.constants) {
        if (constant.name == word && (isInDirective || constant.isInSource))
            help->meaning = QCoreApplication::translate("Directives", "Its value is %1.")
                                .arg(toQString(buffer::format(constant.value)));
    }
    return help;
}

std::optional<size_t> declarationAt(std::string_view text, size_t position)
{
    const std::string_view name = wordAt(text, position);
    if (name.empty() || languageKeywords().contains(toQString(name)) || typeNames().contains(toQString(name)))
        return {};
    std::vector<size_t> places;
    forEachWord(text, name, [&](std::string_view word) {
        if (word == name)
            places.push_back(word.data() - text.data());
    });
    const auto below = std::ranges::upper_bound(places, position);
    std::reverse(places.begin(), below);
    // Code does not see what directives declare, and directives look at their own names first.
    const bool isInDirective = directiveStart(lineBefore(text, position)).has_value();
    for (const bool wantsDirective : {true, false}) {
        for (const size_t place : places) {
            const std::string_view before = lineBefore(text, place);
            if (directiveStart(before).has_value() == wantsDirective && (isInDirective || !wantsDirective) &&
                introducesName(before))
                return place;
        }
    }
    return {};
}

} // namespace wg::ui
