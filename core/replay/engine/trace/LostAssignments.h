#pragma once

#include "core/lab/Lexer.h"
#include "core/ptx/DebugInfo.h"

namespace wg::replay {

/// Finds in the source what NVVM's debug information leaves out. All that it is given outlives it.
class LostAssignments
{
public:
    /// It serves the variables that are declared in the `.file` of this number. A library's has no `tokens`.
    LostAssignments(const ptx::Function &function, const ptx::DebugInfo &debug, const ptx::DebugFunction &described,
                    int file, lab::Tokens tokens);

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

    int lineOf(uint32_t instruction) const;
    void findAssignments(const ptx::DebugInfo &debug);
    std::vector<uint32_t> boolsMadeIn(const ptx::DebugScope &scope, int firstLine, int lastLine, bool forOne) const;
    std::optional<uint32_t> placeOfStatement(const ptx::DebugScope &scope, size_t token) const;
    std::optional<uint32_t> branchOn(const ptx::DebugScope &scope, int line, bool isElse) const;

    const ptx::Function &m_function;
    const ptx::DebugFunction &m_described;
    int m_file;
    lab::Tokens m_tokens;
    std::vector<Assignment> m_assignments;
};

} // namespace wg::replay
