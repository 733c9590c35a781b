#include "core/lab/Steps.h"

#include "core/base/Phrase.h"
#include "core/lab/Calls.h"

#include <algorithm>

namespace wg::lab {
namespace {

/// Rounds of repeats that may be walked through without a launch to show for them.
constexpr uint64_t maxIdleRounds = 1 << 22;

void countRound(uint64_t &rounds, const Directive &repeat)
{
    if (++rounds > maxIdleRounds)
        throw errorAt(repeat.whole,
                      phrase("this repeat goes through more than {} rounds without launching anything", maxIdleRounds));
}

/// Says which round a mistake belongs to.
template <class Work>
auto inRound(const Environment &environment, const Directive &directive, Work work)
{
    try {
        return work();
    } catch (const Error &error) {
        Diagnostic diagnostic = error.diagnostic();
        for (const auto &counter : environment.counters) {
            if (!counter.name.empty())
                diagnostic.notes.push_back(phrase("when `{}` is {}", counter.name, counter.value));
        }
        throw Error(diagnostic);
    } catch (const Unsettled &) {
        throw errorAt(directive.whole, phrase("this directive uses a value that is not known"));
    }
}

/// As a double, which cannot overflow.
double countBetween(const Plan &plan, Environment &environment, size_t begin, size_t end, uint64_t &rounds)
{
    const std::vector<Directive> &directives = plan.lab->directives;
    double launches = 0;
    for (size_t at = begin; at < end; ++at) {
        launches += directives[at].as<LaunchDirective>() != nullptr;
        const auto *repeat = directives[at].as<RepeatDirective>();
        if (!repeat)
            continue;
        const size_t close = matchingEnd(directives, at);
        const int64_t count = inRound(environment, directives[at], [&] { return evaluateCount(environment, *repeat); });
        const bool roundsDiffer =
            !repeat->counter.empty() &&
            std::any_of(&directives[at] + 1, directives.data() + close, [&](const Directive &inner) {
                return inner.as<RepeatDirective>() && std::ranges::count(tokenize(inner.as<RepeatDirective>()->count),
                                                                         repeat->counter.text, &Token::text) > 0;
            });
        environment.counters.push_back({repeat->counter.text});
        for (int64_t round = 0; round < (roundsDiffer ? count : std::min<int64_t>(count, 1)); ++round) {
            countRound(rounds, directives[at]);
            environment.counters.back().value = round;
            launches += countBetween(plan, environment, at + 1, close, rounds) * (roundsDiffer ? 1 : double(count));
        }
        environment.counters.pop_back();
        at = close;
    }
    return launches;
}

} // namespace

std::optional<Step> Steps::next()
{
    const std::vector<Directive> &directives = m_plan->lab->directives;
    const auto environment = [&] {
        Environment current{*m_plan->scope};
        for (const Loop &loop : m_loops)
            current.counters.push_back({directives[loop.directive].as<RepeatDirective>()->counter.text, loop.counter});
        return current;
    };
    while (m_directive < directives.size()) {
        const size_t at = m_directive++;
        const Directive &directive = directives[at];
        if (const auto *written = directive.as<LaunchDirective>()) {
            m_idleRounds = 0;
            Launch launch = *std::ranges::lower_bound(m_plan->launches, at, {}, &Launch::directive);
            const Environment current = environment();
            if (!launch.isSettled ||
                std::ranges::any_of(current.counters, [](const auto &counter) { return !counter.name.empty(); }))
                inRound(current, directive, [&] { evaluateLaunch(current, *written, launch); });
            return launch;
        }
        if (const auto *swap = directive.as<SwapDirective>())
            return Swap{*m_plan->findBuffer(swap->first.text), *m_plan->findBuffer(swap->second.text),
                        directive.whole.line};
        if (const auto *repeat = directive.as<RepeatDirective>()) {
            const Environment current = environment();
            if (const int64_t count = inRound(current, directive, [&] { return evaluateCount(current, *repeat); }))
                m_loops.push_back({at, count});
            else
                m_directive = matchingEnd(directives, at) + 1;
        } else if (directive.as<EndDirective>()) {
            Loop &loop = m_loops.back();
            countRound(m_idleRounds, directives[loop.directive]);
            if (++loop.counter < loop.count)
                m_directive = loop.directive + 1;
            else
                m_loops.pop_back();
        }
    }
    return {};
}

uint64_t countLaunches(const Plan &plan)
{
    Environment environment{*plan.scope};
    uint64_t rounds = 0;
    return uint64_t(std::min(countBetween(plan, environment, 0, plan.lab->directives.size(), rounds), 0x1p63));
}

} // namespace wg::lab
