#pragma once

#include <cstdint>

namespace wg::ptx {

// clang-format off
enum class Type : uint8_t {
    None, Pred,
    B8, B16, B32, B64, B128,
    U8, U16, U32, U64,
    S8, S16, S32, S64,
    F16, F16x2, BF16, BF16x2, TF32, F32, F64,
};
// clang-format on

enum class Space : uint8_t { Generic, Global, Shared, Local, Const, Param };

constexpr bool isSigned(Type type)
{
    return type >= Type::S8 && type <= Type::S64;
}

constexpr bool isFloat(Type type)
{
    return type >= Type::F16;
}

/// 0 for a predicate.
constexpr unsigned byteSize(Type type)
{
    // clang-format off
    switch (type) {
    case Type::None: case Type::Pred: return 0;
    case Type::B8: case Type::U8: case Type::S8: return 1;
    case Type::B16: case Type::U16: case Type::S16: case Type::F16: case Type::BF16: return 2;
    case Type::B64: case Type::U64: case Type::S64: case Type::F64: return 8;
    case Type::B128: return 16;
    default: return 4;
    }
    // clang-format on
}

} // namespace wg::ptx
