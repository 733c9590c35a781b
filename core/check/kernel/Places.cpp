#include "core/check/kernel/Places.h"

#include "core/cpu/program/Program.h"
#include "core/ptx/DebugInfo.h"

#include <algorithm>
#include <filesystem>

namespace wg::check {
namespace {

class PlaceFinder
{
public:
    PlaceFinder(const ptx::Module &module, std::span<const std::string> headers) : m_module(module)
    {
        const auto normal = [](const std::string &path) { return std::filesystem::path(path).lexically_normal(); };
        for (const std::string &file : module.files)
            m_isUsers.push_back(m_isUsers.size() == 1 || std::ranges::any_of(headers, [&](const auto &each) {
                                    return normal(each) == normal(file);
                                }));
    }

    /// One for each instruction. In the user's function, one without a line of its own takes the last before it.
    std::vector<Place> placesIn(const ptx::Function &function)
    {
        const auto first =
            std::ranges::find_if(function.body, [](const auto &each) { return each.outermost.line != 0; });
        Place last = first == function.body.end() ? Place{} : own(first->outermost);
        if (!last && function.isKernel && first != function.body.end())
            last = {first->outermost.file, first->outermost.line};
        const int ownFile = last.file;
        const bool isOwnFunction = bool(last);

        std::vector<Place> places;
        for (const ptx::Instruction &instruction : function.body) {
            Place place = own(instruction.location) ? own(instruction.location) : own(instruction.outermost);
            if (!place && isOwnFunction && instruction.location.line != 0)
                place = {ownFile, lineOfInlinedCall(function, places.size())};
            if (place || !isOwnFunction)
                last = place;
            places.push_back(last);
        }
        return places;
    }

private:
    Place own(const ptx::Location &at) const
    {
        return size_t(at.file) < m_isUsers.size() && m_isUsers[at.file] ? Place{at.file, at.line} : Place{};
    }

    /// -G marks inlined code with the header's lines alone, and tells of the call only in its debug information.
    /// That numbers the files in its own way, but the outermost call is in the function's file.
    int lineOfInlinedCall(const ptx::Function &function, size_t instruction)
    {
        if (!m_debug)
            m_debug = ptx::readDebugInfo(m_module);
        ptx::Location call;
        for (const ptx::DebugScope &scope : m_debug->functions[&function - m_module.functions.data()].scopes)
            if (scope.begin <= instruction && instruction < scope.end &&
                (call.line == 0 || scope.call.file == call.file))
                call = scope.call;
        return call.line;
    }

    const ptx::Module &m_module;
    std::vector<bool> m_isUsers;
    std::optional<ptx::DebugInfo> m_debug;
};

} // namespace

std::vector<Place> placesOf(const cpu::Program &program, std::span<const std::string> headers)
{
    PlaceFinder finder(*program.module, headers);
    std::vector<Place> places;
    const ptx::Function *function = nullptr;
    std::vector<Place> byInstruction;
    size_t at = 0;
    for (const cpu::Op &op : program.ops) {
        if (op.function != function) {
            function = op.function;
            byInstruction = finder.placesIn(*function);
            at = 0;
        }
        if (op.instruction)
            at = size_t(op.instruction - function->body.data());
        places.push_back(at < byInstruction.size() ? byInstruction[at] : Place{});
    }
    return places;
}

} // namespace wg::check
