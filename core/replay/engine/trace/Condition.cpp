#include "core/replay/engine/trace/Condition.h"

#include "core/lab/Arithmetic.h"
#include "core/lab/Expression.h"
#include "core/replay/engine/Stage.h"

#include <fmt/core.h>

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
    : m_code(code), m_breakpoint(breakpoint), m_place(code.resolve(breakpoint.place))
{
    lab::Lexer lexer(breakpoint.condition);
    while (const std::optional<lab::Token> token = lexer.next())
        if (token->kind != lab::Token::Kind::Comment)
            m_tokens.push_back(*token);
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
                               .message = fmt::format("The condition of the breakpoint at line {} cannot be used: {}",
                                                      m_breakpoint.place.line, error.what())});
    } catch (const lab::Unsettled &) {
        return false;
    }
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

/// With the thread's values written in as literals, it is an expression like any directive's.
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
                    fmt::format("`{}` has no value yet when this line is reached. Move the breakpoint to a later line.",
                                token.text));
            written.text += tokens.front().text;
            tokens = tokens.subspan(1);
        }
        written.text += ' ';
    }
    return lab::Environment{m_code.take.stage().scenario().scope()}.evaluate(written);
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
            throw Error(fmt::format("something is missing after `{}`", rest[0].text));
        std::optional<Object> next = object;
        if (rest[0] != ".") {
            if (kind != Kind::Array && kind != Kind::Pointer)
                throw Error(fmt::format("a `{}` is not an array or a pointer", spelling()));
            const auto index = rest[0] == "[" ? evaluate(rest.subspan(1, end - 1), context) : lab::Value{int64_t{0}};
            next = index ? scene.elementOf(object, int64_t(buffer::toDouble(index->number))) : std::nullopt;
            if (!next)
                return std::nullopt;
        }
        if (rest[0] != "[" && !(next = memberNamed(scene, *next, rest[1].text)))
            throw Error(fmt::format("a `{}` has no member `{}`", spelling(), rest[1].text));
        object = *next;
        rest = rest.subspan(end + 1);
    }
    const ptx::DebugType &type = m_code.debug.plain(object.type);
    const auto scalar = type.kind == Kind::Pointer ? buffer::Scalar::U64 : scalarOf(type);
    if (!scalar)
        throw Error(fmt::format("a `{}` is not a number", spelling()));
    const cpu::Region *region = object.address ? m_code.regionAt(*object.address) : nullptr;
    if (region && region->data && m_code.take.mayWrite(*region))
        throw Error(fmt::format("this launch changes `{}`, so test a variable that holds the value instead",
                                m_code.nameOf(*region)));
    uint64_t bits = 0;
    if (scene.read(object, bits) != Scene::Presence::Set)
        return std::nullopt;
    return lab::Value{buffer::load(*scalar, reinterpret_cast<const std::byte *>(&bits)), *scalar};
}

} // namespace wg::replay
