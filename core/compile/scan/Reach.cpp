#include "core/compile/scan/Scan.h"

namespace wg::compile {

Reach::Reach(const Scan &scan, const Filter &isEligible, Extent keptEnd) : m_scan(scan), m_keptEnd(std::move(keptEnd))
{
    const Tokens &code = scan.lexed.code;
    std::unordered_set<std::string_view> types;
    for (const Declaration &declaration : scan.declarations) {
        if (declaration.kind == Declaration::Kind::Type)
            types.insert(declaration.names.begin(), declaration.names.end());
        if (!isEligible(declaration))
            continue;
        for (const std::string_view name : declaration.names)
            m_eligible.emplace(name, &declaration);
        // An operator, a constructor or a destructor is used without being named, so it goes with its types.
        const bool isOperator = declaration.declares("operator");
        const size_t headEnd = isOperator ? code[declaration.parameters].partner : declaration.name;
        for (size_t at = declaration.range.begin; at < headEnd; ++at) {
            if (code[at].isName() && (isOperator || (types.contains(code[at].text) && code[at + 1] == "::")))
                m_eligible.emplace(code[at].text, &declaration);
        }
    }
}

void Reach::add(const Declaration &declaration)
{
    if (m_reached.insert(&declaration).second)
        note(declaration);
    follow();
}

void Reach::addNamesIn(const Tokens &tokens)
{
    note(tokens, {0, tokens.size()});
    follow();
}

void Reach::note(const Tokens &tokens, TokenRange range)
{
    for (size_t at = range.begin; at < range.end; ++at) {
        if (tokens[at].isName() && m_names.insert(tokens[at].text).second)
            m_namesToFollow.push_back(tokens[at].text);
    }
}

void Reach::note(const Declaration &declaration, bool isMember)
{
    size_t from = declaration.range.begin;
    for (const Declaration &member : declaration.members) {
        note(m_scan.lexed.code, {from, member.range.begin});
        note(member, true);
        from = member.range.end;
    }
    note(m_scan.lexed.code, {from, m_keptEnd(declaration, isMember)});
}

void Reach::follow()
{
    while (!m_namesToFollow.empty()) {
        const std::string_view name = m_namesToFollow.back();
        m_namesToFollow.pop_back();
        if (const Macro *macro = m_scan.findMacro(name)) {
            for (const Macro::Definition &definition : macro->definitions)
                note(*definition.tokens, {definition.body, definition.tokens->size()});
        }
        for (auto [entry, end] = m_eligible.equal_range(name); entry != end; ++entry) {
            if (m_reached.insert(entry->second).second)
                note(*entry->second);
        }
    }
}

} // namespace wg::compile
