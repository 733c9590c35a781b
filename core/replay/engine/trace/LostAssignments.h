#pragma once

#include "core/lab/Lexer.h"
#include "core/ptx/DebugInfo.h"

namespace wg::replay {

/// Finds in the source what NVVM's debug information leaves out. All that it is given outlives it.
class LostAssignments
{
public:
    /// `source` is the text of `.file` 1, or empty.
    LostAssignments(const ptx::Function &function, const ptx::DebugInfo &debug, const ptx::DebugFunction &described,
                    std::string_view source);

    struct Comparisons {
        std::vector<uint32_t> instructions; ///< Their results are assigned to it.
        bool mayHaveMore = false;
    };

    /// An assignment of a comparison is left out unless its basic block goes on to use it.
    Comparisons ofBool(const ptx::DebugVariable &variable) const;
    /// A variable that is never read and gets one constant is said to hold that throughout. This is the instruction
    /// from which it really does, unless it gets it where it is declared.
    std::optional<uint32_t> placeOfConstant(const ptx::DebugVariable &variable) const;

private:
    /// Of a bool, from something other than a literal or another bool.
    struct Assignment {
        std::string_view name;
        int firstLine = 0;
        int lastLine = 0;
    };

    bool isInSource(const ptx::DebugScope &scope) const;
    int lineOf(uint32_t instruction) const;
    void findAssignments(const ptx::DebugInfo &debug);
    std::vector<uint32_t> boolsMadeIn(const ptx::DebugScope &scope, int firstLine, int lastLine, bool forOne) const;
    std::optional<uint32_t> placeOfStatement(const ptx::DebugScope &scope, size_t token) const;
    std::optional<uint32_t> branchOn(const ptx::DebugScope &scope, int line, bool isElse) const;

    const ptx::Function &m_function;
    const ptx::DebugFunction &m_described;
    std::vector<lab::Token> m_tokens; ///< Without comments.
    std::vector<Assignment> m_assignments;
};

} // namespace wg::replay
