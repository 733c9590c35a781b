#include "core/ptx/Dwarf.h"

#include <algorithm>
#include <charconv>

namespace wg::ptx::dwarf {
namespace {

constexpr size_t unitHeaderBytes = 11;

struct Abbreviation {
    Tag tag{};
    bool hasChildren = false;
    std::vector<std::pair<Attribute, uint64_t>> forms;
};

std::unordered_map<uint64_t, Abbreviation> readAbbreviations(const Data &data)
{
    std::unordered_map<uint64_t, Abbreviation> abbreviations;
    Cursor cursor(data, 0);
    while (const uint64_t code = cursor.leb()) {
        Abbreviation &abbreviation = abbreviations[code];
        abbreviation.tag = Tag(cursor.leb());
        abbreviation.hasChildren = cursor.fixed(1) != 0;
        while (const uint64_t attribute = cursor.leb())
            abbreviation.forms.emplace_back(Attribute(attribute), cursor.leb());
        cursor.leb();
    }
    return abbreviations;
}

/// The forms are those of DWARF 2, section 7.5.4.
Value readValue(Cursor &cursor, Attribute attribute, uint64_t form)
{
    Value value{attribute};
    const auto fixed = [&](size_t bytes) {
        value.text = bytes >= 4 ? cursor.symbol() : std::string_view();
        value.number = cursor.fixed(bytes);
    };
    // clang-format off
    switch (form) {
    case 0x0b: case 0x0c: case 0x11: fixed(1); break;
    case 0x05: case 0x12: fixed(2); break;
    case 0x06: case 0x0e: case 0x13: case 0x17: fixed(4); break;
    case 0x01: case 0x07: case 0x10: case 0x14: fixed(8); break;
    case 0x0f: case 0x15: value.number = cursor.leb(); break;
    case 0x0d: value.number = cursor.leb(true); break;
    case 0x08: value.text = cursor.string(); break;
    case 0x0a: value.block = cursor.block(cursor.fixed(1)); break;
    case 0x03: value.block = cursor.block(cursor.fixed(2)); break;
    case 0x04: value.block = cursor.block(cursor.fixed(4)); break;
    case 0x09: case 0x18: value.block = cursor.block(cursor.leb()); break;
    default: break;
    }
    // clang-format on
    return value;
}

} // namespace

Data::Data(const Module &module, std::string_view section)
{
    const auto found = std::ranges::find(module.sections, section, &Section::name);
    if (found == module.sections.end())
        return;
    const auto isSeparator = [](char c) { return c <= ' ' || c == ','; };
    const char *end = found->text.data() + found->text.size();
    size_t width = 1;
    for (const char *at = found->text.data(); (at = std::find_if_not(at, end, isSeparator)) != end;) {
        const char *start = at;
        at = *at == '/' ? std::find(at, end, '\n') : std::find_if(at, end, isSeparator);
        const std::string_view word(start, at - start);
        if (word[0] == '/' || word.back() == ':')
            continue;
        if (word.starts_with(".b")) {
            width = word == ".b8" ? 1 : word == ".b16" ? 2 : word == ".b32" ? 4 : 8;
            continue;
        }
        uint64_t number = 0;
        if (word[0] > '9' || word[0] < '0') {
            const size_t sign = std::min(word.find_first_of("+-"), word.size());
            std::from_chars(start + std::min(sign + 1, word.size()), at, number);
            number = word[0] == '-' ? 0 - number : number;
            if (sign > 0)
                symbols[bytes.size()] = word.substr(0, sign);
        } else {
            std::from_chars(start, at, number);
        }
        for (size_t byte = 0; byte < width; ++byte)
            bytes += char(number >> (8 * byte));
    }
}

std::string_view Cursor::symbol() const
{
    if (atEnd())
        return {};
    const auto found = m_data->symbols.find(m_at);
    return found == m_data->symbols.end() ? std::string_view() : found->second;
}

uint64_t Cursor::fixed(size_t bytes)
{
    uint64_t number = 0;
    for (size_t byte = 0; byte < bytes && !atEnd(); ++byte)
        number |= uint64_t{uint8_t(m_data->bytes[m_at++])} << (8 * byte);
    return number;
}

uint64_t Cursor::leb(bool isSigned)
{
    uint64_t number = 0;
    for (size_t shift = 0;; shift += 7) {
        const uint64_t byte = fixed(1);
        number |= shift < 64 ? (byte & 0x7f) << shift : 0;
        if (byte < 0x80)
            return isSigned && (byte & 0x40) != 0 && shift < 57 ? number | ~uint64_t{0} << (shift + 7) : number;
    }
}

std::string_view Cursor::string()
{
    if (atEnd())
        return {};
    const std::string_view text = m_data->bytes.c_str() + m_at;
    m_at += text.size() + 1;
    return text;
}

Cursor Cursor::block(size_t bytes)
{
    Cursor inner = *this;
    m_at += atEnd() ? 0 : std::min(bytes, m_end - m_at);
    inner.m_end = std::min(m_at, m_end);
    return inner;
}

Tree::Tree(const Module &module) : m_info(module, ".debug_info"), m_locations(module, ".debug_loc")
{
    const auto abbreviations = readAbbreviations(Data(module, ".debug_abbrev"));
    std::vector<size_t> open;
    for (Cursor cursor(m_info, unitHeaderBytes); !cursor.atEnd();) {
        const size_t offset = cursor.position();
        const uint64_t code = cursor.leb();
        if (code == 0 && !open.empty()) {
            m_entries[open.back()].subtreeEnd = uint32_t(m_entries.size());
            open.pop_back();
            continue;
        }
        const auto found = abbreviations.find(code);
        if (found == abbreviations.end())
            break;
        const Abbreviation &abbreviation = found->second;
        if (abbreviation.hasChildren)
            open.push_back(m_entries.size());
        m_entries.push_back({abbreviation.tag, offset, uint32_t(m_values.size()), uint32_t(abbreviation.forms.size()),
                             uint32_t(m_entries.size() + 1)});
        for (const auto &[attribute, form] : abbreviation.forms)
            m_values.push_back(readValue(cursor, attribute, form));
    }
}

std::vector<const Entry *> Tree::children(const Entry &entry) const
{
    std::vector<const Entry *> children;
    for (size_t at = &entry - m_entries.data() + 1; at < entry.subtreeEnd; at = m_entries[at].subtreeEnd)
        children.push_back(&m_entries[at]);
    return children;
}

const Entry *Tree::at(size_t offset) const
{
    const auto found = std::ranges::lower_bound(m_entries, offset, {}, &Entry::offset);
    return found != m_entries.end() && found->offset == offset ? &*found : nullptr;
}

const Value *Tree::find(const Entry &entry, Attribute attribute) const
{
    // A concrete entry names its abstract one, which may name a declaration.
    const Entry *current = &entry;
    for (int hops = 0; current && hops < 3; ++hops) {
        const Value *origin = nullptr;
        for (uint32_t index = 0; index < current->valueCount; ++index) {
            const Value &value = m_values[current->firstValue + index];
            if (value.attribute == attribute)
                return &value;
            if (value.attribute == Attribute::AbstractOrigin || value.attribute == Attribute::Specification)
                origin = &value;
        }
        current = origin ? at(origin->number) : nullptr;
    }
    return nullptr;
}

uint64_t Tree::number(const Entry &entry, Attribute attribute) const
{
    const Value *value = find(entry, attribute);
    return value ? value->number : 0;
}

std::string_view Tree::text(const Entry &entry, Attribute attribute) const
{
    const Value *value = find(entry, attribute);
    return value ? value->text : std::string_view();
}

} // namespace wg::ptx::dwarf
