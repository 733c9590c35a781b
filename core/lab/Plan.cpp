#include "core/lab/Plan.h"

#include "core/lab/Calls.h"
#include "core/lab/Fills.h"
#include "core/lab/Helpers.h"

#include <fmt/format.h>

#include <algorithm>

namespace wg::lab {
namespace {

constexpr size_t maxRepeatDepth = 32;

void refuseReservedWord(const Part &name)
{
    constexpr std::string_view words[] = {"and",     "auto",     "bool",   "break",    "case",   "char",     "class",
                                          "const",   "default",  "delete", "do",       "double", "else",     "false",
                                          "float",   "for",      "if",     "int",      "long",   "new",      "not",
                                          "nullptr", "operator", "or",     "private",  "public", "register", "return",
                                          "short",   "signed",   "sizeof", "static",   "struct", "switch",   "template",
                                          "this",    "true",     "union",  "unsigned", "void",   "while",    "xor"};
    if (std::ranges::count(words, name.text) > 0)
        throw errorAt(name, fmt::format("`{}` is a C++ keyword, so it cannot be a name", name.text));
}

/// Evaluates the directives in passes, so that one may use a name from further down.
class Resolver
{
public:
    Resolver(Plan &plan, Scope &scope, const Context &context)
        : m_plan(plan), m_scope(scope), m_context(context), m_directives(plan.lab->directives), m_environment{scope}
    {}

    void resolve()
    {
        readSource();
        pass([&](const auto &body) { declare(body); });
        // A const may measure a buffer, so its mistakes count only once the buffers above it are known.
        m_isQuiet = true;
        pass([&](const auto &body) {
            if constexpr (std::is_same_v<decltype(body), const ConstDirective &>)
                define(body);
        });
        m_isQuiet = false;
        pass([&](const auto &body) { define(body); });
        pass([&](const auto &body) { use(body); });
        if (m_plan.lab->unread.empty()) {
            for (const OpenRepeat &repeat : m_repeats)
                m_plan.diagnostics.push_back(errorAt(*repeat.whole, "this `repeat` has no `end`").diagnostic());
        }
        for (const auto &[name, symbol] : m_scope.symbols) {
            if (symbol.value)
                m_plan.constants.push_back({name, symbol.value->number, symbol.line, symbol.isInSource()});
        }
        std::ranges::stable_sort(m_plan.constants, {}, &Constant::line);
    }

private:
    struct OpenRepeat {
        const Part *whole = nullptr;
        bool runs = false;
    };

    template <class Work>
    void attempt(Work work)
    {
        try {
            work();
        } catch (const Error &error) {
            if (!m_isQuiet)
                m_plan.diagnostics.push_back(error.diagnostic());
        } catch (
            const Unsettled &) { // NOLINT(bugprone-empty-catch): its cause is reported elsewhere, or is no mistake.
        }
    }

    template <class Visit>
    void pass(Visit visit)
    {
        for (m_at = 0; m_at < m_directives.size(); ++m_at)
            attempt([&] { std::visit(visit, m_directives[m_at].body); });
    }

    const Part &whole() const { return m_directives[m_at].whole; }

    void readSource()
    {
        std::vector<Part> options;
        for (const Directive &directive : m_directives) {
            if (const auto *line = directive.as<OptionsDirective>())
                std::ranges::copy(splitOptions(line->flags), std::back_inserter(options));
        }
        for (const Part &option : options)
            std::erase(m_plan.options.emplace_back(option.text), '"');
        scanSource(m_scope, m_plan.lab->source, options);
        for (const Part &directive : m_plan.lab->unread) {
            for (const Token &token : tokenize(directive))
                m_scope.unread.emplace(token.text);
        }
        for (const Directive &directive : m_directives) {
            if (const auto *buffer = directive.as<BufferDirective>())
                noteType(tokenize(buffer->type));
            const std::vector<Token> tokens = directive.whole.text.find("sizeof") == std::string::npos
                                                  ? std::vector<Token>()
                                                  : tokenize(directive.whole);
            for (size_t at = 0; at + 3 < tokens.size(); ++at) {
                const Tokens group = Tokens(tokens).subspan(at + 1, std::min<size_t>(64, tokens.size() - at - 1));
                if (tokens[at] == "sizeof" && group[0] == "(" && group[1].isName() && !isBufferName(group[1].text))
                    noteType(group.subspan(1, closingBracket(group) - 1));
            }
        }
    }

    bool isBufferName(std::string_view name) const
    {
        return std::ranges::any_of(m_directives, [&](const Directive &directive) {
            return directive.as<BufferDirective>() && directive.as<BufferDirective>()->name.text == name;
        });
    }

    static std::string typeName(Tokens words)
    {
        return spell(words.subspan(words.size() > 1 && (words[0] == "struct" || words[0] == "const")));
    }

    /// Asks for the layout of a type that only the compiler knows.
    void noteType(Tokens words)
    {
        const std::string name = typeName(words);
        const auto isDeclared = [&](const Token &word) { return m_scope.declared.contains(word.text); };
        if (m_scope.findType(name) || words.back() == "*" ||
            !(m_scope.includesHeaders || std::ranges::any_of(words, isDeclared)))
            return;
        m_plan.sourceTypes.push_back(name);
        if (!m_context.types)
            m_scope.types[name] = {name, 0, {}, true};
        else if (const auto found = m_context.types->find(name);
                 found != m_context.types->end() && !found->second.components.empty())
            m_scope.types[name] = found->second;
    }

    void declare(const auto &) {}
    void declare(const RepeatDirective &repeat) { m_scope.counters.insert(repeat.counter.text); }
    void declare(const ConstDirective &constant) { declare(constant.name, {Symbol::Kind::Const, {}, constant.value}); }
    void declare(const BufferDirective &buffer) { declare(buffer.name, {Symbol::Kind::Buffer}); }

    void declare(const Part &name, Symbol symbol)
    {
        const Symbol *earlier = m_scope.find(name.text);
        if (earlier && !earlier->isInSource())
            throw errorAt(name, fmt::format("`{}` is already defined on line {}", name.text, earlier->line));
        if (earlier && symbol.kind == Symbol::Kind::Const)
            m_scope.hidden[name.text] = *earlier;
        symbol.line = name.line;
        m_scope.symbols[name.text] = std::move(symbol);
        refuseReservedWord(name);
    }

    void define(const auto &) {}

    void define(const ConstDirective &constant)
    {
        Symbol &symbol = m_scope.symbols[constant.name.text];
        if (symbol.line != constant.name.line || symbol.value)
            return;
        refuseLaterNames(constant.value);
        symbol.value = m_environment.evaluate(constant.value);
        if (const auto hidden = m_scope.hidden.find(constant.name.text);
            hidden != m_scope.hidden.end() &&
            float(buffer::toDouble(hidden->second.value->number)) != float(buffer::toDouble(symbol.value->number))) {
            m_plan.diagnostics.push_back(
                warningAt(constant.name,
                          fmt::format("the kernels see the source's `{}`, which is {}, and the directives see this one",
                                      constant.name.text, buffer::format(hidden->second.value->number))));
        }
    }

    /// Such a name would pass for one whose own mistake is reported already.
    void refuseLaterNames(const Part &expression) const
    {
        const std::vector<Token> tokens = tokenize(expression);
        for (size_t at = 0; at < tokens.size(); ++at) {
            const Symbol *symbol = m_scope.find(tokens[at].text);
            const bool isCalled = at + 1 < tokens.size() && tokens[at + 1] == "(";
            if (symbol && !symbol->value && !symbol->buffer && symbol->line >= expression.line && !isCalled)
                throw errorAt(tokens[at], fmt::format("`{}` is used before its definition on line {}", tokens[at].text,
                                                      symbol->line));
        }
    }

    void define(const BufferDirective &directive)
    {
        Symbol &symbol = m_scope.symbols[directive.name.text];
        if (symbol.line != directive.name.line)
            return;
        const std::string name = typeName(tokenize(directive.type));
        const std::optional<buffer::ElementType> type = m_scope.findType(name);
        if (!type) {
            std::vector<std::string> candidates = buffer::builtinTypeNames();
            candidates.insert(candidates.end(), m_scope.declared.begin(), m_scope.declared.end());
            throw errorAt(directive.type,
                          fmt::format("`{}` is neither a built-in type nor a plain struct of the source{}", name,
                                      didYouMean(name, candidates)));
        }
        for (const Part &dimension : directive.dimensions)
            refuseLaterNames(dimension);
        if (directive.fill.text.starts_with("rand") || directive.fill.text.starts_with('{'))
            refuseLaterNames(directive.fill);
        Buffer buffer{.name = directive.name.text, .layout = {*type}, .line = directive.name.line, .directive = m_at};
        try {
            resolveContents(m_environment, m_context, directive, buffer);
        } catch (const Unsettled &) {
            buffer.layout.shape.clear();
        }
        symbol.buffer = m_plan.buffers.size();
        symbol.layout = buffer.layout;
        m_plan.buffers.push_back(std::move(buffer));
    }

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
            throw errorAt(repeat.counter, fmt::format("`{}` is already defined; give this counter a name of its own",
                                                      repeat.counter.text));
        if (m_repeats.size() == maxRepeatDepth + 1)
            throw errorAt(whole(), fmt::format("repeats nest at most {} deep", maxRepeatDepth));
    }

    void use(const EndDirective &)
    {
        if (m_repeats.empty() && !m_scope.unread.empty())
            throw Unsettled();
        if (m_repeats.empty())
            throw errorAt(whole(), "this `end` has no `repeat`");
        m_repeats.pop_back();
        m_environment.counters.pop_back();
    }

    void use(const SwapDirective &swap)
    {
        const Buffer &a = m_plan.buffers[m_scope.requireBuffer(swap.first)];
        const Buffer &b = m_plan.buffers[m_scope.requireBuffer(swap.second)];
        if (&a == &b)
            throw errorAt(swap.second, "a swap takes two different buffers");
        const bool shapesDiffer = a.layout.shape != b.layout.shape && a.layout.count() && b.layout.count();
        if (shapesDiffer || a.layout.type.components != b.layout.type.components ||
            a.layout.type.bytes != b.layout.type.bytes) {
            throw errorAt(swap.second,
                          fmt::format("a swap needs one type and shape, but these are `{} {}{}` and `{} {}{}`",
                                      a.layout.type.name, a.name, buffer::subscripts(a.layout.shape),
                                      b.layout.type.name, b.name, buffer::subscripts(b.layout.shape)));
        }
    }

    void refuseInRepeat() const
    {
        if (!m_repeats.empty() &&
            std::ranges::any_of(std::span(m_directives).subspan(m_at), &Directive::as<EndDirective>))
            throw errorAt(whole(), "only launches and swaps are repeated; move this line after the `end`");
    }

    void use(const ExpectDirective &expect)
    {
        refuseInRepeat();
        const size_t index = m_scope.requireBuffer(expect.buffer);
        if (const auto earlier = std::ranges::find(m_plan.expectations, index, &Expectation::buffer);
            earlier != m_plan.expectations.end())
            throw errorAt(expect.buffer,
                          fmt::format("`{}` already has an `expect`, on line {}", expect.buffer.text, earlier->line));
        const buffer::Shape &shape = m_plan.buffers[index].layout.shape;
        if (!shape.empty() && !expect.indices.empty() && expect.indices.size() != shape.size()) {
            throw errorAt(expect.indices[0],
                          fmt::format("`{}{}` takes {} {}, not {}", expect.buffer.text, buffer::subscripts(shape),
                                      shape.size(), shape.size() == 1 ? "index" : "indices", expect.indices.size()));
        }
        for (const Part &name : expect.indices) {
            refuseReservedWord(name);
            if (std::ranges::find(expect.indices, name.text, &Part::text)->offset != name.offset)
                throw errorAt(name, fmt::format("two indices are named `{}`", name.text));
        }
        m_plan.expectations.push_back(
            {index, filePath(expect.value, m_context.folder).value_or(""), whole().line, m_at});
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
                throw errorAt(directive.buffer, fmt::format("`{}` already has a tolerance", directive.buffer.text));
            const double value = buffer::toDouble(m_environment.evaluate(*part).number);
            if (!(value >= 0 && value <= 1e300))
                throw errorAt(*part, "a tolerance is a finite number, 0 or more");
            *field = value;
        }
    }

    void use(const SweepDirective &directive)
    {
        m_environment.evaluate(directive.name);
        if (!m_scope.find(directive.name.text))
            throw errorAt(directive.name, "only a const, or a #define or constant of the source, can be swept");
        if (const auto earlier = std::ranges::find(m_plan.sweeps, directive.name.text, &Sweep::name);
            earlier != m_plan.sweeps.end())
            throw errorAt(directive.name,
                          fmt::format("`{}` is already swept on line {}", directive.name.text, earlier->line));
        Sweep sweep{directive.name.text, {}, whole().line};
        for (const Part &value : directive.values)
            sweep.values.push_back(buffer::format(m_environment.evaluate(value).number));
        m_plan.sweeps.push_back(std::move(sweep));
    }

    void use(const BudgetDirective &budget)
    {
        if (std::ranges::count(budgetMeasures(), budget.measure.text) == 0) {
            Diagnostic unknown = errorAt(budget.measure, fmt::format("`{}` is not a measure{}", budget.measure.text,
                                                                     didYouMean(budget.measure.text, budgetMeasures())))
                                     .diagnostic();
            unknown.notes = {fmt::format("the measures are {}", fmt::join(budgetMeasures(), ", "))};
            throw Error(unknown);
        }
        const double limit = buffer::toDouble(m_environment.evaluate(budget.limit).number);
        if (!(limit >= 0))
            throw errorAt(budget.limit, "a budget is 0 or more");
        m_plan.budgets.push_back({budget.measure.text, limit, whole().line});
    }

    Plan &m_plan;
    Scope &m_scope;
    const Context &m_context;
    const std::vector<Directive> &m_directives;
    Environment m_environment;
    size_t m_at = 0;
    bool m_isQuiet = false;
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
    Resolver(plan, *scope, context).resolve();
    std::ranges::copy(checkHelpers(plan), std::back_inserter(plan.diagnostics));
    if (plan.launches.empty() && !plan.expectations.empty() && !hasErrors(plan.diagnostics))
        plan.diagnostics.push_back(warningAt(plan.lab->directives[plan.expectations[0].directive].whole,
                                             "there is no `launch`, so no kernel runs before this is compared"));
    std::ranges::stable_sort(plan.diagnostics, {}, &Diagnostic::line);
    return plan;
}

buffer::Number evaluate(const Plan &plan, std::string_view expression)
{
    try {
        return Environment{*plan.scope}.evaluate(Part{std::string(expression), 0, 0, 1}).number;
    } catch (const Unsettled &) {
        throw Error("it uses a value that is not known yet");
    }
}

} // namespace wg::lab
