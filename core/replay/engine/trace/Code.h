#pragma once

#include "core/replay/engine/Take.h"

#include <set>

namespace wg::replay {

/// Where a variable of the source is kept.
struct Home {
    enum class Kind : uint8_t {
        Nowhere, ///< It is never assigned.
        Row,     ///< It moves from register to register, so the debugger keeps it, in row `at`.
        Frame,   ///< At offset `at` in its function's frame.
        Memory,  ///< At the generic address `at`.
    };

    Kind kind = Kind::Nowhere;
    uint64_t at = 0;
    bool mayBeLost = false; ///< The compiler may have left out an assignment, so it is never known to be unset.
};

struct Routine {
    const ptx::DebugFunction *described = nullptr; ///< Null for a library's function.
    std::vector<Home> homes;                       ///< By variable.
    uint32_t rows = 0;
    uint32_t firstRow = 0;  ///< In Code::rowScalars.
    uint32_t registers = 0; ///< Those that ever hold a variable. They are numbered from 0.
};

/// What an op means to the debugger.
struct OpNote {
    /// From this op on, a row has a register's value or a constant.
    struct Binding {
        uint32_t row = 0;
        std::optional<uint32_t> source;
        uint64_t constant = 0;
    };

    /// The op writes a register, and with it these rows.
    struct Result {
        cpu::Slot slot = 0;
        uint32_t target = 0;
        std::vector<uint32_t> rows;
    };

    uint32_t function = 0;
    uint32_t scope = 0;
    uint16_t inlined = 0;     ///< How many inlined calls it is inside.
    bool isStatement = false; ///< It is on one of the user's lines, after the function's prologue.
    bool repeatsLine = false; ///< It closes a loop that is all on one line.
    bool leadsOut = false;    ///< From here, a thread does nothing but exit.
    bool mergesBits = false;  ///< As in assigning a bit field, an unset input need not make its result unset.
    std::vector<uint32_t> forgottenRows; ///< Their scope begins here.
    std::vector<Binding> bindings;
    std::vector<Result> results;
};

/// A launch's kernel with every instruction kept, tied to the source's lines and variables. The take outlives it.
struct Code {
    explicit Code(const Take &take);

    check::Place placeOf(uint32_t op) const { return kernel.facts[op].place; }
    /// That line, or the next one that has code.
    check::Place resolve(const Place &place) const;
    /// The array that a generic address is in or near, or null.
    const cpu::Region *regionAt(uint64_t address) const;
    /// Empty if it has none.
    std::string nameOf(const cpu::Region &region) const;

    const Take &take;
    const check::Kernel &kernel;
    const cpu::Program &program;
    ptx::DebugInfo debug;
    std::vector<std::string> spellings;                    ///< By type.
    std::vector<Routine> routines;                         ///< By function of the module.
    std::vector<OpNote> notes;                             ///< By op.
    std::vector<std::optional<buffer::Scalar>> rowScalars; ///< The rows of all routines: what number each holds.
    std::vector<cpu::Region> sharedRegions;
    std::vector<std::byte> arguments; ///< As they are at the parameters' address.
};

} // namespace wg::replay
