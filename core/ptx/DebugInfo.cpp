#include "core/ptx/DebugInfo.h"

#include "core/ptx/DebugTypes.h"

#include <algorithm>

namespace wg::ptx {
namespace {

using IndexByName = std::unordered_map<std::string_view, uint32_t>;

template <class Named>
IndexByName indexByName(const std::vector<Named> &entries)
{
    IndexByName indices;
    for (uint32_t index = 0; index < entries.size(); ++index)
        indices.emplace(entries[index].name, index);
    return indices;
}

class DebugReader
{
public:
    DebugReader(const Module &module, DebugInfo &info)
        : m_module(module), m_info(info), m_tree(module), m_types(m_tree, info.types),
          m_moduleVariables(indexByName(module.variables))
    {}

    void read()
    {
        nameAfterSymbols();
        const IndexByName functions = indexByName(m_module.functions);
        for (size_t index = 0; index < m_tree.entries().size(); ++index) {
            const dwarf::Entry &entry = m_tree.entries()[index];
            if (entry.tag == dwarf::Tag::Variable) {
                readModuleVariable(entry);
            } else if (entry.tag == dwarf::Tag::Subprogram && m_tree.find(entry, dwarf::Attribute::LowPc)) {
                const std::string_view symbol = m_tree.text(entry, dwarf::Attribute::LinkageName);
                const auto found = functions.find(symbol.empty() ? m_tree.text(entry, dwarf::Attribute::Name) : symbol);
                if (found != functions.end())
                    readFunction(entry, found->second);
            }
        }
        m_types.finish();
    }

private:
    void nameAfterSymbols()
    {
        const auto noteShared = [&](const Variable &variable) {
            if (variable.space == Space::Shared)
                m_info.shared[std::string(variable.name)].name = sourceName(variable.name);
        };
        for (const Variable &variable : m_module.variables) {
            const DebugLocation location{DebugLocation::Kind::ModuleVariable, uint32_t(m_info.variables.size())};
            m_info.variables.push_back({.name = sourceName(variable.name), .locations = {location}});
            noteShared(variable);
        }
        for (const Function &function : m_module.functions)
            std::ranges::for_each(function.variables, noteShared);
        m_info.functions.resize(m_module.functions.size());
    }

    void describe(std::string_view symbol, TypeId type, int line)
    {
        const auto fill = [&](DebugVariable &variable) {
            variable.type = type;
            variable.line = line;
        };
        if (const auto found = m_moduleVariables.find(symbol); found != m_moduleVariables.end())
            fill(m_info.variables[found->second]);
        if (const auto found = m_info.shared.find(symbol); found != m_info.shared.end())
            fill(found->second);
    }

    void readModuleVariable(const dwarf::Entry &entry)
    {
        const dwarf::Value *location = m_tree.find(entry, dwarf::Attribute::Location);
        dwarf::Cursor expression = location ? location->block : dwarf::Cursor();
        if (expression.fixed(1) == opAddress && m_moduleVariables.contains(expression.symbol()))
            describe(expression.symbol(), m_types.typeOf(entry), int(m_tree.number(entry, dwarf::Attribute::Line)));
    }

    void readFunction(const dwarf::Entry &entry, uint32_t index)
    {
        m_function = &m_module.functions[index];
        m_described = &m_info.functions[index];
        m_registers = indexByName(m_function->registers);
        m_localVariables = indexByName(m_function->variables);
        m_labels = indexByName(m_function->labels);
        *m_described = {std::string(m_tree.text(entry, dwarf::Attribute::Name)),
                        int(m_tree.number(entry, dwarf::Attribute::Line)),
                        m_types.typeOf(entry),
                        {{0, 0, uint32_t(m_function->body.size())}}};
        readScope(entry, 0, m_function->name);
    }

    uint32_t instructionAt(std::string_view label, uint32_t otherwise) const
    {
        const auto found = m_labels.find(label);
        return found == m_labels.end() ? otherwise : m_function->labels[found->second].instruction;
    }

    int fileOf(const dwarf::Entry &entry, dwarf::Attribute attribute) const
    {
        const uint64_t index = m_tree.number(entry, attribute) - 1;
        return index < m_module.fileOrder.size() ? m_module.fileOrder[index] : 0;
    }

    /// `owner` is the symbol of the function whose text this is, which differs from m_function where it was inlined.
    void readScope(const dwarf::Entry &entry, uint32_t scope, std::string_view owner)
    {
        using enum dwarf::Attribute;
        for (const dwarf::Entry *child : m_tree.children(entry)) {
            const bool isInlined = child->tag == dwarf::Tag::Inlined;
            if (child->tag == dwarf::Tag::Parameter || child->tag == dwarf::Tag::Variable) {
                readVariable(*child, scope, owner);
            } else if (child->tag == dwarf::Tag::Block || isInlined) {
                const DebugScope &outer = m_described->scopes[scope];
                DebugScope inner{scope,
                                 instructionAt(m_tree.text(*child, LowPc), outer.begin),
                                 instructionAt(m_tree.text(*child, HighPc), outer.end),
                                 std::string(m_tree.text(*child, Name)),
                                 {fileOf(*child, CallFile), int(m_tree.number(*child, CallLine))}};
                m_described->scopes.push_back(std::move(inner));
                const auto index = uint32_t(m_described->scopes.size() - 1);
                readScope(*child, index, isInlined ? m_tree.text(*child, LinkageName) : owner);
                if (isInlined)
                    addLostBools(*child, index);
            }
        }
    }

    /// An inlined call lists only the variables that have a location, and a bool often has none. This adds those of the
    /// function's outermost block.
    void addLostBools(const dwarf::Entry &call, uint32_t scope)
    {
        using enum dwarf::Attribute;
        const dwarf::Entry *function = m_tree.at(m_tree.number(call, AbstractOrigin));
        if (!function)
            return;
        for (const dwarf::Entry *block : m_tree.children(*function)) {
            for (const dwarf::Entry *entry : m_tree.children(*block)) {
                const auto isIt = [&](const DebugVariable &known) {
                    return known.scope >= scope && known.name == m_tree.text(*entry, Name);
                };
                if (entry->tag == dwarf::Tag::Variable &&
                    m_info.plain(m_types.typeOf(*entry)).kind == DebugType::Kind::Bool &&
                    std::ranges::none_of(m_described->variables, isIt))
                    readVariable(*entry, scope, {});
            }
        }
    }

    void readVariable(const dwarf::Entry &entry, uint32_t scope, std::string_view owner)
    {
        DebugVariable variable{std::string(m_tree.text(entry, dwarf::Attribute::Name)), m_types.typeOf(entry),
                               int(m_tree.number(entry, dwarf::Attribute::Line)), entry.tag == dwarf::Tag::Parameter,
                               scope};
        variable.file = fileOf(entry, dwarf::Attribute::File);
        const DebugLocation whole{.begin = m_described->scopes[scope].begin, .end = m_described->scopes[scope].end};
        const dwarf::Value *location = m_tree.find(entry, dwarf::Attribute::Location);
        if (variable.name.starts_with(sharedTypePrefix)) {
            variable.name.erase(0, sharedTypePrefix.size());
            variable.type = m_info.plain(variable.type).target;
            locateShared(variable, owner, whole);
        } else if (const dwarf::Value *constant = m_tree.find(entry, dwarf::Attribute::ConstValue)) {
            dwarf::Cursor bytes = constant->block;
            variable.locations.push_back(whole);
            variable.locations.back().offset = int64_t(bytes.atEnd() ? constant->number : bytes.fixed(8));
        } else if (location && !location->block.atEnd()) {
            addLocation(variable, location->block, whole);
        } else if (location) {
            for (dwarf::Cursor list = m_tree.locationList(location->number); !list.symbol().empty();) {
                DebugLocation stretch;
                stretch.begin = instructionAt(list.block(8).symbol(), whole.begin);
                stretch.end = instructionAt(list.block(8).symbol(), whole.end);
                addLocation(variable, list.block(list.fixed(2)), stretch);
            }
        }
        m_described->variables.push_back(std::move(variable));
    }

    void locateShared(DebugVariable &variable, std::string_view owner, const DebugLocation &whole)
    {
        const std::string ownerPart =
            owner.starts_with("_Z") ? std::string(owner.substr(2)) : std::to_string(owner.size()) + std::string(owner);
        // Blocks of one function may each have an array of this name: their symbols sort in the order of the source.
        std::string_view symbol;
        for (const auto &[candidate, shared] : m_info.shared) {
            const bool isDynamic = candidate == variable.name || candidate.starts_with("_ZN");
            if (("::" + shared.name).ends_with("::" + variable.name) &&
                (candidate.find(ownerPart) != std::string::npos || (isDynamic && symbol.empty()))) {
                symbol = candidate;
                if (!isDynamic && (shared.type == 0 || shared.line == variable.line))
                    break;
            }
        }
        describe(symbol, variable.type, variable.line);
        addAddress(variable, symbol, whole);
    }

    void addAddress(DebugVariable &variable, std::string_view symbol, DebugLocation location) const
    {
        const bool isLocal = m_localVariables.contains(symbol);
        const IndexByName &indices = isLocal ? m_localVariables : m_moduleVariables;
        if (const auto found = indices.find(symbol); found != indices.end()) {
            location.kind = isLocal ? DebugLocation::Kind::LocalVariable : DebugLocation::Kind::ModuleVariable;
            location.index = found->second;
            variable.locations.push_back(location);
        }
    }

    void addLocation(DebugVariable &variable, dwarf::Cursor expression, DebugLocation location) const
    {
        const uint64_t operation = expression.fixed(1);
        if (operation == opAddress) {
            const std::string_view symbol = expression.block(8).symbol();
            location.offset = expression.fixed(1) == opPlus ? int64_t(expression.leb()) : 0;
            addAddress(variable, symbol, location);
        } else if (operation == opRegister) {
            std::string name;
            for (uint64_t letters = expression.leb(); letters != 0; letters >>= 8)
                name.insert(name.begin(), char(letters));
            if (const auto found = m_registers.find(name); found != m_registers.end() && expression.atEnd()) {
                location.kind = DebugLocation::Kind::Register;
                location.index = found->second;
                variable.locations.push_back(location);
            }
        } else if (operation == opUnsignedConstant || operation == opSignedConstant) {
            location.offset = int64_t(expression.leb(operation == opSignedConstant));
            variable.locations.push_back(location);
        }
    }

    static constexpr uint64_t opAddress = 0x03;
    static constexpr uint64_t opUnsignedConstant = 0x10;
    static constexpr uint64_t opSignedConstant = 0x11;
    static constexpr uint64_t opPlus = 0x23;
    static constexpr uint64_t opRegister = 0x90;

    const Module &m_module;
    DebugInfo &m_info;
    const dwarf::Tree m_tree;
    TypeReader m_types;
    const IndexByName m_moduleVariables;

    const Function *m_function = nullptr;
    DebugFunction *m_described = nullptr;
    IndexByName m_registers;
    IndexByName m_localVariables;
    IndexByName m_labels;
};

} // namespace

DebugInfo readDebugInfo(const Module &module)
{
    DebugInfo info;
    DebugReader(module, info).read();
    return info;
}

} // namespace wg::ptx
