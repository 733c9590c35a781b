#include "core/replay/engine/trace/Scene.h"

#include "core/cpu/memory/Address.h"

namespace wg::replay {

using TypeKind = ptx::DebugType::Kind;

std::optional<buffer::Scalar> scalarOf(const ptx::DebugType &type)
{
    using enum buffer::Scalar;
    const int width = std::countr_zero(type.bytes);
    if (width > 3)
        return std::nullopt;
    switch (type.kind) {
    case TypeKind::Bool: return Bool;
    case TypeKind::Enum:
    case TypeKind::Signed: return std::array{I8, I16, I32, I64}[width];
    case TypeKind::Unsigned: return std::array{U8, U16, U32, U64}[width];
    case TypeKind::Float: return width == 3 ? F64 : width == 2 ? F32 : F16;
    default: break;
    }
    return type.name == "__half"          ? std::optional(F16)
           : type.name == "__nv_bfloat16" ? std::optional(BF16)
                                          : std::nullopt;
}

std::vector<Call> Scene::callsOf(unsigned lane, uint32_t op, unsigned depth, size_t limit) const
{
    std::vector<Call> calls;
    for (;; --depth) {
        const OpNote &note = code.notes[op];
        const Routine &routine = code.routines[note.function];
        Call call{&routine, *m_plan.activations[depth][note.function], note.scope, {}, code.placeOf(op)};
        for (uint32_t scope = note.scope; scope != 0; scope = routine.described->scopes[scope].parent) {
            const ptx::DebugScope &inner = routine.described->scopes[scope];
            if (inner.inlinedFunction.empty())
                continue;
            calls.push_back(call);
            calls.back().function = inner.inlinedFunction;
            call.scope = inner.parent;
            call.place = {inner.call.file, inner.call.line};
        }
        call.function =
            routine.described ? routine.described->name : ptx::sourceName(code.program.ops[op].function->name);
        op = valueAt<uint32_t>(m_state, call.activation.callOf(lane));
        if (call.place)
            calls.push_back(std::move(call));
        if (depth == 0 || calls.size() >= limit)
            break;
    }
    calls.resize(std::min(calls.size(), limit));
    return calls;
}

bool Scene::isInside(const Call &call, unsigned lane) const
{
    return valueAt<uint32_t>(m_state, call.activation.lanesInside()) >> lane & 1;
}

std::vector<uint32_t> Scene::variablesOf(const Call &call, unsigned lane) const
{
    std::vector<uint32_t> found;
    const ptx::DebugFunction *described = call.routine->described;
    if (!described)
        return found;
    const std::vector<ptx::DebugVariable> &variables = described->variables;
    for (uint32_t scope = call.scope;; scope = described->scopes[scope].parent) {
        for (uint32_t index = 0; index < variables.size(); ++index) {
            const ptx::DebugVariable &variable = variables[index];
            if (variable.scope != scope || variable.name.empty() || variable.name.starts_with("__"))
                continue;
            // A loop's counter is declared on the line that the loop keeps coming back to.
            uint64_t bits = 0;
            const bool isDeclared =
                variable.isParameter || variable.line < call.place.line ||
                (variable.line == call.place.line && call.routine->homes[index].kind != Home::Kind::Memory &&
                 read(objectOf(call, index, lane), bits) == Presence::Set);
            if (isDeclared &&
                std::ranges::none_of(found, [&](uint32_t inner) { return variables[inner].name == variable.name; }))
                found.push_back(index);
        }
        if (scope == 0 || !described->scopes[scope].inlinedFunction.empty())
            break;
    }
    std::ranges::sort(found, {}, [&](uint32_t index) {
        return std::tuple(!variables[index].isParameter, variables[index].line, index);
    });
    return found;
}

Object Scene::objectOf(const Call &call, uint32_t variable, unsigned lane) const
{
    const Home &home = call.routine->homes[variable];
    const Activation &activation = call.activation;
    const auto word = [this](uint32_t offset) { return uint64_t{valueAt<uint32_t>(m_state, offset)}; };
    Object object{call.routine->described->variables[variable].type, lane};
    if (home.kind == Home::Kind::Memory)
        object.address = home.at;
    else if (home.kind == Home::Kind::Frame)
        object.address = code.program.localRegions.front().address + word(activation.frameOf(lane)) + home.at;
    else if (home.kind == Home::Kind::Row)
        object.bits = activation.bitsOf(m_state, uint32_t(home.at), lane);
    object.mayBeLost = home.mayBeLost;
    return dereferenced(object);
}

Object Scene::dereferenced(const Object &object) const
{
    const ptx::DebugType &type = code.debug.plain(object.type);
    return type.kind == TypeKind::Reference ? elementOf(object, 0).value_or(Object{type.target, object.lane}) : object;
}

Scene::Presence Scene::read(uint64_t address, unsigned lane, std::span<std::byte> bytes) const
{
    const uint64_t inArguments = address - cpu::address::regionIn(cpu::address::parameterSegment);
    if (inArguments < code.arguments.size() && inArguments + bytes.size() <= code.arguments.size()) {
        std::copy_n(&code.arguments[inArguments], bytes.size(), bytes.begin());
        return Presence::Set;
    }
    const cpu::Region *region = code.regionAt(address);
    const uint64_t offset = region ? address - region->address : 0;
    if (!region || region->freed || offset > region->bytes || offset + bytes.size() > region->bytes)
        return Presence::Unknown;
    if (m_live && region->space != ptx::Space::Local)
        return m_live->peek(address, 0, bytes) ? Presence::Set : Presence::Unknown;
    if (region->data && code.take.mayWrite(*region))
        return Presence::Unknown;

    bool isSet = region->data != nullptr;
    for (uint32_t at = 0, place = region->offset + uint32_t(offset); at < bytes.size(); ++at, ++place) {
        if (region->data) {
            bytes[at] = region->data[offset + at];
        } else if (region->space == ptx::Space::Shared) {
            bytes[at] = m_state[m_plan.shared + place];
            isSet |= valueAt<bool>(m_state, m_plan.sharedFlags + place);
        } else {
            bytes[at] = m_state[m_plan.stackByte(place, lane)];
            isSet |= valueAt<uint32_t>(m_state, m_plan.stackSetLanes(place)) >> lane & 1;
        }
    }
    return isSet ? Presence::Set : Presence::Unset;
}

Scene::Presence Scene::read(const Object &object, uint64_t &bits) const
{
    const ptx::DebugType &type = code.debug.plain(object.type);
    bits = object.bits.value_or(0);
    const auto bytes = std::as_writable_bytes(std::span(&bits, 1)).first(std::min<size_t>(type.bytes, sizeof bits));
    const Presence presence = object.address ? read(*object.address, object.lane, bytes)
                              : object.bits  ? Presence::Set
                                             : Presence::Unset;
    if (object.bitSize != 0) {
        bits <<= 64 - object.bitOffset - object.bitSize;
        bits = type.kind == TypeKind::Signed ? uint64_t(int64_t(bits) >> (64 - object.bitSize))
                                             : bits >> (64 - object.bitSize);
    }
    return presence;
}

Object Scene::memberOf(const Object &object, const ptx::DebugMember &member) const
{
    Object part{.type = member.type, .lane = object.lane, .bitSize = member.bitSize, .bitOffset = member.bitOffset};
    if (object.address)
        part.address = *object.address + member.offset;
    else if (object.bits && member.offset < 8)
        part.bits = *object.bits >> 8 * member.offset;
    return dereferenced(part);
}

std::optional<Object> Scene::elementOf(const Object &object, int64_t index) const
{
    const ptx::DebugType &type = code.debug.plain(object.type);
    const uint64_t offset = uint64_t(index) * code.debug.plain(type.target).bytes;
    if (type.kind == TypeKind::Array && !object.address)
        return memberOf(object, {.type = type.target, .offset = uint32_t(offset)});
    uint64_t start = object.address.value_or(0);
    if (type.kind != TypeKind::Array && read(object, start) != Presence::Set)
        return std::nullopt;
    return Object{type.target, object.lane, start + offset};
}

/// An `extern __shared__` array is as long as the launch makes it.
uint64_t Scene::lengthOf(const Object &array) const
{
    const ptx::DebugType &type = code.debug.plain(array.type);
    if (array.address != code.sharedRegions.front().address || type.count > 1)
        return type.count;
    return code.sharedRegions.front().bytes / std::max<uint64_t>(code.debug.plain(type.target).bytes, 1);
}

} // namespace wg::replay
