#include "core/buffer/Element.h"

#include "core/buffer/ScalarTypes.h"

#include <fmt/core.h>

#include <charconv>
#include <map>
#include <utility>

namespace wg::buffer {
namespace {

/// C++ lets the words of a type stand in any order.
std::string sortedWords(std::string_view spelling)
{
    std::vector<std::string_view> words;
    for (size_t at = 0; at < spelling.size(); ++at) {
        const std::string_view word = spelling.substr(at, spelling.find_first_of(" \t", at) - at);
        if (!word.empty())
            words.push_back(word.starts_with("std::") ? word.substr(5) : word);
        at += word.size();
    }
    std::ranges::sort(words);
    std::string key;
    for (const std::string_view word : words)
        key.append(word).push_back(' ');
    return key;
}

struct TypeTable {
    std::map<std::string, ElementType> types;
    std::vector<std::string> names;

    void add(const ElementType &type, std::initializer_list<std::string_view> otherSpellings = {})
    {
        names.push_back(type.name);
        types[sortedWords(type.name)] = type;
        for (const std::string_view spelling : otherSpellings)
            types[sortedWords(spelling)] = type;
    }

    void add(const std::string &name, Scalar scalar, std::initializer_list<std::string_view> otherSpellings = {})
    {
        add({name, byteSize(scalar), {{"", scalar, 0}}}, otherSpellings);
    }

    static ElementType vector(const std::string &stem, Scalar scalar, uint32_t count)
    {
        ElementType type{stem + std::to_string(count), byteSize(scalar) * count};
        for (uint32_t i = 0; i < count; ++i)
            type.components.push_back({std::string(1, "xyzw"[i]), scalar, i * byteSize(scalar)});
        return type;
    }

    TypeTable()
    {
        using enum Scalar;
        add("float", F32);
        add("int", I32, {"signed", "signed int"});
        add("double", F64);
        add("unsigned int", U32, {"unsigned", "uint"});
        add("unsigned char", U8, {"uchar"});
        add("char", I8);
        add("signed char", I8);
        add("short", I16, {"short int", "signed short", "signed short int"});
        add("unsigned short", U16, {"unsigned short int", "ushort"});
        add("long long", I64, {"long long int", "signed long long", "signed long long int"});
        add("unsigned long long", U64, {"unsigned long long int"});
        // Device code gives `long` the size that the host does.
        const Scalar signedLong = sizeof(long) == 8 ? I64 : I32;
        const Scalar unsignedLong = sizeof(long) == 8 ? U64 : U32;
        add("long", signedLong, {"long int", "signed long", "signed long int"});
        add("unsigned long", unsignedLong, {"unsigned long int"});
        add("bool", Bool);
        add("half", F16, {"__half"});
        add("__nv_bfloat16", BF16, {"nv_bfloat16"});
        add("size_t", U64);
        for (const Scalar scalar : {I8, U8, I16, U16, I32, U32, I64, U64})
            add(fmt::format("{}int{}_t", isSigned(scalar) ? "" : "u", 8 * byteSize(scalar)), scalar);

        const std::pair<const char *, Scalar> stems[] = {
            {"float", F32},    {"int", I32},       {"uchar", U8},        {"double", F64},
            {"uint", U32},     {"char", I8},       {"short", I16},       {"ushort", U16},
            {"longlong", I64}, {"ulonglong", U64}, {"long", signedLong}, {"ulong", unsignedLong}};
        for (const auto &[stem, scalar] : stems) {
            for (const uint32_t count : {2, 3, 4, 1})
                add(vector(stem, scalar, count));
        }
        add(vector("half", F16, 2), {"__half2"});
        add(vector("__nv_bfloat16", BF16, 2), {"nv_bfloat162"});
    }
};

const TypeTable &typeTable()
{
    static const TypeTable table;
    return table;
}

template <class T>
std::string shortestText(T value)
{
    if constexpr (std::is_same_v<T, Boolean>) {
        return widen(value) == 0 ? "false" : widen(value) == 1 ? "true" : std::to_string(widen(value));
    } else if constexpr (std::is_class_v<T>) {
        const auto exact = double(value);
        for (int digits = 1; digits <= 5 && std::isfinite(exact); ++digits) {
            const std::string text = fmt::format("{:.{}g}", exact, digits);
            double rounded = 0;
            std::from_chars(text.data(), text.data() + text.size(), rounded);
            if (T::nearest(rounded).bits == value.bits)
                return shortestText(rounded);
        }
        return shortestText(exact);
    } else if constexpr (std::is_floating_point_v<T>) {
        return std::isnan(value) ? "nan" : fmt::format("{}", value);
    } else {
        return std::to_string(value);
    }
}

} // namespace

std::string_view name(Scalar scalar)
{
    constexpr std::string_view names[] = {
        "bool",         "char",      "unsigned char",      "short", "unsigned short", "int",
        "unsigned int", "long long", "unsigned long long", "half",  "__nv_bfloat16",  "float",
        "double"};
    return names[size_t(scalar)];
}

std::optional<Scalar> ElementType::uniformScalar() const
{
    if (components.empty())
        return {};
    const Scalar scalar = components[0].scalar;
    uint32_t offset = 0;
    for (const Component &component : components) {
        if (component.scalar != scalar || component.offset != offset)
            return {};
        offset += byteSize(scalar);
    }
    return offset == bytes ? std::optional(scalar) : std::nullopt;
}

ElementType scalarType(Scalar scalar)
{
    return {std::string(name(scalar)), byteSize(scalar), {{"", scalar, 0}}};
}

std::optional<ElementType> builtinType(std::string_view name)
{
    const auto found = typeTable().types.find(sortedWords(name));
    return found == typeTable().types.end() ? std::nullopt : std::optional(found->second);
}

const std::vector<std::string> &builtinTypeNames()
{
    return typeTable().names;
}

double toDouble(const Number &number)
{
    return std::visit([](auto value) { return double(value); }, number);
}

Number load(Scalar scalar, const std::byte *from)
{
    return withType(scalar, [&]<class T>(T) { return Number(widen(loadAs<T>(from))); });
}

void store(Scalar scalar, std::byte *to, const Number &number)
{
    std::visit([&](auto value) { storeEach(scalar, to, 0, 1, [value](size_t) { return value; }); }, number);
}

bool fits(Scalar scalar, const Number &number)
{
    const auto fitsIn = []<class T, class From>(T, From value) {
        if constexpr (std::is_same_v<T, Boolean>)
            return true;
        else if constexpr (isReal<T>)
            return !std::isfinite(double(value)) || std::isfinite(double(narrow<T>(value)));
        else if constexpr (isReal<From>)
            return std::trunc(value) >= double(std::numeric_limits<T>::min()) &&
                   value < double(std::numeric_limits<T>::max()) + 1;
        else
            return std::in_range<T>(value);
    };
    return withType(scalar,
                    [&](auto type) { return std::visit([&](auto value) { return fitsIn(type, value); }, number); });
}

std::string format(Scalar scalar, const std::byte *from, Notation notation)
{
    if (notation == Notation::Decimal)
        return withType(scalar, [&]<class T>(T) { return shortestText(loadAs<T>(from)); });
    const uint32_t bytes = byteSize(scalar);
    uint64_t bits = 0;
    std::memcpy(&bits, from, bytes);
    if (notation == Notation::Hex)
        return fmt::format("0x{:0{}x}", bits, 2 * bytes);
    std::string text = fmt::format("{:0{}b}", bits, 8 * bytes);
    if (isFloat(scalar)) {
        text.insert(scalar == Scalar::F16 ? 6 : scalar == Scalar::F64 ? 12 : 9, " ");
        text.insert(1, " ");
    }
    return text;
}

std::string format(const Number &number)
{
    return std::visit([](auto value) { return shortestText(value); }, number);
}

} // namespace wg::buffer
