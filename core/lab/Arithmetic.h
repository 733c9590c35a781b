#pragma once

#include "core/lab/Scope.h"

// C's numbers. Each function throws an Error without a place.

namespace wg::lab {

/// A number or a character, with the type that C gives it.
Value readLiteral(std::string_view text);
/// Text that C++ reads as that value, of that type.
std::string writeLiteral(const Value &value);
/// As a cast does.
Value convert(const Value &value, buffer::Scalar type);
/// The type to which C brings both operands.
buffer::Scalar commonType(const Value &a, const Value &b);
/// Any binary operator but `&&` and `||`.
Value applyOperator(std::string_view op, const Value &left, const Value &right);
/// `min`, `ceil_div`, `sqrt` and the like. One that takes one number gets it twice.
Value applyFunction(std::string_view name, const Value &a, const Value &b);
/// An `int`.
Value wholeValue(int64_t number);
bool isTrue(const Value &value);
/// `true`, `INT_MAX`, `M_PI` and the like.
std::optional<Value> standardConstant(std::string_view name);

} // namespace wg::lab
