#pragma once

#include "core/lab/Lexer.h"
#include "core/replay/engine/trace/Scene.h"
#include "core/replay/engine/trace/Tape.h"

namespace wg::lab {
struct Value;
}

namespace wg::replay {

/// A breakpoint in one launch. The breakpoint and the code outlive it. Its functions throw Error, at the breakpoint's
/// line, for a condition that cannot be read.
class Condition
{
public:
    Condition(const Code &code, const Breakpoint &breakpoint);
    Condition(const Condition &) = delete;
    Condition &operator=(const Condition &) = delete;

    check::Place place() const { return m_place; }
    bool isAlways() const { return m_terms.empty(); }
    /// False if the block's index, or the thread's, already rules it out.
    bool admitsBlock(Dim3 block) const { return holdsWhere(Needs::Block, {.id = {.block = block}}); }
    bool admitsThread(Dim3 thread) const { return holdsWhere(Needs::Thread, {.id = {.thread = thread}}); }
    /// For a thread that is admitted. It is false if it uses a value that is unset.
    bool holds(const Scene &scene, const Call &call, const ThreadId &id, unsigned lane) const;

    /// What a condition such as `k == 5` or `sum < 0` asks of one variable.
    struct Bound {
        std::vector<uint32_t> rows; ///< Those of the variables with that name, in Code::rowScalars.
        ValueRange allowed;

        /// False if the variable is known to have no such value throughout the stretch.
        bool mayHoldIn(const Stretch &stretch) const;
    };

    std::vector<Bound> boundsFor(const ThreadId &id) const;

private:
    enum class Needs : uint8_t { Block, Thread, Variables };

    /// One operand of the outermost `&&`.
    struct Term {
        lab::Tokens tokens;
        Needs needs;
    };

    struct Context {
        ThreadId id;
        const Scene *scene = nullptr;
        const Call *call = nullptr;
        unsigned lane = 0;
    };

    std::optional<Bound> boundOf(lab::Tokens term, const ThreadId &id) const;
    bool holdsWhere(Needs needs, const Context &context) const;
    std::optional<lab::Value> evaluate(lab::Tokens tokens, const Context &context) const;
    std::optional<lab::Value> readVariable(Object object, lab::Tokens &rest, const Context &context) const;
    std::optional<uint32_t> builtIn(lab::Tokens tokens, const ThreadId &id) const;

    const Code &m_code;
    const Breakpoint &m_breakpoint;
    check::Place m_place;
    const lab::Part m_text;
    std::vector<lab::Token> m_tokens;
    std::vector<Term> m_terms;
};

} // namespace wg::replay
