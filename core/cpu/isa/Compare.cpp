#include "core/cpu/isa/Real.h"
#include "core/cpu/isa/Vector.h"

namespace wg::cpu::isa {
namespace {

/// A comparison is the set of relations for which it holds.
enum Relation : uint32_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

constexpr uint32_t variantFor(uint32_t relations, uint32_t flags = 0)
{
    return relations << Modes::ownShift | flags;
}

template <class T>
bool compare(T a, T b, Modes modes)
{
    if constexpr (HalfFormat<T>) {
        return compare(flushedHalf(a, modes).widened(), flushedHalf(b, modes).widened(), modes);
    } else {
        if constexpr (std::is_floating_point_v<T>) {
            a = flushed(a, modes);
            b = flushed(b, modes);
        }
        const bool inverted = modes.own() & Unordered;
        switch ((inverted ? ~modes.own() : modes.own()) & (Less | Equal | Greater)) {
        case Less: return (a < b) != inverted;
        case Equal: return (a == b) != inverted;
        case Greater: return (a > b) != inverted;
        case Less | Equal: return (a <= b) != inverted;
        case Greater | Equal: return (a >= b) != inverted;
        case Less | Greater: return (a < b || a > b) != inverted;
        default: return !std::isunordered(a, b) != inverted;
        }
    }
}

/// What a `set` or a `setp` does beyond comparing, in the variant above its relations.
struct Setting {
    enum Combination : uint32_t { None, And, Or, Xor };
    enum Result : uint32_t { Predicate, TwoPredicates, Ones, FloatOne, HalfOne, ShortOnes };

    static constexpr unsigned shift = Modes::ownShift + 4;
    Combination combination;
    Result result;

    uint32_t packed() const { return (combination | result << 2) << shift; }
    static Setting of(uint32_t variant) { return {Combination(variant >> shift & 3), Result(variant >> (shift + 2))}; }
};

template <class T, bool pair>
void set(uint64_t *outputs, const uint64_t *inputs, uint32_t variant)
{
    const Setting setting = Setting::of(variant);
    const auto holds = [&](unsigned shift) {
        return compare(fromLane<T>(Lane<T>(inputs[0] >> shift)), fromLane<T>(Lane<T>(inputs[1] >> shift)), {variant});
    };
    const auto combined = [&](bool value) {
        const bool other = setting.combination != Setting::None && inputs[2];
        return setting.combination == Setting::And  ? value && other
               : setting.combination == Setting::Or ? value || other
                                                    : value != other;
    };
    const bool first = combined(holds(0));
    const bool second = combined(pair ? holds(16) : !holds(0));
    static constexpr uint32_t truths[] = {1, 1, ~0u, 0x3F800000, 0x3C00, 0xFFFF};
    const uint32_t truth = truths[setting.result];
    if (setting.result == Setting::TwoPredicates) {
        outputs[0] = first;
        outputs[1] = second;
    } else {
        outputs[0] = pair ? (first ? truth & 0xFFFF : 0) | (second ? truth << 16 : 0) : first * truth;
    }
}

template <class T, uint32_t relations>
Functions comparison(uint32_t flags)
{
    constexpr bool ignoresSign = relations == Equal || relations == (Less | Greater);
    if constexpr (std::is_integral_v<T>)
        return hot<compare<std::conditional_t<ignoresSign, std::make_unsigned_t<T>, T>>, variantFor(relations)>();
    else if constexpr (!std::is_same_v<T, float>)
        return vectorisedFor<compare<T>, variantFor(relations)>(variantFor(relations, flags));
    else
        return flags ? vectorised<compare<T>, variantFor(relations, Modes::Ftz)>()
                     : hot<compare<T>, variantFor(relations)>();
}

template <class T, uint32_t... index>
Functions comparisonAmong(uint32_t relations, uint32_t flags, std::integer_sequence<uint32_t, index...>)
{
    static constexpr Functions (*pick[])(uint32_t) = {comparison<T, index + 1>...};
    return relations <= sizeof...(index) ? pick[relations - 1](flags) : Functions{};
}

template <class T, bool pair = false>
Functions setting(uint32_t relations, uint32_t flags, Setting setting)
{
    constexpr uint32_t count = std::is_floating_point_v<T> ? 14 : 6;
    if constexpr (!pair && !std::is_same_v<T, BFloat>)
        if (setting.packed() == 0 && relations <= count)
            return comparisonAmong<T>(relations, flags, std::make_integer_sequence<uint32_t, count>());
    return {set<T, pair>, nullptr, variantFor(relations, flags) | setting.packed()};
}

Decoded decodeSet(Form &form)
{
    // In the order of their Relation bits, and then the unsigned names.
    const int named = form.takeOneOf({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu",
                                      "neu", "geu", "lo", "ls", "hi", "hs"});
    if (named < 0)
        return {};
    static constexpr uint32_t ofUnsigned[] = {Less, Less | Equal, Greater, Greater | Equal};
    const uint32_t relations = named < 14 ? named + 1 : ofUnsigned[named - 14];
    const uint32_t flags = form.takeModes(Modes::Ftz) & Modes::Ftz;
    const bool toPredicate = form.is("setp");
    const Type type = form.type(toPredicate ? 0 : 1);
    const Type result = toPredicate ? Type::Pred : form.type(0);

    Setting how{Setting::Combination(form.takeOneOf({"and", "or", "xor"}) + 1), Setting::Ones};
    if (toPredicate)
        how.result = form.valueCount(0) == 2 ? Setting::TwoPredicates : Setting::Predicate;
    else if (result == Type::F32)
        how.result = Setting::FloatOne;
    else if (result == Type::F16 || result == Type::F16x2)
        how.result = Setting::HalfOne;
    else if (result == Type::U16)
        how.result = Setting::ShortOnes;
    else if (ptx::isFloat(result))
        return {};

    Functions functions;
    switch (type) {
    case Type::F16: functions = setting<Half>(relations, flags, how); break;
    case Type::F16x2: functions = setting<Half, true>(relations, flags, how); break;
    case Type::F32: functions = setting<float>(relations, flags, how); break;
    case Type::F64: functions = setting<double>(relations, flags, how); break;
    default: functions = forInteger(type, [&]<class T>(T) { return setting<T>(relations, flags, how); });
    }
    Decoded decoded = operation(functions, result, {type, type});
    if (decoded && how.combination != Setting::None)
        decoded->signature.inputs.push_back(Type::Pred);
    if (decoded && how.result == Setting::TwoPredicates)
        decoded->signature.outputs.push_back(Type::Pred);
    return decoded;
}

template <class T>
T select(T a, T b, bool first)
{
    return first ? a : b;
}

template <class T, class Sign>
T selectBySign(T a, T b, Sign c, Modes modes)
{
    return compare(c, Sign{0}, {variantFor(Greater | Equal, modes.bits)}) ? a : b;
}

} // namespace

Decoded decodeCompare(Form &form)
{
    if (form.is("setp") || form.is("set"))
        return decodeSet(form);
    const Type type = form.type();
    const Type bits = type == Type::F32 ? Type::B32 : type == Type::F64 ? Type::B64 : type;
    if (form.is("selp"))
        return operation(forInteger(bits, []<class T>(T) { return hot<select<Signless<T>>>(); }), type,
                         {type, type, Type::Pred});
    if (form.is("slct")) {
        const Functions functions = forInteger(bits, [&]<class T>(T) {
            return form.type(1) == Type::F32 ? scalar<selectBySign<T, float>>(form.takeModes(Modes::Ftz))
                                             : scalar<selectBySign<T, int32_t>>();
        });
        return operation(functions, type, {type, type, form.type(1)});
    }
    return {};
}

} // namespace wg::cpu::isa
