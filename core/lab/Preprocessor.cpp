#include "core/lab/Preprocessor.h"

#include "core/lab/Arithmetic.h"
#include "core/lab/Expression.h"

#include <algorithm>
#include <utility>

namespace wg::lab {

Preprocessor::Preprocessor(std::string_view source, const std::vector<Part> &options) : m_lexer(source)
{
    const auto number = [](std::string_view text) { return Macro{{Token{Token::Kind::Number, text}}}; };
    m_macros = {{"__CUDACC__", number("1")},
                {"__CUDACC_RTC__", number("1")},
                {"__CUDA_ARCH__", number("800")},
                {"__cplusplus", number("201703")}};
    for (size_t at = 0; at < options.size(); ++at) {
        if (!options[at].text.starts_with("-D"))
            continue;
        const bool standsAlone = options[at].text == "-D" && at + 1 < options.size();
        std::vector<Token> tokens = tokenize(options[at + standsAlone]);
        if (!standsAlone) {
            tokens.erase(tokens.begin());
            tokens[0].text.remove_prefix(1);
        }
        m_macros[tokens[0].text] =
            tokens.size() > 2 ? Macro{{tokens.begin() + 2, tokens.end()}, {}, tokens[0].line} : number("1");
    }
}

std::optional<Token> Preprocessor::next()
{
    while (const std::optional<Token> token = m_lexer.next()) {
        if (token->startsLine && *token == "#")
            obey(m_lexer.restOfLine());
        else if (token->kind != Token::Kind::Comment && m_conditionals.isActive())
            return token;
    }
    return {};
}

void Preprocessor::obey(Tokens line)
{
    m_conditionals.follow(line, [&](Tokens condition) { return holds(condition); });
    if (!m_conditionals.isActive() || line.size() < 2)
        return;
    if (line[0] == "define")
        define(line.subspan(1));
    if (line[0] == "undef")
        m_macros.erase(line[1].text);
    m_includesLocalHeaders |= line[0] == "include" && line[1].kind == Token::Kind::String;
}

void Preprocessor::define(Tokens line)
{
    Macro macro{.line = line[0].line};
    Tokens body = line.subspan(1);
    if (!body.empty() && body[0] == "(" && body[0].offset == line[0].offset + line[0].text.size()) {
        const size_t close = std::min(closingBracket(body), body.size() - 1);
        macro.parameters.emplace();
        for (const Token &token : body.first(close)) {
            if (token.isName())
                macro.parameters->push_back(token.text);
        }
        body = body.subspan(close + 1);
    }
    macro.body.assign(body.begin(), body.end());
    m_macros[line[0].text] = std::move(macro);
}

bool Preprocessor::holds(Tokens line)
{
    if (line.size() < 2)
        return false;
    if (line[0] == "ifdef" || line[0] == "ifndef")
        return m_macros.contains(line[1].text) == (line[0] == "ifdef");
    std::vector<Token> tokens;
    bool asksIfDefined = false;
    for (const Token &token : line.subspan(1)) {
        if (token.isName() && std::exchange(asksIfDefined, token == "defined"))
            tokens.push_back({Token::Kind::Number, m_macros.contains(token.text) ? "1" : "0"});
        else if (token != "defined")
            tokens.push_back(token);
    }
    try {
        tokens = expand(tokens);
        for (Token &token : tokens) {
            if (token.isName() && token != "true")
                token = {Token::Kind::Number, "0"};
        }
        const Scope nothing;
        return !tokens.empty() && isTrue(Environment{nothing}.evaluate(tokens));
    } catch (const Error &) {
        return true; // Such as `__has_include`.
    } catch (const Unsettled &) {
        return true;
    }
}

std::vector<Token> Preprocessor::expand(Tokens tokens)
{
    std::vector<Token> result;
    std::vector<std::string_view> active;
    m_fuel = 10'000;
    expandInto(result, tokens, active);
    return result;
}

void Preprocessor::expandInto(std::vector<Token> &result, Tokens tokens, std::vector<std::string_view> &active)
{
    const auto spend = [&](size_t count) {
        m_fuel -= int64_t(count);
        m_reserve -= int64_t(count);
        if (m_fuel < 0 || m_reserve < 0 || active.size() > 100)
            throw Unsettled();
    };
    spend(tokens.size());
    for (size_t at = 0; at < tokens.size(); ++at) {
        const auto found = tokens[at].isName() ? m_macros.find(tokens[at].text) : m_macros.end();
        const Tokens after = tokens.subspan(at + 1);
        if (found == m_macros.end() || std::ranges::count(active, found->first) > 0 ||
            (found->second.parameters && (after.empty() || after[0] != "("))) {
            result.push_back(tokens[at]);
            continue;
        }
        const Macro &macro = found->second;
        std::vector<Tokens> arguments;
        if (macro.parameters) {
            const size_t close = closingBracket(after);
            arguments = splitAtCommas(after.subspan(1, close - 1));
            if (arguments.size() != macro.parameters->size())
                throw Unsettled();
            at += close + 1;
        }
        spend(macro.body.size());
        std::vector<Token> body;
        active.emplace_back(); // It counts toward the depth, and the arguments may still use the macro.
        for (const Token &token : macro.body) {
            const size_t parameter =
                arguments.empty() ? 0 : std::ranges::find(*macro.parameters, token.text) - macro.parameters->begin();
            if (parameter < arguments.size())
                expandInto(body, arguments[parameter], active);
            else
                body.push_back(token);
        }
        active.back() = found->first;
        expandInto(result, body, active);
        active.pop_back();
    }
}

} // namespace wg::lab
