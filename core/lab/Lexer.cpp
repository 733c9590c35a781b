#include "core/lab/Lexer.h"

#include "core/base/NearestName.h"
#include "core/base/Phrase.h"

#include <algorithm>

namespace wg::lab {

std::vector<Token> tokenize(const Part &part)
{
    std::vector<Token> tokens;
    Lexer lexer(part.text, part.offset, part.line, part.column);
    while (const std::optional<Token> token = lexer.next()) {
        if (token->kind != Token::Kind::Comment)
            tokens.push_back(*token);
    }
    return tokens;
}

Part toPart(Tokens tokens)
{
    if (tokens.empty())
        return {};
    const Token &first = tokens.front();
    return {{first.text.data(), tokens.back().text.data() + tokens.back().text.size()},
            first.offset,
            first.line,
            first.column};
}

size_t closingBracket(Tokens tokens)
{
    int depth = 0;
    for (size_t at = 0; at < tokens.size(); ++at) {
        depth += tokens[at].opens() - tokens[at].closes();
        if (depth <= 0)
            return at;
    }
    return tokens.size();
}

std::vector<Tokens> splitAtCommas(Tokens tokens)
{
    std::vector<Tokens> items;
    size_t start = 0;
    int depth = 0;
    for (size_t at = 0; at <= tokens.size() && !tokens.empty(); ++at) {
        if (at == tokens.size() || (depth == 0 && tokens[at] == ",")) {
            items.push_back(tokens.subspan(start, at - start));
            start = at + 1;
        } else {
            depth += tokens[at].opens() - tokens[at].closes();
        }
    }
    return items;
}

std::optional<std::vector<Tokens>> callArguments(Tokens tokens)
{
    if (tokens.size() < 3 || !tokens[0].isName() || tokens[1] != "(" ||
        closingBracket(tokens.subspan(1)) != tokens.size() - 2)
        return {};
    return splitAtCommas(tokens.subspan(2, tokens.size() - 3));
}

std::string spell(Tokens tokens)
{
    std::string text;
    for (const Token &token : tokens) {
        if (!text.empty() && syntax::isWordCharacter(text.back()) && syntax::isWordCharacter(token.text[0]))
            text += ' ';
        text += token.text;
    }
    return text;
}

std::string didYouMean(std::string_view name, const std::vector<std::string> &candidates)
{
    const std::string_view nearest =
        nearestName(name, {candidates.begin(), candidates.end()}, std::min<size_t>(name.size() / 3, 3));
    return nearest.empty() ? "" : phrase("; did you mean `{}`?", nearest);
}

} // namespace wg::lab
