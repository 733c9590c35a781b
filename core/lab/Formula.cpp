#include "core/lab/Formula.h"

#include "core/base/Phrase.h"
#include "core/lab/Expression.h"

#include <fmt/core.h>

#include <algorithm>

namespace wg::lab {
namespace {

constexpr size_t maxFormulaBytes = 1 << 14;
constexpr int maxSums = 64;

// Definitions go into the source in alphabetical order, which puts includes first and templates last.

constexpr const char *wideSource = R"(__device__ inline double wg_wide(double wg_x) { return wg_x; }
__device__ inline long long wg_wide(int wg_x) { return wg_x; }
__device__ inline long long wg_wide(unsigned wg_x) { return wg_x; }
__device__ inline long long wg_wide(long wg_x) { return wg_x; }
__device__ inline long long wg_wide(long long wg_x) { return wg_x; }
__device__ inline unsigned long long wg_wide(unsigned long wg_x) { return wg_x; }
__device__ inline unsigned long long wg_wide(unsigned long long wg_x) { return wg_x; }
)";

constexpr const char *sumSource = R"(template <class wg_Term> __device__ auto wg_sum(int wg_count, wg_Term wg_term)
{
    decltype(wg_wide(wg_term(0))) wg_total = 0;
    for (int wg_k = 0; wg_k < wg_count; ++wg_k)
        wg_total += wg_wide(wg_term(wg_k));
    return wg_total;
}
)";

constexpr const char *realSource = R"(__device__ inline float wg_real(float) { return 0; }
template <class wg_T> __device__ double wg_real(wg_T) { return 0; }
)";

/// NVRTC's maths functions take no integers, and the indices are integers. Standard C++ takes them as doubles.
std::string realFunctionSource(std::string_view name)
{
    constexpr std::string_view functions[] = {"acos",  "asin",   "atan", "atan2", "cbrt",  "ceil",   "cos",  "cosh",
                                              "erf",   "exp",    "exp2", "fabs",  "floor", "fmax",   "fmin", "fmod",
                                              "hypot", "lgamma", "log",  "log10", "log1p", "log2",   "pow",  "round",
                                              "sin",   "sinh",   "sqrt", "tan",   "tanh",  "tgamma", "trunc"};
    if (name == "ceil_div")
        return "template <class wg_A, class wg_B> __device__ auto wg_ceil_div(wg_A wg_a, wg_B wg_b) { return wg_a / "
               "wg_b + (wg_a % wg_b != 0 && (wg_a > 0) == (wg_b > 0)); }\n";
    if (std::ranges::count(functions, name) == 0)
        return {};
    return fmt::format("template <class... wg_T> __device__ auto wg_{0}(wg_T... wg_x) {{ return "
                       "::{0}(decltype((wg_real(wg_x) + ...))(wg_x)...); }}\n",
                       name);
}

class FormulaTranslator
{
public:
    FormulaTranslator(const Plan &plan, HelperStyle style, Formula &formula)
        : m_plan(plan), m_scope(*plan.scope), m_style(style), m_formula(formula), m_bound(formula.indices)
    {
        noteType(plan.buffers[formula.kernel.buffer]);
    }

    void translate(Tokens tokens)
    {
        size_t copied = 0;
        for (size_t at = 0; at < tokens.size(); ++at) {
            const Token &token = tokens[at];
            if (token == ";")
                throw errorAt(token, phrase("this is one expression, so `;` can only end the line"));
            if (!token.isName() ||
                (at > 0 && (tokens[at - 1] == "." || tokens[at - 1] == "->" || tokens[at - 1] == "::")))
                continue;
            if (at + 1 < tokens.size() && tokens[at + 1] == "(") {
                copy(tokens.subspan(copied, at - copied));
                copied = at + translateCall(tokens.subspan(at, closingBracket(tokens.subspan(at + 1)) + 2));
                at = std::max(at + 1, copied) - 1;
            } else if (std::ranges::count(m_bound, token.text) == 0) {
                useName(token);
                checkSubscripts(tokens, at);
            }
        }
        copy(tokens.subspan(copied));
    }

private:
    /// Each piece of the user's text stands at the line and column that it has in the directive.
    void copy(Tokens tokens)
    {
        if (tokens.empty())
            return;
        if (m_style == HelperStyle::Placed)
            m_formula.text += fmt::format("\n#line {}\n{:{}}", tokens[0].line, "", tokens[0].column - 1);
        else if (tokens[0] != "(")
            m_formula.text += ' ';
        m_formula.text += toPart(tokens).text;
    }

    /// Returns how many of its tokens it has dealt with.
    size_t translateCall(Tokens call)
    {
        const std::string name(call[0].text);
        const bool isDeclared = m_scope.declared.contains(name);
        const std::vector<Tokens> arguments = *callArguments(call);
        if (name == "sum" && arguments.size() >= 3 && arguments[0].size() == 1 && arguments[0][0].isName() &&
            !arguments[1].empty() && !arguments[2].empty()) {
            translateSum(arguments[0][0], arguments[1], {arguments[2].begin(), call.end() - 1});
            return call.size();
        }
        if (name == "sum" && !isDeclared)
            throw errorAt(call[0],
                          phrase("the form is `sum(k, COUNT, TERM)`, which adds TERM for each k from 0 up to COUNT"));
        if ((name == "count" || name == "extent") && !isDeclared) {
            m_formula.text += " " + measured(call);
            return call.size();
        }
        if (const std::string source = realFunctionSource(name); !source.empty() && !isDeclared) {
            m_formula.support.insert({realSource, source});
            m_formula.text += " wg_" + name;
            return 1;
        }
        // A buffer or a const may share its name with a function.
        if (const Symbol *symbol = m_scope.find(name); symbol && !symbol->isInSource())
            m_formula.text += " ::";
        useForeignName(name);
        return 0;
    }

    std::string measured(Tokens call) const
    {
        try {
            return buffer::format(Environment{m_scope}.evaluate(call).number);
        } catch (const Unsettled &) {
            return "1";
        }
    }

    void translateSum(const Token &index, Tokens count, Tokens term)
    {
        if (++m_sums > maxSums)
            throw errorAt(index, phrase("an expression has at most {} sums", maxSums));
        m_formula.support.insert({wideSource, sumSource});
        m_formula.text += " wg_sum(";
        translate(count);
        m_formula.text += fmt::format(", [&](int {}) {{ return", index.text);
        m_bound.emplace_back(index.text);
        translate(term);
        m_bound.pop_back();
        m_formula.text += "; })";
    }

    void noteHeaders(std::string_view name)
    {
        if (name.find("half") != name.npos)
            m_formula.support.insert("#include <cuda_fp16.h>\n__device__ inline double wg_wide(__half wg_x) { return "
                                     "__half2float(wg_x); }\n");
        if (name.find("bfloat16") != name.npos)
            m_formula.support.insert("#include <cuda_bf16.h>\n__device__ inline double wg_wide(__nv_bfloat16 wg_x) { "
                                     "return __bfloat162float(wg_x); }\n");
    }

    void noteType(const Buffer &buffer)
    {
        m_formula.needsLabSource |= !buffer::builtinType(buffer.layout.type.name);
        noteHeaders(buffer.layout.type.name);
    }

    void useForeignName(std::string_view name)
    {
        noteHeaders(name);
        m_formula.needsLabSource |= m_scope.declared.contains(name) || m_scope.includesHeaders;
    }

    void useName(const Token &token)
    {
        HelperKernel &kernel = m_formula.kernel;
        const Symbol *symbol = m_scope.find(token.text);
        if (!symbol) {
            useForeignName(token.text);
        } else if (symbol->kind != Symbol::Kind::Buffer) {
            m_formula.constants.emplace(token.text);
        } else if (symbol->buffer && std::ranges::count(kernel.inputs, *symbol->buffer) == 0) {
            const Buffer &input = m_plan.buffers[*symbol->buffer];
            if (kernel.isFill && *symbol->buffer >= kernel.buffer)
                throw errorAt(token, phrase("a fill can read only the buffers above it, and `{}` is on line {}",
                                            input.name, input.line));
            if (!input.isInitialized() && !input.layout.shape.empty())
                m_formula.warnings.push_back(
                    warningAt(token, phrase("`{}` has no fill, and here it holds what it held before the first launch",
                                            input.name)));
            kernel.inputs.push_back(*symbol->buffer);
            noteType(input);
        }
    }

    /// People index a matrix as their kernel does, with one subscript, and the compiler's answer does not say so.
    void checkSubscripts(Tokens tokens, size_t at) const
    {
        const Symbol *symbol = m_scope.findBuffer(tokens[at].text);
        size_t count = 0;
        for (size_t next = at + 1; next < tokens.size() && tokens[next] == "["; ++count)
            next += closingBracket(tokens.subspan(next)) + 1;
        const bool isDereferenced =
            at > 0 && tokens[at - 1] == "*" &&
            (at == 1 || (tokens[at - 2].kind == Token::Kind::Punctuation && !tokens[at - 2].closes()));
        const bool mayBeRow =
            isDereferenced || (at > 0 && std::string_view("&(),").find(tokens[at - 1].text) != std::string_view::npos);
        if (symbol && count > 0 && count < symbol->layout.shape.size() && !mayBeRow) {
            throw errorAt(tokens[at],
                          phrase("here `{0}` has its declared shape, {1}, so it takes {2} subscripts", tokens[at].text,
                                 buffer::subscripts(symbol->layout.shape), symbol->layout.shape.size()));
        }
    }

    const Plan &m_plan;
    const Scope &m_scope;
    HelperStyle m_style;
    Formula &m_formula;
    std::vector<std::string> m_bound; ///< The indices, and those of the enclosing sums.
    int m_sums = 0;
};

} // namespace

void translateFormula(const Plan &plan, const Part &value, HelperStyle style, Formula &formula)
{
    if (value.text.size() > maxFormulaBytes)
        throw errorAt(value, phrase("a C++ expression has at most {} bytes; move it into a __device__ function",
                                    maxFormulaBytes));
    FormulaTranslator(plan, style, formula).translate(tokenize(value));
}

} // namespace wg::lab
