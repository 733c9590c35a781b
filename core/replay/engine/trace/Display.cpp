#include "core/replay/engine/trace/Display.h"

#include "core/base/Phrase.h"
#include "core/cpu/memory/Address.h"
#include "core/replay/Words.h"

#include <fmt/core.h>

namespace wg::replay {
namespace {

using Kind = ptx::DebugType::Kind;
using Presence = Scene::Presence;

constexpr size_t summaryWidth = 48;
constexpr uint64_t maxListedBytes = 4096;
/// Shared arrays have a view of their own, and are the same in every thread.
constexpr uint64_t maxListedSharedBytes = 1024;

std::string pointerText(const Code &code, uint64_t address, ptx::TypeId target)
{
    if (address == 0)
        return "nullptr";
    const std::vector<ptx::Function> &functions = code.program.module->functions;
    if (const uint64_t index = (address - cpu::address::ofFunction(0)) / cpu::address::functionSpacing;
        index < functions.size())
        return ptx::sourceName(functions[index].name);
    const cpu::Region *region = code.regionAt(address);
    std::string name = region ? code.nameOf(*region) : std::string();
    if (name.empty())
        return fmt::format("{:#x}", address);
    const auto offset = int64_t(address - region->address);
    const auto size = int64_t(std::max<uint64_t>(code.debug.plain(target).bytes, 1));
    if (offset == 0)
        return name;
    const bool isWhole = offset % size == 0;
    return fmt::format("{}{} {} {}", isWhole ? "" : "(char *)", name, offset < 0 ? '-' : '+',
                       std::abs(isWhole ? offset / size : offset));
}

/// For what cannot be read: where it is.
std::string whereabouts(const Code &code, uint64_t address)
{
    const cpu::Region *region = code.regionAt(address);
    const Array *array = region ? code.take.arrayOf(*region) : nullptr;
    if (!array)
        return phrase("unknown");
    return "→ " +
           describeCell(array->name, array->layout.shape, array->cellAt(int64_t(address - region->address)).element);
}

/// Sets the kind, the text and the number of something that has no parts.
void readSimple(const Scene &scene, const Object &object, Variable &variable)
{
    const ptx::DebugType &type = scene.code.debug.plain(object.type);
    uint64_t bits = 0;
    const Presence presence = scene.read(object, bits);
    const std::optional<buffer::Scalar> scalar = scalarOf(type);
    variable.kind = presence == Presence::Unset ? Variable::Kind::Unset : Variable::Kind::Text;
    if (presence == Presence::Unset && object.mayBeLost) {
        variable.kind = Variable::Kind::Text;
        variable.text = phrase("unknown");
        return;
    }
    if (presence != Presence::Set) {
        variable.text = presence == Presence::Unset ? phrase("unset") : whereabouts(scene.code, *object.address);
        return;
    }
    if (!scalar) {
        variable.text = type.kind == Kind::Pointer ? pointerText(scene.code, bits, type.target) : phrase("unknown");
        return;
    }
    const auto *bytes = reinterpret_cast<const std::byte *>(&bits);
    variable.kind = type.kind == Kind::Bool ? Variable::Kind::Bool : Variable::Kind::Number;
    variable.number = buffer::load(*scalar, bytes);
    variable.text = type.kind == Kind::Bool ? (uint8_t(bits) ? "true" : "false") : buffer::format(*scalar, bytes);
    for (const auto &[name, value] : type.enumerators)
        if (variable.number == buffer::Number(value))
            variable.text = name;
}

bool hasParts(const ptx::DebugType &type)
{
    return (type.kind == Kind::Struct && !scalarOf(type)) || type.kind == Kind::Array;
}

/// Calls `visit(name, part)` until it gives false. Those of base classes and anonymous unions count as its own.
template <class Visit>
bool forEachPart(const Scene &scene, const Object &object, const Visit &visit)
{
    const ptx::DebugType &type = scene.code.debug.plain(object.type);
    for (uint64_t index = 0; type.kind == Kind::Array && index < scene.lengthOf(object); ++index)
        if (!visit(fmt::format("[{}]", index), *scene.elementOf(object, int64_t(index))))
            return false;
    return std::ranges::all_of(type.members, [&](const ptx::DebugMember &member) {
        const Object part = scene.memberOf(object, member);
        return member.name.empty() ? forEachPart(scene, part, visit) : visit(member.name, part);
    });
}

// A reference among a struct's members can lead back to the struct, so both of these stop at some depth.
void appendText(const Scene &scene, const Object &object, std::string &text)
{
    if (!hasParts(scene.code.debug.plain(object.type))) {
        Variable simple;
        readSimple(scene, object, simple);
        text += simple.text;
        return;
    }
    text += '{';
    forEachPart(scene, object, [&](const std::string &name, const Object &part) {
        text += text.back() == '{' ? "" : ", ";
        if (text.size() > summaryWidth) {
            text += "…";
            return false;
        }
        text += name.starts_with('[') ? "" : name + " = ";
        appendText(scene, part, text);
        return true;
    });
    text += '}';
}

Variable variableOf(const Scene &scene, std::string name, const Object &object, bool followsPointers, int depth)
{
    constexpr int maxDepth = 8;
    const ptx::DebugInfo &debug = scene.code.debug;
    const ptx::DebugType &type = debug.plain(object.type);
    Variable variable{std::move(name), scene.code.spellings[object.type]};
    if (!hasParts(type)) {
        readSimple(scene, object, variable);
        const auto target = followsPointers && type.kind == Kind::Pointer ? scene.elementOf(object, 0) : std::nullopt;
        if (uint64_t bits = 0;
            target && debug.plain(target->type).bytes > 0 && scene.read(*target, bits) != Presence::Unknown)
            variable.parts.push_back(variableOf(scene, "*" + variable.name, *target, false, depth + 1));
        return variable;
    }
    variable.kind = type.kind == Kind::Array ? Variable::Kind::Array : Variable::Kind::Struct;
    variable.text = textOf(scene, object);
    const bool isShared = cpu::address::segmentOf(object.address.value_or(0)) == cpu::address::sharedSegment;
    const bool isLong = type.kind == Kind::Array && scene.lengthOf(object) * debug.plain(type.target).bytes >
                                                        (isShared ? maxListedSharedBytes : maxListedBytes);
    if (isLong || depth == maxDepth) {
        variable.kind = Variable::Kind::Text;
        return variable;
    }
    forEachPart(scene, object, [&](const std::string &partName, const Object &part) {
        variable.parts.push_back(variableOf(scene, partName, part, followsPointers, depth + 1));
        return true;
    });
    return variable;
}

} // namespace

std::string textOf(const Scene &scene, const Object &object)
{
    std::string text;
    appendText(scene, object, text);
    return text;
}

std::vector<std::pair<std::string, std::string>> membersOf(const Scene &scene, const std::string &name,
                                                           const Object &object)
{
    constexpr size_t maxMembers = 16;
    constexpr ptrdiff_t maxDepth = 3;
    const ptx::DebugType &type = scene.code.debug.plain(object.type);
    std::vector<std::pair<std::string, std::string>> members;
    if (type.kind == Kind::Struct && hasParts(type) && std::ranges::count(name, '.') < maxDepth)
        forEachPart(scene, object, [&](const std::string &partName, const Object &part) {
            std::ranges::move(membersOf(scene, name + '.' + partName, part), std::back_inserter(members));
            return members.size() <= maxMembers;
        });
    if (members.empty() || members.size() > maxMembers)
        return {{name, textOf(scene, object)}};
    return members;
}

Frame frameOf(const Scene &scene, const Call &call, unsigned lane, bool followsPointers)
{
    Frame frame{call.function, scene.code.take.placeOf(call.place)};
    for (const uint32_t index : scene.variablesOf(call, lane)) {
        const ptx::DebugVariable &described = call.routine->described->variables[index];
        Variable &variable = frame.variables.emplace_back(
            variableOf(scene, described.name, scene.objectOf(call, index, lane), followsPointers, 0));
        variable.type = scene.code.spellings[described.type];
        variable.line = described.line;
    }
    return frame;
}

} // namespace wg::replay
