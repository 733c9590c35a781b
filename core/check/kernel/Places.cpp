#include "core/check/kernel/Places.h"

#include "core/cpu/program/Program.h"
#include "core/ptx/Module.h"

#include <algorithm>
#include <filesystem>

namespace wg::check {
namespace {

/// -G marks inlined code with the header's lines alone, so there the user's last line stands for it.
std::vector<Place> placesIn(const ptx::Function &function, const std::vector<bool> &isUsers)
{
    const auto own = [&](const ptx::Location &at) {
        return size_t(at.file) < isUsers.size() && isUsers[at.file] ? Place{at.file, at.line} : Place{};
    };
    const auto first = std::ranges::find_if(function.body, [](const auto &each) { return each.outermost.line != 0; });
    Place last = first == function.body.end() ? Place{} : own(first->outermost);
    if (!last && function.isKernel && first != function.body.end())
        last = {first->outermost.file, first->outermost.line};
    const bool isOwnFunction = bool(last);

    std::vector<Place> places;
    for (const ptx::Instruction &instruction : function.body) {
        const Place place = own(instruction.location) ? own(instruction.location) : own(instruction.outermost);
        if (place || !isOwnFunction)
            last = place;
        places.push_back(last);
    }
    return places;
}

} // namespace

std::vector<Place> placesOf(const cpu::Program &program, std::span<const std::string> headers)
{
    const auto normal = [](const std::string &path) { return std::filesystem::path(path).lexically_normal(); };
    std::vector<bool> isUsers;
    for (const std::string &file : program.module->files)
        isUsers.push_back(isUsers.size() == 1 ||
                          std::ranges::any_of(headers, [&](const auto &each) { return normal(each) == normal(file); }));

    std::vector<Place> places;
    const ptx::Function *function = nullptr;
    std::vector<Place> byInstruction;
    size_t at = 0;
    for (const cpu::Op &op : program.ops) {
        if (op.function != function) {
            function = op.function;
            byInstruction = placesIn(*function, isUsers);
            at = 0;
        }
        if (op.instruction)
            at = size_t(op.instruction - function->body.data());
        places.push_back(at < byInstruction.size() ? byInstruction[at] : Place{});
    }
    return places;
}

} // namespace wg::check
