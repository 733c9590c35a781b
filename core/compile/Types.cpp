#include "core/compile/Types.h"

#include <fmt/core.h>

namespace wg::compile {
namespace {

/// A struct with more numbers than this is described without the rest.
constexpr size_t maxFields = 1 << 16;

struct ScalarType {
    std::string_view name;
    std::string_view vectorStem;
    Scalar scalar;
    uint32_t bytes;
};

constexpr ScalarType scalarTypes[] = {
    {"void", "", Scalar::Other, 0},
    {"bool", "", Scalar::Bool, 1},
    {"char", "", Scalar::Signed, 1},
    {"signed char", "char", Scalar::Signed, 1},
    {"unsigned char", "uchar", Scalar::Unsigned, 1},
    {"short", "short", Scalar::Signed, 2},
    {"unsigned short", "ushort", Scalar::Unsigned, 2},
    {"int", "int", Scalar::Signed, 4},
    {"unsigned int", "uint", Scalar::Unsigned, 4},
    {"long", "long", Scalar::Signed, sizeof(long)},
    {"unsigned long", "ulong", Scalar::Unsigned, sizeof(long)},
    {"long long", "longlong", Scalar::Signed, 8},
    {"unsigned long long", "ulonglong", Scalar::Unsigned, 8},
    {"float", "float", Scalar::Float, 4},
    {"double", "double", Scalar::Float, 8},
    {"half", "", Scalar::Float, 2},
    {"__nv_bfloat16", "", Scalar::BFloat16, 2},
};

std::string canonicalSpelling(std::string_view name)
{
    const auto has = [&](std::string_view word) {
        return (' ' + std::string(name) + ' ').find(word) != std::string::npos;
    };
    if (name == "__half")
        return "half";
    const std::string sign = has(" unsigned ") ? "unsigned " : "";
    if (has(" double "))
        return "double";
    if (has(" char "))
        return (has(" signed ") ? "signed " : sign) + "char";
    if (has(" short "))
        return sign + "short";
    if (has(" long "))
        return sign + (name.find("long") != name.rfind("long") ? "long long" : "long");
    return has(" int ") || has(" signed ") || !sign.empty() ? sign + "int" : std::string(name);
}

/// Without the fields of a struct.
Type describeOutside(const ptx::DebugType &type)
{
    using enum ptx::DebugType::Kind;
    if (const auto builtIn = type.name.find('<') == std::string::npos ? builtInType(type.name) : std::nullopt)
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
    const std::string canonical = canonicalSpelling(name);
    const int lanes = name.empty() ? 0 : name.back() - '0';
    for (const ScalarType &scalar : scalarTypes) {
        if (scalar.name == canonical)
            return Type{canonical, scalar.scalar, scalar.bytes};
        if (lanes < 1 || lanes > 4 || name.size() == 1 || scalar.vectorStem != name.substr(0, name.size() - 1))
            continue;
        Type vector{canonical, Scalar::Other, scalar.bytes * lanes};
        for (int lane = 0; lane < lanes; ++lane)
            vector.fields.push_back({std::string(1, "xyzw"[lane]), scalar.scalar, scalar.bytes, scalar.bytes * lane});
        return vector;
    }
    return std::nullopt;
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
