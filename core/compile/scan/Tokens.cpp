#include "core/compile/scan/Tokens.h"

#include <charconv>

namespace wg::compile {
namespace {

bool isDecimalDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isNameCharacter(char c)
{
    return isDecimalDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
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

class SourceLexer
{
public:
    SourceLexer(std::string_view text, Lexed &lexed) : m_text(text), m_lexed(lexed) {}

    void run()
    {
        for (bool startsLine = true; skipSpace(), m_at < m_text.size();) {
            if (peek() == '\n') {
                advance(1);
                startsLine = true;
            } else if (startsLine && peek() == '#') {
                readDirective();
            } else {
                addCode(readToken());
                startsLine = false;
            }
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

    char peek(size_t ahead = 0) const { return m_at + ahead < m_text.size() ? m_text[m_at + ahead] : '\0'; }

    void advance(size_t count)
    {
        const std::string_view passed = m_text.substr(m_at, count);
        m_line += int(std::ranges::count(passed, '\n'));
        m_at += passed.size();
    }

    void advancePast(std::string_view closer, size_t from)
    {
        const size_t found = m_text.find(closer, m_at + from);
        advance(found == std::string_view::npos ? found : found + closer.size() - m_at);
    }

    /// Stops at a line break that ends a logical line.
    void skipSpace()
    {
        while (m_at < m_text.size()) {
            if (peek() != '\n' && static_cast<unsigned char>(peek()) <= ' ') {
                ++m_at;
            } else if (peek() == '\\' && peek(1) == '\n') {
                advance(2);
            } else if (peek() == '/' && peek(1) == '*') {
                advancePast("*/", 2);
            } else if (peek() == '/' && peek(1) == '/') {
                size_t end = m_text.find('\n', m_at);
                while (end != std::string_view::npos && m_text[end - 1] == '\\')
                    end = m_text.find('\n', end + 1);
                advance(end - m_at);
            } else {
                return;
            }
        }
    }

    void readQuoted()
    {
        const char quote = m_text[m_at++];
        while (m_at < m_text.size() && peek() != quote && peek() != '\n')
            advance(peek() == '\\' ? 2 : 1);
        m_at += peek() == quote;
    }

    void readNumber()
    {
        for (++m_at;; ++m_at) {
            const char previous = char(m_text[m_at - 1] | 0x20);
            const bool isSign = (peek() == '+' || peek() == '-') && (previous == 'e' || previous == 'p');
            if (!isNameCharacter(peek()) && peek() != '.' && !isSign && (peek() != '\'' || !isNameCharacter(peek(1))))
                return;
        }
    }

    size_t markLength() const
    {
        const std::string_view rest = m_text.substr(m_at);
        if (rest.starts_with("..."))
            return 3;
        const bool isPair =
            (peek(1) == '=' && std::string_view("=!<+-*/%&|^").find(peek()) != std::string_view::npos) ||
            (peek(1) == peek() && std::string_view(":#<&|").find(peek()) != std::string_view::npos);
        return isPair || rest.starts_with("->") ? 2 : 1;
    }

    Token readToken()
    {
        const size_t start = m_at;
        Token token{Token::Kind::Mark, {}, m_line, m_file};
        if (isDecimalDigit(peek()) || (peek() == '.' && isDecimalDigit(peek(1)))) {
            token.kind = Token::Kind::Number;
            readNumber();
        } else if (isNameCharacter(peek())) {
            token.kind = Token::Kind::Name;
            while (isNameCharacter(peek()))
                ++m_at;
            token.text = m_text.substr(start, m_at - start);
            if (peek() == '"' && token.isOneOf({"R", "LR", "uR", "UR", "u8R"})) {
                token.kind = Token::Kind::Text;
                const std::string_view delimiter = m_text.substr(m_at + 1, 16);
                advancePast(')' + std::string(delimiter.substr(0, delimiter.find('('))) + '"', 1);
            }
        } else if (peek() == '"' || peek() == '\'') {
            token.kind = Token::Kind::Text;
            readQuoted();
        } else {
            m_at += markLength();
        }
        token.text = m_text.substr(start, m_at - start);
        return token;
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

    void readDirective()
    {
        Directive directive;
        const size_t start = m_at++;
        while (skipSpace(), m_at < m_text.size() && peek() != '\n')
            directive.tokens.push_back(readToken());
        finishTokens(directive.tokens, m_text.data() + m_at);
        directive.text = m_text.substr(start, m_at - start);
        directive.depth = int(m_conditionals.size());
        followConditional(directive.tokens);
        if (directive.is("line"))
            followLineMarker(directive.tokens);
        directive.nextLine = m_line + 1;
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
        if (std::from_chars(words[1].begin(), words[1].end(), m_line).ec != std::errc())
            return;
        m_line = std::min(m_line, 1 << 30) - 1;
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
    Lexed &m_lexed;
    size_t m_at = 0;
    int m_line = 1;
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
    SourceLexer(text, lexed).run();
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
