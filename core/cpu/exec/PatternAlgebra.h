#pragma once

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

    /// No input is a row, and at least one has a pattern. False if the result needs a row.
    bool apply(const Op &op, const Inputs &inputs, const Registers &registers, const Lanes &active, Value &result);

    /// Whether an op has met more different operands than are worth remembering.
    bool hasGivenUp() const { return m_hasGivenUp; }

private:
    struct Memo {
        struct Entry {
            Inputs inputs;
            std::optional<Value> result;
        };

        std::vector<Entry> entries;
        size_t last = 0;
        bool givenUp = false;
    };

    class Step;

    const std::optional<Value> &remembered(const Op &op, const Inputs &inputs, const Registers &registers);

    const Simd &m_simd;
    const Program &m_program;
    Patterns &m_patterns;
    std::vector<Memo> m_memos;
    bool m_hasGivenUp = false;
};

} // namespace wg::cpu
