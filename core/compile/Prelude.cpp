#include "core/compile/Prelude.h"

#include <fmt/core.h>

#include <set>

namespace wg::compile {
namespace {

using PreludeTable = std::unordered_map<std::string_view, std::string_view>;

// clang-format off
const PreludeTable preludeMacros = {
    {"INFINITY", "(1.0f / 0.0f)"}, {"HUGE_VALF", "(1.0f / 0.0f)"}, {"HUGE_VAL", "(1.0 / 0.0)"},
    {"NAN", "__builtin_bit_cast(float, 0x7fc00000)"}, {"MAXFLOAT", "3.402823466e+38f"},
    {"FLT_MAX", "3.402823466e+38f"}, {"FLT_MIN", "1.175494351e-38f"}, {"FLT_EPSILON", "1.192092896e-07f"},
    {"FLT_TRUE_MIN", "1.401298464e-45f"}, {"FLT_DIG", "6"}, {"FLT_MANT_DIG", "24"}, {"FLT_RADIX", "2"},
    {"FLT_MAX_EXP", "128"}, {"FLT_MIN_EXP", "(-125)"}, {"DBL_MAX_EXP", "1024"}, {"DBL_MIN_EXP", "(-1021)"},
    {"DBL_MAX", "1.7976931348623157e+308"}, {"DBL_MIN", "2.2250738585072014e-308"},
    {"DBL_EPSILON", "2.2204460492503131e-16"}, {"DBL_DIG", "15"}, {"DBL_MANT_DIG", "53"},
    {"M_PI", "3.14159265358979323846"}, {"M_PI_2", "1.57079632679489661923"}, {"M_PI_4", "0.78539816339744830962"},
    {"M_1_PI", "0.31830988618379067154"}, {"M_2_PI", "0.63661977236758134308"}, {"M_2_SQRTPI", "1.12837916709551257390"},
    {"M_E", "2.7182818284590452354"}, {"M_LOG2E", "1.4426950408889634074"}, {"M_LOG10E", "0.43429448190325182765"},
    {"M_LN2", "0.69314718055994530942"}, {"M_LN10", "2.30258509299404568402"}, {"M_SQRT2", "1.41421356237309504880"},
    {"M_SQRT1_2", "0.70710678118654752440"},
    {"CHAR_BIT", "8"}, {"CHAR_MIN", "(-128)"}, {"CHAR_MAX", "127"}, {"SCHAR_MIN", "(-128)"}, {"SCHAR_MAX", "127"},
    {"UCHAR_MAX", "255"}, {"SHRT_MIN", "(-32768)"}, {"SHRT_MAX", "32767"}, {"USHRT_MAX", "65535"},
    {"INT_MIN", "(-2147483647 - 1)"}, {"INT_MAX", "2147483647"}, {"UINT_MAX", "4294967295U"},
    {"LONG_MIN", "(-(long)(~0UL >> 1) - 1)"}, {"LONG_MAX", "((long)(~0UL >> 1))"}, {"ULONG_MAX", "(~0UL)"},
    {"LLONG_MIN", "(-9223372036854775807LL - 1)"}, {"LLONG_MAX", "9223372036854775807LL"}, {"ULLONG_MAX", "(~0ULL)"},
    {"INT8_MIN", "(-128)"}, {"INT8_MAX", "127"}, {"UINT8_MAX", "255"},
    {"INT16_MIN", "(-32768)"}, {"INT16_MAX", "32767"}, {"UINT16_MAX", "65535"},
    {"INT32_MIN", "(-2147483647 - 1)"}, {"INT32_MAX", "2147483647"}, {"UINT32_MAX", "4294967295U"},
    {"INT64_MIN", "(-(ptrdiff_t)9223372036854775807 - 1)"}, {"INT64_MAX", "((ptrdiff_t)9223372036854775807)"},
    {"UINT64_MAX", "(~(size_t)0)"}, {"SIZE_MAX", "(~(size_t)0)"}, {"RAND_MAX", "2147483647"},
    {"EXIT_SUCCESS", "0"}, {"EXIT_FAILURE", "1"},
    {"PRId32", "\"d\""}, {"PRIu32", "\"u\""}, {"PRIx32", "\"x\""},
    {"PRId64", "\"lld\""}, {"PRIu64", "\"llu\""}, {"PRIx64", "\"llx\""},
    {"CUDART_VERSION", "(__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)"},
    {"CUDA_VERSION", "(__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)"},
};

const PreludeTable preludeFunctionMacros = {
    {"offsetof", "(type, member) ((size_t)__INTADDR__(&((type *)0)->member))"},
    {"INT32_C", "(value) value"}, {"UINT32_C", "(value) value##U"},
    {"INT64_C", "(value) ((ptrdiff_t)value##LL)"}, {"UINT64_C", "(value) ((size_t)value##ULL)"},
};

// The 64-bit types follow size_t, as the host's do, so that symbols are mangled alike on both sides.
const PreludeTable preludeTypes = {
    {"int8_t", "signed char"}, {"int16_t", "short"}, {"int32_t", "int"}, {"int64_t", "ptrdiff_t"},
    {"uint8_t", "unsigned char"}, {"uint16_t", "unsigned short"}, {"uint32_t", "unsigned int"}, {"uint64_t", "size_t"},
    {"intptr_t", "ptrdiff_t"}, {"uintptr_t", "size_t"}, {"intmax_t", "ptrdiff_t"}, {"uintmax_t", "size_t"},
    {"ssize_t", "ptrdiff_t"}, {"uint", "unsigned int"}, {"ushort", "unsigned short"}, {"ulong", "unsigned long"},
    {"u_char", "unsigned char"}, {"u_int", "unsigned int"}, {"nullptr_t", "decltype(nullptr)"},
};

const PreludeTable standardTemplates = {
    {"min", "template <class T> constexpr const T &min(const T &a, const T &b) { return b < a ? b : a; }"},
    {"max", "template <class T> constexpr const T &max(const T &a, const T &b) { return a < b ? b : a; }"},
    {"clamp", "template <class T> constexpr const T &clamp(const T &v, const T &low, const T &high)"
              " { return v < low ? low : high < v ? high : v; }"},
    {"swap", "template <class T> void swap(T &a, T &b) { T first = a; a = b; b = first; }"},
};

/// Names of `std` that NVIDIA's libcu++ has, by header. They are separated by spaces, with one at each end.
const PreludeTable libcuxxNames = {
    {"limits", " numeric_limits "}, {"array", " array "}, {"complex", " complex "},
    {"utility", " pair make_pair declval index_sequence make_index_sequence integer_sequence "},
    {"tuple", " tuple make_tuple tie get "},
    {"type_traits", " enable_if enable_if_t conditional conditional_t is_same is_same_v is_integral is_integral_v"
                    " is_floating_point is_floating_point_v is_arithmetic is_arithmetic_v is_signed is_signed_v"
                    " is_unsigned is_unsigned_v is_pointer is_pointer_v is_trivially_copyable is_trivially_copyable_v"
                    " is_convertible is_convertible_v is_base_of is_base_of_v decay decay_t remove_reference"
                    " remove_reference_t remove_cv remove_cv_t remove_const remove_const_t remove_pointer"
                    " remove_pointer_t make_signed make_signed_t make_unsigned make_unsigned_t common_type"
                    " common_type_t underlying_type underlying_type_t integral_constant bool_constant true_type"
                    " false_type void_t "},
};

constexpr std::string_view builtInStandardNames = " size_t ptrdiff_t printf malloc free memcpy memset labs llabs ";

constexpr std::string_view mathNames =
    " abs fabs sqrt cbrt exp exp2 expm1 log log2 log10"
    " log1p logb ilogb pow hypot sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc lgamma"
    " tgamma ceil floor trunc round lround llround rint lrint llrint nearbyint fmod remainder remquo fma fmin fmax fdim"
    " copysign nextafter ldexp frexp modf scalbn isnan isinf isfinite signbit ";
// clang-format on

bool listsWord(std::string_view list, std::string_view word)
{
    return list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

bool isMathFunction(std::string_view name)
{
    return listsWord(mathNames, name) || (name.ends_with('f') && listsWord(mathNames, name.substr(0, name.size() - 1)));
}

/// The names that stand after `std::`, or that `using namespace std` may bring in.
std::set<std::string_view> standardNamesUsed(const Scan &scan, const Reach &deviceCode)
{
    std::set<std::string_view> names;
    bool isOpened = false;
    const auto collect = [&](const Tokens &tokens, TokenRange range) {
        for (size_t at = std::max<size_t>(range.begin, 2); at < range.end; ++at) {
            const bool isOurs = tokens[at - 2] == "std" && (at < 4 || tokens[at - 4] != "cuda");
            const bool isTemplate = tokens[at + 1] == "<" || tokens[at].isOneOf({"swap", "clamp"});
            isOpened |= tokens[at - 1] == "namespace" && tokens[at] == "std";
            if (tokens[at].isName() && (tokens[at - 1] == "::" ? isOurs : isOpened && isTemplate))
                names.insert(tokens[at].text);
        }
    };
    for (const Declaration &declaration : scan.declarations) {
        if (deviceCode.contains(declaration))
            collect(scan.lexed.code, declaration.range);
    }
    for (const Directive &directive : scan.lexed.directives) {
        if (directive.is("define") && deviceCode.uses(directive.tokens[1].text))
            collect(directive.tokens, {0, directive.tokens.size() - 2});
    }
    std::erase_if(names, [&](std::string_view name) { return !deviceCode.uses(name); });
    return names;
}

std::string standardDefinition(std::string_view name, bool isDeclaredBySource)
{

    if (const auto type = preludeTypes.find(name); type != preludeTypes.end())
        return fmt::format("namespace std {{ using {} = {}; }}\n", name, type->second);
    if (isMathFunction(name) || listsWord(builtInStandardNames, name))
        return fmt::format("namespace std {{ using ::{}; }}\n", name);
    if (isDeclaredBySource)
        return {};
    if (const auto found = standardTemplates.find(name); found != standardTemplates.end())
        return fmt::format("namespace std {{ {} }}\n", found->second);
    for (const auto &[header, names] : libcuxxNames) {
        if (listsWord(names, name))
            return fmt::format("#include <cuda/std/{}>\nnamespace std {{ using ::cuda::std::{}; }}\n", header, name);
    }
    return {};
}

/// <cmath> takes an integer as a double, where NVRTC's own overloads are ambiguous.
std::string integerOverloads(const Scan &scan, const Reach &deviceCode)
{
    constexpr std::string_view support =
        "template <class T, class = decltype(T() % 1)> using __integer_as_double = double;\n";
    std::string text;
    for (const std::string_view name : std::set(deviceCode.names().begin(), deviceCode.names().end())) {
        const auto declares = [&](const Declaration &declaration) {
            return declaration.declares(name) && scan.lexed.code[declaration.range.begin] != "using";
        };
        if (!listsWord(mathNames, name) || listsWord(" abs fma ldexp frexp modf scalbn remquo ", name) ||
            scan.findMacro(name) || std::ranges::any_of(scan.declarations, declares))
            continue;
        if (!listsWord(" pow hypot atan2 fmod remainder fmin fmax fdim copysign nextafter ", name)) {
            text += fmt::format("template <class T, class D = __integer_as_double<T>> __forceinline__ auto {0}(T x) {{ "
                                "return {0}(D(x)); }}\n",
                                name);
            continue;
        }
        // The compiler's own forms win where they fit exactly.
        text += fmt::format(
            "template <class A, class B, class = decltype(A() * 1.0 * B()), class = char[__is_class(A) || "
            "__is_class(B) ? -1 : 1]> __forceinline__ double {0}(A a, B b) {{ return {0}(double(a), double(b)); }}\n",
            name);
    }
    return text.empty() ? text : std::string(support) + text;
}

} // namespace

bool isMathName(std::string_view name)
{
    return isMathFunction(name) || name.starts_with("M_") || name.starts_with("HUGE_VAL") ||
           name.starts_with("rsqrt") ||
           Token{.text = name}.isOneOf(
               {"INFINITY", "NAN", "sqrtl", "powl", "fabsl", "sincos", "sincosf", "exp10", "exp10f"});
}

std::string makePrelude(const Scan &scan, const Reach &deviceCode)
{
    std::unordered_set<std::string_view> declared;
    for (const Declaration &declaration : scan.declarations) {
        if (deviceCode.contains(declaration) && scan.lexed.code[declaration.range.begin + 1] != "std")
            declared.insert(declaration.names.begin(), declaration.names.end());
    }
    std::string prelude = "namespace std {}\n" + integerOverloads(scan, deviceCode);
    for (const std::string_view name : standardNamesUsed(scan, deviceCode))
        prelude += standardDefinition(name, declared.contains(name) && name != "min" && name != "max");

    for (const std::string_view name : std::set(deviceCode.names().begin(), deviceCode.names().end())) {
        if (declared.contains(name) || scan.findMacro(name))
            continue;
        if (const auto type = preludeTypes.find(name); type != preludeTypes.end())
            prelude += fmt::format("using {} = {};\n", name, type->second);
        else if (const auto macro = preludeMacros.find(name); macro != preludeMacros.end())
            prelude += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, macro->second);
        else if (const auto function = preludeFunctionMacros.find(name); function != preludeFunctionMacros.end())
            prelude += fmt::format("#ifndef {0}\n#define {0}{1}\n#endif\n", name, function->second);
    }
    return prelude;
}

} // namespace wg::compile
