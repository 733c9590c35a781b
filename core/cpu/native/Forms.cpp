// The instructions that are one machine instruction, or a few. Their meaning is that in isa/, and a test holds every
// form to it bit for bit. Any other instruction ends a loop, and runs as its own pass over the lanes.

#include "core/cpu/native/Assembler.h"

#include <bit>
#include <string>
#include <unordered_map>

namespace wg::cpu::native {
namespace {

using Table = std::unordered_map<std::string, Form>;
using Emit = decltype(Form::emit);
using Code = Xbyak::CodeGenerator;
using In = const Operands &;

constexpr uint32_t wordSign = 1U << 31;
constexpr uint32_t gpuNan = 0x7FFFFFFF;
constexpr uint32_t floatOne = 0x3F800000;
constexpr uint8_t realsUnordered = 3;
constexpr Width word = Width::Word;
constexpr Width doubleWord = Width::DoubleWord;

/// In `spellings`, "{a,b}" stands for a and for b.
void define(Table &table, const std::string &spellings, const Emit &emit, unsigned traits = Form::Plain)
{
    const size_t open = spellings.find('{');
    if (open == std::string::npos) {
        table[spellings] = {emit, traits};
        return;
    }
    const size_t close = spellings.find('}');
    for (size_t start = open + 1, end = 0; start <= close; start = end + 1) {
        end = spellings.find_first_of(",}", start);
        define(table, spellings.substr(0, open) + spellings.substr(start, end - start) + spellings.substr(close + 1),
               emit, traits);
    }
}

// Xbyak's instructions differ in their parameters' types, and some are overloaded, so they cannot be passed as
// pointers.
#define BINARY(instruction) [](In o) { o.code.instruction(o.d, o.a, o.b); }
#define UNARY(instruction) [](In o) { o.code.instruction(o.d, o.a); }

Emit withWord(void (Code::*instruction)(const Vector &, const Xbyak::Operand &, const Xbyak::Operand &), uint32_t value)
{
    return [=](In o) { (o.code.*instruction)(o.d, o.a, o.code.words(value)); };
}

/// The 64-bit product of the 32-bit inputs, in the first scratch vector.
Vector wideProduct(In o, bool isSigned)
{
    const Vector a = o.code.scratch(0, doubleWord);
    const Vector b = o.code.scratch(1, doubleWord);
    o.code.vpmovzxdq(a, o.a);
    o.code.vpmovzxdq(b, o.b);
    isSigned ? o.code.vpmuldq(a, a, b) : o.code.vpmuludq(a, a, b);
    return a;
}

void highProduct(In o, bool isSigned)
{
    Assembler &code = o.code;
    const Vector odd = code.scratch(0, word);
    const Vector even = code.scratch(1, word);
    code.vpsrlq(odd, o.a, 32);
    code.vpsrlq(even, o.b, 32);
    isSigned ? code.vpmuldq(odd, odd, even) : code.vpmuludq(odd, odd, even);
    isSigned ? code.vpmuldq(even, o.a, o.b) : code.vpmuludq(even, o.a, o.b);
    code.vpsrlq(even, even, 32);
    code.vandps(odd, odd, code.doubleWords(0xFFFFFFFF00000000));
    code.vorps(o.d, odd, even);
}

Vector wideCount(In o)
{
    o.code.vpmovzxdq(o.code.scratch(0, doubleWord), o.b);
    return o.code.scratch(0, doubleWord);
}

void defineIntegers(Table &table)
{
    define(table, "add.{s,u}32", BINARY(vpaddd));
    define(table, "add.{s,u}64", BINARY(vpaddq));
    define(table, "sub.{s,u}32", BINARY(vpsubd));
    define(table, "sub.{s,u}64", BINARY(vpsubq));
    define(table, "mul.lo.{s,u}32", BINARY(vpmulld));
    define(table, "mul.lo.{s,u}64", BINARY(vpmullq), Form::NeedsAvx512);
    define(table, "mad.lo.{s,u}32", [](In o) {
        o.code.vpmulld(o.code.scratch(0, word), o.a, o.b);
        o.code.vpaddd(o.d, o.code.scratch(0, word), o.c);
    });
    for (const auto &[type, isSigned] : {std::pair<std::string, bool>{"s32", true}, {"u32", false}}) {
        define(table, "mul.hi." + type, [sign = isSigned](In o) { highProduct(o, sign); });
        define(table, "mul.wide." + type, [sign = isSigned](In o) { o.code.copy(o.d, wideProduct(o, sign)); });
        define(table, "mad.wide." + type, [sign = isSigned](In o) { o.code.vpaddq(o.d, wideProduct(o, sign), o.c); });
    }
    define(table, "neg.s32", [](In o) {
        o.code.vxorps(o.d, o.a, o.code.words(~0U));
        o.code.vpsubd(o.d, o.d, o.code.words(~0U));
    });
    define(table, "abs.s32", UNARY(vpabsd));
    define(table, "min.s32", BINARY(vpminsd));
    define(table, "min.u32", BINARY(vpminud));
    define(table, "max.s32", BINARY(vpmaxsd));
    define(table, "max.u32", BINARY(vpmaxud));
    define(table, "and.{b32,b64,pred}", BINARY(vandps));
    define(table, "or.{b32,b64,pred}", BINARY(vorps));
    define(table, "xor.{b32,b64,pred}", BINARY(vxorps));
    define(table, "not.{b32,b64,pred}", withWord(&Code::vxorps, ~0U));
    define(table, "shl.b32", BINARY(vpsllvd));
    define(table, "shr.{u,b}32", BINARY(vpsrlvd));
    define(table, "shr.s32", BINARY(vpsravd));
    define(table, "shl.b64", [](In o) { o.code.vpsllvq(o.d, o.a, wideCount(o)); });
    define(table, "shr.{u,b}64", [](In o) { o.code.vpsrlvq(o.d, o.a, wideCount(o)); });
    define(
        table, "shr.s64", [](In o) { o.code.vpsravq(o.d, o.a, wideCount(o)); }, Form::NeedsAvx512);
    define(
        table, "selp.{b,s,u,f}32", [](In o) { o.code.select(o.d, o.c, o.a, o.b, word); }, Form::TakesMask);
    define(
        table, "selp.{b,s,u,f}64", [](In o) { o.code.select(o.d, o.c, o.a, o.b, doubleWord); }, Form::TakesMask);
}

void defineComparisons(Table &table)
{
    using Order = Assembler::Order;
    static constexpr std::pair<const char *, Order> orders[] = {{"eq", Order::Equal},   {"ne", Order::NotEqual},
                                                                {"lt", Order::Less},    {"le", Order::LessOrEqual},
                                                                {"gt", Order::Greater}, {"ge", Order::GreaterOrEqual}};
    static constexpr std::pair<const char *, uint8_t> conditions[] = {
        {"eq", 0x00},  {"ne", 0x0C},  {"lt", 0x11},  {"le", 0x12},           {"gt", 0x1E},
        {"ge", 0x1D},  {"equ", 0x08}, {"neu", 0x04}, {"ltu", 0x19},          {"leu", 0x1A},
        {"gtu", 0x16}, {"geu", 0x15}, {"num", 0x07}, {"nan", realsUnordered}};
    for (const Width width : {word, doubleWord}) {
        const auto spelling = [&](const std::string &test, const char *kind) {
            return "setp." + test + kind + (width == word ? "32" : "64");
        };
        for (const auto &[name, order] : orders) {
            const bool isEquality = order == Order::Equal || order == Order::NotEqual;
            for (const bool isSigned : {false, true})
                define(
                    table,
                    spelling(name, isSigned     ? ".s"
                                   : isEquality ? ".{u,b}"
                                                : ".u"),
                    [=, order = order](In o) { o.code.compareIntegers(o.d, o.a, o.b, order, isSigned, width); },
                    Form::MakesMask);
        }
        for (const auto &[name, condition] : conditions)
            define(
                table, spelling(name, ".f"),
                [width, condition = condition](In o) { o.code.compareReals(o.d, o.a, o.b, condition, width); },
                Form::IgnoresNanBits | Form::MakesMask);
    }
}

using Fused = void (Code::*)(const Vector &, const Vector &, const Xbyak::Operand &);

/// A fused instruction overwrites an input: a factor in its 213 form, and the addend in its 231 form.
Emit fused(Fused overFactor, Fused overAddend)
{
    return [=](In o) {
        if (o.d.getIdx() == o.a.getIdx()) {
            (o.code.*overFactor)(o.d, o.b, o.c);
        } else if (o.d.getIdx() == o.b.getIdx()) {
            (o.code.*overFactor)(o.d, o.a, o.c);
        } else {
            o.code.copy(o.d, o.c);
            (o.code.*overAddend)(o.d, o.a, o.b);
        }
    };
}

/// A NaN yields to a number, and -0 is below +0.
void extremeFloat(In o, bool isMax)
{
    Assembler &code = o.code;
    const Vector a = code.scratch(0, word);
    const Vector b = code.scratch(1, word);
    code.compareReals(a, o.a, o.a, realsUnordered, word);
    code.select(a, a, o.b, o.a, word);
    code.compareReals(b, o.b, o.b, realsUnordered, word);
    code.select(b, b, o.a, o.b, word);
    isMax ? code.vmaxps(o.d, a, b) : code.vminps(o.d, a, b);
    isMax ? code.vmaxps(a, b, a) : code.vminps(a, b, a);
    isMax ? code.vandps(o.d, o.d, a) : code.vorps(o.d, o.d, a);
    // Mixing the bits of two NaNs need not give one.
    code.compareReals(b, b, b, realsUnordered, word);
    code.vorps(o.d, o.d, b);
}

void reciprocalOf(In o, const Vector &divisor)
{
    o.code.vmovups(o.code.scratch(1, word), o.code.words(floatOne));
    o.code.vdivps(o.d, o.code.scratch(1, word), divisor);
}

/// A double NaN keeps its sign, and is quietened.
Emit changingSign(void (Code::*instruction)(const Vector &, const Xbyak::Operand &, const Xbyak::Operand &),
                  uint64_t mask)
{
    return [=](In o) {
        const Vector isNan = o.code.scratch(0, doubleWord);
        const Vector quiet = o.code.scratch(1, doubleWord);
        o.code.hasAvx512 ? o.code.vcmppd(o.code.k2, o.a, o.a, realsUnordered)
                         : o.code.vcmppd(isNan, o.a, o.a, realsUnordered);
        o.code.vorps(quiet, o.a, o.code.doubleWords(uint64_t{1} << 51));
        (o.code.*instruction)(o.d, o.a, o.code.doubleWords(mask));
        o.code.hasAvx512 ? o.code.vblendmpd(o.d | o.code.k2, o.d, quiet) : o.code.vblendvpd(o.d, o.d, quiet, isNan);
    };
}

void defineReals(Table &table)
{
    constexpr unsigned rounded = Form::OddNans | Form::IgnoresNanBits;
    define(table, "add{,.rn}.f32", BINARY(vaddps), rounded);
    define(table, "sub{,.rn}.f32", BINARY(vsubps), rounded);
    define(table, "mul{,.rn}.f32", BINARY(vmulps), rounded);
    define(table, "div.{rn,full}.f32", BINARY(vdivps), rounded);
    define(table, "sqrt.{rn,approx}.f32", UNARY(vsqrtps), rounded);
    define(
        table, "rcp.{rn,approx}.f32", [](In o) { reciprocalOf(o, o.a); }, rounded);
    define(
        table, "rsqrt.approx.f32",
        [](In o) {
            o.code.vsqrtps(o.code.scratch(0, word), o.a);
            reciprocalOf(o, o.code.scratch(0, word));
        },
        rounded);
    define(table, "fma.rn.f32", fused(&Code::vfmadd213ps, &Code::vfmadd231ps), rounded);
    define(table, "fma.rn.negproduct.f32", fused(&Code::vfnmadd213ps, &Code::vfnmadd231ps), rounded);
    define(table, "fma.rn.negaddend.f32", fused(&Code::vfmsub213ps, &Code::vfmsub231ps), rounded);
    define(
        table, "fma.rm.f32",
        [nearest = fused(&Code::vfmadd213ps, &Code::vfmadd231ps)](In o) {
            // Only whole 512-bit registers can be given a rounding of their own.
            const auto whole = [](const Vector &part) { return Xbyak::Zmm(part.getIdx()); };
            nearest({o.code, whole(o.d), whole(o.a), whole(o.b), whole(o.c)});
            // Xbyak 6.68 cannot encode that for a fused instruction, so it goes into the EVEX prefix's last byte by
            // hand.
            constexpr uint8_t roundDown = 0b0011'0000;
            const size_t prefixEnd = o.code.getSize() - 3;
            o.code.rewrite(prefixEnd, (o.code.getCode()[prefixEnd] & 0b1000'1111) | roundDown, 1);
        },
        rounded | Form::NeedsAvx512);
    define(table, "neg.f32", withWord(&Code::vxorps, wordSign), rounded);
    define(table, "abs.f32", withWord(&Code::vandps, ~wordSign), rounded);
    define(
        table, "min.f32", [](In o) { extremeFloat(o, false); }, rounded);
    define(
        table, "max.f32", [](In o) { extremeFloat(o, true); }, rounded);
    define(table, "copysign.f32", [](In o) {
        o.code.vandps(o.code.scratch(0, word), o.a, o.code.words(wordSign));
        o.code.vandps(o.d, o.b, o.code.words(~wordSign));
        o.code.vorps(o.d, o.d, o.code.scratch(0, word));
    });
    define(
        table, "nan",
        [](In o) {
            Assembler &code = o.code;
            if (code.hasAvx512) {
                code.vcmpps(code.k2, o.a, o.a, realsUnordered);
                code.vblendmps(o.d | code.k2, o.a, code.words(gpuNan));
            } else {
                code.vcmpps(code.scratch(0, word), o.a, o.a, realsUnordered);
                code.vblendvps(o.d, o.a, code.words(gpuNan), code.scratch(0, word));
            }
        },
        Form::IgnoresNanBits);
    define(table, "copy", [](In o) { o.code.copy(o.d, o.a); });

    define(table, "add{,.rn}.f64", BINARY(vaddpd));
    define(table, "sub{,.rn}.f64", BINARY(vsubpd));
    define(table, "mul{,.rn}.f64", BINARY(vmulpd));
    define(table, "div.rn.f64", BINARY(vdivpd));
    define(table, "sqrt.rn.f64", UNARY(vsqrtpd));
    define(table, "fma.rn.f64", fused(&Code::vfmadd213pd, &Code::vfmadd231pd));
    define(table, "fma.rn.negproduct.f64", fused(&Code::vfnmadd213pd, &Code::vfnmadd231pd));
    define(table, "fma.rn.negaddend.f64", fused(&Code::vfmsub213pd, &Code::vfmsub231pd));
    define(table, "neg.f64", changingSign(&Code::vxorps, uint64_t{1} << 63));
    define(table, "abs.f64", changingSign(&Code::vandps, ~uint64_t{0} >> 1));
}

/// The processor gives the least integer for whatever does not fit. A GPU saturates, and gives 0 for a NaN.
void integerOfFloat(In o, uint8_t direction)
{
    constexpr uint32_t twoToThe31 = 0x4F000000;
    constexpr uint8_t toNearest = 0;
    constexpr uint8_t towardZero = 3;
    Assembler &code = o.code;
    const Vector tooLarge = code.hasAvx512 ? Vector(Xbyak::Operand::OPMASK, 2) : code.scratch(0, word);
    const Vector isNumber = code.hasAvx512 ? Vector(Xbyak::Operand::OPMASK, 3) : code.scratch(1, word);
    code.compareReals(tooLarge, o.a, code.words(twoToThe31), 0x1D, word);
    code.compareReals(isNumber, o.a, o.a, 0x07, word);
    const bool roundsItself = direction == toNearest || direction == towardZero;
    if (!roundsItself)
        code.round(o.d, o.a, direction, word);
    const Vector result = code.hasAvx512 ? o.d | code.k3 | code.T_z : o.d;
    direction == toNearest ? code.vcvtps2dq(result, o.a) : code.vcvttps2dq(result, roundsItself ? o.a : o.d);
    if (code.hasAvx512) {
        code.vblendmps(o.d | code.k2, o.d, code.words(INT32_MAX));
    } else {
        code.vxorps(o.d, o.d, tooLarge);
        code.vandps(o.d, o.d, isNumber);
    }
}

/// Both a GPU and the processor give the least integer for a double that is too small, or a NaN.
Vector atMostLargestInteger(In o)
{
    constexpr uint64_t largest = std::bit_cast<uint64_t>(double{INT32_MAX});
    const Vector limited = o.code.scratch(0, doubleWord);
    o.code.vmovups(limited, o.code.doubleWords(largest));
    o.code.vminpd(limited, limited, o.a);
    return limited;
}

void floatOfUnsigned(In o)
{
    constexpr uint32_t twoToThe16 = 0x47800000;
    Assembler &code = o.code;
    if (code.hasAvx512) {
        code.vcvtudq2ps(o.d, o.a);
        return;
    }
    // Each half converts exactly, and their sum rounds once.
    const Vector high = code.scratch(0, word);
    code.vpsrld(high, o.a, 16);
    code.vandps(o.d, o.a, code.words(0xFFFF));
    code.vcvtdq2ps(high, high);
    code.vcvtdq2ps(o.d, o.d);
    code.vfmadd231ps(o.d, high, code.words(twoToThe16));
}

void defineConversions(Table &table)
{
    define(table, "cvt.{s,u}64.s32", UNARY(vpmovsxdq));
    define(table, "cvt.{s,u}64.u32", UNARY(vpmovzxdq));
    define(table, "{cvt.u32.u64,cvt.s32.s64,unpack.lo.b32.b64}", [](In o) { o.code.narrow(o.d, o.a); });
    define(table, "unpack.hi.b32.b64", [](In o) {
        o.code.vpsrlq(o.code.scratch(0, doubleWord), o.a, 32);
        o.code.narrow(o.d, o.code.scratch(0, doubleWord));
    });
    define(table, "cvt.{u32.u16,u16.u32}", withWord(&Code::vandps, 0xFFFF));
    define(table, "cvt.u32.u8", withWord(&Code::vandps, 0xFF));
    define(table, "cvt.rn.f32.s32", UNARY(vcvtdq2ps));
    define(table, "cvt.rn.f32.u32", floatOfUnsigned);
    define(table, "cvt.rn.f32.u16", [](In o) {
        o.code.vandps(o.d, o.a, o.code.words(0xFFFF));
        o.code.vcvtdq2ps(o.d, o.d);
    });
    define(
        table, "cvt.rzi.u32.f32",
        [](In o) {
            o.code.vmaxps(o.d, o.a, o.code.words(0));
            o.code.vcvttps2udq(o.d, o.d);
        },
        Form::IgnoresNanBits | Form::NeedsAvx512);
    define(table, "cvt.rn.f64.s32", UNARY(vcvtdq2pd));
    define(table, "cvt.rni.s32.f64", [](In o) { o.code.vcvtpd2dq(o.d, atMostLargestInteger(o)); });
    define(table, "cvt.rzi.s32.f64", [](In o) { o.code.vcvttpd2dq(o.d, atMostLargestInteger(o)); });
    define(table, "cvt.f64.f32", UNARY(vcvtps2pd));
    define(table, "cvt.rn.f32.f64", UNARY(vcvtpd2ps));
    define(
        table, "cvt.sat.f32.f32",
        [](In o) {
            o.code.vmaxps(o.d, o.a, o.code.words(0));
            o.code.vminps(o.d, o.d, o.code.words(floatOne));
        },
        Form::IgnoresNanBits);
    for (const auto &[name, direction] :
         {std::pair<std::string, uint8_t>{"rni", 0}, {"rmi", 1}, {"rpi", 2}, {"rzi", 3}}) {
        define(
            table, "cvt." + name + ".s32.f32", [way = direction](In o) { integerOfFloat(o, way); },
            Form::IgnoresNanBits);
        define(
            table, "cvt." + name + ".f32.f32", [way = direction](In o) { o.code.round(o.d, o.a, way, word); },
            Form::OddNans | Form::IgnoresNanBits);
        define(table, "cvt." + name + ".f64.f64", [way = direction](In o) { o.code.round(o.d, o.a, way, doubleWord); });
    }
}

#undef BINARY
#undef UNARY

const Table &forms()
{
    static const Table table = [] {
        Table all;
        defineIntegers(all);
        defineComparisons(all);
        defineReals(all);
        defineConversions(all);
        return all;
    }();
    return table;
}

} // namespace

const Form *findForm(std::string_view spelling, Target target)
{
    const auto found = forms().find(std::string(spelling));
    const bool isOffered =
        found != forms().end() && (target == Target::Avx512 || !(found->second.traits & Form::NeedsAvx512));
    return isOffered ? &found->second : nullptr;
}

std::vector<std::string> formSpellings()
{
    std::vector<std::string> spellings;
    for (const auto &[spelling, form] : forms())
        spellings.push_back(spelling);
    return spellings;
}

bool makesOddNans(const Form &form)
{
    return form.traits & Form::OddNans;
}

bool ignoresNanBits(const Form &form)
{
    return form.traits & Form::IgnoresNanBits;
}

} // namespace wg::cpu::native
