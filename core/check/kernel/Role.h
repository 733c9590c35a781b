#pragma once

#include <array>
#include <cstdint>

namespace wg::check {

/// What an access is for, which decides what it can race with.
enum class Role : uint8_t {
    Read,
    Peek,         ///< A plain read that an atomic then confirms, as before atomicCAS or atomicMax.
    VolatileRead, ///< Of data. `volatile` orders nothing, so it races with a volatile write.
    AtomicRead,   ///< Or a volatile read of a flag.
    Write,
    VolatileWrite,
    AgreedWrite, ///< Several blocks have stored this same value.
    AtomicWrite,
    Count,       ///< An atomic that accumulates, such as atomicAdd.
    Settle,      ///< An atomic that does no harm when repeated: min, max, and, or, exch and cas.
    BlockAtomic, ///< One that is atomic only within its block.
};

/// A set of roles, a bit each.
using Roles = uint16_t;

constexpr unsigned roleCount = unsigned(Role::BlockAtomic) + 1;

template <class... Each>
constexpr Roles rolesOf(Each... each)
{
    return Roles(((1U << unsigned(each)) | ...));
}

constexpr Roles readRoles = rolesOf(Role::Read, Role::Peek, Role::VolatileRead, Role::AtomicRead);
constexpr Roles storeRoles = rolesOf(Role::Write, Role::VolatileWrite, Role::AgreedWrite);
constexpr Roles updateRoles = rolesOf(Role::Count, Role::Settle, Role::BlockAtomic);
/// Those that can receive a signal from another thread, and those that can send one.
constexpr Roles listenRoles = updateRoles | rolesOf(Role::AtomicRead, Role::VolatileRead);
constexpr Roles signalRoles = updateRoles | rolesOf(Role::AtomicWrite, Role::VolatileWrite);

constexpr bool isAmong(Role role, Roles roles)
{
    return (rolesOf(role) & roles) != 0;
}

namespace detail {

constexpr std::array<Roles, roleCount> rivalTable(bool acrossBlocks)
{
    using enum Role;
    std::array<Roles, roleCount> table{};
    const auto oppose = [&](Role role, Roles others) {
        table[unsigned(role)] |= others;
        for (unsigned other = 0; other < roleCount; ++other)
            if (isAmong(Role(other), others))
                table[other] |= rolesOf(role);
    };
    oppose(Write, (1U << roleCount) - 1);
    oppose(VolatileWrite, rolesOf(Read, Peek, VolatileRead, VolatileWrite, AgreedWrite));
    oppose(AgreedWrite, updateRoles | rolesOf(AtomicWrite));
    oppose(Read, updateRoles | rolesOf(AtomicWrite));
    oppose(Peek, rolesOf(Count));
    if (acrossBlocks)
        oppose(BlockAtomic, updateRoles);
    return table;
}

inline constexpr std::array rivals{rivalTable(false), rivalTable(true)};

} // namespace detail

/// The roles that race with this one unless something orders them.
constexpr Roles rivalsOf(Role role, bool acrossBlocks = true)
{
    return detail::rivals[acrossBlocks][unsigned(role)];
}

constexpr bool canRace(Roles roles)
{
    for (unsigned role = 0; role < roleCount; ++role)
        if (isAmong(Role(role), roles) && (rivalsOf(Role(role)) & roles))
            return true;
    return false;
}

} // namespace wg::check
