#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace wg::buffer {

enum class Scalar : uint8_t { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32, F64 };

constexpr bool isFloat(Scalar scalar)
{
    return scalar >= Scalar::F16;
}

constexpr bool isSigned(Scalar scalar)
{
    return scalar == Scalar::I8 || scalar == Scalar::I16 || scalar == Scalar::I32 || scalar == Scalar::I64;
}

constexpr uint32_t byteSize(Scalar scalar)
{
    constexpr uint8_t sizes[] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
    return sizes[size_t(scalar)];
}

/// Its name in CUDA C++, such as "unsigned char".
std::string_view name(Scalar scalar);

/// One number inside an element.
struct Component {
    std::string name; ///< Empty for a scalar type; "x"; "position.y"; "weights[2]".
    Scalar scalar = Scalar::F32;
    uint32_t offset = 0;

    bool operator==(const Component &) const = default;
};

/// A scalar, a vector type, or a plain struct with its nested structs and arrays flattened.
struct ElementType {
    std::string name; ///< As CUDA C++ spells it.
    uint32_t bytes = 0;
    std::vector<Component> components;
    bool isStruct = false;

    /// The one scalar that fills the whole element without padding, if there is one.
    std::optional<Scalar> uniformScalar() const;

    bool operator==(const ElementType &) const = default;
};

ElementType scalarType(Scalar scalar);
/// A scalar or vector type by any of its spellings: "unsigned", "long long int", "uint8_t", "__half", "float4".
std::optional<ElementType> builtinType(std::string_view name);
/// The usual spellings, commonest first.
const std::vector<std::string> &builtinTypeNames();

/// Holds any scalar exactly.
using Number = std::variant<int64_t, uint64_t, double>;

double toDouble(const Number &number);
Number load(Scalar scalar, const std::byte *from);
/// Converts as CUDA does: integers wrap, and floats round to nearest, or to an integer toward zero with saturation.
void store(Scalar scalar, std::byte *to, const Number &number);
/// Whether `store` keeps the number, apart from rounding.
bool fits(Scalar scalar, const Number &number);

enum class Notation { Decimal, Hex, Bits };

/// Decimal is the shortest text that reads back to the same value.
std::string format(Scalar scalar, const std::byte *from, Notation notation = Notation::Decimal);
std::string format(const Number &number);

} // namespace wg::buffer
