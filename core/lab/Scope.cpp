#include "core/lab/Scope.h"

#include "core/base/Phrase.h"

namespace wg::lab {

const Symbol *Scope::find(std::string_view name) const
{
    const auto found = symbols.find(name);
    return found == symbols.end() ? nullptr : &found->second;
}

const Symbol *Scope::findBuffer(std::string_view name) const
{
    const Symbol *symbol = find(name);
    return symbol && symbol->kind == Symbol::Kind::Buffer ? symbol : nullptr;
}

size_t Scope::requireBuffer(const Part &name) const
{
    const Symbol *symbol = findBuffer(name.text);
    if (symbol && symbol->buffer)
        return *symbol->buffer;
    if (symbol || unread.contains(name.text))
        throw Unsettled();
    std::vector<std::string> buffers = names();
    std::erase_if(buffers, [&](const std::string &other) { return !findBuffer(other); });
    throw errorAt(name, phrase("there is no buffer named `{}`{}", name.text, didYouMean(name.text, buffers)));
}

std::optional<buffer::ElementType> Scope::findType(std::string_view name) const
{
    const auto found = types.find(name);
    return found == types.end() ? buffer::builtinType(name) : found->second;
}

std::vector<std::string> Scope::names() const
{
    std::vector<std::string> all;
    all.reserve(symbols.size());
    for (const auto &[name, symbol] : symbols)
        all.push_back(name);
    return all;
}

std::vector<Part> splitOptions(const Part &flags)
{
    std::vector<Part> options;
    const std::vector<Token> tokens = tokenize(flags);
    for (size_t first = 0, at = 1; at <= tokens.size(); ++at) {
        if (at == tokens.size() || tokens[at].offset != tokens[at - 1].offset + tokens[at - 1].text.size()) {
            options.push_back(toPart(Tokens(tokens).subspan(first, at - first)));
            first = at;
        }
    }
    return options;
}

} // namespace wg::lab
