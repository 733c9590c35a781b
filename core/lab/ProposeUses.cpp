#include "core/lab/ProposeUses.h"

#include "core/lab/Lexer.h"

namespace wg::lab {

PointerUses findUses(const std::string &body, const std::string &pointer)
{
    const Part text{body};
    const std::vector<Token> tokens = tokenize(text);
    const auto textAt = [&](size_t at) { return at < tokens.size() ? tokens[at].text : std::string_view(); };
    PointerUses uses;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] != pointer || textAt(at - 1) == "." || textAt(at - 1) == "->")
            continue;
        size_t end = at + 1;
        while (textAt(end) == "[" || textAt(end) == "." || textAt(end) == "->")
            end += textAt(end) == "[" ? closingBracket(Tokens(tokens).subspan(end)) + 1 : 2;
        const bool isStarred = end == at + 1 && textAt(at - 1) == "*";
        const size_t before = at - 1 - isStarred;
        const bool isAddress = textAt(before) == "&" && (textAt(before - 1) == "(" || textAt(before - 1) == "," ||
                                                         textAt(before - 1) == "=" || textAt(before - 1) == ")");
        const size_t bracket = before - isAddress;
        const std::string after = std::string(textAt(end)) + (textAt(end + 1) == "=" ? "=" : "");
        const bool isUpdate = after == "++" || after == "--" || textAt(before) == "++" || textAt(before) == "--" ||
                              (after.size() > 1 && after.ends_with('=') && after != "==" && after != "!=" &&
                               after != "<=" && after != ">=");
        if (textAt(bracket) == "(" && textAt(bracket - 1).starts_with("atomic"))
            uses.isAddedTo = uses.isAtomic = true;
        else if (isAddress || (end == at + 1 && !isStarred))
            uses.escapes = true;
        else if (after == "=")
            uses.isWritten = true;
        else if (after == "+=" || after == "++")
            uses.isAddedTo = true;
        else if (isUpdate)
            uses.isRead = uses.isWritten = true;
        else
            uses.isRead = true;
    }
    return uses;
}

} // namespace wg::lab
