#include "core/replay/engine/trace/LostAssignments.h"

#include <algorithm>
#include <set>

namespace wg::replay {
namespace {

bool makesBool(const ptx::Instruction &instruction)
{
    return instruction.mnemonic == "selp.u16" && instruction.operands[1].value == 1 &&
           instruction.operands[2].value == 0;
}

/// Whether this name, which is not the first token, is a variable itself and not a member or a pointer's target.
bool standsAlone(lab::Tokens tokens, size_t at)
{
    return tokens[at - 1] != "." && tokens[at - 1] != "->" && tokens[at - 1] != "*";
}

/// The token after the expression that starts at `at`.
size_t endOfValue(lab::Tokens tokens, size_t at)
{
    while (at < tokens.size() && tokens[at] != ";" && tokens[at] != "," && !tokens[at].closes())
        at += tokens[at].opens() ? lab::closingBracket(tokens.subspan(at)) + 1 : 1;
    return std::min(at, tokens.size());
}

} // namespace

LostAssignments::LostAssignments(const ptx::Function &function, const ptx::DebugInfo &debug,
                                 const ptx::DebugFunction &described, int file, lab::Tokens tokens)
    : m_function(function), m_described(described), m_file(file), m_tokens(tokens)
{
    findAssignments(debug);
}

int LostAssignments::lineOf(uint32_t instruction) const
{
    const ptx::Location &location = m_function.body[instruction].location;
    return location.file == m_file && location.column != 0 ? location.line : 0;
}

void LostAssignments::findAssignments(const ptx::DebugInfo &debug)
{
    std::set<std::string_view> bools;
    for (const ptx::DebugVariable &variable : m_described.variables)
        if (debug.plain(variable.type).kind == ptx::DebugType::Kind::Bool)
            bools.insert(variable.name);
    static constexpr std::string_view operators[] = {"=", "{", "("};
    for (size_t at = 1; at + 3 < m_tokens.size(); ++at) {
        if (!bools.contains(m_tokens[at].text) || !standsAlone(m_tokens, at))
            continue;
        // The lexer gives `|=` as two tokens.
        const bool isCompound = m_tokens[at + 2] == "=" && !m_tokens[at + 1].closes();
        if (!isCompound && std::ranges::count(operators, m_tokens[at + 1].text) == 0)
            continue;
        const size_t end = endOfValue(m_tokens, at + 2);
        const lab::Token &value = m_tokens[at + 2];
        const bool isCopy = end == at + 3 && (value == "true" || value == "false" || bools.contains(value.text) ||
                                              value.kind == lab::Token::Kind::Number);
        if (!isCopy)
            m_assignments.push_back({m_tokens[at].text, m_tokens[at].line, m_tokens[end - 1].line});
    }
}

/// One may be made twice over, from the same predicate. Before a call, they are its arguments.
std::vector<uint32_t> LostAssignments::boolsMadeIn(const ptx::DebugScope &scope, int firstLine, int lastLine,
                                                   bool forOne) const
{
    std::vector<uint32_t> made;
    for (uint32_t at = scope.begin; at < scope.end; ++at) {
        const ptx::Instruction &instruction = m_function.body[at];
        if (lineOf(at) < firstLine || lineOf(at) > lastLine)
            continue;
        if (instruction.opcode == "call" && forOne)
            made.clear();
        else if (makesBool(instruction) &&
                 (made.empty() || m_function.body[made.back()].operands[3].index != instruction.operands[3].index))
            made.push_back(at);
    }
    return made;
}

LostAssignments::Comparisons LostAssignments::ofBool(const ptx::DebugVariable &variable) const
{
    const ptx::DebugScope &scope = m_described.scopes[variable.scope];
    Comparisons found{.mayHaveMore = m_tokens.empty()};
    // Instructions tell only their line, so the assignments that share lines are matched with them by their order.
    for (auto first = m_assignments.begin(), end = first; first != m_assignments.end(); first = end) {
        int lastLine = first->lastLine;
        for (; end != m_assignments.end() && end->firstLine <= lastLine; ++end)
            lastLine = std::max(lastLine, end->lastLine);
        if (lastLine < variable.line || std::ranges::count(first, end, variable.name, &Assignment::name) == 0)
            continue;
        const bool isAlone = end - first == 1;
        const std::vector<uint32_t> made = boolsMadeIn(scope, first->firstLine, lastLine, isAlone);
        if (made.empty())
            continue;
        if (!isAlone && std::ssize(made) != end - first) {
            found.mayHaveMore = true;
            continue;
        }
        for (auto each = first; each != end; ++each)
            if (each->name == variable.name)
                found.instructions.push_back(isAlone ? made.back() : made[each - first]);
    }
    return found;
}

std::optional<uint32_t> LostAssignments::placeOfConstant(const ptx::DebugVariable &variable) const
{
    const ptx::DebugScope &scope = m_described.scopes[variable.scope];
    if (variable.isParameter || variable.locations.size() != 1 || m_tokens.empty() ||
        variable.locations[0].kind != ptx::DebugLocation::Kind::Constant || variable.locations[0].begin != scope.begin)
        return std::nullopt;
    bool isDeclared = false;
    for (size_t at = 1; at + 1 < m_tokens.size(); ++at) {
        if (m_tokens[at].line < variable.line || m_tokens[at] != variable.name)
            continue;
        if (!std::exchange(isDeclared, true) && m_tokens[at + 1] != ";" && m_tokens[at + 1] != ",")
            return std::nullopt;
        if (m_tokens[at + 1] == "=" && standsAlone(m_tokens, at))
            return placeOfStatement(scope, at);
    }
    return std::nullopt;
}

/// The statement has no instruction of its own, so this is the nearest one that runs whenever it does.
std::optional<uint32_t> LostAssignments::placeOfStatement(const ptx::DebugScope &scope, size_t token) const
{
    const int line = m_tokens[token].line;
    size_t opening = token - 1;
    const bool hasBraces = m_tokens[opening] != ")" && m_tokens[opening] != "else";
    for (int depth = 0; hasBraces && opening > 1 && (depth > 0 || m_tokens[opening] != "{"); --opening)
        depth += (m_tokens[opening] == "}") - (m_tokens[opening] == "{");
    const lab::Token &head = m_tokens[opening - hasBraces];
    if (const auto branch = head.line == line ? branchOn(scope, line, head == "else") : std::nullopt)
        return branch;

    const size_t closing = opening + (hasBraces ? lab::closingBracket(m_tokens.subspan(opening)) : 0);
    const int lastLine = hasBraces ? m_tokens[std::min(closing, m_tokens.size() - 1)].line : line;
    std::optional<uint32_t> before;
    for (uint32_t at = scope.begin; at < scope.end; ++at) {
        if (lineOf(at) > line && lineOf(at) < lastLine)
            return at;
        if (lineOf(at) >= std::min(head.line + 1, line) && lineOf(at) <= line)
            before = at;
    }
    return before;
}

/// The start of one side of the line's last branch. A debug build spells that as two jumps, of which the first is
/// guarded.
std::optional<uint32_t> LostAssignments::branchOn(const ptx::DebugScope &scope, int line, bool isElse) const
{
    for (uint32_t at = std::max(scope.end, 1U) - 1; at-- > scope.begin;) {
        const ptx::Instruction &jump = m_function.body[at + !isElse];
        if (lineOf(at) == line && m_function.body[at].guard && m_function.body[at].opcode == "bra" &&
            jump.opcode == "bra")
            return m_function.labels[jump.operands[0].index].instruction;
    }
    return std::nullopt;
}

} // namespace wg::replay
