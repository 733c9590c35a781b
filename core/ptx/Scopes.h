#pragma once

#include "core/ptx/Declaration.h"

#include <map>

namespace wg::ptx {

/// The names that one function declares, in its nested `{ }` scopes. It fills in that function's tables.
class Scopes
{
public:
    explicit Scopes(Function &function) : m_function(function) {}

    void open();
    void close();
    size_t depth() const { return m_open.size(); }

    /// With a `count`, as in `%r<9>`, it declares the names that end in 0 to `count` - 1.
    void declareRegisters(std::string_view name, Type type, uint32_t count, uint32_t vectorLength);
    void declareVariable(Variable variable);
    void declareTargets(std::string_view name, Operand labels);
    void defineLabel(std::string_view name);

    /// A vector register is a List.
    std::optional<Operand> find(std::string_view name);
    /// A label may come after its use, so the operand's index is right only after resolveLabels().
    Operand referToLabel(std::string_view name);
    /// Returns the name of a label that is not defined, or nothing.
    std::string_view resolveLabels();

private:
    struct Entry {
        std::string_view name;
        Operand operand; ///< Unless it declares registers.
        Type type = Type::None;
        uint32_t count = 0;
        uint32_t vectorLength = 1;
        std::vector<uint32_t> slots; ///< For each number, 1 + its index in Function::registers once it is used.
    };
    struct OpenScope {
        uint32_t id = 0;
        size_t firstEntry = 0;
    };
    using ScopedName = std::pair<uint32_t, std::string_view>;

    Operand useRegister(Entry &entry, uint32_t number, std::string_view name);

    Function &m_function;
    std::vector<Entry> m_entries;
    std::vector<OpenScope> m_open{OpenScope{}};
    std::vector<uint32_t> m_parents{0};
    std::map<ScopedName, uint32_t> m_labels;
    std::vector<ScopedName> m_references;
};

} // namespace wg::ptx
