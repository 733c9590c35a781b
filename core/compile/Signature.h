#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wg::compile {

/// How bytes are read as a number. `Other` is a struct or a vector type, or `void`.
enum class Scalar : uint8_t { Other, Bool, Signed, Unsigned, Float, BFloat16, Pointer };

/// One number inside a type. Nested structs and arrays are flattened, as "position.x" and "weights[2]".
struct Field {
    std::string name;
    Scalar scalar = Scalar::Other;
    uint32_t bytes = 0; ///< A Float of 2 bytes is a `half`.
    uint32_t offset = 0;

    bool operator==(const Field &) const = default;
};

/// A type of the source, with typedefs and qualifiers taken off. An enum is its underlying integer.
struct Type {
    /// One spelling per type: "void", "unsigned int", "long long", "half", "float4", "Particle".
    std::string name;
    Scalar scalar = Scalar::Other;
    uint32_t bytes = 0;        ///< 0 for `void` and incomplete types.
    std::vector<Field> fields; ///< Of a struct or a vector type.

    bool operator==(const Type &) const = default;
};

struct Parameter {
    std::string name;     ///< Empty if the source gives it none.
    std::string spelling; ///< The whole type, for messages: "const float *".
    Type type;            ///< For a pointer, the pointee; for a pointer to arrays, their element.
    bool isPointer = false;
    bool isConst = false; ///< The pointee is.
    uint32_t bytes = 0;   ///< Of the argument itself.

    bool operator==(const Parameter &) const = default;
};

/// What ptxas reports. Only a CUBIN has it.
struct Resources {
    int registers = 0;
    uint32_t staticSharedBytes = 0;
    uint32_t stackBytes = 0;
    uint32_t spillBytes = 0;

    bool operator==(const Resources &) const = default;
};

struct Kernel {
    std::string name;   ///< As C++ would name it: "course::pack<true>".
    std::string symbol; ///< Its name in the PTX and the CUBIN.
    int line = 0;       ///< Where it is defined; 0 in a header.
    std::vector<Parameter> parameters;
    Resources resources;

    bool operator==(const Kernel &) const = default;
};

/// A `__constant__`, `__device__` or `__managed__` variable at namespace scope.
struct Variable {
    std::string name;
    std::string symbol;
    bool isConstant = false;
    bool isManaged = false;
    uint64_t bytes = 0;
    Type element; ///< An array's element type. Filled in only for those in Request::variables.

    bool operator==(const Variable &) const = default;
};

} // namespace wg::compile
