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

std::span<const DefaultArgument> Scope::defaultsOf(const Signature &kernel) const
{
    const auto found = defaults.find(kernel.name.substr(0, kernel.name.find('<')));
    if (found == defaults.end() || found->second.size() != kernel.parameters.size())
        return {};
    return found->second;
}

} // namespace wg::lab
