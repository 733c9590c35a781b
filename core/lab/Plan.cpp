#include "core/lab/Plan.h"

#include "core/base/Phrase.h"
#include "core/lab/Calls.h"
#include "core/lab/Fills.h"
#include "core/lab/Helpers.h"
#include "core/lab/Resolver.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace wg::lab {
namespace {

constexpr size_t maxRepeatDepth = 32;

/// Evaluates the directives that use names.
class UseResolver : Resolver
{
public:
    using Resolver::Resolver;

    void resolve()
    {
        pass([&](const auto &body) { use(body); });
        if (m_plan.lab->unread.empty() && m_at == m_directives.size()) {
            for (const OpenRepeat &repeat : m_repeats)
                m_plan.diagnostics.push_back(errorAt(*repeat.whole, phrase("this `repeat` has no `end`")).diagnostic());
        }
    }

private:
    struct OpenRepeat {
        const Part *whole = nullptr;
        bool runs = false;
    };

    void use(const auto &) {}

    /// A mistake of arithmetic in a round that does not happen is none; Steps finds those of the rounds that do.
    bool firstRoundRuns() const { return std::ranges::all_of(m_repeats, &OpenRepeat::runs); }

    void use(const LaunchDirective &directive)
    {
        Launch launch{.kernel = calledName(m_environment, directive.kernel),
                      .line = whole().line,
                      .column = directive.kernel.column,
                      .directive = m_at,
                      .isSettled = false};
        try {
            evaluateLaunch(m_environment, directive, launch);
        } catch (const Error &) {
            if (firstRoundRuns())
                throw;
        } catch (
            const Unsettled &) { // NOLINT(bugprone-empty-catch): the compiler needs the kernel's name all the same.
        }
        m_plan.launches.push_back(std::move(launch));
    }

    void use(const RepeatDirective &repeat)
    {
        bool runs = false;
        if (firstRoundRuns())
            attempt([&] { runs = evaluateCount(m_environment, repeat) > 0; });
        const Symbol *other = m_scope.find(repeat.counter.text);
        const bool isTaken = !repeat.counter.empty() &&
                             ((other && !other->isInSource()) || m_environment.findCounter(repeat.counter.text));
        m_repeats.push_back({&whole(), runs});
        m_environment.counters.push_back({repeat.counter.text});
        if (isTaken)
            throw errorAt(repeat.counter,
                          phrase("`{}` is already defined; give this counter a name of its own", repeat.counter.text));
        if (m_repeats.size() == maxRepeatDepth + 1)
            throw errorAt(whole(), phrase("repeats nest at most {} deep", maxRepeatDepth));
    }

    void use(const EndDirective &)
    {
        if (m_repeats.empty() && !m_scope.unread.empty())
            throw Unsettled();
        if (m_repeats.empty())
            throw errorAt(whole(), phrase("this `end` has no `repeat`"));
        m_repeats.pop_back();
        m_environment.counters.pop_back();
    }

    void use(const SwapDirective &swap)
    {
        const Buffer &a = m_plan.buffers[m_scope.requireBuffer(swap.first)];
        const Buffer &b = m_plan.buffers[m_scope.requireBuffer(swap.second)];
        if (&a == &b)
            throw errorAt(swap.second, phrase("a swap takes two different buffers"));
        const bool shapesDiffer = a.layout.shape != b.layout.shape && a.layout.count() && b.layout.count();
        if (shapesDiffer || a.layout.type.components != b.layout.type.components ||
            a.layout.type.bytes != b.layout.type.bytes) {
            throw errorAt(swap.second, phrase("a swap needs one type and shape, but these are `{} {}{}` and `{} {}{}`",
                                              a.layout.type.name, a.name, buffer::subscripts(a.layout.shape),
                                              b.layout.type.name, b.name, buffer::subscripts(b.layout.shape)));
        }
    }

    void refuseInRepeat() const
    {
        if (!m_repeats.empty() &&
            std::ranges::any_of(std::span(m_directives).subspan(m_at), &Directive::as<EndDirective>))
            throw errorAt(whole(), phrase("only launches and swaps are repeated; move this line after the `end`"));
    }

    void use(const ExpectDirective &expect)
    {
        refuseInRepeat();
        const size_t index = m_scope.requireBuffer(expect.buffer);
        if (const auto earlier = std::ranges::find(m_plan.expectations, index, &Expectation::buffer);
            earlier != m_plan.expectations.end())
            throw errorAt(expect.buffer,
                          phrase("`{}` already has an `expect`, on line {}", expect.buffer.text, earlier->line));
        const buffer::Shape &shape = m_plan.buffers[index].layout.shape;
        if (!shape.empty() && !expect.indices.empty() && expect.indices.size() != shape.size()) {
            throw errorAt(expect.indices[0],
                          shape.size() == 1 ? phrase("`{}{}` takes 1 index, not {}", expect.buffer.text,
                                                     buffer::subscripts(shape), expect.indices.size())
                                            : phrase("`{}{}` takes {} indices, not {}", expect.buffer.text,
                                                     buffer::subscripts(shape), shape.size(), expect.indices.size()));
        }
        for (const Part &name : expect.indices) {
            refuseReservedWord(name);
            if (std::ranges::find(expect.indices, name.text, &Part::text)->offset != name.offset)
                throw errorAt(name, phrase("two indices are named `{}`", name.text));
        }
        m_plan.expectations.push_back({index, filePath(expect.value, m_context).value_or(""), whole().line, m_at});
    }

    void use(const HostDirective &host)
    {
        refuseInRepeat();
        m_plan.hostCalls.push_back({calledName(m_environment, host.function),
                                    evaluateArguments(m_environment, host.arguments), whole().line,
                                    host.function.column});
    }

    void use(const ToleranceDirective &directive)
    {
        buffer::ToleranceRequest &request = m_plan.buffers[m_scope.requireBuffer(directive.buffer)].tolerance;
        for (const auto &[part, field] :
             {std::pair(&directive.rtol, &request.rtol), std::pair(&directive.atol, &request.atol)}) {
            if (part->empty())
                continue;
            if (*field)
                throw errorAt(directive.buffer, phrase("`{}` already has a tolerance", directive.buffer.text));
            const double value = buffer::toDouble(m_environment.evaluate(*part).number);
            if (!(value >= 0 && value <= 1e300))
                throw errorAt(*part, phrase("a tolerance is a finite number, 0 or more"));
            *field = value;
        }
    }

    void use(const SweepDirective &directive)
    {
        m_environment.evaluate(directive.name);
        if (!m_scope.find(directive.name.text))
            throw errorAt(directive.name, phrase("only a const, or a #define or constant of the source, can be swept"));
        if (const auto earlier = std::ranges::find(m_plan.sweeps, directive.name.text, &Sweep::name);
            earlier != m_plan.sweeps.end())
            throw errorAt(directive.name,
                          phrase("`{}` is already swept on line {}", directive.name.text, earlier->line));
        Sweep sweep{directive.name.text, {}, whole().line};
        for (const Part &value : directive.values)
            sweep.values.push_back(buffer::format(m_environment.evaluate(value).number));
        m_plan.sweeps.push_back(std::move(sweep));
    }

    void use(const CaseDirective &directive)
    {
        Case result{.line = whole().line};
        for (const Part &setting : directive.settings) {
            const std::vector<Token> tokens = tokenize(setting);
            const Part name = toPart(Tokens(tokens).first(1));
            m_environment.evaluate(name);
            if (!m_scope.find(name.text))
                throw errorAt(name, phrase("a case sets only a const, or a #define or constant of the source"));
            if (std::ranges::count(result.settings, name.text, &Setting::name) > 0)
                throw errorAt(name, phrase("`{}` is given twice", name.text));
            const Value value = m_environment.evaluate(Tokens(tokens).subspan(2));
            result.settings.push_back({name.text, buffer::format(value.number)});
        }
        m_plan.cases.push_back(std::move(result));
    }

    void use(const BudgetDirective &budget)
    {
        if (std::ranges::count(budgetMeasures(), budget.measure.text) == 0) {
            Diagnostic unknown = errorAt(budget.measure, phrase("`{}` is not a measure{}", budget.measure.text,
                                                                didYouMean(budget.measure.text, budgetMeasures())))
                                     .diagnostic();
            unknown.notes = {phrase("the measures are {}", fmt::to_string(fmt::join(budgetMeasures(), ", ")))};
            throw Error(unknown);
        }
        const double limit = buffer::toDouble(m_environment.evaluate(budget.limit).number);
        if (!(limit >= 0))
            throw errorAt(budget.limit, phrase("a budget is 0 or more"));
        m_plan.budgets.push_back({budget.measure.text, limit, whole().line});
    }

    std::vector<OpenRepeat> m_repeats;
};

} // namespace

std::optional<size_t> Plan::findBuffer(std::string_view name) const
{
    const auto found = std::ranges::find(buffers, name, &Buffer::name);
    return found == buffers.end() ? std::nullopt : std::optional<size_t>(found - buffers.begin());
}

Plan resolve(Lab lab, const Context &context)
{
    const auto scope = std::make_shared<Scope>();
    Plan plan{.diagnostics = lab.diagnostics, .scope = scope};
    plan.lab = std::make_shared<const Lab>(std::move(lab));
    defineNames(plan, *scope, context);
    UseResolver(plan, *scope, context).resolve();
    std::ranges::copy(checkHelpers(plan), std::back_inserter(plan.diagnostics));
    if (plan.launches.empty() && !plan.expectations.empty() && !hasErrors(plan.diagnostics))
        plan.diagnostics.push_back(
            warningAt(plan.lab->directives[plan.expectations[0].directive].whole,
                      phrase("there is no `launch`, so no kernel runs before this is compared")));
    std::ranges::stable_sort(plan.diagnostics, {}, &Diagnostic::line);
    return plan;
}

buffer::Number evaluate(const Plan &plan, std::string_view expression)
{
    try {
        return Environment{*plan.scope}.evaluate(Part{std::string(expression), 0, 0, 1}).number;
    } catch (const Unsettled &) {
        throw Error(phrase("it uses a value that is not known yet"));
    }
}

} // namespace wg::lab
