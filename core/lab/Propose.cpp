#include "core/lab/Scope.h"
#include "core/lab/Signature.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>

namespace wg::lab {
namespace {

bool nameMatches(const std::string &name, const char *pattern)
{
    return QString::fromStdString(name).contains(
        QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
}

/// The kernel's body without spaces or comments; empty if it is in a header.
std::string kernelBody(const std::string &source, int line)
{
    std::string body;
    Lexer lexer(source);
    int depth = 0;
    while (const std::optional<Token> token = lexer.next()) {
        if (line == 0 || token->line < line || token->kind == Token::Kind::Comment || (depth == 0 && *token != "{"))
            continue;
        body += token->text;
        depth += (*token == "{") - (*token == "}");
        if (depth == 0)
            break;
    }
    return body;
}

/// Guesses from the parameters' names and types, and from which built-in indices the body uses.
class Proposer
{
public:
    Proposer(const Plan &plan, const Signature &signature)
        : m_plan(plan), m_signature(signature), m_body(kernelBody(plan.lab->source, signature.line))
    {}

    Proposal propose()
    {
        chooseShape();
        LaunchDirective launch{{m_signature.name}};
        chooseLaunch(launch);
        for (const Parameter &parameter : m_signature.parameters)
            launch.arguments.push_back({parameter.isPointer ? bufferFor(parameter) : valueFor(parameter)});
        m_proposal.directives.emplace_back(launch);
        return m_proposal;
    }

private:
    bool uses(std::string_view text) const { return m_body.find(text) != m_body.npos; }
    void assume(std::string sentence) { m_proposal.assumptions.push_back(std::move(sentence)); }

    static bool isInteger(const Parameter &parameter)
    {
        return !parameter.isPointer && parameter.type.components.size() == 1 &&
               !isFloat(parameter.type.components[0].scalar) && parameter.type.bytes > 1;
    }

    std::string freeName(std::string name, std::string_view fallback)
    {
        name = name.empty() ? fallback : name;
        while (m_plan.scope->find(name) || m_plan.scope->declared.contains(name) || !m_names.insert(name).second)
            name += '_';
        return name;
    }

    std::string constantFor(const std::string &name, int value)
    {
        if (const Symbol *existing = m_plan.scope->find(name); existing && existing->value)
            return name;
        std::string fresh = freeName(name, "n");
        m_proposal.directives.emplace_back(ConstDirective{{fresh}, {std::to_string(value)}});
        return fresh;
    }

    /// The first of the source's constants whose name matches.
    std::optional<std::string> sourceConstant(const char *pattern, int64_t most) const
    {
        for (const Constant &constant : m_plan.constants) {
            const int64_t *value = std::get_if<int64_t>(&constant.value);
            if (constant.isInSource && value && *value > 0 && *value <= most && nameMatches(constant.name, pattern))
                return constant.name;
        }
        return {};
    }

    void chooseShape()
    {
        std::vector<const Parameter *> sizes;
        for (const Parameter &parameter : m_signature.parameters) {
            if (isInteger(parameter) &&
                nameMatches(
                    parameter.name,
                    "^([mnwh]|n[xyz]|ld.)$|^n_|num|size|len|count|elem|width|height|depth|rows|col(umn)?s|dim|pitch") &&
                !nameMatches(parameter.name, "mask|filter|kernel|window|iter|step"))
                sizes.push_back(&parameter);
        }
        for (const Parameter &parameter : m_signature.parameters) {
            if (isInteger(parameter) && (sizes.empty() || (sizes.size() == 2 && nameMatches(parameter.name, "^k$"))))
                sizes.push_back(&parameter);
        }
        m_axes = uses("Idx.z") ? 3 : uses("Idx.y") ? 2 : 1;
        const bool isMatrix = std::ranges::any_of(
            sizes, [](const Parameter *size) { return nameMatches(size->name, "height|rows|col(umn)?s|^[mh]$"); });
        const size_t rank = std::max<size_t>(m_axes, isMatrix && sizes.size() > 1 ? 2 : 1);
        m_isOneBlock = !m_body.empty() && !uses("blockIdx");
        m_tile = sourceConstant("block|tile|threads|^tpb$|^bs$", m_axes == 1   ? 1024
                                                                 : m_axes == 2 ? 32
                                                                               : 8)
                     .value_or(m_axes == 1   ? "256"
                               : m_axes == 2 ? "16"
                                             : "8");
        const auto tile = int(buffer::toDouble(evaluate(m_plan, m_tile)));
        // Whole blocks, so that a kernel without a guard stays inside.
        const int side = m_isOneBlock    ? tile
                         : m_axes < rank ? 64
                                         : ((rank == 1   ? 1024
                                             : rank == 2 ? 64
                                                         : 16) +
                                            tile - 1) /
                                               tile * tile;

        for (const Parameter *size : sizes)
            m_sizes[size] = constantFor(size->name, side);
        std::string fallback = sizes.empty()
                                   ? sourceConstant("^(n|size|width|dim|len|length|count|num.*)$", 1 << 24).value_or("")
                                   : m_sizes[sizes[0]];
        if (fallback.empty())
            fallback = constantFor("n", side);
        m_shape.assign(rank, {fallback});
        const char *const patterns[] = {"width|col(umn)?s|^(w|nx)$", "height|rows|^(h|ny)$", "depth|^nz$"};
        for (size_t level = 0; level < rank && rank > 1; ++level) {
            const auto found = std::ranges::find_if(
                sizes, [&](const Parameter *size) { return nameMatches(size->name, patterns[level]); });
            if (found != sizes.end())
                m_shape[rank - 1 - level] = {m_sizes[*found]};
        }
        for (const auto &[size, name] : m_sizes)
            assume(
                fmt::format("`{}` is a size, {}.", name,
                            m_plan.scope->find(name) ? buffer::format(evaluate(m_plan, name)) : std::to_string(side)));
    }

    void chooseLaunch(LaunchDirective &launch)
    {
        std::string threads = m_tile;
        for (size_t level = 0; level < m_axes; ++level) {
            const std::string extent = m_axes < m_shape.size() ? m_shape[0].text + " * " + m_shape[1].text
                                                               : m_shape[m_shape.size() - 1 - level].text;
            launch.grid.push_back({fmt::format("ceil_div({}, {})", extent, m_tile)});
            launch.block.push_back({m_tile});
            threads += level > 0 ? " * " + m_tile : "";
        }
        if (m_isOneBlock)
            launch.grid = {{"1"}};
        assume(m_isOneBlock
                   ? fmt::format("The kernel does not use `blockIdx`, so it runs as one block of {} threads.", threads)
                   : fmt::format("There is one thread for each element, in blocks of {}.", threads));
        if (uses("extern__shared__")) {
            launch.sharedBytes = {threads + " * 2 * sizeof(double)"};
            assume("Each thread gets 16 bytes of dynamic shared memory.");
        }
    }

    std::string bufferFor(const Parameter &parameter)
    {
        if (m_plan.findBuffer(parameter.name))
            return parameter.name;
        const buffer::ElementType type =
            parameter.type.bytes > 0 ? parameter.type : buffer::scalarType(buffer::Scalar::F32);
        BufferDirective buffer{{type.name}, {freeName(parameter.name, "data")}, m_shape};
        if (!parameter.rowShape.empty()) {
            buffer.dimensions.resize(1);
            for (const uint64_t extent : parameter.rowShape)
                buffer.dimensions.push_back({std::to_string(extent)});
        }
        const bool isOutput =
            !parameter.isConst &&
            nameMatches(parameter.name, "out|dst|dest|res|sum|total|prod|hist|bins|count|partial|^(d_|dev_)?[cpz]$");
        const bool isReal = std::ranges::all_of(type.components, buffer::isFloat, &buffer::Component::scalar);
        ++m_seed;
        // Integers stay small, in case they are used as indices.
        buffer.fill = {isOutput ? "zeros"
                       : isReal ? fmt::format("rand({})", m_seed)
                                : fmt::format("randint(0, {}, {})", type.name == "bool" ? 2 : 10, m_seed)};
        assume(fmt::format("`{}` is {}: `{}`.", buffer.name.text, isOutput ? "an output" : "an input",
                           toText(buffer).substr(7)));
        m_proposal.directives.emplace_back(buffer);
        return buffer.name.text;
    }

    std::string valueFor(const Parameter &parameter)
    {
        if (const auto size = m_sizes.find(&parameter); size != m_sizes.end())
            return size->second;
        if (const Symbol *existing = m_plan.scope->find(parameter.name); existing && existing->value)
            return parameter.name;
        if (parameter.spelling.find("cudaTextureObject_t") != std::string::npos || parameter.type.components.empty() ||
            (parameter.type.isStruct &&
             std::ranges::count(parameter.type.components, buffer::Scalar::U64, &buffer::Component::scalar) > 0)) {
            throw Error(
                fmt::format(
                    "no launch can be proposed for `{}`: a directive cannot supply its parameter `{}`, of type `{}`",
                    m_signature.name, parameter.name, parameter.spelling),
                m_signature.line);
        }
        std::string value;
        for (const buffer::Component &component : parameter.type.components) {
            const char *whole = nameMatches(parameter.name, "mask|filter|kernel|window") ? "3"
                                : nameMatches(parameter.name, "bins|iter|steps")         ? "16"
                                : nameMatches(parameter.name, "offset|start|first")      ? "0"
                                                                                         : "1";
            value.append(value.empty() ? "" : ", ").append(isFloat(component.scalar) ? "2.0" : whole);
        }
        if (parameter.type.components.size() > 1)
            value = fmt::format("{{{}}}", value);
        assume(fmt::format("`{}` is {}.", parameter.name.empty() ? parameter.spelling : parameter.name, value));
        return value;
    }

    const Plan &m_plan;
    const Signature &m_signature;
    std::string m_body;
    Proposal m_proposal;
    std::set<std::string> m_names;
    std::map<const Parameter *, std::string> m_sizes; ///< The const for each parameter that is a size.
    std::vector<Part> m_shape;
    std::string m_tile; ///< The block's extent along each axis.
    size_t m_axes = 1;
    bool m_isOneBlock = false;
    int m_seed = 0;
};

} // namespace

Proposal propose(const Plan &plan, const Signature &signature)
{
    return Proposer(plan, signature).propose();
}

} // namespace wg::lab
