#include "core/compile/Types.h"

#include "core/buffer/Element.h"

#include <fmt/core.h>

namespace wg::compile {
namespace {

/// A struct with more numbers than this is described without the rest.
constexpr size_t maxFields = 1 << 16;

Scalar scalarOf(buffer::Scalar scalar)
{
    if (isFloat(scalar))
        return scalar == buffer::Scalar::BF16 ? Scalar::BFloat16 : Scalar::Float;
    return scalar == buffer::Scalar::Bool ? Scalar::Bool : isSigned(scalar) ? Scalar::Signed : Scalar::Unsigned;
}

/// Without the fields of a struct.
Type describeOutside(const ptx::DebugType &type)
{
    using enum ptx::DebugType::Kind;
    if (const auto builtIn = builtInType(type.name))
        return *builtIn;
    const Scalar scalar = type.kind == Pointer                       ? Scalar::Pointer
                          : type.kind == Enum || type.kind == Signed ? Scalar::Signed
                          : type.kind == Unsigned                    ? Scalar::Unsigned
                                                                     : Scalar::Other;
    return {type.name, scalar, uint32_t(type.bytes)};
}

void addFields(const ptx::DebugInfo &info, ptx::TypeId id, const std::string &path, uint32_t offset,
               std::vector<Field> &fields)
{
    const ptx::DebugType &type = info.plain(id);
    if (type.kind == ptx::DebugType::Kind::Array) {
        const uint64_t stride = info.plain(type.target).bytes;
        for (uint64_t index = 0; index < std::min(type.count, maxFields) && fields.size() < maxFields; ++index)
            addFields(info, type.target, fmt::format("{}[{}]", path, index), uint32_t(offset + index * stride), fields);
    } else if (const Type outside = describeOutside(type); outside.scalar != Scalar::Other) {
        fields.push_back({path, outside.scalar, outside.bytes, offset});
    } else {
        for (const ptx::DebugMember &member : type.members) {
            const char *dot = path.empty() || member.name.empty() ? "" : ".";
            if (member.bitSize == 0)
                addFields(info, member.type, path + dot + member.name, offset + member.offset, fields);
        }
    }
}

bool isConstType(const ptx::DebugInfo &info, ptx::TypeId id)
{
    for (; &info.types[id] != &info.element(id); id = info.types[id].target) {
        if (info.types[id].kind == ptx::DebugType::Kind::Const)
            return true;
    }
    return false;
}

} // namespace

std::optional<Type> builtInType(std::string_view name)
{
    if (name == "void")
        return Type{"void"};
    // These are only typedefs, and a source may have its own.
    if (name.ends_with("_t") || name == "uchar" || name == "ushort" || name == "uint")
        return std::nullopt;
    const std::optional<buffer::ElementType> element = buffer::builtinType(name);
    if (!element)
        return std::nullopt;
    Type type{element->name, Scalar::Other, element->bytes};
    for (const buffer::Component &part : element->components) {
        if (part.name.empty())
            type.scalar = scalarOf(part.scalar);
        else
            type.fields.push_back({part.name, scalarOf(part.scalar), byteSize(part.scalar), part.offset});
    }
    return type;
}

std::optional<Parameter> readPlainParameter(const Tokens &tokens, TokenRange range, std::optional<size_t> name)
{
    Parameter parameter;
    std::string words;
    std::string rows;
    int stars = 0;
    bool isArray = false;
    bool isParenthesized = false;
    for (size_t at = range.begin; at < range.end; ++at) {
        const Token &token = tokens[at];
        if (at == name || token.isOneOf({"volatile", "__restrict__", "__restrict", "restrict", "__device__",
                                         "__constant__", "__managed__", "static", ")"}))
            continue;
        if (token == "const") {
            parameter.isConst |= stars == 0;
        } else if (token == "*") {
            ++stars;
        } else if (token == "[") {
            // An array's first dimension decays to the pointer, and the others stay in its type.
            if (isArray || isParenthesized) {
                const std::string extent = spell(tokens, {at + 1, token.partner});
                if (extent.find_first_not_of("0123456789") != std::string::npos)
                    return std::nullopt;
                rows += '[' + extent + ']';
            }
            isArray = true;
            at = token.partner;
        } else if (token.isName() && stars == 0 && builtInType(token.text)) {
            words += (words.empty() ? "" : " ") + std::string(token.text);
        } else if (token == "(" && tokens[at + 1] == "*" && tokens[token.partner + 1] == "[") {
            isParenthesized = true;
        } else {
            return std::nullopt;
        }
    }
    const std::optional<Type> type = builtInType(words);
    const bool isArrayOfPointers = stars == 1 && isArray && !isParenthesized;
    if (!type || stars > 1 || isArrayOfPointers)
        return std::nullopt;
    parameter.type = *type;
    parameter.isPointer = stars == 1 || isArray;
    parameter.isConst &= parameter.isPointer;
    parameter.bytes = parameter.isPointer ? 8 : type->bytes;
    parameter.spelling = (parameter.isConst ? "const " : "") + type->name;
    if (parameter.isPointer)
        parameter.spelling += rows.empty() ? " *" : " (*)" + rows;
    return parameter;
}

Type describeType(const ptx::DebugInfo &info, ptx::TypeId id)
{
    // A struct without a name of its own goes by its typedef's.
    std::string alias;
    for (; &info.types[id] != &info.element(id); id = info.types[id].target)
        alias = info.types[id].name.empty() ? alias : info.types[id].name;
    Type type = describeOutside(info.types[id]);
    if (type.name.empty())
        type.name = alias.empty() ? info.spell(id) : alias;
    if (type.scalar == Scalar::Other && type.fields.empty())
        addFields(info, id, {}, 0, type.fields);
    return type;
}

Parameter describeParameter(const ptx::DebugInfo &info, const ptx::DebugVariable &variable)
{
    const ptx::DebugType &outer = info.plain(variable.type);
    const bool isPointer = outer.kind == ptx::DebugType::Kind::Pointer || outer.kind == ptx::DebugType::Kind::Reference;
    return {variable.name,
            info.spell(variable.type),
            describeType(info, isPointer ? outer.target : variable.type),
            isPointer,
            isPointer && isConstType(info, outer.target),
            uint32_t(outer.bytes)};
}

} // namespace wg::compile
