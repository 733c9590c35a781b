#include "core/host/LineTable.h"

#include "core/ptx/Dwarf.h"

#include <fmt/core.h>

#include <optional>

namespace wg::host {
namespace {

using ptx::dwarf::Cursor;

/// In the PE format a name of more than eight letters is "/" and its place among the strings after the symbols.
Cursor findSection(const ptx::dwarf::Data &image, std::string_view wanted)
{
    const auto number = [&](uint64_t at, size_t bytes) { return Cursor(image, at).fixed(bytes); };
    const uint64_t header = number(0x3c, 4) + 4;
    const uint64_t strings = number(header + 8, 4) + 18 * number(header + 12, 4);
    for (uint64_t index = 0; index < number(header + 2, 2); ++index) {
        const uint64_t section = header + 20 + number(header + 16, 2) + 40 * index;
        const std::string name(Cursor(image, section).string());
        if (name.starts_with('/') && Cursor(image, strings + std::atoi(name.c_str() + 1)).string() == wanted)
            return Cursor(image, number(section + 20, 4)).block(number(section + 8, 4));
    }
    return {};
}

/// One unit's line program, of DWARF 4, section 6.2.
class LineProgram
{
public:
    struct Row {
        uint64_t address = 0;
        uint64_t file = 1;
        int64_t line = 1;
        bool endsSequence = false;
    };

    /// `unit` is just after the version.
    explicit LineProgram(Cursor unit) : m_code(unit)
    {
        Cursor header = m_code.block(m_code.fixed(4));
        header.fixed(3);
        m_lineBase = int64_t(header.fixed(1) ^ 0x80) - 0x80;
        m_lineRange = std::max<uint64_t>(header.fixed(1), 1);
        for (uint64_t opcodes = header.fixed(1); m_operandCounts.size() < opcodes;)
            m_operandCounts.push_back(header.fixed(1));
        std::vector<std::string> folders = {""};
        for (std::string_view folder; !(folder = header.string()).empty();)
            folders.push_back(std::string(folder) + '/');
        for (std::string_view name; !(name = header.string()).empty(); header.leb(), header.leb()) {
            m_files.push_back(folders[std::min<size_t>(header.leb(), folders.size() - 1)] + std::string(name));
            std::ranges::replace(m_files.back(), '\\', '/');
        }
    }

    std::optional<Row> next()
    {
        if (m_row.endsSequence)
            m_row = {};
        while (!m_code.atEnd()) {
            if (step())
                return m_row;
        }
        return std::nullopt;
    }

    std::string placeOf(const Row &row) const
    {
        return fmt::format("{}:{}", m_files[row.file < m_files.size() ? row.file : 0], row.line);
    }

private:
    enum Opcode : uint8_t { Extended, Copy, AdvancePc, AdvanceLine, SetFile, ConstAddPc = 8, FixedAdvancePc };
    enum ExtendedOpcode : uint8_t { EndSequence = 1, SetAddress };

    /// Returns whether the instruction makes a row.
    bool step()
    {
        const uint64_t opcode = m_code.fixed(1);
        if (opcode >= m_operandCounts.size()) {
            const uint64_t special = opcode - m_operandCounts.size();
            m_row.address += special / m_lineRange;
            m_row.line += m_lineBase + int64_t(special % m_lineRange);
            return true;
        }
        switch (opcode) {
        case Extended: return stepExtended(m_code.block(m_code.leb()));
        case Copy: return true;
        case AdvancePc: m_row.address += m_code.leb(); break;
        case AdvanceLine: m_row.line += int64_t(m_code.leb(true)); break;
        case SetFile: m_row.file = m_code.leb(); break;
        case ConstAddPc: m_row.address += (255 - m_operandCounts.size()) / m_lineRange; break;
        case FixedAdvancePc: m_row.address += m_code.fixed(2); break;
        default:
            for (uint64_t operand = 0; operand < m_operandCounts[opcode]; ++operand)
                m_code.leb();
        }
        return false;
    }

    bool stepExtended(Cursor instruction)
    {
        const uint64_t opcode = instruction.fixed(1);
        if (opcode == SetAddress)
            m_row.address = instruction.fixed(8);
        m_row.endsSequence = opcode == EndSequence;
        return m_row.endsSequence;
    }

    Cursor m_code;
    int64_t m_lineBase = 0;
    uint64_t m_lineRange = 1;
    std::vector<uint64_t> m_operandCounts = {0}; ///< By opcode. The opcodes after these are special.
    std::vector<std::string> m_files = {"??"};
    Row m_row;
};

void findLines(LineProgram program, const std::vector<uint64_t> &addresses, std::vector<std::string> &lines)
{
    LineProgram::Row previous{.endsSequence = true};
    while (const std::optional<LineProgram::Row> row = program.next()) {
        for (size_t index = 0; index < addresses.size() && !previous.endsSequence; ++index) {
            if (previous.address <= addresses[index] && addresses[index] < row->address)
                lines[index] = program.placeOf(previous);
        }
        previous = *row;
    }
}

} // namespace

std::vector<std::string> linesInWindowsProgram(std::string image, const std::vector<uint64_t> &addresses)
{
    ptx::dwarf::Data data({}, {});
    data.bytes = std::move(image);
    std::vector<std::string> lines(addresses.size(), "??:0");
    for (Cursor units = findSection(data, ".debug_line"); !units.atEnd();) {
        Cursor unit = units.block(units.fixed(4));
        if (unit.fixed(2) == 4)
            findLines(LineProgram(unit), addresses, lines);
    }
    return lines;
}

} // namespace wg::host
