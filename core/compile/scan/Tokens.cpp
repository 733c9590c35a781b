#include "core/compile/scan/Tokens.h"

#include "core/syntax/Lexer.h"

#include <charconv>

namespace wg::compile {
namespace {

Token::Kind kindOf(const syntax::Token &token)
{
    switch (token.kind) {
    case syntax::Token::Kind::Name: return Token::Kind::Name;
    case syntax::Token::Kind::Number: return Token::Kind::Number;
    case syntax::Token::Kind::Punctuation: return Token::Kind::Mark;
    default: return Token::Kind::Text;
    }
}

/// A bracket that is never closed covers all up to the brace that closes around it, or to the end.
void finishTokens(Tokens &tokens, const char *end)
{
    std::vector<uint32_t> open;
    size_t braces = 0;
    for (uint32_t at = 0; at < tokens.size(); ++at) {
        tokens[at].partner = at;
        const char mark = tokens[at].kind == Token::Kind::Mark ? tokens[at].text[0] : '\0';
        if (mark == '(' || mark == '[' || mark == '{') {
            open.push_back(at);
            braces += mark == '{';
        } else if (mark == '}' && braces > 0) {
            for (; tokens[open.back()] != "{"; open.pop_back())
                tokens[open.back()].partner = at - 1;
            tokens[open.back()].partner = at;
            open.pop_back();
            --braces;
        } else if (!open.empty() && (mark == ')' || mark == ']') && tokens[open.back()] == (mark == ')' ? "(" : "[")) {
            tokens[open.back()].partner = at;
            open.pop_back();
        }
    }
    for (const uint32_t at : open)
        tokens[at].partner = uint32_t(tokens.size() - 1);
    for (int count = 0; count < 2; ++count)
        tokens.push_back({Token::Kind::End, {end, end}, 0, 0, uint32_t(tokens.size())});
}

/// Sorts the tokens into code and preprocessor lines.
class SourceReader
{
public:
    SourceReader(std::string_view text, Lexed &lexed)
        : m_text(text), m_lexer(text, syntax::Reading::Declarations), m_lexed(lexed)
    {}

    void run()
    {
        while (const std::optional<syntax::Token> token = m_lexer.next()) {
            if (token->startsLine && *token == "#")
                readDirective(token->offset);
            else if (token->kind != syntax::Token::Kind::Comment)
                addCode(placed(*token));
        }
        finishTokens(m_lexed.code, m_text.data() + m_text.size());
        finishTokens(m_lexed.alternatives, m_text.data() + m_text.size());
    }

private:
    enum class Branch : uint8_t { Code, Alternative, Dead };
    struct Conditional {
        Branch outer = Branch::Code;
        int braces = 0;
    };

    Token placed(const syntax::Token &token) const
    {
        return {kindOf(token), token.text, token.line + m_lineShift, m_file};
    }

    void addCode(const Token &token)
    {
        if (m_branch == Branch::Alternative)
            m_lexed.alternatives.push_back(token);
        if (m_branch != Branch::Code)
            return;
        m_lexed.code.push_back(token);
        m_braces += int(token == "{") - int(token == "}");
    }

    void readDirective(size_t start)
    {
        Directive directive;
        while (const std::optional<syntax::Token> token = m_lexer.nextOnLine())
            directive.tokens.push_back(placed(*token));
        finishTokens(directive.tokens, m_text.data() + m_lexer.offset());
        directive.text = m_text.substr(start, m_lexer.offset() - start);
        directive.depth = int(m_conditionals.size());
        followConditional(directive.tokens);
        if (directive.is("line"))
            followLineMarker(directive.tokens);
        directive.nextLine = m_lexer.line() + m_lineShift + 1;
        m_lexed.directives.push_back(std::move(directive));
    }

    void followConditional(const Tokens &words)
    {
        if (words[0].isOneOf({"if", "ifdef", "ifndef"})) {
            m_conditionals.push_back({m_branch, m_braces});
            if (words[0] == "if" && words[1] == "0" && words[2].kind == Token::Kind::End)
                m_branch = Branch::Dead;
        } else if (!m_conditionals.empty() && words[0].isOneOf({"else", "elif", "endif"})) {
            const Conditional conditional = m_conditionals.back();
            m_branch = conditional.outer;
            if (words[0] == "endif")
                m_conditionals.pop_back();
            else if (m_braces != conditional.braces)
                m_branch = Branch::Alternative;
        }
    }

    void followLineMarker(const Tokens &words)
    {
        int line = 0;
        if (std::from_chars(words[1].begin(), words[1].end(), line).ec != std::errc())
            return;
        m_lineShift = std::min(line, 1 << 30) - 1 - m_lexer.line();
        if (words[2].kind != Token::Kind::Text)
            return;
        std::string name;
        for (size_t at = 1; at + 1 < words[2].text.size(); ++at) {
            at += words[2].text[at] == '\\';
            name += words[2].text[at];
        }
        m_file = uint32_t(std::ranges::find(m_lexed.files, name) - m_lexed.files.begin());
        if (m_file == m_lexed.files.size())
            m_lexed.files.push_back(name);
    }

    std::string_view m_text;
    syntax::Lexer m_lexer;
    Lexed &m_lexed;
    int m_lineShift = 0; ///< What `#line` adds to the lexer's lines.
    uint32_t m_file = 0;
    int m_braces = 0;
    Branch m_branch = Branch::Code;
    std::vector<Conditional> m_conditionals;
};

} // namespace

std::string_view Directive::header() const
{
    if (!is("include") || (tokens[1] != "<" && tokens[1].kind != Token::Kind::Text))
        return {};
    const std::string_view rest = text.substr(tokens[1].begin() + 1 - text.data());
    return rest.substr(0, rest.find_first_of("\">"));
}

Lexed lex(std::string_view text, const std::string &fileName)
{
    Lexed lexed;
    lexed.files = {fileName};
    SourceReader(text, lexed).run();
    return lexed;
}

size_t closingAngle(const Tokens &tokens, size_t open)
{
    // The bound keeps a long list of comparisons from costing the square of its length.
    constexpr size_t farthest = 512;
    int depth = 0;
    for (size_t at = open; at < open + farthest && tokens[at].kind != Token::Kind::End; at = tokens[at].partner + 1) {
        if (tokens[at].isOneOf({";", ")", "]", "}"}))
            break;
        depth += int(tokens[at] == "<") - int(tokens[at] == ">");
        if (depth == 0)
            return at;
    }
    return open;
}

std::vector<TokenRange> splitAtCommas(const Tokens &tokens, TokenRange list)
{
    std::vector<TokenRange> items;
    size_t begin = list.begin;
    for (size_t at = begin; at < list.end; at = tokens[at].partner + 1) {
        if (tokens[at] == "<" && closingAngle(tokens, at) < list.end) {
            at = closingAngle(tokens, at);
        } else if (tokens[at] == ",") {
            items.push_back({begin, at});
            begin = at + 1;
        }
    }
    if (begin < list.end)
        items.push_back({begin, list.end});
    return items;
}

std::string spell(const Tokens &tokens, TokenRange range)
{
    std::string text;
    for (size_t at = range.begin; at < range.end; ++at) {
        if (at > range.begin && tokens[at - 1].end() != tokens[at].begin())
            text += ' ';
        text += tokens[at].text;
    }
    return text;
}

std::string stringLiteral(std::string_view text)
{
    std::string literal = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\')
            literal += '\\';
        literal += c == '\n' ? ' ' : c;
    }
    return literal + '"';
}

std::string lineMarker(int line, std::string_view file)
{
    return "\n#line " + std::to_string(line) + ' ' + stringLiteral(file) + '\n';
}

} // namespace wg::compile
