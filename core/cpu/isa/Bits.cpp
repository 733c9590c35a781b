#include "core/cpu/isa/Vector.h"

#include <algorithm>
#include <array>

namespace wg::cpu::isa {
namespace {

// clang-format off
template <class T> T bitAnd(T a, T b) { return a & b; }
template <class T> T bitOr(T a, T b) { return a | b; }
template <class T> T bitXor(T a, T b) { return a ^ b; }
template <class T> T bitNot(T a) { return ~a; }
template <class T> T isZero(T a) { return a == 0; }
// clang-format on

/// A bitwise meaning serves predicates 64 lanes at a time.
template <auto meaning>
struct PredicateLogic {
    static constexpr size_t inputCount = Meaning<meaning>::inputCount;

    static void scalar(uint64_t *outputs, const uint64_t *inputs, uint32_t variant)
    {
        Meaning<meaning>::template scalar<0>(outputs, inputs, variant);
        *outputs &= 1;
    }

    static uint64_t wordAt(const void *row, size_t index)
    {
        uint64_t word;
        std::memcpy(&word, static_cast<const std::byte *>(row) + index * sizeof word, sizeof word);
        return word;
    }

    static void vector(void *output, const Input *inputs, Chunks chunks, uint32_t variant)
    {
        for (size_t at = 0; chunks.active; chunks.active >>= 4, ++at) {
            // Spreads four bits over the word's four chunks.
            uint64_t written = ((chunks.active & 15) * 0x200040008001 & 0x1000100010001) * 0xFFFF;
            if (chunks.masks)
                written &= wordAt(chunks.masks, at);
            uint64_t words[inputCount];
            for (size_t i = 0; i < inputCount; ++i)
                words[i] = inputs[i].uniform ? 0 - wordAt(inputs[i].data, 0) : wordAt(inputs[i].data, at);
            uint64_t result;
            Meaning<meaning>::template scalar<0>(&result, words, variant);
            result = (result & written) | (wordAt(output, at) & ~written);
            std::memcpy(static_cast<std::byte *>(output) + at * sizeof result, &result, sizeof result);
        }
    }

    static Functions functions() { return {scalar, vector}; }
};

uint32_t lookUp3(uint32_t a, uint32_t b, uint32_t c, uint32_t table)
{
    const auto entry = [&](unsigned index) { return 0 - (table >> index & 1); };
    const auto choose = [](uint32_t by, uint32_t set, uint32_t clear) { return (by & set) | (~by & clear); };
    const auto byC = [&](unsigned index) { return choose(c, entry(index + 1), entry(index)); };
    return choose(a, choose(b, byC(6), byC(4)), choose(b, byC(2), byC(0)));
}

template <class T>
T shiftLeft(T a, uint32_t count)
{
    const Lane<T> by = count;
    const Lane<T> shifted = Lane<T>(a) << by % bitsOf<Lane<T>>;
    return T(by < bitsOf<T> ? shifted : 0);
}

template <class T>
T shiftRight(T a, uint32_t count)
{
    const Lane<T> by = count;
    if constexpr (std::is_signed_v<T>) {
        return T(a >> (by < bitsOf<T> ? by : bitsOf<T> - 1));
    } else {
        const Lane<T> shifted = Lane<T>(a) >> by % bitsOf<Lane<T>>;
        return T(by < bitsOf<T> ? shifted : 0);
    }
}

template <bool left, bool clamps>
uint32_t funnelShift(uint32_t low, uint32_t high, uint32_t count)
{
    const uint32_t by = clamps ? std::min(count, 32u) : count & 31;
    return left ? shiftLeft(high, by) | shiftRight(low, 32 - by) : shiftRight(low, by) | shiftLeft(high, 32 - by);
}

template <class T>
T lowMask(uint32_t length)
{
    return ~shiftLeft(~T{0}, length);
}

/// By halving, since few processors count bits in vectors.
template <class T>
uint32_t countOnes(T a)
{
    if constexpr (sizeof(T) == 8) {
        return countOnes(uint32_t(a)) + countOnes(uint32_t(a >> 32));
    } else {
        a -= a >> 1 & 0x55555555;
        a = (a & 0x33333333) + (a >> 2 & 0x33333333);
        a = (a + (a >> 4)) & 0x0F0F0F0F;
        a += a >> 8;
        return (a + (a >> 16)) & 63;
    }
}

template <class T>
uint32_t leadingZeros(T a)
{
    a |= a >> 1;
    a |= a >> 2;
    a |= a >> 4;
    a |= a >> 8;
    a |= a >> 16;
    a |= a >> bitsOf<T> / 2;
    return countOnes(T(~a));
}

template <class T, bool asShift>
uint32_t findHighest(T a)
{
    const uint32_t zeros = leadingZeros(Lane<T>(a < 0 ? ~a : a));
    return zeros == bitsOf<T> ? ~0u : asShift ? zeros : bitsOf<T> - 1 - zeros;
}

template <class T>
T reverse(T a)
{
    const auto swap = [&](unsigned by) {
        const T mask = ~T{0} / ((T{1} << by) + 1);
        a = (a >> by & mask) | (a & mask) << by;
    };
    swap(1);
    swap(2);
    swap(4);
    swap(8);
    swap(16);
    if constexpr (sizeof(T) == 8)
        swap(32);
    return a;
}

uint32_t findNth(uint32_t mask, uint32_t base, int32_t offset)
{
    if (offset == 0)
        return base < 32 && mask >> base & 1 ? base : ~0u;
    const int step = offset > 0 ? 1 : -1;
    for (uint32_t at = base; at < 32; at += step)
        if (mask >> at & 1 && (offset -= step) == 0)
            return at;
    return ~0u;
}

template <class T>
T extractField(T a, uint32_t position, uint32_t length)
{
    const uint32_t bits = length & 0xFF;
    const auto mask = lowMask<Lane<T>>(bits);
    const auto shifted = Lane<T>(shiftRight(a, position & 0xFF));
    if constexpr (std::is_signed_v<T>)
        return T(shifted & (mask ^ mask >> 1) ? shifted | ~mask : shifted & mask);
    else
        return shifted & mask;
}

template <class T>
T insertField(T field, T base, uint32_t position, uint32_t length)
{
    const T mask = shiftLeft(lowMask<T>(length & 0xFF), position & 0xFF);
    return (base & ~mask) | (shiftLeft(field, position & 0xFF) & mask);
}

template <class T, bool clamps>
T extend(T a, uint32_t length)
{
    return extractField(a, 0, clamps ? std::min(length, 32u) : length & 31);
}

template <bool clamps>
uint32_t bitMask(uint32_t position, uint32_t length)
{
    return shiftLeft(lowMask<uint32_t>(clamps ? length : length & 31), clamps ? position : position & 31);
}

uint32_t permute(uint32_t a, uint32_t b, uint32_t selectors)
{
    const auto byteAt = [&](unsigned index) {
        const uint32_t selector = selectors >> index * 4;
        const auto top = int32_t((selector & 4 ? b : a) << (~selector & 3) * 8);
        return uint32_t(selector & 8 ? top >> 31 : top) >> 24 << index * 8;
    };
    return byteAt(0) | byteAt(1) | byteAt(2) | byteAt(3);
}

uint32_t permuteByMode(uint32_t a, uint32_t b, uint32_t c, Modes modes)
{
    static constexpr uint16_t selectors[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, // f4e
        {0x5670, 0x6701, 0x7012, 0x0123}, // b4e
        {0x0000, 0x1111, 0x2222, 0x3333}, // rc8
        {0x3210, 0x3211, 0x3222, 0x3333}, // ecl
        {0x0000, 0x1110, 0x2210, 0x3210}, // ecr
        {0x1010, 0x3232, 0x1010, 0x3232}, // rc16
    };
    return permute(a, b, selectors[modes.bits][c & 3]);
}

template <class T, unsigned bits>
T packPair(uint32_t low, uint32_t high)
{
    return (low & lowMask<T>(bits)) | (high & lowMask<T>(bits)) << bits;
}

template <class T, unsigned bits>
T packFour(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return packPair<T, 2 * bits>(packPair<uint32_t, bits>(a, b), packPair<uint32_t, bits>(c, d));
}

template <class T>
uint32_t unpackOne(T a, Modes modes)
{
    return uint32_t(a >> (modes.bits & 0xFF)) & lowMask<uint32_t>(modes.bits >> 8);
}

template <unsigned count>
void unpackAll(uint64_t *outputs, const uint64_t *inputs, uint32_t bits)
{
    const uint64_t whole = *inputs;
    for (unsigned part = 0; part < count; ++part)
        outputs[part] = unpackOne(whole, {bits << 8 | part * bits});
}

Decoded decodeMove(Form &form, Type type)
{
    const size_t count = std::max(form.valueCount(0), form.valueCount(1));
    if ((count != 2 && count != 4) || type < Type::B16 || type > Type::B64 || ptx::byteSize(type) < count)
        return {};
    const Type part = Type(uint8_t(type) - count / 2);
    if (form.valueCount(0) > 1)
        return Operation{{std::vector(count, part), {type}},
                         count == 2 ? unpackAll<2> : unpackAll<4>,
                         nullptr,
                         ptx::byteSize(part) * 8};
    if (count == 4)
        return operation(type == Type::B64 ? vectorised<packFour<uint64_t, 16>>() : vectorised<packFour<uint32_t, 8>>(),
                         type, {part, part, part, part});
    return operation(type == Type::B64   ? vectorised<packPair<uint64_t, 32>>()
                     : type == Type::B32 ? vectorised<packPair<uint32_t, 16>>()
                                         : scalar<packPair<uint32_t, 8>>(),
                     type, {part, part});
}

/// `unpack.lo.b32.b64` and the like are no PTX: each stands for one half of an unpacking `mov`.
Decoded decodeUnpack(Form &form)
{
    const Type whole = form.type(1);
    const uint32_t bits = ptx::byteSize(whole) * 4;
    const uint32_t variant = bits << 8 | (form.takeOneOf({"lo", "hi"}) == 1 ? bits : 0);
    return operation(whole == Type::B64 ? vectorisedFor<unpackOne<uint64_t>, 0x2000, 0x2020>(variant)
                                        : vectorisedFor<unpackOne<uint32_t>, 0x1000, 0x1010>(variant),
                     form.type(0), {whole});
}

Decoded decodeLogic(Form &form, Type type)
{
    const auto bitwise = [&](Functions ofPredicates, auto pick) {
        const Functions functions = type == Type::Pred ? ofPredicates : forInteger(type, pick);
        return form.is("not") ? operation(functions, type, {type}) : operation(functions, type, {type, type});
    };
    if (form.is("and"))
        return bitwise(PredicateLogic<bitAnd<uint64_t>>::functions(),
                       []<class T>(T) { return hot<bitAnd<std::make_unsigned_t<T>>>(); });
    if (form.is("or"))
        return bitwise(PredicateLogic<bitOr<uint64_t>>::functions(),
                       []<class T>(T) { return hot<bitOr<std::make_unsigned_t<T>>>(); });
    if (form.is("xor"))
        return bitwise(PredicateLogic<bitXor<uint64_t>>::functions(),
                       []<class T>(T) { return hot<bitXor<std::make_unsigned_t<T>>>(); });
    if (form.is("not"))
        return bitwise(PredicateLogic<bitNot<uint64_t>>::functions(),
                       []<class T>(T) { return vectorised<bitNot<std::make_unsigned_t<T>>>(); });
    if (form.is("cnot"))
        return operation(forInteger(type, []<class T>(T) { return scalar<isZero<T>>(); }), type, {type});
    if (form.is("shl"))
        return operation(forInteger(type, []<class T>(T) { return hot<shiftLeft<std::make_unsigned_t<T>>>(); }), type,
                         {type, Type::U32});
    if (form.is("shr"))
        return operation(forInteger(type, []<class T>(T) { return hot<shiftRight<T>>(); }), type, {type, Type::U32});
    return {};
}

template <class T>
Decoded decodeFields(Form &form, Type type)
{
    if (form.is("popc"))
        return operation(vectorised<countOnes<Lane<T>>>(), Type::U32, {type});
    if (form.is("clz"))
        return operation(vectorised<leadingZeros<Lane<T>>>(), Type::U32, {type});
    if (form.is("brev"))
        return operation(vectorised<reverse<Lane<T>>>(), type, {type});
    if (form.is("bfind")) {
        const bool asShift = form.take("shiftamt");
        if constexpr (std::is_same_v<T, uint32_t>)
            return operation(asShift ? vectorised<findHighest<T, true>>() : vectorised<findHighest<T, false>>(),
                             Type::U32, {type});
        else
            return operation(asShift ? scalar<findHighest<T, true>>() : scalar<findHighest<T, false>>(), Type::U32,
                             {type});
    }
    if (form.is("bfe"))
        return operation(vectorised<extractField<T>>(), type, {type, Type::U32, Type::U32});
    if (form.is("bfi"))
        return operation(vectorised<insertField<Lane<T>>>(), type, {type, type, Type::U32, Type::U32});
    if constexpr (sizeof(T) == 4) {
        if (form.is("lop3"))
            return operation(vectorised<lookUp3>(), type, {type, type, type, type});
        if (form.is("fns"))
            return operation(scalar<findNth>(), type, {type, Type::U32, Type::S32});
        if (form.is("prmt")) {
            const int mode = form.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
            return operation(mode < 0 ? vectorised<permute>() : scalar<permuteByMode>(mode), type, {type, type, type});
        }
        const bool clamps = form.takeOneOf({"wrap", "clamp"}) == 1;
        if (form.is("szext"))
            return operation(clamps ? scalar<extend<T, true>>() : scalar<extend<T, false>>(), type, {type, Type::U32});
        if (form.is("bmsk"))
            return operation(clamps ? scalar<bitMask<true>>() : scalar<bitMask<false>>(), type, {type, type});
        if (form.is("shf")) {
            static constexpr std::array pick = {
                vectorised<funnelShift<false, false>>, vectorised<funnelShift<false, true>>,
                vectorised<funnelShift<true, false>>, vectorised<funnelShift<true, true>>};
            return operation(pick[(form.takeOneOf({"r", "l"}) == 1) * 2 + clamps](), type, {type, type, Type::U32});
        }
    }
    return {};
}

} // namespace

Decoded decodeBits(Form &form)
{
    const Type type = form.type();
    if (form.is("mov"))
        return decodeMove(form, type);
    if (form.is("unpack"))
        return decodeUnpack(form);
    if (Decoded logic = decodeLogic(form, type))
        return logic;
    switch (type) {
    case Type::B32:
    case Type::U32: return decodeFields<uint32_t>(form, type);
    case Type::B64:
    case Type::U64: return decodeFields<uint64_t>(form, type);
    case Type::S32: return decodeFields<int32_t>(form, type);
    case Type::S64: return decodeFields<int64_t>(form, type);
    default: return {};
    }
}

} // namespace wg::cpu::isa
