#pragma once

#include "core/cpu/lower/Ir.h"
#include "core/cpu/program/Program.h"

#include <map>

namespace wg::ptx {
struct Variable;
}

namespace wg::cpu::lower {

/// Gives a Program its constants and its regions of shared and local memory, as its functions come to need them.
class Symbols
{
public:
    /// `variableAddresses` has one entry for each variable of the module; those in shared space are not read.
    Symbols(Program &program, std::span<const uint64_t> variableAddresses);

    Program &program() { return m_program; }

    Ref constant(const Constant &constant);
    Ref literal(uint64_t value, Width width);

    /// The address of a variable in its own space.
    uint64_t moduleVariable(uint32_t index);
    uint64_t sharedVariable(const ptx::Variable &variable);
    uint64_t reservedShared();
    /// Puts the other shared regions after the variables, once all of those are known.
    void finishShared();
    /// Makes part of every thread's stack a region, and gives its address.
    uint64_t addLocalRegion(Region region);

private:
    Program &m_program;
    std::span<const uint64_t> m_variableAddresses;
    std::map<Constant, uint32_t> m_constants;
    std::map<const ptx::Variable *, uint64_t> m_sharedVariables;
};

} // namespace wg::cpu::lower
