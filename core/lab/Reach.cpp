#include "core/lab/Reach.h"

#include "core/lab/Lexer.h"

#include <algorithm>
#include <cmath>

namespace wg::lab {
namespace {

/// Of the expression that the tokens start with.
std::optional<int64_t> largestValue(const Plan &plan, Tokens tokens, const std::map<std::string, int64_t> &known)
{
    std::string text;
    int depth = 0;
    for (size_t at = 0; at < std::min<size_t>(tokens.size(), 100); ++at) {
        const Token &token = tokens[at];
        depth += token.opens() - token.closes();
        if (depth < 0 || token == ";" || (depth == 0 && (token == "," || token == "&&" || token == "||")))
            break;
        const size_t length = at + 2 < tokens.size() && tokens[at + 1] == "." ? 3 : 1;
        const std::string name = spell(tokens.subspan(at, length));
        text += " " + (known.contains(name) ? std::to_string(known.at(name)) : name);
        at += length - 1;
    }
    try {
        return int64_t(std::fmax(std::fmin(buffer::toDouble(evaluate(plan, text)), 1e15), -1e15));
    } catch (const Error &) {
        return {};
    }
}

} // namespace

std::map<std::string, int64_t> estimateReach(const Plan &plan, const Part &body, std::map<std::string, int64_t> known)
{
    const std::vector<Token> tokens = tokenize(body);
    std::map<std::string, int64_t> reach;
    for (size_t at = 1; at + 2 < tokens.size(); ++at) {
        const Token &mark = tokens[at + 1];
        const bool isBound = mark == "<" || mark == ">=" || mark == "<=";
        const bool standsAlone =
            tokens[at - 1] == "(" || tokens[at - 1] == ";" || tokens[at - 1] == "&&" || tokens[at - 1] == "||";
        if (!tokens[at].isName() || !(mark == "=" || mark == "[" || (isBound && standsAlone)))
            continue;
        const std::string name(tokens[at].text);
        const std::optional<int64_t> value = largestValue(plan, Tokens(tokens).subspan(at + 2), known);
        if (!value && mark == "=")
            known.erase(name);
        if (!value)
            continue;
        if (mark == "[")
            reach[name] = std::max(reach[name], *value);
        else if (mark == "=")
            known[name] = *value;
        else if (tokens[at - 1] == ";" || !known.contains(name) || known[name] >= *value)
            known[name] = *value - (mark != "<="); // A loop runs up to its bound, and a guard stops there.
    }
    return reach;
}

} // namespace wg::lab
