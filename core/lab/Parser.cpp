#include "core/base/Phrase.h"
#include "core/lab/Conditionals.h"
#include "core/lab/Lab.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace wg::lab {
namespace {

constexpr size_t maxDirectives = 10'000;

/// Reads the tokens of one directive. It checks the form alone; expressions stay text.
class DirectiveParser
{
public:
    explicit DirectiveParser(Tokens tokens) : m_all(tokens), m_rest(tokens.subspan(1)) {}

    DirectiveBody parse()
    {
        const Token &word = m_all[0];
        const auto keyword = std::ranges::find(directiveKeywords(), word.text, &Keyword::name);
        if (keyword == directiveKeywords().end())
            refuseKeyword(word);
        m_form = keyword->form;
        if (word == "options")
            return OptionsDirective{rest(phrase("a compiler option"))};
        checkTokens();
        DirectiveBody body = readBody(word);
        if (!m_rest.empty())
            expected(phrase("the end of the line"));
        return body;
    }

private:
    [[noreturn]] static void refuseKeyword(const Token &word)
    {
        std::vector<std::string> names;
        for (const Keyword &keyword : directiveKeywords())
            names.emplace_back(keyword.name);
        const std::string all = fmt::to_string(fmt::join(names, ", "));
        throw Error(
            Diagnostic{Severity::Error,
                       {},
                       word.line,
                       word.column,
                       phrase("`{}` is not a directive{}", word.text, didYouMean(word.text, names)),
                       {phrase("the directives are {}", all), phrase("a plain comment starts with `//` or `//@@`")}});
    }

    [[noreturn]] void expectedAt(const Token *found, std::string_view what) const
    {
        const Token &last = m_all.back();
        throw Error(Diagnostic{Severity::Error,
                               {},
                               last.line,
                               found ? found->column : last.column + int(last.text.size()),
                               found ? phrase("expected {}, but found `{}`", what, found->text)
                                     : phrase("expected {} after `{}`", what, last.text),
                               {phrase("the form is `{}`", m_form)}});
    }

    [[noreturn]] void expected(std::string_view what) const
    {
        expectedAt(m_rest.empty() ? nullptr : m_rest.data(), what);
    }

    void checkTokens() const
    {
        std::vector<const Token *> open;
        for (const Token &token : m_all) {
            if (uint8_t(token.text[0]) >= 0x80)
                throw errorAt(token,
                              phrase("`{}` cannot stand in a directive; retype it in plain ASCII, with straight quotes",
                                     token.text));
            if (token.kind == Token::Kind::String && (token.text.size() < 2 || !token.text.ends_with('"')))
                throw errorAt(token, phrase("this string has no closing quote"));
            if (token.opens())
                open.push_back(&token);
            if (!token.closes())
                continue;
            if (open.empty())
                throw errorAt(token, phrase("this `{}` closes nothing", token.text));
            if (std::string_view("([{").find(open.back()->text) != std::string_view(")]}").find(token.text))
                break;
            open.pop_back();
        }
        if (!open.empty())
            throw errorAt(*open.back(), phrase("this `{}` is never closed", open.back()->text));
    }

    Tokens take(size_t count)
    {
        const Tokens taken = m_rest.first(count);
        m_rest = m_rest.subspan(count);
        return taken;
    }

    bool comes(std::string_view text, size_t ahead = 0) const { return ahead < m_rest.size() && m_rest[ahead] == text; }
    bool accept(std::string_view text) { return comes(text) && !take(1).empty(); }

    void require(std::string_view text)
    {
        if (!accept(text))
            expected(fmt::format("`{}`", text));
    }

    /// How many tokens come before the first one, outside brackets, at which `stops(index)` holds.
    template <class Stops>
    size_t distanceTo(Stops stops) const
    {
        size_t at = 0;
        while (at < m_rest.size() && !stops(at))
            at += closingBracket(m_rest.subspan(at)) + 1;
        return std::min(at, m_rest.size());
    }

    Part part(size_t count, std::string_view what)
    {
        if (count == 0)
            expected(what);
        return toPart(take(count));
    }

    Part name(std::string_view what) { return part(!m_rest.empty() && m_rest[0].isName(), what); }
    Part rest(std::string_view what) { return part(m_rest.size(), what); }

    Tokens bracketed(std::string_view opener)
    {
        if (!comes(opener))
            expected(fmt::format("`{}`", opener));
        const Tokens group = take(closingBracket(m_rest) + 1);
        return group.subspan(1, group.size() - 2);
    }

    std::vector<Tokens> items(Tokens list, std::string_view what) const
    {
        std::vector<Tokens> found = splitAtCommas(list);
        for (const Tokens item : found) {
            if (item.empty())
                expectedAt(item.data() == m_all.data() + m_all.size() ? nullptr : item.data(), what);
        }
        return found;
    }

    std::vector<Part> parts(Tokens list, std::string_view what) const
    {
        std::vector<Part> found;
        std::ranges::transform(items(list, what), std::back_inserter(found), toPart);
        return found;
    }

    DirectiveBody readBody(const Token &word)
    {
        if (word == "const") {
            if (m_rest.size() > 2 && m_rest[0].isName() && m_rest[1].isName())
                throw errorAt(m_rest[0], phrase("a const has no type: write `const NAME = EXPR`"));
            ConstDirective constant{name(phrase("a name"))};
            require("=");
            constant.value = rest(phrase("a value"));
            return constant;
        }
        if (word == "repeat") {
            RepeatDirective repeat{part(distanceTo([&](size_t at) { return comes("as", at); }), phrase("a count"))};
            if (accept("as"))
                repeat.counter = name(phrase("a name for the counter"));
            return repeat;
        }
        if (word == "swap") {
            SwapDirective swap{name(phrase("a buffer"))};
            require(",");
            swap.second = name(phrase("a buffer"));
            return swap;
        }
        if (word == "host") {
            const Part function = part(distanceTo([&](size_t at) { return comes("(", at); }), phrase("a function"));
            return HostDirective{function, parts(bracketed("("), phrase("an argument"))};
        }
        if (word == "sweep") {
            const Part swept = name(phrase("the name of a const or a #define"));
            require("=");
            if (m_rest.empty())
                expected(phrase("a value"));
            return SweepDirective{swept, parts(take(m_rest.size()), phrase("a value"))};
        }
        if (word == "budget") {
            BudgetDirective budget{name(phrase("a measure"))};
            require("<=");
            budget.limit = rest(phrase("a limit"));
            return budget;
        }
        if (word == "case")
            return readCase();
        if (word == "buffer")
            return readBuffer();
        if (word == "launch")
            return readLaunch();
        if (word == "expect")
            return readExpect();
        if (word == "tolerance")
            return readTolerance();
        return EndDirective();
    }

    CaseDirective readCase()
    {
        CaseDirective result;
        do {
            const Token *first = m_rest.data();
            name(phrase("the name of a const or a #define"));
            require("=");
            part(distanceTo([&](size_t at) { return comes(",", at); }), phrase("a value"));
            result.settings.push_back(toPart(Tokens(first, m_rest.data())));
        } while (accept(","));
        return result;
    }

    BufferDirective readBuffer()
    {
        const size_t words = distanceTo([&](size_t at) { return comes("[", at) || comes("=", at) || comes("*", at); });
        if (comes("*", words))
            throw errorAt(m_rest[words],
                          phrase("a buffer is declared as an array, not a pointer: write `buffer TYPE NAME[SIZE]`"));
        if (words == 1)
            throw errorAt(m_rest[0], phrase("a buffer needs a type and a name: write `buffer TYPE NAME[SIZE]`"));
        BufferDirective buffer{part(words ? words - 1 : 0, phrase("a type"))};
        buffer.name = name(phrase("a name"));
        do {
            const Token *bracket = m_rest.data();
            const Tokens size = bracketed("[");
            if (splitAtCommas(size).size() > 1)
                throw errorAt(*bracket, phrase("each dimension has its own brackets, as in `[rows][columns]`"));
            buffer.dimensions.push_back(size.empty() ? Part{"", bracket->offset + 1, bracket->line, bracket->column + 1}
                                                     : toPart(size));
        } while (comes("["));
        if (accept("="))
            buffer.fill = rest(phrase("a fill"));
        return buffer;
    }

    /// Visual Studio writes `<< <` and `>> >`.
    size_t chevronLength(std::string_view three, size_t at) const
    {
        return comes(three, at) ? 1 : comes(three.substr(1), at) && comes(three.substr(2), at + 1) ? 2 : 0;
    }

    Tokens upToChevrons(std::string_view three)
    {
        const size_t count = distanceTo([&](size_t at) { return chevronLength(three, at) > 0; });
        if (count == m_rest.size()) {
            take(distanceTo(
                [&](size_t at) { return comes(three.substr(1), at) || (three == "<<<" && comes("(", at)); }));
            expected(fmt::format("`{}`", three));
        }
        if (count == 0)
            expected(three == "<<<" ? phrase("a kernel") : phrase("a grid and a block"));
        const Tokens before = take(count);
        take(chevronLength(three, 0));
        return before;
    }

    std::vector<Part> readExtent(Tokens tokens) const
    {
        const size_t skipped = tokens[0] == "dim3";
        const bool isList = tokens.size() > skipped && (tokens[skipped] == "{" || (skipped && tokens[1] == "("));
        if (!isList || closingBracket(tokens.subspan(skipped)) + skipped + 1 != tokens.size())
            return {toPart(tokens)};
        std::vector<Part> axes = parts(tokens.subspan(skipped + 1, tokens.size() - skipped - 2), phrase("a size"));
        if (axes.empty() || axes.size() > 3)
            throw errorAt(tokens[0], phrase("`dim3` takes one to three sizes"));
        return axes;
    }

    LaunchDirective readLaunch()
    {
        LaunchDirective launch{toPart(upToChevrons("<<<"))};
        const std::vector<Tokens> sizes = items(upToChevrons(">>>"), phrase("a size"));
        if (sizes.size() < 2)
            throw errorAt(sizes[0][0], phrase("a launch needs a grid and a block: `<<<GRID, BLOCK>>>`"));
        if (sizes.size() > 4 || (sizes.size() == 4 && spell(sizes[3]) != "0"))
            throw errorAt(
                sizes[3][0],
                phrase("a launch takes a grid, a block and shared bytes; for more dimensions write `dim3(x, y)`"));
        launch.grid = readExtent(sizes[0]);
        launch.block = readExtent(sizes[1]);
        if (sizes.size() > 2)
            launch.sharedBytes = toPart(sizes[2]);
        launch.arguments = parts(bracketed("("), phrase("an argument"));
        return launch;
    }

    ExpectDirective readExpect()
    {
        ExpectDirective expect{name(phrase("a buffer"))};
        while (accept("[")) {
            expect.indices.push_back(name(phrase("a name for the index, such as `i`")));
            require("]");
        }
        require("=");
        expect.value = rest(phrase("the expected value"));
        return expect;
    }

    ToleranceDirective readTolerance()
    {
        if (comes("=", 1))
            expected(phrase("a buffer"));
        ToleranceDirective tolerance{name(phrase("a buffer"))};
        do {
            accept(",");
            if (!comes("rtol") && !comes("atol"))
                expected(phrase("`rtol` or `atol`"));
            const Token &key = take(1)[0];
            Part &value = key == "rtol" ? tolerance.rtol : tolerance.atol;
            if (!value.empty())
                throw errorAt(key, phrase("`{}` is given twice", key.text));
            require("=");
            value =
                part(distanceTo([&](size_t at) { return comes(",", at) || comes("=", at + 1); }), phrase("a number"));
        } while (!m_rest.empty());
        return tolerance;
    }

    Tokens m_all;
    Tokens m_rest;
    std::string_view m_form;
};

/// Course templates write `//@@`, and Doxygen `//@{` and `//@param`.
bool isDirective(const Token &comment, Tokens tokens)
{
    constexpr std::string_view tags[] = {"{",     "}",      "author",  "brief", "copyright", "date",   "file",   "note",
                                         "param", "return", "returns", "see",   "todo",      "tparam", "version"};
    return !tokens.empty() && !comment.text.starts_with("//@@") && std::ranges::count(tags, tokens[0].text) == 0;
}

/// Only `#if 0` and `#if 1` decide which directives count, since the directives themselves define macros.
std::optional<bool> literalCondition(Tokens line)
{
    const std::string_view condition = line.size() == 2 ? line[1].text : std::string_view();
    if (condition == "0" || condition == "false")
        return false;
    return condition == "1" || condition == "true" ? std::optional(true) : std::nullopt;
}

} // namespace

Lab parse(std::string source)
{
    Lab lab{std::move(source)};
    Lexer lexer(lab.source);
    Conditionals conditionals;
    while (const std::optional<Token> token = lexer.next()) {
        if (token->startsLine && *token == "#")
            conditionals.follow(lexer.restOfLine(), literalCondition);
        if (!token->startsLine || !token->text.starts_with("//@") || !conditionals.isActive())
            continue;
        const Part text{std::string(token->text.substr(3)), token->offset + 3, token->line, token->column + 3};
        std::vector<Token> tokens = tokenize(text);
        while (!tokens.empty() && tokens.back() == ";")
            tokens.pop_back();
        if (!isDirective(*token, tokens))
            continue;
        if (lab.directives.size() + lab.diagnostics.size() == maxDirectives) {
            lab.diagnostics.push_back(
                errorAt(*token, phrase("a lab has at most {} directives; use `repeat`", maxDirectives)).diagnostic());
            break;
        }
        try {
            lab.directives.push_back({toPart(tokens), DirectiveParser(tokens).parse()});
        } catch (const Error &error) {
            lab.diagnostics.push_back(error.diagnostic());
            lab.unread.push_back(toPart(tokens));
        }
    }
    return lab;
}

} // namespace wg::lab
