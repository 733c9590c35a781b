#include "core/run/Types.h"

#include <array>
#include <bit>
#include <cstdlib>

namespace wg::run {
namespace {

buffer::Scalar bufferScalar(compile::Scalar scalar, uint32_t bytes)
{
    using enum buffer::Scalar;
    const int width = std::min(std::countr_zero(bytes), 3);
    switch (scalar) {
    case compile::Scalar::Bool: return Bool;
    case compile::Scalar::BFloat16: return BF16;
    case compile::Scalar::Float: return bytes == 2 ? F16 : bytes == 4 ? F32 : F64;
    case compile::Scalar::Signed: return std::array{I8, I16, I32, I64}[width];
    default: return std::array{U8, U16, U32, U64}[width];
    }
}

/// {8} for "float (*)[8]".
buffer::Shape rowShapeOf(const std::string &spelling)
{
    buffer::Shape shape;
    for (size_t at = spelling.find('['); at != std::string::npos; at = spelling.find('[', at + 1))
        shape.push_back(std::strtoull(&spelling[at + 1], nullptr, 10));
    return shape;
}

} // namespace

buffer::ElementType elementType(const compile::Type &type)
{
    if (auto builtin = buffer::builtinType(type.name); builtin && builtin->bytes == type.bytes)
        return *builtin;
    if (type.scalar != compile::Scalar::Other)
        return buffer::scalarType(bufferScalar(type.scalar, type.bytes));
    buffer::ElementType element{.name = type.name, .bytes = type.bytes, .isStruct = type.bytes > 0};
    for (const compile::Field &field : type.fields)
        element.components.push_back({field.name, bufferScalar(field.scalar, field.bytes), field.offset});
    return element;
}

lab::Signature signatureOf(const compile::Kernel &kernel)
{
    lab::Signature signature{.name = kernel.name, .line = kernel.line};
    for (const compile::Parameter &parameter : kernel.parameters)
        signature.parameters.push_back({parameter.name, parameter.spelling, parameter.isPointer, parameter.isConst,
                                        elementType(parameter.type), rowShapeOf(parameter.spelling)});
    return signature;
}

} // namespace wg::run
