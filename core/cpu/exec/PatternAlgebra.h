#pragma once

#include "core/cpu/exec/Memo.h"
#include "core/cpu/exec/Patterns.h"
#include "core/cpu/exec/Registers.h"

namespace wg::cpu {

/// Computes integer ops on scalars plus patterns without touching the lanes. For one thread.
///
/// The rules here only say what a result's pattern depends on. The pattern itself is computed once by the op's own
/// function and remembered, and the scalar comes from the op's own function on one lane.
class PatternAlgebra
{
public:
    PatternAlgebra(const Simd &simd, const Program &program, Patterns &patterns);

    using Inputs = std::array<Value, 3>;

    /// A result that is simply one of the inputs, because a uniform one decides so.
    struct Choice {
        size_t decider;
        size_t chosen;
    };

    /// The values from `low` to `low + span`, which may wrap around.
    struct Interval {
        uint64_t low;
        uint64_t span;
    };

    static std::optional<Choice> choiceOf(const Op &op, const Value *inputs);
    /// The result of a Comparison, if the ends of its operands' ranges show it to be the same in every lane.
    static std::optional<bool> compare(const Op &op, const Value &a, const Value &b)
    {
        // With the sign flipped and the value at the top of 64 bits, every type orders as uint64_t does.
        const unsigned shift = widthOf(op.type) == Width::Word ? 32 : 0;
        const uint64_t sign = uint64_t{ptx::isSigned(op.type)} << 63;
        const auto end = [&](const Value &value, int32_t Extent::*side) {
            return (value.base + (value.pattern ? value.pattern->extent.*side : 0)) << shift ^ sign;
        };
        const uint64_t aLow = end(a, &Extent::min);
        const uint64_t aHigh = end(a, &Extent::max);
        const uint64_t bLow = end(b, &Extent::min);
        const uint64_t bHigh = end(b, &Extent::max);
        if (aLow > aHigh || bLow > bHigh)
            return std::nullopt;
        const unsigned possible =
            a.pattern == b.pattern
                ? 1U << ((aLow >= bLow) + (aLow > bLow))
                : unsigned{aLow < bHigh} | unsigned{aLow <= bHigh && bLow <= aHigh} << 1 | unsigned{aHigh > bLow} << 2;
        const unsigned verdicts = op.verdicts & possible;
        return verdicts == 0 || verdicts == possible ? std::optional(verdicts != 0) : std::nullopt;
    }
    static bool hasRuleFor(const Op &op) { return op.algebra != Algebra::None && op.algebra < Algebra::Select; }
    /// Limits on the bases of the first two inputs, within which the result keeps the pattern that apply() gave, and
    /// its base is the op's function of the bases. Nothing if the op has no such simple limits here.
    static std::optional<std::array<std::optional<Interval>, 2>> linearWithin(const Op &op, const Inputs &inputs);

    /// No input is a row, and at least one has a pattern. False if the result needs a row.
    bool apply(const Op &op, const Inputs &inputs, const Registers &registers, const Lanes &active, Value &result);

    /// Gives another chance to the ops that met more different operands than are worth remembering.
    void forgive();

private:
    class Step;

    const std::optional<Value> &remembered(const Op &op, const Inputs &inputs, const Registers &registers);

    const Simd &m_simd;
    const Program &m_program;
    Patterns &m_patterns;
    std::vector<Memo<Inputs, std::optional<Value>>> m_memos;
};

} // namespace wg::cpu
