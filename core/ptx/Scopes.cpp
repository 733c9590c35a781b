#include "core/ptx/Scopes.h"

#include <charconv>

namespace wg::ptx {
namespace {

Operand indexed(Operand::Kind kind, size_t index)
{
    Operand operand;
    operand.kind = kind;
    operand.index = uint32_t(index);
    return operand;
}

void renumberLabels(std::vector<Operand> &operands, const std::vector<uint32_t> &labels)
{
    for (Operand &operand : operands) {
        if (operand.kind == Operand::Kind::Label)
            operand.index = labels[operand.index];
        renumberLabels(operand.items, labels);
    }
}

} // namespace

void Scopes::open()
{
    m_parents.push_back(m_open.back().id);
    m_open.push_back({uint32_t(m_parents.size() - 1), m_entries.size()});
}

void Scopes::close()
{
    m_entries.resize(m_open.back().firstEntry);
    m_open.pop_back();
}

void Scopes::declareRegisters(std::string_view name, Type type, uint32_t count, uint32_t vectorLength)
{
    m_entries.push_back({name, {}, type, count, vectorLength});
}

void Scopes::declareVariable(Variable variable)
{
    m_entries.push_back({variable.name, indexed(Operand::Kind::LocalVariable, m_function.variables.size())});
    m_function.variables.push_back(std::move(variable));
}

void Scopes::declareTargets(std::string_view name, Operand labels)
{
    m_entries.push_back({name, std::move(labels)});
}

void Scopes::defineLabel(std::string_view name)
{
    m_labels[{m_open.back().id, name}] = uint32_t(m_function.labels.size());
    m_function.labels.push_back({name, uint32_t(m_function.body.size())});
}

Operand Scopes::useRegister(Entry &entry, uint32_t number, std::string_view name)
{
    if (entry.slots.size() <= number)
        entry.slots.resize(number + 1);
    uint32_t &slot = entry.slots[number];
    if (slot == 0) {
        slot = uint32_t(m_function.registers.size() + 1);
        m_function.registers.resize(slot - 1 + entry.vectorLength, {std::string(name), entry.type});
    }
    if (entry.vectorLength == 1)
        return indexed(Operand::Kind::Register, slot - 1);
    Operand list = indexed(Operand::Kind::List, 0);
    for (uint32_t lane = 0; lane < entry.vectorLength; ++lane)
        list.items.push_back(indexed(Operand::Kind::Register, slot - 1 + lane));
    return list;
}

std::optional<Operand> Scopes::find(std::string_view name)
{
    const size_t stemSize = name.find_last_not_of("0123456789") + 1;
    const std::string_view stem = name.substr(0, stemSize);
    uint32_t number = UINT32_MAX;
    std::from_chars(name.data() + stemSize, name.data() + name.size(), number);

    for (auto entry = m_entries.end(); entry != m_entries.begin();) {
        --entry;
        if (entry->count > 0) {
            if (number < entry->count && entry->name == stem)
                return useRegister(*entry, number, name);
        } else if (entry->name == name) {
            return entry->type == Type::None ? entry->operand : useRegister(*entry, 0, name);
        }
    }
    return std::nullopt;
}

Operand Scopes::referToLabel(std::string_view name)
{
    m_references.emplace_back(m_open.back().id, name);
    return indexed(Operand::Kind::Label, m_references.size() - 1);
}

std::string_view Scopes::resolveLabels()
{
    std::vector<uint32_t> labels;
    labels.reserve(m_references.size());
    for (auto [scope, name] : m_references) {
        auto found = m_labels.find({scope, name});
        while (found == m_labels.end() && scope != 0) {
            scope = m_parents[scope];
            found = m_labels.find({scope, name});
        }
        if (found == m_labels.end())
            return name;
        labels.push_back(found->second);
    }
    for (Instruction &instruction : m_function.body)
        renumberLabels(instruction.operands, labels);
    return {};
}

} // namespace wg::ptx
