#include "core/program/Watches.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace wg::program {
namespace {

using compile::Declaration;
using compile::Token;
using compile::TokenRange;
using compile::Tokens;

bool startsStatement(const Token &word)
{
    return word.isOneOf({"return", "else", "do", "case", "throw", "delete", "goto", "new"});
}

class Watcher
{
public:
    Watcher(const compile::Scan &scan, compile::Rewriter &rewriter)
        : m_scan(scan), m_code(scan.lexed.code), m_rewriter(rewriter)
    {}

    std::vector<host::Place> watchAll()
    {
        for (const Declaration &declaration : m_scan.declarations) {
            if (declaration.kind != Declaration::Kind::Variable)
                watchFunctions(declaration);
            else if (!declaration.has(compile::IsOnDevice | compile::IsTemplate))
                announce({declaration.range.begin, declaration.range.end - 1}, true);
            else if (declaration.has(compile::IsDevice | compile::IsConstant | compile::IsManaged) &&
                     !declaration.has(compile::IsShared | compile::IsConstexpr))
                noteDeviceVariables(declaration);
        }
        return m_places;
    }

private:
    struct DeviceVariable {
        size_t rank = 0;
        bool isManaged = false;
        bool isVolatile = false;
    };
    using DeviceVariables = std::map<std::string_view, DeviceVariable>;

    size_t countSubscripts(size_t name) const
    {
        size_t count = 0;
        for (size_t at = name + 1; m_code[at] == "["; at = m_code[at].partner + 1)
            ++count;
        return count;
    }

    bool mentions(TokenRange range, std::initializer_list<std::string_view> words) const
    {
        return std::any_of(&m_code[range.begin], &m_code[range.end],
                           [&](const Token &token) { return token.isOneOf(words); });
    }

    void insert(const Token &token, const char *at, std::string text)
    {
        m_rewriter.insert(at, std::move(text));
        m_places.push_back({token.file == 0 ? "" : m_scan.lexed.files[token.file], token.line});
    }

    void noteDeviceVariables(const Declaration &declaration)
    {
        for (size_t at = declaration.range.begin; at < declaration.range.end; at = m_code[at].partner + 1) {
            if (declaration.declares(m_code[at].text) && !m_scan.findMacro(m_code[at].text))
                m_deviceVariables[m_code[at].text] = {countSubscripts(at), declaration.has(compile::IsManaged),
                                                      mentions(declaration.range, {"volatile"})};
        }
    }

    void watchFunctions(const Declaration &declaration)
    {
        for (const Declaration &member : declaration.members)
            watchFunctions(member);
        if (declaration.body == 0 || declaration.has(compile::IsOnDevice | compile::IsConstexpr))
            return;
        const TokenRange body{declaration.body, m_code[declaration.body].partner};
        watchDeviceVariables(declaration, body);
        // A jump may not pass the start of an object's life.
        if (mentions(body, {"goto", "setjmp"}))
            return;
        findPassedNames(body);
        for (const compile::ParameterTokens &parameter : compile::readParameters(m_code, declaration.parameters)) {
            if (parameter.name && m_addressed.contains(m_code[*parameter.name].text) &&
                mentions(parameter.range, {"*", "["}) && !mentions(parameter.range, {"&"}))
                announce(m_code[*parameter.name], m_code[body.begin], false);
        }
        watchBlock(body.begin);
    }

    /// Other variables cannot reach a copy, and announcing them would only slow the host's loops.
    void findPassedNames(TokenRange body)
    {
        m_passed.clear();
        m_addressed.clear();
        size_t copyEnd = 0;
        for (size_t at = body.begin; at < body.end; ++at) {
            if (m_code[at].text.starts_with("cudaMemcpy"))
                copyEnd = m_code[at + 1].partner;
            if (at < copyEnd && m_code[at - 1] == "&" && m_code[at + 1].isOneOf({",", ")"}))
                m_addressed.insert(m_code[at].text);
            if (at < copyEnd || m_code[at - 1] == "&" || m_code[at + 1] != "[")
                m_passed.insert(m_code[at].text);
        }
    }

    void watchBlock(size_t open, int depth = 0)
    {
        constexpr int maxDepth = 64;
        size_t start = open + 1;
        bool hasLabels = false;
        for (size_t at = start; at < m_code[open].partner && depth < maxDepth; at = m_code[at].partner + 1) {
            hasLabels |= m_code[at].isOneOf({"case", "default"});
            const bool isBlock = m_code[at] == "{" &&
                                 (at == start || m_code[at - 1].isOneOf({")", "else", "do", "try", ":"})) &&
                                 !m_code[start].isOneOf({"struct", "class", "union", "enum", "typedef"});
            if (isBlock)
                watchBlock(at, depth + 1);
            else if (m_code[at] == ";" && !hasLabels)
                announce({start, at}, false);
            if (isBlock || m_code[at] == ";")
                start = m_code[at].partner + 1;
        }
    }

    /// The name that ends a run of type names and stars, if there is one.
    std::optional<size_t> declaredName(TokenRange item) const
    {
        size_t at = item.begin;
        while (at < item.end && (m_code[at].isName() || m_code[at].isOneOf({"::", "*", "<"})))
            at = (m_code[at] == "<" ? compile::closingAngle(m_code, at) : at) + 1;
        const bool isName = at > item.begin && m_code[at - 1].isName() && (at < 2 || m_code[at - 2] != "::");
        return isName && m_code[at].isOneOf({"[", "=", ";", ",", "{", "("}) ? std::optional(at - 1) : std::nullopt;
    }

    /// The statement is without its semicolon.
    void announce(TokenRange statement, bool isGlobal)
    {
        const std::optional<size_t> first = declaredName(statement);
        if (!first || *first == statement.begin || m_code[statement.end] != ";" ||
            startsStatement(m_code[statement.begin]) ||
            mentions({statement.begin, *first}, {"typedef", "using", "extern"}))
            return;
        const bool isStandardArray = mentions({statement.begin, *first}, {"array"});
        for (const TokenRange item : compile::splitAtCommas(m_code, statement)) {
            const std::optional<size_t> at = declaredName(item);
            if (!at)
                continue;
            const std::string_view name = m_code[*at].text;
            const bool isArray = m_code[*at + 1] == "[" || (isStandardArray && m_code[*at + 1] != "(");
            if (isGlobal ? isArray : (isArray ? m_passed : m_addressed).contains(name))
                announce(m_code[*at], m_code[statement.end], isGlobal);
        }
    }

    void announce(const Token &name, const Token &after, bool isGlobal)
    {
        if (!m_scan.findMacro(name.text)) {
            insert(after, after.end(),
                   fmt::format(" {0}const WgVariable wgWatch{1}(&{2}, sizeof(decltype({2})), \"{2}\");",
                               isGlobal ? "static " : "", m_places.size(), name.text));
        }
    }

    bool seemsDeclared(size_t at) const
    {
        const Token &before = m_code[at - 1];
        if (before.isOneOf({"*", "&"}))
            return m_code[at - 2].isOneOf({"int", "float", "double", "char", "long", "auto", "const"});
        return before.isName() && !startsStatement(before) && before != "sizeof";
    }

    /// The device's variables that no parameter or local of this function seems to hide.
    DeviceVariables visibleVariables(const Declaration &function, TokenRange body) const
    {
        DeviceVariables visible = m_deviceVariables;
        for (size_t at = function.parameters; at < body.begin; ++at)
            visible.erase(m_code[at].text);
        for (size_t at = body.begin; at < body.end && !visible.empty(); ++at) {
            if (!m_code[at].isName() || !seemsDeclared(at))
                continue;
            visible.erase(m_code[at].text);
            for (size_t next = at; next < body.end && !m_code[next].isOneOf({";", ")", "{"});
                 next = m_code[next].partner + 1) {
                if (m_code[next] == ",")
                    visible.erase(m_code[next + (m_code[next + 1] == "*" ? 2 : 1)].text);
            }
        }
        return visible;
    }

    void watchDeviceVariables(const Declaration &function, TokenRange body)
    {
        const DeviceVariables visible = visibleVariables(function, body);
        std::vector<size_t> opens;
        for (size_t at = body.begin; at < body.end && !visible.empty(); ++at) {
            while (!opens.empty() && m_code[opens.back()].partner <= at)
                opens.pop_back();
            if (m_code[at].isOneOf({"sizeof", "decltype", "alignof"}))
                at = m_code[at + 1].partner;
            else if (m_code[at].partner > at)
                opens.push_back(at);
            else if (const auto variable = visible.find(m_code[at].text); variable != visible.end() && !opens.empty())
                watchUse(at, variable->second, opens.back());
        }
    }

    void watchUse(size_t at, const DeviceVariable &variable, size_t open)
    {
        const bool isArray = variable.rank > 0;
        size_t start = at;
        while (m_code[start - 1] == "::")
            start -= m_code[start - 2].isName() && !startsStatement(m_code[start - 2]) ? 2 : 1;
        const Token &before = m_code[start - 1];
        if (before.isOneOf({".", "->", "&"}))
            return;
        const Token &callee = m_code[open - 1];
        const bool isArgument = m_code[open] == "(" && m_code[at + 1].isOneOf({",", ")"}) &&
                                (before.isOneOf({"(", ","}) || (before == ")" && isArray));
        const bool isCopied = isArgument && callee.isOneOf({"memcpy", "memset", "memcmp"});
        // Any other function may take it by reference, as a symbol.
        const bool isValue = !isArgument || !callee.isName() ||
                             callee.isOneOf({"if", "while", "switch", "return", "assert", "printf", "fprintf"});
        if (!isCopied && (isArray ? m_code[at + 1] != "[" : !isValue))
            return;
        size_t after = at + 1;
        while (m_code[after].isOneOf({"[", "."}))
            after = m_code[after] == "[" ? m_code[after].partner + 1 : after + 2;
        // The host may take a managed row's or member's address at any time, and poll what is volatile.
        const bool isExcused = variable.isManaged && (variable.isVolatile || m_code[after - 2] == "." ||
                                                      (!isCopied && countSubscripts(at) < variable.rank));
        const bool isWrite = isExcused || m_code[after].isOneOf({"=", "+=", "-=", "*="}) ||
                             (isCopied && start == open + 1 && callee != "memcmp");
        insert(
            m_code[start], m_code[start].begin(),
            fmt::format("(wgUseVariable(WG_HERE(\"\"), &{}, {}), ", compile::spell(m_code, {start, at + 1}), isWrite));
        m_rewriter.replace(m_code[at].begin(), m_code[at].end(), std::string(m_code[at].text) + ')');
    }

    const compile::Scan &m_scan;
    const Tokens &m_code;
    compile::Rewriter &m_rewriter;
    std::vector<host::Place> m_places;
    DeviceVariables m_deviceVariables; ///< Those declared so far.
    // Of the function at hand:
    std::set<std::string_view> m_passed;    ///< The names that it does more with than index them.
    std::set<std::string_view> m_addressed; ///< Those whose address it gives to a copy.
};

} // namespace

std::vector<host::Place> addWatches(const compile::Scan &scan, compile::Rewriter &rewriter)
{
    return Watcher(scan, rewriter).watchAll();
}

} // namespace wg::program
