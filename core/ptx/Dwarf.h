#pragma once

#include "core/ptx/Module.h"

#include <unordered_map>

/// The encoding of DWARF 2 in PTX sections. DebugInfo gives it meaning.
namespace wg::ptx::dwarf {

// clang-format off
enum class Tag : uint16_t {
    Array = 0x01, Class = 0x02, Enumeration = 0x04, Parameter = 0x05, Block = 0x0b, Member = 0x0d, Pointer = 0x0f,
    Reference = 0x10, Structure = 0x13, SubroutineType = 0x15, Typedef = 0x16, Union = 0x17, Inheritance = 0x1c,
    Inlined = 0x1d, Subrange = 0x21, Base = 0x24, Const = 0x26, Enumerator = 0x28, Subprogram = 0x2e, Variable = 0x34,
    Volatile = 0x35, Restrict = 0x37, RvalueReference = 0x42,
};

enum class Attribute : uint16_t {
    Location = 0x02, Name = 0x03, ByteSize = 0x0b, BitOffset = 0x0c, BitSize = 0x0d, LowPc = 0x11, HighPc = 0x12,
    ConstValue = 0x1c, UpperBound = 0x2f, AbstractOrigin = 0x31, Count = 0x37, MemberLocation = 0x38, File = 0x3a, Line = 0x3b,
    Encoding = 0x3e, Specification = 0x47, Type = 0x49, CallFile = 0x58, CallLine = 0x59, LinkageName = 0x2007,
};
// clang-format on

/// A section's data. An item such as `.b64 $L__tmp3` or `.b32 .debug_loc+133` is its offset, with a symbol beside it.
struct Data {
    explicit Data(const Module &module, std::string_view section);

    std::string bytes;
    std::unordered_map<size_t, std::string_view> symbols;
};

/// Reads a stretch of a Data, which must outlive it. Past the end it gives zeros.
class Cursor
{
public:
    Cursor() = default;
    Cursor(const Data &data, size_t at) : m_data(&data), m_at(at), m_end(data.bytes.size()) {}

    bool atEnd() const { return m_at >= m_end; }
    size_t position() const { return m_at; }
    std::string_view symbol() const;
    uint64_t fixed(size_t bytes);
    uint64_t leb(bool isSigned = false);
    std::string_view string();
    Cursor block(size_t bytes);

private:
    const Data *m_data = nullptr;
    size_t m_at = 0;
    size_t m_end = 0;
};

struct Value {
    Attribute attribute{};
    uint64_t number = 0;
    std::string_view text; ///< A string, or a symbol.
    Cursor block;
};

struct Entry {
    Tag tag{};
    size_t offset = 0;
    uint32_t firstValue = 0;
    uint32_t valueCount = 0;
    uint32_t subtreeEnd = 0; ///< The index after its last descendant.
};

/// The entries of `.debug_info` in order, each followed by its descendants. The module must outlive it.
class Tree
{
public:
    explicit Tree(const Module &module);
    Tree(const Tree &) = delete;
    Tree &operator=(const Tree &) = delete;

    const std::vector<Entry> &entries() const { return m_entries; }
    std::vector<const Entry *> children(const Entry &entry) const;
    const Entry *at(size_t offset) const;

    /// Looks in the entry's abstract origin too.
    const Value *find(const Entry &entry, Attribute attribute) const;
    uint64_t number(const Entry &entry, Attribute attribute) const;
    std::string_view text(const Entry &entry, Attribute attribute) const;
    Cursor locationList(size_t offset) const { return {m_locations, offset}; }

private:
    Data m_info;
    Data m_locations;
    std::vector<Entry> m_entries;
    std::vector<Value> m_values;
};

} // namespace wg::ptx::dwarf
