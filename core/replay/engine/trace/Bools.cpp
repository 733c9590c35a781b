#include "core/replay/engine/trace/Bools.h"

#include "core/lab/Lexer.h"

#include <algorithm>
#include <utility>

namespace wg::replay {
namespace {

/// The names that the statement at this place assigns to, in order: two for `bool a = x, b = y;`.
std::vector<std::string_view> targetsAt(std::string_view source, const ptx::Location &place)
{
    size_t start = 0;
    for (int line = 1; line < place.line && start < source.size(); ++line)
        start = std::min(source.find('\n', start), source.size()) + 1;
    std::vector<std::string_view> names;
    lab::Lexer lexer(source.substr(std::min(start + place.column - 1, source.size())));
    lab::Token name;
    bool isMember = false;
    int depth = 0;
    for (auto token = lexer.next(); token && *token != ";" && *token != "{" && depth >= 0; token = lexer.next()) {
        depth += token->opens() - token->closes();
        if (token->isName())
            name = *token;
        else if (depth == 0 && *token == "=" && name.isName() && !isMember)
            names.push_back(std::exchange(name, {}).text);
        else if (*token != "|" && *token != "&" && *token != "^")
            isMember = *token == "." || *token == "->" || *token == "*" || *token == "]";
    }
    return names;
}

bool makesBool(const ptx::Instruction &instruction)
{
    return instruction.mnemonic == "selp.u16" && instruction.operands[1].value == 1 &&
           instruction.operands[2].value == 0;
}

} // namespace

std::vector<uint32_t> assignmentsOf(const ptx::Function &function, std::string_view source, std::string_view name,
                                    const ptx::DebugScope &scope)
{
    // By statement, the bools that it makes after its last call. One may be made twice over, from the same predicate.
    std::map<std::pair<int, int>, std::vector<uint32_t>> made;
    for (uint32_t at = scope.begin; at < scope.end; ++at) {
        const ptx::Instruction &instruction = function.body[at];
        const auto [file, line, column] = instruction.location;
        if (file != 1 || line == 0 || column == 0)
            continue;
        if (instruction.opcode == "call") {
            made.erase({line, column});
        } else if (makesBool(instruction)) {
            std::vector<uint32_t> &own = made[{line, column}];
            if (own.empty() || function.body[own.back()].operands[3].index != instruction.operands[3].index)
                own.push_back(at);
        }
    }
    std::vector<uint32_t> assignments;
    for (const auto &[place, instructions] : made) {
        const std::vector<std::string_view> targets = targetsAt(source, {1, place.first, place.second});
        const auto found = std::ranges::find(targets, name);
        if (found != targets.end() && (targets.size() == 1 || targets.size() == instructions.size()))
            assignments.push_back(targets.size() == 1 ? instructions.back() : instructions[found - targets.begin()]);
    }
    return assignments;
}

} // namespace wg::replay
