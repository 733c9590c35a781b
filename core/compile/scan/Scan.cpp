#include "core/compile/scan/Scan.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"

namespace wg::compile {
namespace {

constexpr int maxScopeDepth = 200;

void checkScopeDepth(int depth, const Token &token)
{
    if (depth > maxScopeDepth) {
        throw Error(phrase("Namespaces and classes are nested more than {} deep.", maxScopeDepth),
                    token.file == 0 ? token.line : 0);
    }
}

/// What takes parentheses in a declaration's head without being the function.
bool isAttribute(const Token &token)
{
    return token.isOneOf({"__attribute__", "__launch_bounds__", "alignas", "__align__", "__declspec", "decltype",
                          "noexcept", "throw", "__cluster_dims__", "__maxnreg__", "requires", "explicit", "_Pragma"});
}

class DeclarationReader
{
public:
    DeclarationReader(const Scan &scan, const Tokens &tokens, size_t limit, int depth)
        : m_scan(scan), m_tokens(tokens), m_limit(limit), m_depth(depth)
    {}

    Declaration read(size_t begin)
    {
        const Token &first = m_tokens[begin];
        const Macro *macro = m_scan.findMacro(first.text);
        size_t at = begin;
        if (macro && macro->endsDeclaration) {
            at = readMacroUse(begin, *macro);
        } else if (first.isOneOf({"}", ")", "]"})) {
            m_result.kind = Declaration::Kind::Other;
            ++at;
        } else {
            for (; at < m_limit && !m_isOver; ++at)
                at = step(at);
            classify(begin);
        }
        m_result.range = {begin, std::min(at, m_limit)};
        return std::move(m_result);
    }

private:
    size_t readMacroUse(size_t at, const Macro &macro)
    {
        m_result.kind = Declaration::Kind::Macro;
        m_result.traits = macro.traits;
        const size_t last = macro.takesArguments && m_tokens[at + 1] == "(" ? m_tokens[at + 1].partner : at;
        for (size_t inner = at + 1; inner < last; ++inner) {
            if (m_tokens[inner].isName())
                m_result.names.push_back(m_tokens[inner].text);
        }
        return last + (m_tokens[last + 1] == ";" ? 2 : 1);
    }

    /// Each of these takes the token at `at`, and returns the last one that it has dealt with.
    size_t step(size_t at)
    {
        const Token &token = m_tokens[at];
        if (token.isName())
            return readWord(at);
        if (token == "{")
            return readBraces(at);
        if (token == "(") {
            readParentheses(at);
        } else if (token == "<") {
            return closingAngle(m_tokens, at);
        } else if (token == "=") {
            noteName();
            // A kernel ends an initialiser whose semicolon is missing, so that the compiler gets to see both.
            while (at + 1 < m_limit && !m_tokens[at + 1].isOneOf({",", ";", "__global__"}))
                at = m_tokens[at + 1] == "<" ? closingAngle(m_tokens, at + 1) : m_tokens[at + 1].partner;
            return at;
        } else if (token == ";" || token == ",") {
            noteName();
            m_isOver = token == ";";
        } else if (token == ":" || token == "->") {
            m_isInInitializers = token == ":" && m_result.parameters != 0;
            m_isPastName = true;
        }
        return token.partner;
    }

    size_t readWord(size_t at)
    {
        const Token &token = m_tokens[at];
        const uint16_t traits = m_scan.traitsOf(token);
        m_result.traits |= traits;
        const bool isMacroAttribute = at > 0 && m_classKey == at - 1 && m_scan.findMacro(token.text);
        if (m_tokens[at + 1] == "(" && (isAttribute(token) || isMacroAttribute))
            return m_tokens[at + 1].partner;
        if (token.isOneOf({"struct", "class", "union", "enum"})) {
            m_isEnum |= token == "enum";
            m_classKey = at;
        } else if (token.isOneOf({"typedef", "using", "namespace"})) {
            m_isAlias = true;
        } else if (token == "operator") {
            m_lastName = at;
            for (at += m_tokens[at + 1] == "(" ? 2 : 0; at + 1 < m_limit && !m_tokens[at + 1].isOneOf({"(", ";"});)
                ++at;
        } else if (traits == 0 && !m_isPastName && token != "final") {
            m_lastName = at;
        }
        return at;
    }

    void readParentheses(size_t open)
    {
        if (m_isPastName)
            return;
        const size_t close = m_tokens[open].partner;
        if (m_tokens[open + 1].isOneOf({"*", "&"}) && m_tokens[close + 1].isOneOf({"(", "["})) {
            for (size_t at = open + 1; at < close; at = m_tokens[at].partner + 1)
                m_lastName = m_tokens[at].isName() ? at : m_lastName;
            m_isPastName = true;
        } else if (m_tokens[open + 1].kind != Token::Kind::Number && m_tokens[open + 1].kind != Token::Kind::Text) {
            // The last parentheses count: earlier ones are those of macros.
            m_result.parameters = open;
            m_result.name = m_lastName.value_or(0);
        } else if (!m_tokens[close + 1].isOneOf({";", ","})) {
            m_result.parameters = open;
        }
    }

    size_t readBraces(size_t open)
    {
        size_t close = m_tokens[open].partner;
        if (m_result.parameters == 0 && m_classKey) {
            readClassBody(open, close);
        } else if (m_result.parameters != 0 && (!m_isInInitializers || m_tokens[open - 1].isOneOf({")", "}", "..."}))) {
            m_result.body = open;
            m_isOver = true;
            while (m_tokens[close + 1] == "catch" && m_tokens[close + 2] == "(")
                close = m_tokens[m_tokens[close + 2].partner + 1].partner;
        }
        return close;
    }

    void readClassBody(size_t open, size_t close)
    {
        noteName();
        m_definesType = true;
        m_isPastName = false;
        m_classKey.reset();
        checkScopeDepth(m_depth, m_tokens[open]);
        for (size_t at = open + 1; at < close;) {
            if (m_isEnum) {
                if (m_tokens[at - 1].isOneOf({"{", ","}))
                    m_result.names.push_back(m_tokens[at].text);
                at = m_tokens[at].partner + 1;
            } else if (m_tokens[at].isOneOf({"public", "private", "protected"}) && m_tokens[at + 1] == ":") {
                at += 2;
            } else {
                m_result.members.push_back(m_scan.readDeclaration(m_tokens, at, close, m_depth + 1));
                at = m_result.members.back().range.end;
            }
        }
    }

    void noteName()
    {
        if (m_lastName && m_result.parameters == 0)
            m_result.names.push_back(m_tokens[*m_lastName].text);
        m_lastName.reset();
    }

    void classify(size_t begin)
    {
        using enum Declaration::Kind;
        if (m_result.parameters != 0)
            m_result.names.push_back(m_tokens[m_result.name].text);
        const bool onlyNamesClass = m_classKey && m_tokens[*m_classKey + 2] == ";";
        if (m_tokens[begin] == "static_assert" || (m_tokens[begin] == "using" && m_tokens[begin + 1] == "namespace"))
            m_result.kind = Other;
        else if (m_isAlias || onlyNamesClass || (m_definesType && m_result.parameters == 0))
            m_result.kind = Type;
        else if (m_result.parameters != 0)
            m_result.kind = Function;
    }

    const Scan &m_scan;
    const Tokens &m_tokens;
    size_t m_limit;
    int m_depth;
    Declaration m_result;
    std::optional<size_t> m_lastName;
    std::optional<size_t> m_classKey;
    bool m_isOver = false;
    bool m_isPastName = false;
    bool m_isInInitializers = false;
    bool m_isEnum = false;
    bool m_isAlias = false;
    bool m_definesType = false;
};

} // namespace

Scan::Scan(std::string_view text, const std::string &fileName) : text(text), lexed(lex(text, fileName))
{
    readMacros();
    readNamespace({0, lexed.code.size() - 2}, {}, 0);
}

const Macro *Scan::findMacro(std::string_view name) const
{
    const auto found = macros.find(name);
    return found == macros.end() ? nullptr : &found->second;
}

uint16_t Scan::traitsOf(const Token &token) const
{
    static const std::unordered_map<std::string_view, Trait> keywords = {
        {"__global__", IsGlobal}, {"__device__", IsDevice},   {"__host__", IsHost},     {"__constant__", IsConstant},
        {"__shared__", IsShared}, {"__managed__", IsManaged}, {"const", IsConst},       {"constexpr", IsConstexpr},
        {"virtual", IsVirtual},   {"consteval", IsConstexpr}, {"template", IsTemplate}, {"extern", IsExtern}};
    if (!token.isName())
        return 0;
    if (const auto found = keywords.find(token.text); found != keywords.end())
        return found->second;
    const Macro *macro = findMacro(token.text);
    return macro ? macro->traits : 0;
}

Declaration Scan::readDeclaration(const Tokens &tokens, size_t begin, size_t limit, int depth) const
{
    return DeclarationReader(*this, tokens, limit, depth).read(begin);
}

void Scan::readMacros()
{
    // A macro may use one that is defined after it, which a further pass takes in.
    constexpr int passes = 4;
    for (int pass = 0; pass < passes; ++pass) {
        for (const Directive &directive : lexed.directives) {
            const Tokens &words = directive.tokens;
            if (!directive.is("define") || !words[1].isName())
                continue;
            Macro &macro = macros[words[1].text];
            macro.takesArguments = words[2] == "(" && words[2].begin() == words[1].end();
            const size_t body = macro.takesArguments ? words[2].partner + 1 : 2;
            if (pass == 0)
                macro.definitions.push_back({&words, body});
            for (size_t at = body; at < words.size(); ++at)
                macro.traits |= traitsOf(words[at]);
            const Macro *inner = findMacro(words[body].text);
            macro.endsDeclaration |=
                words[words.size() - 3].isOneOf({"{", "}", ";"}) || (inner && inner->endsDeclaration);
        }
    }
}

void Scan::readNamespace(TokenRange range, const std::string &scope, int depth)
{
    const Tokens &code = lexed.code;
    checkScopeDepth(depth, code[range.begin]);
    for (size_t at = range.begin; at < range.end;) {
        const size_t key = at + (code[at] == "inline" ? 1 : 0);
        size_t open = key + 1;
        std::string inner = scope;
        for (; code[key] == "namespace" && (code[open].isName() || code[open] == "::"); ++open) {
            namespaces.insert(code[open].text);
            inner += code[open].isName() ? std::string(code[open].text) + "::" : "";
        }
        const bool isLinkage = code[key] == "extern" && code[open].kind == Token::Kind::Text;
        open += isLinkage;
        if ((isLinkage || code[key] == "namespace") && code[open] == "{") {
            const size_t close = code[open].partner;
            readNamespace({open + 1, close}, inner, depth + 1);
            at = close + 1;
        } else if (code[at] == ";") {
            ++at;
        } else {
            declarations.push_back(readDeclaration(code, at, range.end, depth));
            declarations.back().scope = scope;
            at = declarations.back().range.end;
        }
    }
}

} // namespace wg::compile
