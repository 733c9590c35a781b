#include "core/compile/scan/Linking.h"

#include "core/compile/scan/Rewriter.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace wg::compile {
namespace {

struct DeviceNames {
    std::map<std::string_view, int> lacking; ///< How many more declarations than definitions each has.
    std::set<std::string_view> defined;

    void add(const Scan &scan, const Declaration &declaration, bool isInClass = false)
    {
        for (const Declaration &member : declaration.members)
            add(scan, member, true);
        if (!declaration.has(IsDevice | IsConstant | IsManaged) || declaration.has(IsShared | IsGlobal))
            return;
        const bool isFunction = declaration.kind == Declaration::Kind::Function;
        if (isFunction && scan.lexed.code[declaration.range.end - 3] == "=")
            return; // Pure, default or deleted.
        const bool isDefinition = isFunction ? declaration.body != 0 : !declaration.has(IsExtern);
        for (const std::string_view name : declaration.names) {
            if (isDefinition)
                defined.insert(name);
            // A member that is defined in its class has no declaration apart from that.
            if (!isDefinition || !isInClass)
                lacking[name] += isDefinition ? -1 : 1;
        }
    }
};

/// Whether another source may use the name for something else.
bool isPrivateToSource(const Scan &scan, const Declaration &declaration)
{
    const Token *first = &scan.lexed.code[declaration.range.begin];
    switch (declaration.kind) {
    case Declaration::Kind::Variable: return !declaration.has(IsOnDevice | IsExtern);
    case Declaration::Kind::Type: return !declaration.members.empty() || *first == "typedef" || *first == "enum";
    case Declaration::Kind::Function:
        return !declaration.has(IsGlobal) && declaration.body != 0 && !declaration.declares("operator") &&
               std::any_of(first, &scan.lexed.code[declaration.parameters], [](const Token &token) {
                   return token.isOneOf({"static", "inline", "__forceinline__", "constexpr", "template"});
               });
    default: return false;
    }
}

} // namespace

bool sharesDeviceCode(std::span<const Scan *const> sources)
{
    std::vector<DeviceNames> all(sources.size());
    for (size_t index = 0; index < sources.size(); ++index) {
        for (const Declaration &declaration : sources[index]->declarations)
            all[index].add(*sources[index], declaration);
    }
    return std::ranges::any_of(all, [&](const DeviceNames &own) {
        return std::ranges::any_of(own.lacking, [&](const auto &entry) {
            return entry.second > 0 && std::ranges::any_of(all, [&](const DeviceNames &other) {
                       return &other != &own && other.defined.contains(entry.first);
                   });
        });
    });
}

std::string joinSources(const std::vector<Unit> &sources)
{
    std::string joined;
    std::set<std::string> earlierTexts;
    std::set<std::string> earlierNames;
    for (size_t index = 0; index < sources.size(); ++index) {
        const Scan scan(sources[index].text, sources[index].fileName);
        Rewriter rewriter(scan.text);
        std::set<std::string> texts;
        std::set<std::string> names;
        std::set<std::string_view> macros;
        for (const Declaration &declaration : scan.declarations) {
            // A type that two sources spell alike is one type, wherever it stands.
            const Token &first = scan.lexed.code[declaration.range.begin];
            const std::string text = (declaration.kind == Declaration::Kind::Type ? "" : scan.lexed.files[first.file]) +
                                     declaration.scope + spell(scan.lexed.code, declaration.range);
            texts.insert(text);
            if (earlierTexts.contains(text) && declaration.kind != Declaration::Kind::Macro) {
                rewriter.blankCode(scan.lexed, declaration.range);
            } else if (isPrivateToSource(scan, declaration)) {
                for (const std::string_view name : declaration.names) {
                    const std::string &qualified = *names.insert(declaration.scope + std::string(name)).first;
                    if (earlierNames.contains(qualified) && macros.insert(name).second)
                        joined += fmt::format("\n#define {0} {0}_{1}", name, index + 1);
                }
            }
        }
        for (const Directive &directive : scan.lexed.directives) {
            if (directive.is("define") && directive.tokens[0].file == 0)
                macros.insert(directive.tokens[1].text);
        }
        joined += rewriter.result() + '\n';
        for (const std::string_view macro : macros)
            joined += fmt::format("\n#undef {}", macro);
        earlierTexts.merge(texts);
        earlierNames.merge(names);
    }
    return joined;
}

} // namespace wg::compile
