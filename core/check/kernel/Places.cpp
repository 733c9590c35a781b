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
        for (const std::string &file : module.files)
            m_isUsers.push_back(m_isUsers.size() == 1 ||
                                std::ranges::any_of(headers, [&](const auto &each) { return isSamePath(each, file); }));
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
                place = placeOfInlinedCall(function, places.size(), ownFile);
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
    /// This is the innermost call that is in the function's file or in another of the user's.
    Place placeOfInlinedCall(const ptx::Function &function, size_t instruction, int ownFile)
    {
        if (!m_debug)
            m_debug = ptx::readDebugInfo(m_module);
        Place call{ownFile};
        for (const ptx::DebugScope &scope : m_debug->functions[&function - m_module.functions.data()].scopes)
            if (scope.begin <= instruction && instruction < scope.end &&
                (own(scope.call) || scope.call.file == ownFile))
                call = {scope.call.file, scope.call.line};
        return call;
    }

    const ptx::Module &m_module;
    std::vector<bool> m_isUsers;
    std::optional<ptx::DebugInfo> m_debug;
};

} // namespace

bool isSamePath(const std::string &a, const std::string &b)
{
    return std::filesystem::path(a).lexically_normal() == std::filesystem::path(b).lexically_normal();
}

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
