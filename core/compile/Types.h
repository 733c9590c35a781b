#pragma once

#include "core/compile/Signature.h"
#include "core/compile/scan/Tokens.h"
#include "core/ptx/DebugInfo.h"

#include <optional>

namespace wg::compile {

/// A built-in type or one of CUDA's vector types, by any of its spellings.
std::optional<Type> builtInType(std::string_view name);

/// A declaration whose type is built in, or a pointer to one, or an array of one, read from its tokens alone.
/// `name` is the index of its name, if it has one.
std::optional<Parameter> readPlainParameter(const Tokens &tokens, TokenRange range, std::optional<size_t> name);

/// Arrays give their element.
Type describeType(const ptx::DebugInfo &info, ptx::TypeId type);
Parameter describeParameter(const ptx::DebugInfo &info, const ptx::DebugVariable &variable);

} // namespace wg::compile
