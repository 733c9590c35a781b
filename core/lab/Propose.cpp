#include "core/base/Phrase.h"
#include "core/lab/ProposeUses.h"
#include "core/lab/Reach.h"
#include "core/lab/Scope.h"
#include "core/lab/Signature.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wg::lab {
namespace {

bool nameMatches(const std::string &name, const char *pattern)
{
    return QString::fromStdString(name).contains(
        QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
}

/// The kernel's body with a space between words alone, and no comments; empty if it is in a header.
std::string kernelBody(const std::string &source, int line)
{
    std::vector<Token> body;
    Lexer lexer(source);
    int depth = 0;
    while (const std::optional<Token> token = lexer.next()) {
        if (line == 0 || token->line < line || token->kind == Token::Kind::Comment || (depth == 0 && *token != "{"))
            continue;
        body.push_back(*token);
        depth += (*token == "{") - (*token == "}");
        if (depth == 0)
            break;
    }
    return spell(body);
}

/// Guesses from the parameters' names and types, and from which built-in indices the body uses.
class Proposer
{
public:
    Proposer(const Plan &plan, const Signature &signature, const KnownSizes &known)
        : m_plan(plan), m_signature(signature), m_known(known),
          m_body(kernelBody(plan.lab->source, signature.line)), m_launch{{signature.name}}
    {}

    Proposal propose()
    {
        chooseBlock();
        chooseShape();
        chooseGrid();
        measureReach();
        for (const Parameter &parameter : m_signature.parameters)
            m_launch.arguments.push_back({parameter.isPointer ? bufferFor(parameter) : valueFor(parameter)});
        m_proposal.directives.emplace_back(m_launch);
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

    std::string constantFor(const std::string &name, int64_t value)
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

    std::vector<const Parameter *> sizeParameters() const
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
            const bool isSizeToo = sizes.empty()
                                       ? !nameMatches(parameter.name, "offset|start|value|radius|iter|step|seed|shift")
                                       : sizes.size() == 2 && nameMatches(parameter.name, "^k$");
            if (isInteger(parameter) && isSizeToo)
                sizes.push_back(&parameter);
        }
        return sizes;
    }

    static std::vector<Part> axesOf(Dim3 size, size_t count)
    {
        std::vector<Part> axes{{std::to_string(size.x)}, {std::to_string(size.y)}, {std::to_string(size.z)}};
        axes.resize(count);
        return axes;
    }

    /// Of a shared array that has a cell for each thread.
    std::optional<std::string> sharedExtent(size_t axes) const
    {
        static const QRegularExpression array(R"(__shared__[\w ]*\[(8|16|32|64|128|256|512|1024)\](\[?))");
        const auto match = array.match(QString::fromStdString(m_body));
        const bool suits =
            match.hasMatch() &&
            (axes == 1 ? match.captured(2).isEmpty() && match.captured(1).toInt() >= 32 && !uses("__shfl")
                       : axes == 2 && match.captured(1).toInt() <= 32 && !match.captured(2).isEmpty());
        return suits ? std::optional(match.captured(1).toStdString()) : std::nullopt;
    }

    void chooseBlock()
    {
        size_t axes = uses("Idx.z") ? 3 : uses("Idx.y") ? 2 : 1;
        if (m_known.block) {
            const Dim3 grid = m_known.grid.value_or(Dim3());
            axes = std::max<size_t>(axes, std::max(grid.z, m_known.block->z) > 1   ? 3
                                          : std::max(grid.y, m_known.block->y) > 1 ? 2
                                                                                   : 1);
            m_launch.block = axesOf(*m_known.block, axes);
            if (m_known.grid)
                m_launch.grid = axesOf(grid, axes);
        } else {
            const auto tile = sourceConstant("block|tile|threads|^tpb$|^bs$", axes == 1 ? 1024 : axes == 2 ? 32 : 8);
            m_launch.block.assign(axes, {tile.value_or(sharedExtent(axes).value_or(axes == 1   ? "256"
                                                                                   : axes == 2 ? "16"
                                                                                               : "8"))});
        }
        if (m_launch.grid.empty() && !m_body.empty() && !uses("blockIdx"))
            m_launch.grid = {{"1"}};
    }

    double numberOf(const Part &part) const { return buffer::toDouble(evaluate(m_plan, part.text)); }
    /// As a size that one may divide by, and multiply by another.
    int64_t valueOf(const Part &part) const { return int64_t(std::fmin(std::fmax(numberOf(part), 1), INT32_MAX)); }

    /// Whole blocks, so that a kernel without a guard stays inside.
    int64_t chooseSide(size_t rank) const
    {
        int64_t tile = 1;
        int64_t covered = 1;
        for (size_t axis = 0; axis < m_launch.block.size(); ++axis) {
            tile = std::lcm(tile, std::min<int64_t>(valueOf(m_launch.block[axis]), 1024));
            covered = std::max(covered, valueOf(m_launch.block[axis]) *
                                            (axis < m_launch.grid.size() ? valueOf(m_launch.grid[axis]) : 1));
        }
        covered = std::min<int64_t>(covered, INT32_MAX);
        if (!m_launch.grid.empty())
            return m_launch.block.size() < rank && covered > 1024 ? int64_t(std::ceil(std::sqrt(covered))) : covered;
        return m_launch.block.size() < rank ? 64 : ((rank == 1 ? 1024 : rank == 2 ? 64 : 16) + tile - 1) / tile * tile;
    }

    /// The largest size that stays inside the buffers that the lab has for this kernel, if it has any.
    std::optional<int64_t> existingSide(size_t rank) const
    {
        std::optional<int64_t> side;
        for (const Parameter &parameter : m_signature.parameters) {
            const std::optional<size_t> index = m_plan.findBuffer(parameter.name);
            const double count = index ? double(m_plan.buffers[*index].layout.count()) : 0;
            // A single cell is a result, such as a sum, and says nothing of the size.
            if (count > 1)
                side = std::min(side.value_or(INT32_MAX), int64_t(std::pow(count + 0.5, 1.0 / double(rank))));
        }
        return side;
    }

    void chooseShape()
    {
        const std::vector<const Parameter *> sizes = sizeParameters();
        const bool isMatrix = std::ranges::any_of(
            sizes, [](const Parameter *size) { return nameMatches(size->name, "height|rows|col(umn)?s|^[mh]$"); });
        const size_t rank = std::max<size_t>(m_launch.block.size(), isMatrix && sizes.size() > 1 ? 2 : 1);
        const int64_t side = m_side = existingSide(rank).value_or(chooseSide(rank));
        for (const Parameter *size : sizes) {
            const std::string name = m_sizes[size] = constantFor(size->name, side);
            assume(phrase("`{}` is a size, {}.", name, m_plan.scope->find(name) ? numberOf({name}) : double(side)));
        }
        std::optional<std::string> extent =
            sizes.empty() ? sourceConstant("^(n|(matrix_|array_)?size|width|dim|len|length|count|num.*)$", 1 << 24)
                          : m_sizes[sizes[0]];
        const auto needsBuffer = [&](const Parameter &parameter) {
            return parameter.isPointer && !m_plan.findBuffer(parameter.name);
        };
        if (!extent && (m_launch.grid.empty() || std::ranges::any_of(m_signature.parameters, needsBuffer)))
            extent = constantFor("n", side);
        m_shape.assign(rank, {extent.value_or("")});
        const char *const patterns[] = {"width|col(umn)?s|^(w|nx)$", "height|rows|^(h|ny)$", "depth|^nz$"};
        for (size_t level = 0; level < rank && rank > 1; ++level) {
            const auto found = std::ranges::find_if(
                sizes, [&](const Parameter *size) { return nameMatches(size->name, patterns[level]); });
            if (found != sizes.end())
                m_shape[rank - 1 - level] = {m_sizes[*found]};
        }
    }

    void chooseGrid()
    {
        const bool isChosen = !m_launch.grid.empty();
        const size_t axes = m_launch.block.size();
        std::string threads;
        for (size_t axis = 0; axis < axes; ++axis) {
            const std::string extent =
                axes < m_shape.size() ? m_shape[0].text + " * " + m_shape[1].text : m_shape[axes - 1 - axis].text;
            if (!isChosen)
                m_launch.grid.push_back({fmt::format("ceil_div({}, {})", extent, m_launch.block[axis].text)});
            threads.append(axis > 0 ? " * " : "").append(m_launch.block[axis].text);
        }
        assume(isChosen && !m_known.grid
                   ? phrase("The kernel does not use `blockIdx`, so it runs as one block of {} threads.", threads)
                   : phrase("There is one thread for each element, in blocks of {}.", threads));
        if (uses("extern __shared__")) {
            m_launch.sharedBytes = {threads + " * 16"};
            assume(phrase("Each thread gets 16 bytes of dynamic shared memory."));
        }
    }

    int64_t extentOf(const Part &size) const { return m_plan.scope->find(size.text) ? valueOf(size) : m_side; }

    void measureReach()
    {
        std::map<std::string, int64_t> known;
        for (const auto &[parameter, name] : m_sizes)
            known[parameter->name] = extentOf({name});
        for (size_t axis = 0; axis < 3; ++axis) {
            const int64_t block = axis < m_launch.block.size() ? valueOf(m_launch.block[axis]) : 1;
            const Part *size = axis < m_launch.grid.size() ? &m_launch.grid[axis] : nullptr;
            const int64_t covered = m_launch.block.size() < m_shape.size() ? m_side * m_side : m_side;
            const int64_t grid = !size                                ? 1
                                 : size->text.starts_with("ceil_div") ? (covered + block - 1) / block
                                                                      : valueOf(*size);
            for (const auto &[name, value] : {std::pair("threadIdx.", block - 1),
                                              {"blockDim.", block},
                                              {"blockIdx.", grid - 1},
                                              {"gridDim.", grid}})
                known[name + std::string(1, "xyz"[axis])] = value;
        }
        m_reach = estimateReach(m_plan, {m_body}, known);
    }

    /// Adds a dimension for a kernel that reaches much further than the shape: the rows of a matrix, or a pixel's
    /// channels.
    void widen(BufferDirective &buffer, const Parameter &parameter)
    {
        double count = 1;
        for (const Part &dimension : buffer.dimensions)
            count *= double(extentOf(dimension));
        const double factor = double(m_reach[parameter.name] + 1) / count;
        if (factor >= 1.5 && factor * count <= 0x1p26)
            buffer.dimensions.push_back(std::ceil(factor) == double(extentOf(m_shape[0]))
                                            ? m_shape[0]
                                            : Part{fmt::format("{}", std::ceil(factor))});
        // A sparse matrix's offsets end with one for the row after the last.
        else if (buffer.dimensions.size() == 1 && double(m_reach[parameter.name]) == count &&
                 nameMatches(parameter.name, "ptr|offset|start|row"))
            buffer.dimensions[0].text += " + 1";
    }

    enum class Role : uint8_t { Input, Output, InPlace, Unknown };

    /// The name counts only where the body does not tell.
    Role roleOf(const Parameter &parameter) const
    {
        if (parameter.isConst)
            return Role::Input;
        const PointerUses uses = findUses(m_body, parameter.name);
        const bool isNamedAsOutput =
            nameMatches(parameter.name, "out|dst|dest|res|sum|total|prod|hist|bins|count|partial|^(d_|dev_)?[cpz]$");
        if (uses.isWritten || uses.isAddedTo) {
            const bool needsValues = uses.isRead || uses.escapes || (uses.isAddedTo && !uses.isAtomic);
            return needsValues && !isNamedAsOutput ? Role::InPlace : Role::Output;
        }
        if (uses.isRead && !uses.escapes)
            return Role::Input;
        return isNamedAsOutput ? Role::Output : Role::Unknown;
    }

    static std::string describeRole(Role role, const std::string &name, const std::string &declaration)
    {
        switch (role) {
        case Role::Input: return phrase("`{}` is an input: `{}`.", name, declaration);
        case Role::Output: return phrase("`{}` is an output: `{}`.", name, declaration);
        case Role::InPlace: return phrase("`{}` is changed in place: `{}`.", name, declaration);
        default: return phrase("`{}` may be read or written: `{}`.", name, declaration);
        }
    }

    std::string bufferFor(const Parameter &parameter)
    {
        if (m_plan.findBuffer(parameter.name))
            return parameter.name;
        const buffer::ElementType type =
            parameter.type.bytes > 0 ? parameter.type : buffer::scalarType(buffer::Scalar::F32);
        BufferDirective buffer{{type.name}, {freeName(parameter.name, "data")}, m_shape};
        if (parameter.rowShape.empty()) {
            widen(buffer, parameter);
        } else {
            buffer.dimensions.resize(1);
            for (const uint64_t extent : parameter.rowShape)
                buffer.dimensions.push_back({std::to_string(extent)});
        }
        const Role role = roleOf(parameter);
        const bool isReal = std::ranges::all_of(type.components, buffer::isFloat, &buffer::Component::scalar);
        ++m_seed;
        // Integers stay small, in case they are used as indices.
        buffer.fill = {role == Role::Output ? "zeros"
                       : isReal             ? fmt::format("rand({})", m_seed)
                                            : fmt::format("randint(0, {}, {})", type.name == "bool" ? 2 : 10, m_seed)};
        assume(describeRole(role, buffer.name.text, toText(buffer).substr(7)));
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
                phrase("no launch can be proposed for `{}`: a directive cannot supply its parameter `{}`, of type `{}`",
                       m_signature.name, parameter.name, parameter.spelling),
                m_signature.line);
        }
        std::string value = defaultOf(parameter).value_or(guessValue(parameter));
        assume(phrase("`{}` is {}.", parameter.name.empty() ? parameter.spelling : parameter.name, value));
        return value;
    }

    std::optional<std::string> defaultOf(const Parameter &parameter) const
    {
        const std::span<const DefaultArgument> defaults = m_plan.scope->defaultsOf(m_signature);
        if (defaults.empty())
            return {};
        const std::optional<Argument> &value = defaults[&parameter - m_signature.parameters.data()].value;
        return value ? std::optional(value->part.text) : std::nullopt;
    }

    static std::string guessValue(const Parameter &parameter)
    {
        std::string value;
        for (const buffer::Component &component : parameter.type.components) {
            const char *whole = nameMatches(parameter.name, "mask|filter|kernel|window") ? "3"
                                : nameMatches(parameter.name, "bins|iter|steps")         ? "16"
                                : nameMatches(parameter.name, "offset|start|first")      ? "0"
                                                                                         : "1";
            value.append(value.empty() ? "" : ", ").append(isFloat(component.scalar) ? "2.0" : whole);
        }
        return parameter.type.components.size() > 1 ? fmt::format("{{{}}}", value) : value;
    }

    const Plan &m_plan;
    const Signature &m_signature;
    KnownSizes m_known;
    std::string m_body;
    LaunchDirective m_launch;
    Proposal m_proposal;
    std::set<std::string> m_names;
    std::map<const Parameter *, std::string> m_sizes; ///< The const for each parameter that is a size.
    std::vector<Part> m_shape;

    int64_t m_side = 0; ///< The value of each size that is new.
    std::map<std::string, int64_t> m_reach;
    int m_seed = 0;
};

} // namespace

Proposal propose(const Plan &plan, const Signature &signature, const KnownSizes &known)
{
    return Proposer(plan, signature, known).propose();
}

} // namespace wg::lab
