#include "core/cpu/exec/PatternAlgebra.h"

#include "core/cpu/program/Program.h"

#include <cstdint>

namespace wg::cpu {
namespace {

/// All the bits up to the highest that is set.
uint64_t bitsUpTo(uint64_t value)
{
    return value ? ~uint64_t{0} >> std::countl_zero(value) : 0;
}

/// Offsets that are all over the range are a hash or a random number rather than an index. Following one through a
/// generator's rounds would make a new pattern at every step, and use none of them again.
bool looksRandom(const Pattern &pattern)
{
    return int64_t{pattern.extent.max} - pattern.extent.min > INT32_MAX;
}

} // namespace

/// The application of one op.
class PatternAlgebra::Step
{
public:
    PatternAlgebra &algebra;
    const Op &op;
    const Inputs &inputs;
    const Registers &registers;
    const Lanes &active;
    Value &result;

    bool apply()
    {
        const Value &a = inputs[0];
        const Value &b = inputs[1];
        switch (op.algebra) {
        case Algebra::Sum: return sum();
        case Algebra::Difference: return op.inputs.size() == 2 && b.isUniform() ? withPattern(a.pattern) : linear();
        case Algebra::Convert: return withPattern(a.pattern);
        case Algebra::Widen: return rangeOf(a, true) && withPattern(a.pattern);
        case Algebra::Product:
        case Algebra::WideProduct: return product();
        case Algebra::ShiftLeft: return b.isUniform() ? likeThatOf({withoutBase(a), b}) : opaque();
        case Algebra::ShiftRight: return b.isUniform() ? quotient(b.base < 31 ? uint64_t{1} << b.base : 0) : opaque();
        case Algebra::Quotient: return b.isUniform() && isPositive(b.base) ? quotient(b.base) : opaque();
        case Algebra::Remainder: return b.isUniform() && isPositive(b.base) ? remainder() : opaque();
        case Algebra::Or: return (possibleBits(a) & possibleBits(b)) == 0 ? disjointOr() : opaque();
        case Algebra::And:
            return b.isUniform() ? exactlyThatOf({Value{a.base & bitsUpTo(b.base), a.pattern}, b}) : opaque();
        case Algebra::Extreme: return extreme() || opaque();
        case Algebra::Comparison: {
            const std::optional<bool> verdict = compare(op, a, b);
            return verdict && uniform(*verdict);
        }
        case Algebra::Opaque: return opaque();
        default: return false;
        }
    }

private:
    /// The least and the greatest value of the lanes, between which they do not wrap around.
    struct Range {
        uint64_t low;
        uint64_t high;
    };

    Width inputWidth() const { return widthOf(op.type); }

    bool isBelow(uint64_t x, uint64_t y) const
    {
        const uint64_t sign = !ptx::isSigned(op.type) ? 0 : uint64_t{1} << (inputWidth() == Width::Word ? 31 : 63);
        return (x ^ sign) < (y ^ sign);
    }

    bool isPositive(uint64_t value) const { return isBelow(0, value); }

    /// If `ofActive`, it looks at the active lanes alone when the others would wrap, as under `if (tid >= gap)`.
    std::optional<Range> rangeOf(const Value &value, bool ofActive = false) const
    {
        if (value.isUniform())
            return Range{value.base, value.base};
        const auto over = [&](const Extent &extent) {
            const Range range{Value::wrapped(value.base + extent.min, inputWidth()),
                              Value::wrapped(value.base + extent.max, inputWidth())};
            return isBelow(range.high, range.low) ? std::nullopt : std::optional(range);
        };
        const std::optional<Range> range = over(value.pattern->extent);
        return range || !ofActive ? range : over(algebra.m_simd.extent(value.pattern->offsets, active));
    }

    uint64_t possibleBits(const Value &value) const
    {
        const std::optional<Range> range = rangeOf(value);
        if (value.isUniform() || !range)
            return range ? value.base : ~uint64_t{0};
        const uint64_t lowZeros =
            bitsUpTo(uint64_t{1} << std::countr_zero(value.base | value.pattern->extent.bits)) >> 1;
        return (range->low | bitsUpTo(range->low ^ range->high)) & ~lowZeros;
    }

    uint64_t scalar(uint64_t a, uint64_t b, uint64_t c = 0) const
    {
        const uint64_t operands[] = {a, b, c};
        uint64_t value = 0;
        op.scalar(&value, operands, op.variant);
        return value;
    }

    bool uniform(uint64_t value)
    {
        result = {value, nullptr};
        return true;
    }

    /// The result has this pattern, so one lane settles its base.
    bool withPattern(const Pattern *pattern)
    {
        const unsigned lane = active.first;
        std::array<uint64_t, 3> operands{};
        for (size_t at = 0; at < op.inputs.size(); ++at)
            operands[at] = inputs[at].at(lane, registers.width(op.inputs[at]));
        const uint64_t value = scalar(operands[0], operands[1], operands[2]);
        result = {pattern ? Value::wrapped(value - pattern->offsets[lane], registers.width(op.outputs[0])) : value,
                  pattern};
        return true;
    }

    /// The result has the pattern that it would have for these inputs.
    bool likeThatOf(const Inputs &others)
    {
        const std::optional<Value> &known = algebra.remembered(op, others, registers);
        return known && withPattern(known->pattern);
    }

    bool exactlyThatOf(const Inputs &others)
    {
        const std::optional<Value> &known = algebra.remembered(op, others, registers);
        if (known)
            result = *known;
        return known.has_value();
    }

    bool opaque() { return exactlyThatOf(inputs); }
    static Value withoutBase(const Value &value) { return {0, value.pattern}; }
    bool linear() { return likeThatOf({withoutBase(inputs[0]), withoutBase(inputs[1])}); }

    bool sum()
    {
        return inputs[0].pattern && inputs[1].pattern ? linear()
                                                      : withPattern(inputs[inputs[0].pattern ? 0 : 1].pattern);
    }

    bool disjointOr() { return inputs[0].pattern && inputs[1].pattern ? opaque() : sum(); }

    /// The same pattern with its least lane at `low`, unless its greatest would then wrap as a signed word.
    std::optional<Value> startingAt(const Value &value, uint64_t low) const
    {
        const Extent &extent = value.pattern->extent;
        if (low > INT32_MAX || int64_t(low) + extent.max - extent.min > INT32_MAX)
            return std::nullopt;
        return Value{Value::wrapped(low - extent.min, inputWidth()), value.pattern};
    }

    bool product()
    {
        if (inputs[0].isUniform() && inputs[1].isUniform())
            return withPattern(inputs[2].pattern);
        if (inputs[0].pattern && inputs[1].pattern)
            return opaque();
        const size_t varying = inputs[0].pattern ? 0 : 1;
        Inputs others = inputs;
        others[2] = withoutBase(inputs[2]);
        others[varying] = withoutBase(inputs[varying]);
        if (op.algebra == Algebra::WideProduct) {
            const std::optional<Value> shifted = startingAt(inputs[varying], 0);
            if (!shifted || !rangeOf(inputs[varying], true))
                return false;
            others[varying] = *shifted;
        }
        return likeThatOf(others);
    }

    /// Where a pattern falls between multiples of the divisor decides how it divides.
    bool periodic(const Range &range, uint64_t divisor)
    {
        const std::optional<Value> shifted =
            divisor && !isBelow(range.low, 0) ? startingAt(inputs[0], range.low % divisor) : std::nullopt;
        return shifted ? likeThatOf({*shifted, inputs[1]}) : opaque();
    }

    /// `divisor` is 0 if it is too large to matter.
    bool quotient(uint64_t divisor)
    {
        const std::optional<Range> range = rangeOf(inputs[0]);
        if (!range)
            return opaque();
        const uint64_t low = scalar(range->low, inputs[1].base);
        return low == scalar(range->high, inputs[1].base) ? uniform(low) : periodic(*range, divisor);
    }

    bool remainder()
    {
        const std::optional<Range> range = rangeOf(inputs[0]);
        const uint64_t divisor = inputs[1].base;
        if (!range || isBelow(range->low, 0))
            return opaque();
        return range->low / divisor == range->high / divisor ? withPattern(inputs[0].pattern)
                                                             : periodic(*range, divisor);
    }

    bool extreme()
    {
        const std::optional<Range> ranges[] = {rangeOf(inputs[0]), rangeOf(inputs[1])};
        for (size_t chosen = 0; ranges[0] && ranges[1] && chosen < 2; ++chosen) {
            const Range &own = *ranges[chosen];
            const Range &other = *ranges[1 - chosen];
            if (scalar(own.low, other.high) == own.low && scalar(own.high, other.low) == own.high) {
                result = inputs[chosen];
                return true;
            }
        }
        return false;
    }
};

PatternAlgebra::PatternAlgebra(const Simd &simd, const Program &program, Patterns &patterns)
    : m_simd(simd), m_program(program), m_patterns(patterns), m_memos(program.ops.size())
{}

std::optional<PatternAlgebra::Choice> PatternAlgebra::choiceOf(const Op &op, const Value *inputs)
{
    if (op.algebra == Algebra::Select && inputs[2].isUniform())
        return Choice{2, inputs[2].base ? 0U : 1U};
    if (op.algebra != Algebra::Logic || (!inputs[0].isUniform() && !inputs[1].isUniform()))
        return std::nullopt;
    // The known side is the result if the other, set against it, makes no difference.
    const size_t known = inputs[0].isUniform() ? 0 : 1;
    const uint64_t operands[] = {inputs[known].base, !inputs[known].base};
    uint64_t result = 0;
    op.scalar(&result, operands, op.variant);
    return Choice{known, result == inputs[known].base ? known : 1 - known};
}

std::optional<std::array<std::optional<PatternAlgebra::Interval>, 2>> PatternAlgebra::linearWithin(const Op &op,
                                                                                                   const Inputs &inputs)
{
    const Algebra algebra = op.algebra;
    const bool widens = algebra == Algebra::Widen || algebra == Algebra::WideProduct;
    const bool scales = algebra == Algebra::Product || algebra == Algebra::WideProduct || algebra == Algebra::ShiftLeft;
    std::array<std::optional<Interval>, 2> limits;
    if (algebra == Algebra::Sum || algebra == Algebra::Difference || algebra == Algebra::Convert ||
        (scales && inputs[0].isUniform() && inputs[1].isUniform()))
        return limits;
    if ((!widens && !scales) || (scales && inputs[1].pattern && (inputs[0].pattern || algebra == Algebra::ShiftLeft)))
        return std::nullopt;
    const size_t varying = inputs[0].pattern ? 0 : 1;
    if (scales)
        limits[1 - varying] = {inputs[1 - varying].base, 0};
    if (widens) {
        const Extent &extent = inputs[varying].pattern->extent;
        const uint32_t least = ptx::isSigned(op.type) ? 1U << 31 : 0;
        limits[varying] = {least - uint32_t(extent.min), UINT32_MAX - (uint32_t(extent.max) - uint32_t(extent.min))};
        if (uint32_t(inputs[varying].base - limits[varying]->low) > limits[varying]->span)
            return std::nullopt;
    }
    return limits;
}

void PatternAlgebra::forgive()
{
    for (auto &memo : m_memos)
        memo.forgive();
}

bool PatternAlgebra::apply(const Op &op, const Inputs &inputs, const Registers &registers, const Lanes &active,
                           Value &result)
{
    return Step{*this, op, inputs, registers, active, result}.apply();
}

const std::optional<Value> &PatternAlgebra::remembered(const Op &op, const Inputs &inputs, const Registers &registers)
{
    static const std::optional<Value> none;
    const std::optional<Value> *known = m_memos[m_program.indexOf(op)].find(inputs, [&]() -> std::optional<Value> {
        if (m_patterns.isFull())
            return std::nullopt;
        void *row = registers.scratch(op.inputs.size());
        const Lanes &lanes = m_patterns.everyLane();
        registers.evaluate(op, inputs.data(), &row, lanes, lanes.loosely());
        const std::optional<Value> result = m_patterns.of(row, registers.width(op.outputs[0]));
        return result && result->pattern && looksRandom(*result->pattern) ? std::nullopt : result;
    });
    return known ? *known : none;
}

} // namespace wg::cpu
