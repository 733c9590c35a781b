#pragma once

#include "core/ptx/DebugInfo.h"
#include "core/ptx/Dwarf.h"

namespace wg::ptx {

/// Adds DWARF's types to a table as they are asked for.
class TypeReader
{
public:
    TypeReader(const dwarf::Tree &tree, std::vector<DebugType> &types);

    /// The type that this entry names.
    TypeId typeOf(const dwarf::Entry &entry);
    /// Reads the members of the structs that were asked for. They wait so that recursive types need no recursion.
    void finish();

private:
    TypeId add(DebugType type);
    DebugType read(const dwarf::Entry &entry);
    DebugType readArray(const dwarf::Entry &entry);
    DebugMember readMember(const dwarf::Entry &entry);

    const dwarf::Tree &m_tree;
    std::vector<DebugType> &m_types;
    std::unordered_map<const dwarf::Entry *, TypeId> m_known;
    std::vector<std::pair<const dwarf::Entry *, TypeId>> m_structsToRead;
};

} // namespace wg::ptx
