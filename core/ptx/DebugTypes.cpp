#include "core/ptx/DebugTypes.h"

namespace wg::ptx {
namespace {

using dwarf::Attribute;
using dwarf::Tag;

DebugType::Kind kindOfEncoding(uint64_t encoding)
{
    switch (encoding) {
    case 0x02: return DebugType::Kind::Bool;
    case 0x04: return DebugType::Kind::Float;
    case 0x05:
    case 0x06: return DebugType::Kind::Signed;
    default: return DebugType::Kind::Unsigned;
    }
}

bool isAlias(const DebugType &type)
{
    using enum DebugType::Kind;
    return type.kind == Typedef || type.kind == Const || type.kind == Qualified;
}

std::string spellAround(const DebugInfo &info, TypeId id, const std::string &inner)
{
    const DebugType &type = info.types[id];
    const bool needsParentheses = inner.starts_with('*') || inner.starts_with('&');
    const std::string wrapped = needsParentheses ? "(" + inner + ")" : inner;
    switch (type.kind) {
    case DebugType::Kind::Pointer: return spellAround(info, type.target, "*" + inner);
    case DebugType::Kind::Reference: return spellAround(info, type.target, "&" + inner);
    case DebugType::Kind::Function: return spellAround(info, type.target, wrapped + "(…)");
    case DebugType::Kind::Qualified: return spellAround(info, type.target, inner);
    case DebugType::Kind::Array:
        return spellAround(info, type.target, wrapped + "[" + (type.count ? std::to_string(type.count) : "") + "]");
    case DebugType::Kind::Const:
        if (info.plain(id).kind == DebugType::Kind::Pointer)
            return spellAround(info, type.target, inner);
        return "const " + spellAround(info, type.target, inner);
    default: return type.name + (inner.empty() || inner[0] == '[' ? "" : " ") + inner;
    }
}

} // namespace

TypeReader::TypeReader(const dwarf::Tree &tree, std::vector<DebugType> &types) : m_tree(tree), m_types(types)
{
    m_types.assign(1, {DebugType::Kind::Void, "void"});
}

TypeId TypeReader::add(DebugType type)
{
    m_types.push_back(std::move(type));
    return TypeId(m_types.size() - 1);
}

TypeId TypeReader::typeOf(const dwarf::Entry &entry)
{
    const dwarf::Entry *described = m_tree.at(m_tree.number(entry, Attribute::Type));
    if (!described)
        return 0;
    if (const auto [known, isNew] = m_known.try_emplace(described, 0); !isNew)
        return known->second;
    DebugType type = read(*described);
    const TypeId id = type.kind == DebugType::Kind::Void ? 0 : add(std::move(type));
    if (m_types[id].kind == DebugType::Kind::Struct)
        m_structsToRead.emplace_back(described, id);
    return m_known[described] = id;
}

DebugType TypeReader::read(const dwarf::Entry &entry)
{
    using enum DebugType::Kind;
    if (entry.tag == Tag::Array)
        return readArray(entry);
    DebugType type;
    type.name = m_tree.text(entry, Attribute::Name);
    type.bytes = m_tree.number(entry, Attribute::ByteSize);
    type.target = typeOf(entry);
    // clang-format off
    switch (entry.tag) {
    case Tag::Base: type.kind = kindOfEncoding(m_tree.number(entry, Attribute::Encoding)); break;
    case Tag::Enumeration: type.kind = Enum; break;
    case Tag::Pointer: type.kind = Pointer; break;
    case Tag::Reference: case Tag::RvalueReference: type.kind = Reference; break;
    case Tag::Structure: case Tag::Class: case Tag::Union: type.kind = Struct; break;
    case Tag::Typedef: type.kind = Typedef; break;
    case Tag::Const: type.kind = Const; break;
    case Tag::Volatile: case Tag::Restrict: type.kind = Qualified; break;
    case Tag::SubroutineType: type.kind = Function; break;
    default: break;
    }
    // clang-format on
    if (type.kind == Pointer || type.kind == Reference)
        type.bytes = 8;
    else if (isAlias(type))
        type.bytes = m_types[type.target].bytes;
    if (type.name.starts_with("_Z"))
        type.name = sourceName(type.name);
    if (type.kind == Enum) {
        for (const dwarf::Entry *child : m_tree.children(entry))
            type.enumerators.emplace_back(m_tree.text(*child, Attribute::Name),
                                          m_tree.number(*child, Attribute::ConstValue));
    }
    return type;
}

DebugType TypeReader::readArray(const dwarf::Entry &entry)
{
    DebugType array{DebugType::Kind::Array};
    array.target = typeOf(entry);
    const std::vector<const dwarf::Entry *> extents = m_tree.children(entry);
    for (size_t index = extents.size(); index-- > 0;) {
        const dwarf::Value *upperBound = m_tree.find(*extents[index], Attribute::UpperBound);
        array.count = upperBound ? upperBound->number + 1 : m_tree.number(*extents[index], Attribute::Count);
        array.bytes = array.count * m_types[array.target].bytes;
        if (index > 0)
            array.target = add(array);
    }
    return array;
}

DebugMember TypeReader::readMember(const dwarf::Entry &entry)
{
    DebugMember member;
    member.type = typeOf(entry);
    // The front end lowers a base class to a member named "__b_" and its mangled name.
    if (const std::string_view name = m_tree.text(entry, Attribute::Name); !name.starts_with("__b_"))
        member.name = name;
    const dwarf::Value &location = *m_tree.find(entry, Attribute::MemberLocation);
    dwarf::Cursor expression = location.block;
    member.offset = uint32_t(expression.fixed(1) != 0 ? expression.leb() : location.number);
    member.bitSize = uint32_t(m_tree.number(entry, Attribute::BitSize));
    if (member.bitSize != 0) {
        // DWARF 2 counts from the most significant bit of the storage unit.
        member.bitOffset = uint32_t(8 * m_tree.number(entry, Attribute::ByteSize) -
                                    m_tree.number(entry, Attribute::BitOffset) - member.bitSize);
    }
    return member;
}

void TypeReader::finish()
{
    while (!m_structsToRead.empty()) {
        const auto [entry, id] = m_structsToRead.back();
        m_structsToRead.pop_back();
        std::vector<DebugMember> members;
        for (const dwarf::Entry *child : m_tree.children(*entry)) {
            if (m_tree.find(*child, Attribute::MemberLocation))
                members.push_back(readMember(*child));
        }
        m_types[id].members = std::move(members);
    }
}

const DebugType &DebugInfo::plain(TypeId type) const
{
    while (isAlias(types[type]))
        type = types[type].target;
    return types[type];
}

const DebugType &DebugInfo::element(TypeId type) const
{
    while (plain(type).kind == DebugType::Kind::Array)
        type = plain(type).target;
    return plain(type);
}

std::string DebugInfo::spell(TypeId type) const
{
    return spellAround(*this, type, {});
}

} // namespace wg::ptx
