#include "core/replay/engine/trace/Condition.h"

#include "core/base/Phrase.h"
#include "core/lab/Arithmetic.h"
#include "core/lab/Expression.h"
#include "core/replay/engine/Stage.h"

#include <cmath>

namespace wg::replay {
namespace {

std::optional<Object> memberNamed(const Scene &scene, const Object &object, std::string_view name)
{
    for (const ptx::DebugMember &member : scene.code.debug.plain(object.type).members) {
        if (member.name == name)
            return scene.memberOf(object, member);
        if (const auto inner =
                member.name.empty() ? memberNamed(scene, scene.memberOf(object, member), name) : std::nullopt)
            return inner;
    }
    return std::nullopt;
}

} // namespace

Condition::Condition(const Code &code, const Breakpoint &breakpoint)
    : m_code(code), m_breakpoint(breakpoint), m_place(code.resolve(breakpoint.place)), m_text{breakpoint.condition},
      m_tokens(lab::tokenize(m_text))
{
    const bool splits = std::ranges::none_of(m_tokens, [](const auto &token) { return token == "||" || token == "?"; });
    for (lab::Tokens rest = m_tokens; !rest.empty();) {
        size_t end = 0;
        while (end < rest.size() && !(splits && rest[end] == "&&" && end > 0 && end + 1 < rest.size()))
            end += rest[end].opens() ? lab::closingBracket(rest.subspan(end)) + 1 : 1;
        const lab::Tokens tokens = rest.first(std::min(end, rest.size()));
        const auto usesOnly = [&](std::string_view index) {
            for (size_t at = 0; at < tokens.size(); ++at) {
                const lab::Token &token = tokens[at];
                if (token.isName() && token != index && token != "blockDim" && token != "gridDim" &&
                    (at == 0 || tokens[at - 1] != "."))
                    return false;
            }
            return true;
        };
        m_terms.push_back({tokens, usesOnly("blockIdx")    ? Needs::Block
                                   : usesOnly("threadIdx") ? Needs::Thread
                                                           : Needs::Variables});
        rest = rest.subspan(std::min(end + 1, rest.size()));
    }
}

bool Condition::holds(const Scene &scene, const Call &call, const ThreadId &id, unsigned lane) const
{
    return holdsWhere(Needs::Variables, {id, &scene, &call, lane});
}

bool Condition::holdsWhere(Needs needs, const Context &context) const
{
    try {
        return std::ranges::all_of(m_terms, [&](const Term &term) {
            const auto value = term.needs == needs ? evaluate(term.tokens, context) : lab::Value{int64_t{1}};
            return value && lab::isTrue(*value);
        });
    } catch (const Error &error) {
        throw Error(Diagnostic{.file = m_breakpoint.place.file,
                               .line = m_breakpoint.place.line,
                               .message = phrase("The condition of the breakpoint at line {} cannot be used: {}",
                                                 m_breakpoint.place.line, error.what())});
    } catch (const lab::Unsettled &) {
        return false;
    }
}

bool Condition::Bound::mayHoldIn(const Stretch &stretch) const
{
    return std::ranges::any_of(rows, [&](uint32_t row) {
        return stretch.ranges[row].low <= allowed.high && stretch.ranges[row].high >= allowed.low;
    });
}

std::vector<Condition::Bound> Condition::boundsFor(const ThreadId &id) const
{
    std::vector<Bound> bounds;
    for (const Term &term : m_terms)
        if (std::optional<Bound> bound = boundOf(term.tokens, id))
            bounds.push_back(std::move(*bound));
    return bounds;
}

std::optional<Condition::Bound> Condition::boundOf(lab::Tokens term, const ThreadId &id) const
{
    static constexpr std::string_view comparisons[] = {"==", "<", "<=", ">", ">="};
    static constexpr std::string_view tighter[] = {"+", "-", "*", "/", "%", "<<", ">>", "(", ")", "."};
    if (term.size() < 3 || std::ranges::count(comparisons, term[1].text) == 0)
        return std::nullopt;
    const lab::Tokens limit = term.subspan(2);
    for (const lab::Token &token : limit)
        if (token.kind == lab::Token::Kind::Punctuation && std::ranges::count(tighter, token.text) == 0)
            return std::nullopt;
    Bound bound;
    bool isUnsigned = false;
    for (const Routine &routine : m_code.routines) {
        for (size_t index = 0; index < routine.homes.size(); ++index) {
            const ptx::DebugVariable &variable = routine.described->variables[index];
            const auto row = uint32_t(routine.firstRow + routine.homes[index].at);
            const bool isBounded = term[0] == variable.name;
            if (std::ranges::count(limit, variable.name, &lab::Token::text) > 0 ||
                (isBounded && (routine.homes[index].kind != Home::Kind::Row || !m_code.rowScalars[row])))
                return std::nullopt;
            if (isBounded)
                bound.rows.push_back(row);
            isUnsigned |= isBounded && m_code.debug.plain(variable.type).kind == ptx::DebugType::Kind::Unsigned;
        }
    }
    lab::Value value;
    try {
        value = *evaluate(limit, {id});
    } catch (const Error &) {
        return std::nullopt;
    } catch (const lab::Unsettled &) {
        return std::nullopt;
    }
    // C makes a negative side large if the other is unsigned, and may round a large integer to `float`.
    const double number = buffer::toDouble(value.number);
    if (bound.rows.empty() || !std::isfinite(number) || (isUnsigned && number < 0) ||
        value.type == buffer::Scalar::U32 || value.type == buffer::Scalar::U64)
        return std::nullopt;
    constexpr double far = std::numeric_limits<double>::infinity();
    const double slack = std::abs(number) < (1 << 24) ? 0 : std::abs(number) * 1e-6;
    const bool isStrict = term[1].text.size() == 1;
    const double low = isStrict ? std::nextafter(number - slack, far) : number - slack;
    const double high = isStrict ? std::nextafter(number + slack, -far) : number + slack;
    bound.allowed = {term[1].text.starts_with('<') ? -far : low, term[1].text.starts_with('>') ? far : high};
    return bound;
}

std::optional<uint32_t> Condition::builtIn(lab::Tokens tokens, const ThreadId &id) const
{
    if (tokens.size() < 3 || tokens[1] != "." || (tokens[2] != "x" && tokens[2] != "y" && tokens[2] != "z"))
        return std::nullopt;
    const device::Launch &launch = m_code.take.launch();
    const std::pair<std::string_view, Dim3> known[] = {
        {"threadIdx", id.thread}, {"blockIdx", id.block}, {"blockDim", launch.block}, {"gridDim", launch.grid}};
    for (const auto &[name, value] : known)
        if (tokens[0] == name)
            return tokens[2] == "x" ? value.x : tokens[2] == "y" ? value.y : value.z;
    return std::nullopt;
}

/// With the thread's values written in as literals, it is a constant expression of the source.
std::optional<lab::Value> Condition::evaluate(lab::Tokens tokens, const Context &context) const
{
    const std::vector<uint32_t> visible =
        context.scene ? context.scene->variablesOf(*context.call, context.lane) : std::vector<uint32_t>();
    lab::Part written;
    while (!tokens.empty()) {
        const auto variable = std::ranges::find_if(visible, [&](uint32_t index) {
            return tokens.front() == context.call->routine->described->variables[index].name;
        });
        if (const std::optional<uint32_t> number = builtIn(tokens, context.id)) {
            written.text += std::to_string(*number);
            tokens = tokens.subspan(3);
        } else if (variable != visible.end()) {
            tokens = tokens.subspan(1);
            const auto value =
                readVariable(context.scene->objectOf(*context.call, *variable, context.lane), tokens, context);
            if (!value)
                return std::nullopt;
            written.text += lab::writeLiteral(*value);
        } else {
            // A loop's counter is not there yet when its line is first reached.
            const ptx::DebugFunction *described = context.call ? context.call->routine->described : nullptr;
            if (described && std::ranges::any_of(described->variables, [&](const ptx::DebugVariable &each) {
                    return tokens.front() == each.name && each.line == context.call->place.line &&
                           each.scope == context.call->scope && each.locations.size() > 1;
                }))
                return std::nullopt;
            if (const lab::Token &token = tokens.front();
                described && std::ranges::count(described->variables, token.text, &ptx::DebugVariable::name))
                throw Error(
                    phrase("`{}` has no value yet when this line is reached. Move the breakpoint to a later line.",
                           token.text));
            written.text += tokens.front().text;
            tokens = tokens.subspan(1);
        }
        written.text += ' ';
    }
    const lab::Scope &scope = m_code.take.stage().scenario().scope();
    try {
        return lab::Environment{.scope = scope, .isSource = true}.evaluate(written);
    } catch (const lab::Unsettled &) {
        // A name is not the source's. Read as in a directive, it is one of the lab's constants or a clear error.
        return lab::Environment{scope}.evaluate(written);
    }
}

std::optional<lab::Value> Condition::readVariable(Object object, lab::Tokens &rest, const Context &context) const
{
    using Kind = ptx::DebugType::Kind;
    const Scene &scene = *context.scene;
    const auto spelling = [&] { return m_code.spellings[object.type]; };
    while (!rest.empty() && (rest[0] == "[" || rest[0] == "." || rest[0] == "->")) {
        const Kind kind = m_code.debug.plain(object.type).kind;
        const size_t end = rest[0] == "[" ? lab::closingBracket(rest) : 1;
        if (end >= rest.size())
            throw Error(phrase("something is missing after `{}`", rest[0].text));
        std::optional<Object> next = object;
        if (rest[0] != ".") {
            if (kind != Kind::Array && kind != Kind::Pointer)
                throw Error(phrase("a `{}` is not an array or a pointer", spelling()));
            const auto index = rest[0] == "[" ? evaluate(rest.subspan(1, end - 1), context) : lab::Value{int64_t{0}};
            next = index ? scene.elementOf(object, int64_t(buffer::toDouble(index->number))) : std::nullopt;
            if (!next)
                return std::nullopt;
        }
        if (rest[0] != "[" && !(next = memberNamed(scene, *next, rest[1].text)))
            throw Error(phrase("a `{}` has no member `{}`", spelling(), rest[1].text));
        object = *next;
        rest = rest.subspan(end + 1);
    }
    const ptx::DebugType &type = m_code.debug.plain(object.type);
    const auto scalar = type.kind == Kind::Pointer ? buffer::Scalar::U64 : scalarOf(type);
    if (!scalar)
        throw Error(phrase("a `{}` is not a number", spelling()));
    const cpu::Region *region = object.address ? m_code.regionAt(*object.address) : nullptr;
    if (region && region->data && m_code.take.mayWrite(*region))
        throw Error(phrase("this launch changes `{}`, so test a variable that holds the value instead",
                           m_code.nameOf(*region)));
    uint64_t bits = 0;
    if (scene.read(object, bits) != Scene::Presence::Set)
        return std::nullopt;
    return lab::Value{buffer::load(*scalar, reinterpret_cast<const std::byte *>(&bits)), *scalar};
}

} // namespace wg::replay
