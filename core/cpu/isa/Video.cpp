#include "core/cpu/isa/Form.h"
#include "core/ptx/Module.h"

#include <algorithm>
#include <cstdlib>

namespace wg::cpu::isa {
namespace {

enum class VideoKind : uint32_t { Add, Subtract, Distance, Min, Max, Average, Set, ShiftLeft, ShiftRight };
enum class Secondary : uint32_t { None, Add, Min, Max };

/// The bit fields of a variant, read and written in the same order.
class Fields
{
public:
    explicit Fields(uint32_t bits = 0) : m_bits(bits) {}

    Fields &put(uint32_t value, unsigned width)
    {
        m_bits |= value << m_used;
        m_used += width;
        return *this;
    }

    uint32_t get(unsigned width)
    {
        m_used += width;
        return m_bits >> (m_used - width) & ((1u << width) - 1);
    }

    uint32_t bits() const { return m_bits; }

private:
    uint32_t m_bits;
    unsigned m_used = 0;
};

/// A byte, a half word or all of a register.
struct Part {
    unsigned shift;
    unsigned bits;

    /// 0 to 3 are b0 to b3, 4 and 5 are h0 and h1, and 6 is the word.
    static Part of(uint32_t code)
    {
        return code < 4 ? Part{code * 8, 8} : code < 6 ? Part{(code - 4) * 16, 16} : Part{0, 32};
    }

    int64_t read(uint64_t from, bool isSigned) const
    {
        const uint64_t top = from >> shift << (64 - bits);
        return isSigned ? int64_t(top) >> (64 - bits) : int64_t(top >> (64 - bits));
    }

    uint32_t merge(int64_t value, uint32_t into) const
    {
        const uint32_t mask = ~0u >> (32 - bits) << shift;
        return (uint32_t(value) << shift & mask) | (into & ~mask);
    }

    int64_t saturate(Int128 value, bool isSigned) const
    {
        const int64_t lowest = isSigned ? -(int64_t{1} << (bits - 1)) : 0;
        return int64_t(std::clamp<Int128>(value, lowest, lowest + (int64_t{1} << bits) - 1));
    }
};

uint32_t partCode(std::string_view selector)
{
    return selector.size() != 2 ? 6 : (selector[0] == 'h' ? 4 : 0) + (selector[1] - '0') % 4;
}

/// What all but `vmad` have. For `vset`, `detail` is the relations less, equal and greater as bits; for the others,
/// whether the result is signed, whether it saturates, and whether a shift wraps.
struct VideoCore {
    VideoKind kind;
    uint32_t detail;
    bool aSigned;
    bool bSigned;

    static VideoCore of(Fields &fields)
    {
        return {VideoKind(fields.get(4)), fields.get(3), fields.get(1) != 0, fields.get(1) != 0};
    }

    bool isSigned() const { return kind != VideoKind::Set && detail & 1; }

    int64_t compute(int64_t a, int64_t b, Part to) const
    {
        const int64_t count = detail & 4 ? b & 31 : std::min<int64_t>(b, 32);
        Int128 result = 0;
        switch (kind) {
        case VideoKind::Add: result = a + b; break;
        case VideoKind::Subtract: result = a - b; break;
        case VideoKind::Distance: result = std::abs(a - b); break;
        case VideoKind::Min: result = std::min(a, b); break;
        case VideoKind::Max: result = std::max(a, b); break;
        case VideoKind::Average: result = (a + b + (a + b >= 0)) >> 1; break;
        case VideoKind::ShiftLeft: result = Int128{a} << count; break;
        case VideoKind::ShiftRight: result = a >> count; break;
        case VideoKind::Set: return detail >> (a < b ? 0 : a == b ? 1 : 2) & 1;
        }
        return detail & 2 ? to.saturate(result, isSigned()) : int64_t(result);
    }
};

uint32_t videoScalar(uint32_t a, uint32_t b, uint32_t c, Modes modes)
{
    Fields fields(modes.bits);
    const VideoCore core = VideoCore::of(fields);
    const Part to = Part::of(fields.get(3));
    const int64_t x = Part::of(fields.get(3)).read(a, core.aSigned);
    const int64_t y = Part::of(fields.get(3)).read(b, core.bSigned);
    const int64_t result = core.compute(x, y, to);
    const int64_t other = Part::of(6).read(c, core.isSigned());
    switch (Secondary(fields.get(2))) {
    case Secondary::Add: return uint32_t(result) + c;
    case Secondary::Min: return uint32_t(std::min(result, other));
    case Secondary::Max: return uint32_t(std::max(result, other));
    default: return to.merge(result, c);
    }
}

uint32_t videoScalarOfTwo(uint32_t a, uint32_t b, Modes modes)
{
    return videoScalar(a, b, 0, modes);
}

template <unsigned bits>
uint32_t videoPacked(uint32_t a, uint32_t b, uint32_t c, Modes modes)
{
    Fields fields(modes.bits);
    const VideoCore core = VideoCore::of(fields);
    const bool accumulates = fields.get(1);
    for (Part part{0, bits}; part.shift < 32; part.shift += bits) {
        const int64_t result = core.compute(part.read(a, core.aSigned), part.read(b, core.bSigned), part);
        if (fields.get(1))
            c = accumulates ? c + uint32_t(result) : part.merge(result, c);
    }
    return c;
}

uint32_t videoMultiplyAdd(uint32_t a, uint32_t b, uint32_t c, Modes modes)
{
    Fields fields(modes.bits);
    const bool aSigned = fields.get(1);
    const bool bSigned = fields.get(1);
    const Int128 x = Part::of(fields.get(3)).read(a, aSigned);
    const Int128 y = Part::of(fields.get(3)).read(b, bSigned);
    const bool negatesProduct = fields.get(1);
    const bool negatesAddend = fields.get(1);
    const bool isSigned = aSigned || bSigned || negatesProduct || negatesAddend;
    const Part word = Part::of(6);
    const int64_t addend = word.read(c, isSigned);
    const uint32_t plusOne = fields.get(1);
    const Int128 sum = ((negatesProduct ? -x : x) * y + (negatesAddend ? -addend : addend) + plusOne) >> fields.get(4);
    return uint32_t(fields.get(1) ? word.saturate(sum, isSigned) : sum);
}

Functions decodeMultiplyAdd(Form &form)
{
    const std::vector<ptx::Operand> &operands = form.instruction().operands;
    const int scale = form.takeOneOf({"shr7", "shr15"});
    Fields fields;
    fields.put(ptx::isSigned(form.type(1)), 1).put(ptx::isSigned(form.type(2)), 1);
    fields.put(partCode(operands[1].name), 3).put(partCode(operands[2].name), 3);
    fields.put(operands[1].negated != operands[2].negated, 1).put(operands[3].negated, 1).put(form.take("po"), 1);
    fields.put(scale < 0 ? 0 : 7 + scale * 8, 4).put(form.take("sat"), 1);
    return scalar<videoMultiplyAdd>(fields.bits());
}

Fields decodeCore(Form &form, VideoKind kind)
{
    const bool compares = kind == VideoKind::Set;
    const uint32_t detail =
        compares ? form.takeOneOf({"lt", "eq", "le", "gt", "ne", "ge"}) + 1
                 : ptx::isSigned(form.type(0)) | form.take("sat") << 1 | (form.takeOneOf({"clamp", "wrap"}) == 1) << 2;
    Fields fields;
    fields.put(uint32_t(kind), 4).put(detail, 3);
    return fields.put(ptx::isSigned(form.type(1 - compares)), 1).put(ptx::isSigned(form.type(2 - compares)), 1);
}

} // namespace

Decoded decodeVideo(Form &form)
{
    static constexpr std::string_view names[] = {"vadd",  "vsub", "vabsdiff", "vmin", "vmax",
                                                 "vavrg", "vset", "vshl",     "vshr"};
    constexpr Type word = Type::B32;
    const std::vector<ptx::Operand> &operands = form.instruction().operands;
    if (form.is("vmad") && operands.size() == 4)
        return operation(decodeMultiplyAdd(form), word, {word, word, word});
    std::string_view name = form.instruction().opcode;
    const unsigned parts = name.ends_with('2') ? 2 : name.ends_with('4') ? 4 : 1;
    name.remove_suffix(parts > 1);
    const auto *found = std::ranges::find(names, name);
    if (found == std::end(names) || operands.size() < 3)
        return {};

    Fields fields = decodeCore(form, VideoKind(found - names));
    if (parts == 1) {
        fields.put(partCode(operands[0].name), 3).put(partCode(operands[1].name), 3).put(partCode(operands[2].name), 3);
        fields.put(form.takeOneOf({"add", "min", "max"}) + 1, 2);
        return operands.size() == 3 ? operation(scalar<videoScalarOfTwo>(fields.bits()), word, {word, word})
                                    : operation(scalar<videoScalar>(fields.bits()), word, {word, word, word});
    }
    // rewrite::expand takes the sources' selectors away.
    if (!operands[1].name.empty() || !operands[2].name.empty())
        return {};
    fields.put(form.take("add"), 1);
    const std::string_view mask = operands[0].name;
    for (unsigned part = 0; part < parts; ++part)
        fields.put(mask.empty() || mask.find(char('0' + part)) != mask.npos, 1);
    return operation(parts == 2 ? scalar<videoPacked<16>>(fields.bits()) : scalar<videoPacked<8>>(fields.bits()), word,
                     {word, word, word});
}

} // namespace wg::cpu::isa
