#include "core/lab/Helpers.h"

#include "core/base/Phrase.h"
#include "core/lab/Arithmetic.h"
#include "core/lab/Formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <functional>

namespace wg::lab {
namespace {

constexpr uint32_t helperThreads = 256;

/// Each C++ fill, and then each `expect`, before it is translated.
void forEachFormula(const Plan &plan, const std::function<void(const Part &, Formula)> &visit)
{
    const auto start = [&](size_t index, bool isFill, int line) {
        return Formula{
            .kernel = {.symbol = fmt::format("wg_{}_{}", isFill ? "fill" : "expect", plan.buffers[index].name),
                       .isFill = isFill,
                       .buffer = index,
                       .line = line}};
    };
    for (size_t index = 0; index < plan.buffers.size(); ++index) {
        const Buffer &buffer = plan.buffers[index];
        if (buffer.source != Buffer::Source::Helper)
            continue;
        Formula formula = start(index, true, buffer.line);
        for (size_t axis = 0; axis < buffer.layout.shape.size(); ++axis)
            formula.indices.emplace_back(1, "ijkl"[axis]);
        visit(plan.lab->directives[buffer.directive].as<BufferDirective>()->fill, formula);
    }
    for (const Expectation &expectation : plan.expectations) {
        if (!expectation.path.empty())
            continue;
        const auto *expect = plan.lab->directives[expectation.directive].as<ExpectDirective>();
        Formula formula = start(expectation.buffer, false, expectation.line);
        for (size_t axis = 0;
             axis < std::max(expect->indices.size(), plan.buffers[expectation.buffer].layout.shape.size()); ++axis)
            formula.indices.push_back(expect->indices.empty() ? fmt::format("wg_index{}", axis)
                                                              : expect->indices[axis].text);
        visit(expect->value, formula);
    }
}

/// Writes the kernel around one formula, and settles its grid and block.
class HelperWriter
{
public:
    HelperWriter(const Plan &plan, Formula &formula, HelperStyle style)
        : m_plan(plan), m_formula(formula), m_kernel(formula.kernel), m_style(style)
    {}

    std::string write(bool afterLabSource)
    {
        std::string parameters = pointerTo(m_kernel.buffer, "wg_out");
        for (const size_t input : m_kernel.inputs)
            parameters += ", const " + pointerTo(input, claim(m_plan.buffers[input].name));
        writeConstants(afterLabSource);
        add("{");
        writeIndices();
        add(fmt::format("{} wg_value ={};", typeOf(m_kernel.buffer), m_formula.text));
        std::string element = "wg_out";
        for (const std::string &name : m_formula.indices)
            element += fmt::format("[{}]", name);
        add(element + " = wg_value; }");
        const bool isPlaced = m_style == HelperStyle::Placed;
        return fmt::format("\n{0}{1}extern \"C\" __global__ void {2}({3}){4}{{{5}{4}}}\n", m_preamble,
                           isPlaced ? fmt::format("#line {}\n", m_kernel.line) : "", m_kernel.symbol, parameters,
                           isPlaced ? " " : "\n", m_body);
    }

private:
    /// When it is placed, all of a kernel counts as the directive's line.
    void add(const std::string &statement) { m_body += (m_style == HelperStyle::Placed ? " " : "\n    ") + statement; }

    const std::string &claim(const std::string &name)
    {
        m_preamble += fmt::format("#undef {}\n", name);
        return name;
    }

    std::string typeOf(size_t index)
    {
        const buffer::ElementType &type = m_plan.buffers[index].layout.type;
        // `size_t` and its like may need a header, and what they stand for does not.
        const bool isPlain =
            type.components.size() == 1 && type.components[0].name.empty() && buffer::builtinType(type.name);
        std::string name(isPlain ? buffer::name(type.components[0].scalar) : std::string_view(type.name));
        if (!m_plan.scope->find(name))
            return name;
        // A const named `half` would hide the type.
        m_preamble += fmt::format("typedef {0} wg_{0};\n", name);
        return "wg_" + name;
    }

    std::string pointerTo(size_t index, const std::string &name)
    {
        const buffer::Shape &shape = m_plan.buffers[index].layout.shape;
        return typeOf(index) + (shape.size() == 1 ? " *" + name
                                                  : fmt::format(" (*{}){}", name,
                                                                buffer::subscripts({shape.begin() + 1, shape.end()})));
    }

    void writeConstants(bool afterLabSource)
    {
        for (const auto &[name, symbol] : m_plan.scope->symbols) {
            // The source's own macros may use a const that hides one of them.
            const bool isWanted = m_formula.constants.contains(name)
                                      ? !(afterLabSource && symbol.isInSource())
                                      : afterLabSource && m_plan.scope->hidden.contains(name);
            if (!isWanted || !symbol.value)
                continue;
            Value value = *symbol.value;
            if (!symbol.isInSource() && !isFloat(value.type) && fits(buffer::Scalar::I32, value.number))
                value.type = buffer::Scalar::I32;
            add(fmt::format("[[maybe_unused]] const {} {} = {};", buffer::name(value.type), claim(name),
                            writeLiteral(value)));
        }
    }

    /// Gives the block's axes to the last dimensions, and the tiles to the grid, so that only a block's own number is
    /// ever divided.
    void writeIndices()
    {
        const buffer::Shape &shape = m_plan.buffers[m_kernel.buffer].layout.shape;
        uint32_t block[] = {1, 1, 1};
        uint32_t threads = helperThreads;
        uint64_t tiles = 1;
        for (size_t axis = shape.size(), level = 0; axis-- > 0; ++level) {
            const auto width = uint32_t(
                level > 2 ? 1
                          : std::min<uint64_t>({std::bit_ceil(shape[axis]), threads, level == 2 ? 64 : helperThreads}));
            const uint64_t count = (shape[axis] + width - 1) / width;
            const std::string &name = claim(m_formula.indices[axis]);
            add(fmt::format("const int {} = blockIdx.x{}{}{};", name, tiles > 1 ? fmt::format(" / {}", tiles) : "",
                            axis > 0 ? fmt::format(" % {}", count) : "",
                            width > 1 ? fmt::format(" * {} + threadIdx.{}", width, "xyz"[level]) : ""));
            if (shape[axis] % width != 0)
                add(fmt::format("if ({} >= {}) return;", name, shape[axis]));
            if (level < 3)
                block[level] = width;
            threads /= width;
            tiles *= count;
        }
        m_kernel.block = {block[0], block[1], block[2]};
        m_kernel.grid = {uint32_t(tiles)};
    }

    const Plan &m_plan;
    const Formula &m_formula;
    HelperKernel &m_kernel;
    HelperStyle m_style;
    std::string m_preamble;
    std::string m_body;
};

} // namespace

std::vector<Diagnostic> checkHelpers(const Plan &plan)
{
    std::vector<Diagnostic> diagnostics;
    forEachFormula(plan, [&](const Part &value, Formula formula) {
        try {
            if (std::ranges::any_of(plan.buffers[formula.kernel.buffer].layout.shape,
                                    [](uint64_t extent) { return extent > INT32_MAX - helperThreads; }))
                throw errorAt(
                    value, phrase("its indices are ints, and this buffer has a dimension that is too large for one"));
            translateFormula(plan, value, HelperStyle::Exported, formula);
            diagnostics.insert(diagnostics.end(), formula.warnings.begin(), formula.warnings.end());
        } catch (const Error &error) {
            diagnostics.push_back(error.diagnostic());
        }
    });
    return diagnostics;
}

Helpers makeHelpers(const Plan &plan, HelperStyle style)
{
    Helpers helpers{.needsLabSource = style == HelperStyle::Exported};
    std::vector<Formula> formulas;
    std::set<std::string> support;
    forEachFormula(plan, [&](const Part &value, Formula formula) {
        translateFormula(plan, value, style, formula);
        const auto isSettled = [&](size_t buffer) { return !plan.buffers[buffer].layout.shape.empty(); };
        if (!isSettled(formula.kernel.buffer) || !std::ranges::all_of(formula.kernel.inputs, isSettled))
            return;
        helpers.needsLabSource |= formula.needsLabSource;
        support.merge(formula.support);
        formulas.push_back(std::move(formula));
    });
    for (const std::string &definition : support)
        helpers.source += "\n" + definition;
    for (Formula &formula : formulas) {
        helpers.source += HelperWriter(plan, formula, style).write(helpers.needsLabSource);
        helpers.kernels.push_back(formula.kernel);
    }
    return helpers;
}

} // namespace wg::lab
