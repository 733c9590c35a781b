#pragma once

#include "core/base/Diagnostic.h"
#include "core/lab/Directive.h"
#include "core/syntax/Lexer.h"

#include <span>

namespace wg::lab {

using syntax::Lexer;
using syntax::Token;
using Tokens = std::span<const Token>;

/// Without comments. The tokens point into the part.
std::vector<Token> tokenize(const Part &part);
/// The text from the first token to the last, which come from one text.
Part toPart(Tokens tokens);
/// The index of the bracket that closes the first token, or the size.
size_t closingBracket(Tokens tokens);
/// At the commas outside brackets. No tokens give no items.
std::vector<Tokens> splitAtCommas(Tokens tokens);
/// The arguments, if the tokens are a name and one pair of parentheses.
std::optional<std::vector<Tokens>> callArguments(Tokens tokens);
/// The texts with a space between each two words.
std::string spell(Tokens tokens);

template <class Place>
Error errorAt(const Place &place, const std::string &message)
{
    return Error(message, place.line, place.column);
}

template <class Place>
Diagnostic warningAt(const Place &place, const std::string &message)
{
    return {Severity::Warning, {}, place.line, place.column, message};
}

/// "; did you mean `x`?" for the candidate that is closest, or nothing if none is close.
std::string didYouMean(std::string_view name, const std::vector<std::string> &candidates);

} // namespace wg::lab
