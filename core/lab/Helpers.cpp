#include "core/lab/Helpers.h"

#include "core/lab/Arithmetic.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace wg::lab {
namespace {

constexpr uint32_t helperThreads = 256;
constexpr size_t maxFormulaBytes = 1 << 14;

constexpr std::string_view sumSource = R"(
__device__ inline double wg_wide(double x) { return x; }
__device__ inline long long wg_wide(int x) { return x; }
__device__ inline long long wg_wide(unsigned x) { return x; }
__device__ inline long long wg_wide(long x) { return x; }
__device__ inline long long wg_wide(long long x) { return x; }
__device__ inline unsigned long long wg_wide(unsigned long x) { return x; }
__device__ inline unsigned long long wg_wide(unsigned long long x) { return x; }
template <class wg_Term> __device__ inline auto wg_sum(int wg_count, wg_Term wg_term) 
{
    decltype(wg_wide(wg_term(0))) wg_total = 0;
    for (int wg_k = 0; wg_k < wg_count; ++wg_k)
        wg_total += wg_wide(wg_term(wg_k));
    return wg_total;
}
)";

/// A C++ fill or an `expect`.
struct Formula {
    const Part *value = nullptr;
    std::vector<std::string> indices;
    HelperKernel kernel;
};

std::vector<Formula> listFormulas(const Plan &plan)
{
    std::vector<Formula> formulas;
    const auto add = [&](const Part &value, size_t buffer, bool isFill) -> Formula & {
        return formulas.emplace_back(
            Formula{&value,
                    {},
                    {.symbol = fmt::format("wg_{}_{}", isFill ? "fill" : "expect", plan.buffers[buffer].name),
                     .isFill = isFill,
                     .buffer = buffer,
                     .line = value.line}});
    };
    for (size_t index = 0; index < plan.buffers.size(); ++index) {
        const Buffer &buffer = plan.buffers[index];
        if (buffer.source != Buffer::Source::Helper)
            continue;
        Formula &formula = add(plan.lab->directives[buffer.directive].as<BufferDirective>()->fill, index, true);
        for (size_t axis = 0; axis < buffer.layout.shape.size(); ++axis)
            formula.indices.emplace_back(1, "ijkl"[axis]);
    }
    for (const Expectation &expectation : plan.expectations) {
        if (!expectation.path.empty())
            continue;
        const auto *expect = plan.lab->directives[expectation.directive].as<ExpectDirective>();
        Formula &formula = add(expect->value, expectation.buffer, false);
        for (size_t axis = 0;
             axis < std::max(expect->indices.size(), plan.buffers[expectation.buffer].layout.shape.size()); ++axis)
            formula.indices.push_back(expect->indices.empty() ? fmt::format("wg_index{}", axis)
                                                              : expect->indices[axis].text);
    }
    return formulas;
}

/// Writes one helper kernel, and learns on the way what it needs.
class HelperWriter
{
public:
    HelperWriter(const Plan &plan, Formula formula, HelperStyle style = HelperStyle::Placed)
        : m_plan(plan), m_isPlaced(style == HelperStyle::Placed), m_scope(*plan.scope), m_formula(std::move(formula)),
          m_bound(m_formula.indices)
    {
        if (m_formula.value->text.size() > maxFormulaBytes)
            throw errorAt(*m_formula.value,
                          fmt::format("a C++ expression has at most {} bytes; move it into a __device__ function",
                                      maxFormulaBytes));
        const std::vector<Token> tokens = tokenize(*m_formula.value);
        translate(tokens);
        noteType(output());
    }

    const HelperKernel &kernel() const { return m_formula.kernel; }

    std::vector<Diagnostic> warnings;
    bool needsLabSource = false;
    bool hasSum = false;
    bool hasHalf = false;
    bool hasBfloat = false;

    std::string write(bool afterLabSource)
    {
        std::string types;
        std::string parameters = pointerTo(m_formula.kernel.buffer, "wg_out", types);
        for (const size_t input : kernel().inputs)
            parameters += ", const " + pointerTo(input, m_plan.buffers[input].name, types);
        std::string macros;
        std::string constants;
        for (const auto &[name, symbol] : m_scope.symbols) {
            // The source's own macros may use a const that hides one of them.
            const bool isWanted = afterLabSource ? symbol.kind == Symbol::Kind::Const : m_constants.contains(name);
            if (!isWanted || !symbol.value)
                continue;
            Value value = *symbol.value;
            if (!symbol.isInSource() && !isFloat(value.type) && fits(buffer::Scalar::I32, value.number))
                value.type = buffer::Scalar::I32;
            macros += fmt::format("#undef {}\n", name);
            constants +=
                fmt::format("const {0} {1} = {2}; (void){1}; ", buffer::name(value.type), name, writeLiteral(value));
        }
        for (const std::string &name : m_formula.indices)
            macros += fmt::format("#undef {}\n", name);
        for (const size_t input : kernel().inputs)
            macros += fmt::format("#undef {}\n", m_plan.buffers[input].name);
        std::string element = "wg_out";
        for (const std::string &name : m_formula.indices)
            element += fmt::format("[{}]", name);
        const std::string indices = writeIndices();
        const std::string line = m_isPlaced ? fmt::format("#line {}\n", kernel().line) : "";
        return fmt::format("{0}{1}{2}{9}extern \"C\" __global__ void {3}({4}){9}{{{10}{5}{{{10}{6}{10}{3}_out wg_value "
                           "={7};{10}{8} = wg_value; }}{9}}}\n",
                           macros, line, types, kernel().symbol, parameters, constants, indices, m_text, element,
                           m_isPlaced ? " " : "\n", m_isPlaced ? " " : "\n    ");
    }

private:
    const Buffer &output() const { return m_plan.buffers[kernel().buffer]; }

    void noteType(const Buffer &buffer)
    {
        needsLabSource |= !buffer::builtinType(buffer.layout.type.name);
        noteName(buffer.layout.type.name);
    }

    void noteName(std::string_view name)
    {
        hasHalf |= name.find("half") != name.npos;
        hasBfloat |= name.find("bfloat16") != name.npos;
    }

    /// The type gets a name outside the kernel, where no buffer or const can hide it.
    std::string pointerTo(size_t index, const std::string &name, std::string &types) const
    {
        const buffer::Layout &layout = m_plan.buffers[index].layout;
        const std::string alias = kernel().symbol + (types.empty() ? "_out" : fmt::format("_in{}", index));
        const bool isPlain = layout.type.components.size() == 1 && buffer::builtinType(layout.type.name) &&
                             layout.type.components[0].name.empty();
        types += fmt::format(
            "typedef {} {}; ",
            isPlain ? buffer::name(layout.type.components[0].scalar) : std::string_view(layout.type.name), alias);
        return fmt::format("{} (*{}){}", alias, name,
                           buffer::subscripts({layout.shape.begin() + 1, layout.shape.end()}));
    }

    /// Gives the block's axes to the last dimensions, and the tiles to the grid, so that only a block's own number is
    /// ever divided.
    std::string writeIndices()
    {
        const buffer::Shape &shape = output().layout.shape;
        uint32_t block[] = {1, 1, 1};
        uint32_t threads = helperThreads;
        uint64_t tiles = 1;
        std::string text;
        std::string guard;
        for (size_t axis = shape.size(), level = 0; axis-- > 0; ++level) {
            const auto width = uint32_t(
                level > 2 ? 1
                          : std::min<uint64_t>({std::bit_ceil(shape[axis]), threads, level == 2 ? 64 : helperThreads}));
            const uint64_t count = (shape[axis] + width - 1) / width;
            const std::string &name = m_formula.indices[axis];
            text += fmt::format("const int {} = int(::blockIdx.x / {}u{} * {}u", name, tiles,
                                axis > 0 ? fmt::format(" % {}u", count) : "", width);
            text += width > 1 ? fmt::format(" + ::threadIdx.{}); ", "xyz"[level]) : "); ";
            if (shape[axis] % width != 0)
                guard += fmt::format("if ({} >= {}) return; ", name, shape[axis]);
            if (level < 3)
                block[level] = width;
            threads /= width;
            tiles *= count;
        }
        m_formula.kernel.block = {block[0], block[1], block[2]};
        m_formula.kernel.grid = {uint32_t(tiles)};
        return text + guard;
    }

    /// Each piece of the user's text stands at the line and column that it has in the directive.
    void copy(Tokens tokens)
    {
        if (!tokens.empty() && !m_isPlaced)
            m_text.append(" ").append(toPart(tokens).text);
        else if (!tokens.empty())
            m_text += fmt::format("\n#line {}\n{}{}", tokens[0].line, std::string(tokens[0].column - 1, ' '),
                                  toPart(tokens).text);
    }

    void translate(Tokens tokens)
    {
        size_t copied = 0;
        for (size_t at = 0; at < tokens.size(); ++at) {
            const Token &token = tokens[at];
            if (token == ";")
                throw errorAt(token, "this is one expression, so `;` can only end the line");
            if (!token.isName() ||
                (at > 0 && (tokens[at - 1] == "." || tokens[at - 1] == "->" || tokens[at - 1] == "::")))
                continue;
            const Tokens after = tokens.subspan(at + 1);
            const bool isCalled = !after.empty() && after[0] == "(";
            if (isCalled && token == "sum" && isSum(tokens.subspan(at, closingBracket(after) + 2))) {
                copy(tokens.subspan(copied, at - copied));
                translateSum(tokens.subspan(at, closingBracket(after) + 2));
                at += closingBracket(after) + 1;
                copied = at + 1;
            } else if (isCalled && m_scope.find(token.text) && !m_scope.find(token.text)->isInSource()) {
                // A buffer or a const may share its name with a function.
                copy(tokens.subspan(copied, at - copied));
                m_text += " ::";
                copied = at;
                needsLabSource |= m_scope.declared.contains(token.text);
            } else if (std::ranges::count(m_bound, token.text) == 0) {
                useName(token);
            }
        }
        copy(tokens.subspan(copied));
    }

    bool isSum(Tokens call) const
    {
        const std::vector<Tokens> arguments = *callArguments(call);
        if (arguments.size() >= 3 && arguments[0].size() == 1 && arguments[0][0].isName() && !arguments[1].empty() &&
            !arguments[2].empty())
            return true;
        if (m_scope.declared.contains("sum"))
            return false;
        throw errorAt(call[0], "the form is `sum(k, COUNT, TERM)`, which adds TERM for each k from 0 up to COUNT");
    }

    void translateSum(Tokens call)
    {
        if (++m_sums > 64)
            throw errorAt(call[0], "an expression has at most 64 sums");
        hasSum = true;
        const std::vector<Tokens> arguments = *callArguments(call);
        m_text += " wg_sum(";
        translate(arguments[1]);
        m_text += fmt::format(", [&](int {}) {{ return", arguments[0][0].text);
        m_bound.emplace_back(arguments[0][0].text);
        translate({arguments[2].begin(), call.end() - 1});
        m_bound.pop_back();
        m_text += "; })";
    }

    void useName(const Token &token)
    {
        const Symbol *symbol = m_scope.find(token.text);
        if (!symbol) {
            noteName(token.text);
            needsLabSource |= m_scope.declared.contains(token.text) || m_scope.includesHeaders;
        } else if (symbol->kind != Symbol::Kind::Buffer) {
            m_constants.emplace(token.text);
        } else if (symbol->buffer && std::ranges::count(kernel().inputs, *symbol->buffer) == 0) {
            const Buffer &input = m_plan.buffers[*symbol->buffer];
            if (kernel().isFill && *symbol->buffer >= kernel().buffer)
                throw errorAt(token, fmt::format("a fill can read only the buffers above it, and `{}` is on line {}",
                                                 input.name, input.line));
            if (!input.isInitialized() && !input.layout.shape.empty())
                warnings.push_back(warningAt(
                    token, fmt::format("`{}` has no fill, and here it holds what it held before the first launch",
                                       input.name)));
            m_formula.kernel.inputs.push_back(*symbol->buffer);
            noteType(input);
        }
    }

    const Plan &m_plan;
    bool m_isPlaced;
    const Scope &m_scope;
    Formula m_formula;
    std::vector<std::string> m_bound; ///< The indices, and those of the enclosing sums.
    std::set<std::string> m_constants;
    std::string m_text;
    int m_sums = 0;
};

} // namespace

std::vector<Diagnostic> checkHelpers(const Plan &plan)
{
    std::vector<Diagnostic> diagnostics;
    for (const Formula &formula : listFormulas(plan)) {
        try {
            if (std::ranges::any_of(plan.buffers[formula.kernel.buffer].layout.shape,
                                    [](uint64_t extent) { return extent > INT32_MAX - helperThreads; }))
                throw errorAt(*formula.value,
                              "its indices are ints, and this buffer has a dimension that is too large for one");
            const HelperWriter writer(plan, formula);
            diagnostics.insert(diagnostics.end(), writer.warnings.begin(), writer.warnings.end());
        } catch (const Error &error) {
            diagnostics.push_back(error.diagnostic());
        }
    }
    return diagnostics;
}

Helpers makeHelpers(const Plan &plan, HelperStyle style)
{
    std::vector<HelperWriter> writers;
    for (const Formula &formula : listFormulas(plan)) {
        HelperWriter writer(plan, formula, style);
        const auto isSettled = [&](size_t buffer) { return !plan.buffers[buffer].layout.shape.empty(); };
        if (isSettled(formula.kernel.buffer) && std::ranges::all_of(writer.kernel().inputs, isSettled))
            writers.push_back(std::move(writer));
    }
    Helpers helpers;
    helpers.needsLabSource =
        style == HelperStyle::Exported || std::ranges::any_of(writers, &HelperWriter::needsLabSource);
    if (std::ranges::any_of(writers, &HelperWriter::hasHalf))
        helpers.source +=
            "\n#include <cuda_fp16.h>\n__device__ inline double wg_wide(__half x) { return __half2float(x); }\n";
    if (std::ranges::any_of(writers, &HelperWriter::hasBfloat))
        helpers.source += "\n#include <cuda_bf16.h>\n__device__ inline double wg_wide(__nv_bfloat16 x) { return "
                          "__bfloat162float(x); }\n";
    if (std::ranges::any_of(writers, &HelperWriter::hasSum))
        helpers.source += sumSource;
    for (HelperWriter &writer : writers) {
        helpers.source += "\n" + writer.write(helpers.needsLabSource);
        helpers.kernels.push_back(writer.kernel());
    }
    return helpers;
}

} // namespace wg::lab
