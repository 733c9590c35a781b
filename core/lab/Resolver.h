#pragma once

#include "core/lab/Expression.h"
#include "core/lab/Plan.h"

namespace wg::lab {

/// Goes over the directives in passes, so that one may use a name from further down, and records their mistakes.
class Resolver
{
public:
    Resolver(Plan &plan, Scope &scope, const Context &context)
        : m_plan(plan), m_scope(scope), m_context(context), m_directives(plan.lab->directives), m_environment{scope}
    {}

protected:
    template <class Work>
    void attempt(Work work)
    {
        try {
            work();
        } catch (const Error &error) {
            ++m_mistakes;
            if (!m_isQuiet)
                m_plan.diagnostics.push_back(error.diagnostic());
        } catch (
            const Unsettled &) { // NOLINT(bugprone-empty-catch): its cause is reported elsewhere, or is no mistake.
        }
    }

    template <class Visit>
    void pass(Visit visit)
    {
        // Each mistake costs a search for the name that was meant, and nobody reads more than these.
        constexpr int mostMistakes = 100;
        m_mistakes = 0;
        for (m_at = 0; m_at < m_directives.size() && m_mistakes < mostMistakes; ++m_at)
            attempt([&] { std::visit(visit, m_directives[m_at].body); });
    }

    const Part &whole() const { return m_directives[m_at].whole; }

    Plan &m_plan;
    Scope &m_scope;
    const Context &m_context;
    const std::vector<Directive> &m_directives;
    Environment m_environment;
    size_t m_at = 0;
    int m_mistakes = 0; ///< In this pass.
    bool m_isQuiet = false;
};

/// The first half of resolve(): the source's names, the options, the consts and the buffers.
void defineNames(Plan &plan, Scope &scope, const Context &context);
void refuseReservedWord(const Part &name);

} // namespace wg::lab
