#include "core/compile/scan/Scan.h"

namespace wg::compile {
namespace {

ParameterTokens readParameter(const Tokens &tokens, TokenRange range)
{
    ParameterTokens parameter{range};
    bool hasType = false;
    for (size_t at = range.begin; at < range.end; ++at) {
        const Token &token = tokens[at];
        if (token == "=") {
            parameter.range.end = at;
            break;
        }
        if (token == "...") {
            parameter.isPack = true;
        } else if (token == "<") {
            at = closingAngle(tokens, at);
        } else if (token == "[" || (token == "(" && !tokens[at + 1].isOneOf({"*", "&"}))) {
            at = token.partner;
        } else if (token.isOneOf(
                       {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"})) {
            hasType = true;
        } else if (token.isName() && tokens[at - 1] != "::" &&
                   !token.isOneOf({"const", "volatile", "struct", "class", "enum", "union", "typename", "register",
                                   "__restrict__", "__restrict", "__grid_constant__", "__attribute__"})) {
            if (hasType)
                parameter.name = at;
            hasType = true;
        }
    }
    return parameter;
}

} // namespace

std::vector<ParameterTokens> readParameters(const Tokens &tokens, size_t open)
{
    std::vector<ParameterTokens> parameters;
    if (tokens[open + 1] == "void" && tokens[open + 2] == ")")
        return parameters;
    for (const TokenRange range : splitAtCommas(tokens, {open + 1, tokens[open].partner}))
        parameters.push_back(readParameter(tokens, range));
    return parameters;
}

} // namespace wg::compile
