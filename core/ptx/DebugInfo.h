#pragma once

#include "core/ptx/Module.h"

#include <map>

namespace wg::ptx {

/// An index into DebugInfo::types. 0 is `void`, and stands for whatever is not described.
using TypeId = uint32_t;

struct DebugMember {
    std::string name; ///< Empty for a base class or an anonymous union.
    TypeId type = 0;
    uint32_t offset = 0;
    uint32_t bitSize = 0;   ///< Not 0 for a bit field,
    uint32_t bitOffset = 0; ///< whose lowest bit is this far above `offset`.
};

struct DebugType {
    enum class Kind : uint8_t {
        Void,
        Bool,
        Signed,
        Unsigned,
        Float,
        Enum,
        Pointer,   ///< To `target`.
        Reference, ///< To `target`.
        Array,     ///< `count` of `target`. An array of two dimensions is an array of arrays.
        Struct,    ///< A class or a union too. `half` is a struct named "__half".
        Typedef,   ///< Another name for `target`.
        Const,     ///< `target`, qualified.
        Qualified, ///< `target`, volatile or restrict.
        Function,
    };

    Kind kind = Kind::Void;
    std::string name;
    uint64_t bytes = 0; ///< Set for every kind.
    TypeId target = 0;
    uint64_t count = 0;
    std::vector<DebugMember> members;
    std::vector<std::pair<std::string, int64_t>> enumerators;
};

/// Where a variable's value is, over a stretch of its function.
struct DebugLocation {
    enum class Kind : uint8_t {
        Register,       ///< It is in Function::registers[index].
        LocalVariable,  ///< It is `offset` bytes into Function::variables[index]: the frame, or a parameter.
        ModuleVariable, ///< It is `offset` bytes into Module::variables[index].
        Constant,       ///< It is `offset` itself.
    };

    Kind kind = Kind::Constant;
    uint32_t index = 0;
    int64_t offset = 0;
    /// Instructions [begin, end) of Function::body. The stretches follow the text, not the flow of control: take the
    /// one whose `begin` the thread crossed last.
    uint32_t begin = 0;
    uint32_t end = 0;
};

struct DebugVariable {
    std::string name;
    TypeId type = 0;
    int line = 0;
    bool isParameter = false;
    uint32_t scope = 0;                   ///< An index into DebugFunction::scopes.
    std::vector<DebugLocation> locations; ///< Empty if it is never assigned.
    int file = 0;                         ///< As in a Location; only for a function's variable.
};

/// A function's body, a block in it, or a call that was inlined.
struct DebugScope {
    uint32_t parent = 0; ///< Scope 0 is the body, and its own parent.
    uint32_t begin = 0;  ///< Instructions [begin, end) of Function::body.
    uint32_t end = 0;
    std::string inlinedFunction; ///< Empty for a block.
    Location call;               ///< Where it was inlined.
};

struct DebugFunction {
    std::string name; ///< As in the source, without its namespace; empty if it is not described.
    int line = 0;
    TypeId result = 0;
    std::vector<DebugScope> scopes;       ///< Parents come before their children.
    std::vector<DebugVariable> variables; ///< The parameters of scope 0 come in order.
};

/// What a `-G` build says of its source. A plain value: it keeps nothing of the module but indices.
struct DebugInfo {
    std::vector<DebugType> types;
    std::vector<DebugFunction> functions; ///< One for each of Module::functions.
    /// One for each of Module::variables. Where none is described, the name comes from the symbol and the type is 0.
    std::vector<DebugVariable> variables;
    /// Every `__shared__` variable by its symbol, be it the module's or a function's. Likewise, the type may be 0.
    std::map<std::string, DebugVariable, std::less<>> shared;

    /// Without typedefs and qualifiers.
    const DebugType &plain(TypeId type) const;
    /// Likewise, and without array extents: `float` for `const float[4][4]`.
    const DebugType &element(TypeId type) const;
    /// As C++ spells it: "const float *", "int[4][4]".
    std::string spell(TypeId type) const;
};

/// The compiler does not describe a function's `__shared__` variables. A source can make up for that: a pointer to
/// the type of `tile` whose name is this prefix and "tile" is read as `tile` itself. compile::compile() adds those.
constexpr std::string_view sharedTypePrefix = "__shared_type_of_";

/// Never fails: for a module without debug sections it has only the names that symbols give.
DebugInfo readDebugInfo(const Module &module);

/// "ns::k<float>(float*, int)" for a mangled symbol; any other comes back as it is.
std::string demangle(std::string_view symbol);
/// "ns::k<float>" for a function's symbol, and "tile" for `_ZZ1kPfE4tile`.
std::string sourceName(std::string_view symbol);

} // namespace wg::ptx
