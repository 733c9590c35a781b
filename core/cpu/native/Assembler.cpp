#include "core/cpu/native/Assembler.h"

#include "core/cpu/isa/Target.h"

#include <hwy/detect_targets.h>

#include <cstring>

namespace wg::cpu::native {
namespace {

constexpr size_t widestVectorBytes = 64;

Vector vectorOfBytes(unsigned index, unsigned bytes)
{
    return {bytes == 64 ? Xbyak::Operand::ZMM : bytes == 32 ? Xbyak::Operand::YMM : Xbyak::Operand::XMM, int(index)};
}

} // namespace

Target currentTarget()
{
    const int64_t target = HWY_ARCH_X86_64 ? isa::dispatchedTarget() : 0;
    return target == HWY_AVX3 ? Target::Avx512 : target == HWY_AVX2 ? Target::Avx2 : Target::None;
}

Assembler::Assembler(Target target, unsigned lanes, size_t scalarCount, std::span<uint8_t> text)
    : CodeGenerator(text.size(), text.data()), hasAvx512(target == Target::Avx512), lanes(lanes),
      m_data(scalarCount * sizeof(uint64_t))
{}

Vector Assembler::vector(unsigned index, Width width) const
{
    return vectorOfBytes(index, lanes * (width == Width::DoubleWord ? 8 : 4));
}

int32_t Assembler::reserve(size_t bytes, const void *contents)
{
    const size_t offset = roundUp(m_data.size(), widestVectorBytes);
    m_data.resize(offset + bytes);
    if (contents)
        std::memcpy(&m_data[offset], contents, bytes);
    return int32_t(offset);
}

Xbyak::Address Assembler::pointer(const void *address)
{
    const auto [place, isNew] = m_pointers.try_emplace(address);
    if (isNew)
        place->second = reserve(sizeof address, &address);
    return ptr[dataBase + place->second];
}

Xbyak::Address Assembler::doubleWords(uint64_t value)
{
    std::array<uint64_t, chunkLanes / 2> values{};
    values.fill(value);
    return words(std::bit_cast<Words>(values));
}

Xbyak::Address Assembler::words(const Words &values)
{
    const auto [constant, isNew] = m_constants.try_emplace(values);
    if (isNew)
        constant->second = reserve(sizeof values, values.data());
    return ptr[dataBase + constant->second];
}

void Assembler::copy(const Vector &to, const Vector &from)
{
    if (to.getIdx() != from.getIdx())
        vmovaps(to, from);
}

void Assembler::select(const Vector &to, const Vector &predicate, const Vector &ifSet, const Vector &ifClear,
                       Width width)
{
    if (predicate.isOPMASK()) {
        width == Width::Word ? vblendmps(to | maskFor(predicate), ifClear, ifSet)
                             : vblendmpd(to | maskFor(predicate), ifClear, ifSet);
    } else if (width == Width::DoubleWord && hasAvx512) {
        vpmovd2m(k2, predicate);
        vblendmpd(to | k2, ifClear, ifSet);
    } else if (width == Width::DoubleWord) {
        vpmovsxdq(scratch(1, width), predicate);
        vblendvpd(to, ifClear, ifSet, scratch(1, width));
    } else if (!hasAvx512) {
        vblendvps(to, ifClear, ifSet, predicate);
    } else if (to.getIdx() == ifSet.getIdx()) {
        vpternlogd(to, predicate, ifClear, 0xE2);
    } else if (to.getIdx() == ifClear.getIdx()) {
        vpternlogd(to, predicate, ifSet, 0xB8);
    } else {
        copy(to, predicate);
        vpternlogd(to, ifSet, ifClear, 0xCA);
    }
}

void Assembler::compareReals(const Vector &to, const Vector &a, const Xbyak::Operand &b, uint8_t condition, Width width)
{
    if (hasAvx512) {
        width == Width::Word ? vcmpps(maskFor(to), a, b, condition) : vcmppd(maskFor(to), a, b, condition);
        if (!to.isOPMASK())
            vpmovm2d(to, k2);
    } else if (width == Width::Word) {
        vcmpps(to, a, b, condition);
    } else {
        vcmppd(scratch(0, width), a, b, condition);
        narrow(to, scratch(0, width));
    }
}

void Assembler::compareIntegers(const Vector &to, const Vector &a, const Vector &b, Order order, bool isSigned,
                                Width width)
{
    const bool isWide = width == Width::DoubleWord;
    if (hasAvx512) {
        const auto condition = uint8_t(order);
        const Xbyak::Opmask bits = maskFor(to);
        isWide ? (isSigned ? vpcmpq(bits, a, b, condition) : vpcmpuq(bits, a, b, condition))
               : (isSigned ? vpcmpd(bits, a, b, condition) : vpcmpud(bits, a, b, condition));
        if (!to.isOPMASK())
            vpmovm2d(to, bits);
        return;
    }
    // AVX2 has only == and a signed >.
    const Vector result = isWide ? scratch(0, width) : to;
    if (order == Order::Equal || order == Order::NotEqual) {
        isWide ? vpcmpeqq(result, a, b) : vpcmpeqd(result, a, b);
    } else {
        const bool swaps = order == Order::Less || order == Order::GreaterOrEqual;
        const auto ordered = [&](const Vector &value, unsigned which) {
            if (!isSigned)
                vxorps(scratch(which, width), value, isWide ? doubleWords(uint64_t{1} << 63) : words(1U << 31));
            return isSigned ? value : scratch(which, width);
        };
        const Vector left = ordered(swaps ? b : a, 0);
        const Vector right = ordered(swaps ? a : b, 1);
        isWide ? vpcmpgtq(result, left, right) : vpcmpgtd(result, left, right);
    }
    if (isWide)
        narrow(to, result);
    if (order == Order::NotEqual || order == Order::LessOrEqual || order == Order::GreaterOrEqual)
        vxorps(to, to, words(~0U));
}

void Assembler::round(const Vector &to, const Vector &from, uint8_t direction, Width width)
{
    if (hasAvx512)
        width == Width::Word ? vrndscaleps(to, from, direction) : vrndscalepd(to, from, direction);
    else
        width == Width::Word ? vroundps(to, from, direction) : vroundpd(to, from, direction);
}

void Assembler::narrow(const Vector &to, const Vector &from)
{
    if (hasAvx512) {
        vpmovqd(to, from);
        return;
    }
    const Xbyak::Ymm whole(to.getIdx());
    vpshufd(whole, from, 0b1000);
    vpermq(whole, whole, 0b1000);
}

void Assembler::predicateOfBits(const Vector &to)
{
    if (hasAvx512) {
        kmovw(k2, eax);
        vpmovm2d(to, k2);
        return;
    }
    const Xbyak::Address laneBits = words({1, 2, 4, 8, 16, 32, 64, 128});
    vmovd(Xbyak::Xmm(to.getIdx()), eax);
    vpbroadcastd(to, Xbyak::Xmm(to.getIdx()));
    vandps(to, to, laneBits);
    vpcmpeqd(to, to, laneBits);
}

void Assembler::bitsOfPredicate(const Vector &from)
{
    if (hasAvx512) {
        if (!from.isOPMASK())
            vpmovd2m(k2, from);
        kmovw(eax, maskFor(from));
    } else {
        vmovmskps(eax, from);
    }
}

} // namespace wg::cpu::native
