#pragma once

#include "core/base/Dim3.h"
#include "core/ptx/Type.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wg::ptx {

/// A place in the CUDA source.
struct Location {
    int file = 0; ///< The number of a `.file` directive, which indexes Module::files; 0 if unknown.
    int line = 0;
    int column = 0;

    bool operator==(const Location &) const = default;
};

struct Operand {
    enum class Kind : uint8_t {
        Register,       ///< `index` is into Function::registers.
        Special,        ///< `name` is such as "%tid.x".
        Integer,        ///< `value`. WARP_SZ is one.
        Float32,        ///< `value` holds the bits (0f…).
        Float64,        ///< `value` holds the bits (0d…, and decimal literals).
        ModuleVariable, ///< `index` is into Module::variables.
        LocalVariable,  ///< `index` is into Function::variables.
        Function,       ///< `index` is into Module::functions.
        Label,          ///< `index` is into Function::labels.
        List,           ///< `items` of `{a, b}`, `(a, b)` or `p|q`.
        Sink,           ///< `_`
    };

    Kind kind = Kind::Sink;
    bool bracketed = false; ///< It stood in `[ ]`.
    bool negated = false;   ///< `!p`, or `-r` in a video instruction.
    uint32_t index = 0;
    int64_t value = 0;     ///< An immediate, or the offset added to a register or a variable.
    std::string_view name; ///< A special register's name, or a register's selector, such as "b3210".
    std::vector<Operand> items;

    /// The items of a list, or else the operand itself.
    std::span<const Operand> parts() const { return kind == Kind::List ? std::span(items) : std::span(this, 1); }
};

/// `call` always has the operands (results), callee, (arguments); its prototype is dropped.
/// `brx.idx` has its index and then a List of labels.
struct Instruction {
    std::string_view mnemonic; ///< "ld.global.nc.v2.f32"
    std::string_view opcode;   ///< "ld"
    std::vector<std::string_view>
        modifiers;           ///< Every other part in order, types included: "global", "nc", "v2", "f32".
    std::vector<Type> types; ///< The modifiers that are types, in order.
    std::vector<Operand> operands;
    std::optional<Operand> guard;
    Location location;  ///< From the last `.loc`.
    Location outermost; ///< The end of its `inlined_at` chain, or `location` if it was not inlined.

    bool has(std::string_view modifier) const;
};

/// Type::None for a modifier that is no type.
Type typeNamed(std::string_view modifier);
std::optional<Space> spaceNamed(std::string_view modifier);
/// An instruction without operands. `mnemonic` must outlive it.
Instruction instructionNamed(std::string_view mnemonic);

struct Register {
    std::string name;
    Type type = Type::None;
};

/// An address that a variable's initial value holds.
struct Relocation {
    uint64_t offset = 0;
    Operand target;        ///< A ModuleVariable with its offset, or a Function.
    uint8_t firstByte = 0; ///< With `bytes`, the part of the address that is stored: `0xFF00(name)` is byte 1 alone.
    uint8_t bytes = 8;
};

struct Variable {
    std::string_view name;
    Space space = Space::Global;
    Type type = Type::B8;
    uint64_t bytes = 0;
    uint32_t alignment = 1;
    bool isArray = false;
    bool isExtern = false; ///< In shared space, this is dynamic shared memory.
    bool isManaged = false;
    std::vector<std::byte> initialBytes; ///< May be shorter than `bytes`: the rest is zero.
    std::vector<Relocation> relocations;
};

struct Label {
    std::string_view name;
    uint32_t instruction = 0; ///< The next one in Function::body, which may be one past its end.
};

/// Names declared in nested `{ }` scopes each have their own entry, so an index is unique within the function.
struct Function {
    std::string_view name;
    bool isKernel = false;
    bool isDefined = false;
    std::vector<Operand> results;    ///< Each a LocalVariable in parameter space, or a Register.
    std::vector<Operand> parameters; ///< Likewise.
    std::vector<Register> registers; ///< Only those that are used.
    std::vector<Variable> variables;
    std::vector<Label> labels;
    std::vector<Instruction> body;
    std::optional<Dim3> maxThreads;      ///< `.maxntid`
    std::optional<Dim3> requiredThreads; ///< `.reqntid`
};

/// A `.section` of debug information, unread.
struct Section {
    std::string_view name;
    std::string_view text;
};

struct Module {
    std::shared_ptr<const std::string> text; ///< Owns what the views point into.
    bool isDebug = false;                    ///< Built with -G.
    std::vector<std::string> files;          ///< Entry 0 is empty.
    /// The numbers of the `.file` directives in their order. Debug sections count by that, even after a renumbering.
    std::vector<int> fileOrder;
    std::vector<Variable> variables;
    std::vector<Function> functions; ///< A declaration and its definition are one entry.
    std::vector<Section> sections;

    const Function *findFunction(std::string_view name) const;
};

/// Throws Error for text that is not PTX. Any opcode and any PTX version are accepted.
Module parse(std::string text);

} // namespace wg::ptx
