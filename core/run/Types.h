#pragma once

#include "core/compile/Signature.h"
#include "core/lab/Signature.h"

namespace wg::run {

// The compiler's view of a type or a kernel, as the directives need it.

buffer::ElementType elementType(const compile::Type &type);
lab::Signature signatureOf(const compile::Kernel &kernel);

} // namespace wg::run
