#pragma once

#include "core/replay/engine/trace/Mirror.h"

namespace wg::replay {

/// A variable or a part of one, in one lane.
struct Object {
    ptx::TypeId type = 0;
    unsigned lane = 0;
    std::optional<uint64_t> address; ///< Generic. Without one, it is `bits`.
    std::optional<uint64_t> bits;    ///< None if it is unset.
    uint32_t bitSize = 0;            ///< As in ptx::DebugMember.
    uint32_t bitOffset = 0;
    bool mayBeLost = false; ///< As in a Home.
};

/// One of the user's functions in a lane's call stack. It may have been inlined.
struct Call {
    const Routine *routine = nullptr;
    Activation activation;
    uint32_t scope = 0; ///< The innermost that the lane is in.
    std::string function;
    check::Place place;
};

/// A warp at one step, in the source's terms. All that it is given outlives it.
class Scene
{
public:
    /// With a `live` block, memory other than the stacks is read there.
    Scene(const Code &code, const StatePlan &plan, std::span<const std::byte> state,
          const cpu::BlockView *live = nullptr)
        : code(code), m_plan(plan), m_state(state), m_live(live)
    {}

    /// Innermost first, and at most `limit`.
    std::vector<Call> callsOf(unsigned lane, uint32_t op, unsigned depth, size_t limit) const;
    bool isInside(const Call &call, unsigned lane) const;
    /// Those that are in scope and declared by now, outermost first, as indices.
    std::vector<uint32_t> variablesOf(const Call &call, unsigned lane) const;
    /// A reference gives what it refers to.
    Object objectOf(const Call &call, uint32_t variable, unsigned lane) const;

    enum class Presence : uint8_t {
        Set,
        Unset,
        Unknown, ///< Out of bounds, or in global memory that the launch changes.
    };

    /// Of a number or a pointer.
    Presence read(const Object &object, uint64_t &bits) const;
    Presence read(uint64_t address, unsigned lane, std::span<std::byte> bytes) const;
    Object memberOf(const Object &object, const ptx::DebugMember &member) const;
    /// Of an array or a pointer. None if the pointer cannot be read.
    std::optional<Object> elementOf(const Object &object, int64_t index) const;
    uint64_t lengthOf(const Object &array) const;

    const Code &code;

private:
    Object dereferenced(const Object &object) const;

    const StatePlan &m_plan;
    std::span<const std::byte> m_state;
    const cpu::BlockView *m_live;
};

/// How a number of that type is read; none for a pointer, a struct or an array.
std::optional<buffer::Scalar> scalarOf(const ptx::DebugType &type);

} // namespace wg::replay
