#include "core/compile/scan/Includes.h"
#include "core/exchange/Recipe.h"
#include "core/host/LooseCall.h"
#include "core/lab/Arithmetic.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace wg::exchange {
namespace {

constexpr std::string_view programSupport = R"(
#define WG_CHECK(call) wg_check(call, #call, __LINE__)

void wg_check(cudaError_t wg_status, const char *wg_call, int wg_line)
{
    if (wg_status == cudaSuccess)
        return;
    std::fprintf(stderr, "line %d: %s: %s\n", wg_line, wg_call, cudaGetErrorString(wg_status));
    std::exit(2);
}

typedef std::vector<char> wg_Bytes;

wg_Bytes wg_download(const void *wg_from, size_t wg_size)
{
    wg_Bytes wg_bytes(wg_size);
    WG_CHECK(cudaMemcpy(wg_bytes.data(), wg_from, wg_size, cudaMemcpyDeviceToHost));
    return wg_bytes;
}

wg_Bytes wg_read(const char *wg_path, size_t wg_size)
{
    wg_Bytes wg_bytes(wg_size);
    if (std::ifstream(wg_path, std::ios::binary).read(wg_bytes.data(), wg_size))
        return wg_bytes;
    std::fprintf(stderr, "cannot read %s; run this in its folder\n", wg_path);
    std::exit(2);
}

// A negative atol stands for rtol times the root mean square of the expected values.
template <class wg_T, class wg_Wide>
bool wg_compare(const char *wg_name, const wg_Bytes &wg_got, const wg_Bytes &wg_wanted, size_t wg_offset, size_t wg_stride, double wg_rtol, double wg_atol)
{
    const auto wg_value = [&](const wg_Bytes &wg_bytes, size_t wg_i) { return wg_Wide(*(const wg_T *)&wg_bytes[wg_offset + wg_i * wg_stride]); };
    size_t wg_count = wg_got.size() / wg_stride, wg_finite = 0, wg_wrong = 0;
    double wg_squares = 0;
    for (size_t wg_i = 0; wg_i < wg_count; ++wg_i) {
        const double wg_host = wg_value(wg_wanted, wg_i);
        wg_finite += std::isfinite(wg_host);
        wg_squares += std::isfinite(wg_host) ? wg_host * wg_host : 0;
    }
    if (wg_atol < 0)
        wg_atol = wg_finite ? wg_rtol * std::sqrt(wg_squares / wg_finite) : 0;
    for (size_t wg_i = 0; wg_i < wg_count; ++wg_i) {
        const wg_Wide wg_a = wg_value(wg_got, wg_i), wg_b = wg_value(wg_wanted, wg_i);
        const double wg_error = wg_a > wg_b ? wg_a - wg_b : wg_b - wg_a;
        if (wg_a == wg_b || (wg_a != wg_a && wg_b != wg_b) || (std::isfinite(wg_error) && wg_error <= wg_atol + wg_rtol * std::fabs(double(wg_b))))
            continue;
        if (wg_wrong++ == 0)
            std::printf("%s: value %zu is %.9g, and should be %.9g\n", wg_name, wg_i, double(wg_a), double(wg_b));
    }
    std::printf("%s: %zu of %zu values differ\n", wg_name, wg_wrong, wg_count);
    return wg_wrong == 0;
}
)";

class ProgramWriter
{
public:
    explicit ProgramWriter(const Recipe &recipe) : m_recipe(recipe), m_buffers(recipe.plan.buffers) {}

    std::string writeMain()
    {
        writeFills();
        writeHostCalls();
        line("");
        for (const auto &[name, symbol] : m_recipe.lab.variables) {
            line(fmt::format("WG_CHECK(cudaMemcpyToSymbol(::{0}, d_{0}, {1}, 0, cudaMemcpyDeviceToDevice));", name,
                             m_buffers[*m_recipe.plan.findBuffer(name)].layout.bytes()));
        }
        for (const Recipe::Line &step : m_recipe.lines)
            std::visit([&](const auto &each) { write(each); }, step);
        line("WG_CHECK(cudaDeviceSynchronize());");
        writeComparisons();
        return "\nint main()\n{\n" + m_text + "}\n";
    }

private:
    void line(const std::string &text) { m_text += text.empty() ? "\n" : std::string(4 * m_depth, ' ') + text + "\n"; }

    void allocate(const lab::Buffer &buffer, const std::string &name)
    {
        line(fmt::format("{} *{};", buffer.layout.type.name, name));
        line(fmt::format("WG_CHECK(cudaMalloc(&{}, {}));", name, buffer.layout.bytes()));
    }

    void writeFills()
    {
        for (const lab::Buffer &buffer : m_buffers)
            allocate(buffer, "d_" + buffer.name);
        for (const Recipe::DataFile &file : m_recipe.files) {
            const lab::Buffer &buffer = m_buffers[file.buffer];
            const std::string read = fmt::format("wg_read(R\"wg({})wg\", {})", file.name, buffer.layout.bytes());
            line(file.expectation ? fmt::format("const wg_Bytes expected_{} = {};", buffer.name, read)
                                  : fmt::format("WG_CHECK(cudaMemcpy(d_{}, {}.data(), {}, cudaMemcpyHostToDevice));",
                                                buffer.name, read, buffer.layout.bytes()));
        }
        for (const lab::HelperKernel &helper : m_recipe.helpers) {
            const lab::Buffer &buffer = m_buffers[helper.buffer];
            const std::string output = (helper.isFill ? "d_" : "wanted_") + buffer.name;
            if (!helper.isFill)
                allocate(buffer, output);
            const bool takesBytes = helper.isFill && buffer.source == lab::Buffer::Source::Fill;
            std::string arguments =
                takesBytes ? "(char *)" + output : asRows(buffer.layout.type.name, buffer.layout.shape, 1, output);
            for (const size_t input : helper.inputs)
                arguments += ", " + asRows(m_buffers[input].layout.type.name, m_buffers[input].layout.shape, 1,
                                           "d_" + m_buffers[input].name);
            line(fmt::format("{}<<<{}, {}>>>({});", helper.symbol, dim3Text(helper.grid), dim3Text(helper.block),
                             arguments));
            if (helper.isFill)
                continue;
            line(fmt::format("const wg_Bytes expected_{} = wg_download({}, {});", buffer.name, output,
                             buffer.layout.bytes()));
            line(fmt::format("WG_CHECK(cudaFree({}));", output));
        }
    }

    static std::string asRows(const std::string &type, const buffer::Shape &shape, size_t firstAxis,
                              const std::string &pointer)
    {
        const std::string rows = buffer::subscripts({shape.begin() + ptrdiff_t(firstAxis), shape.end()});
        return rows.empty() ? pointer : fmt::format("({} (*){})({})", type, rows, pointer);
    }

    static std::string numberText(const buffer::Number &number)
    {
        return lab::writeLiteral({number, std::holds_alternative<double>(number)    ? buffer::Scalar::F64
                                          : fits(buffer::Scalar::I32, number)       ? buffer::Scalar::I32
                                          : std::holds_alternative<int64_t>(number) ? buffer::Scalar::I64
                                                                                    : buffer::Scalar::U64});
    }

    std::string argumentText(const lab::Argument &argument, const lab::Parameter *parameter,
                             const std::string &counter = {}) const
    {
        if (argument.kind == lab::Argument::Kind::Buffer) {
            const lab::Buffer &buffer = m_buffers[argument.buffer];
            std::string pointer =
                parameter ? "d_" + buffer.name : fmt::format("({} *)h_{}.data()", buffer.layout.type.name, buffer.name);
            if (argument.offset != 0)
                pointer += fmt::format(" + {}", argument.offset);
            if (parameter && !parameter->rowShape.empty())
                return asRows(parameter->type.name, parameter->rowShape, 0, pointer);
            return argument.cast.empty() ? pointer : fmt::format("({} *)({})", argument.cast, pointer);
        }
        if (argument.kind == lab::Argument::Kind::Null)
            return "nullptr";
        if (argument.kind == lab::Argument::Kind::List) {
            std::string list;
            for (size_t i = 0; i < argument.list.size(); ++i) {
                const auto pointer = std::ranges::find(argument.pointers, i, &lab::Argument::field);
                list += i ? ", " : "";
                if (pointer != argument.pointers.end())
                    list += argumentText(*pointer, parameter);
                else if (parameter && numberText(argument.list[i]) != "0") // A bare 0 may be a null pointer.
                    list += fmt::format("({}){}", buffer::name(parameter->type.components[i].scalar),
                                        numberText(argument.list[i]));
                else
                    list += numberText(argument.list[i]);
            }
            return fmt::format("{}{{{}}}", parameter ? parameter->type.name : "", list);
        }
        const std::string number = counter.empty() ? numberText(argument.number) : counter;
        return !parameter || buffer::builtinType(parameter->spelling)
                   ? number
                   : fmt::format("({}){}", parameter->spelling, number);
    }

    void writeHostCalls()
    {
        for (const lab::HostCall &call : m_recipe.plan.hostCalls) {
            std::vector<std::string> arguments;
            for (const lab::Argument &argument : call.arguments) {
                arguments.push_back(argumentText(argument, nullptr));
                if (argument.kind != lab::Argument::Kind::Buffer || std::ranges::count(m_onHost, argument.buffer) > 0)
                    continue;
                m_onHost.push_back(argument.buffer);
                const lab::Buffer &buffer = m_buffers[argument.buffer];
                line(fmt::format(
                    "const wg_Bytes before_{} = {};", buffer.name,
                    buffer.isInitialized()
                        ? fmt::format("wg_download(d_{}, {})", buffer.name, buffer.layout.bytes())
                        : fmt::format("wg_Bytes({}, char({}))", buffer.layout.bytes(), int(buffer::poison))));
                line(fmt::format("wg_Bytes h_{0} = before_{0};", buffer.name));
            }
            line(fmt::format("WG_HOST({})({});", call.function, fmt::join(arguments, ", ")));
        }
    }

    void write(const Recipe::Launch &launch)
    {
        const lab::Signature &signature = m_recipe.lab.kernels.at(launch.kernel).signature;
        std::vector<std::string> arguments(launch.arguments.size());
        for (size_t i = 0; i < arguments.size(); ++i)
            arguments[i] = argumentText(launch.arguments[i], &signature.parameters[i], launch.counters[i]);
        if (launch.optsIntoSharedMemory)
            line(fmt::format("WG_CHECK(cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, {}));",
                             launch.kernel, launch.sharedBytes));
        line(fmt::format("{}<<<{}, {}{}>>>({});", launch.kernel, dim3Text(launch.grid), dim3Text(launch.block),
                         launch.sharedBytes ? fmt::format(", {}", launch.sharedBytes) : "",
                         fmt::join(arguments, ", ")));
        line("WG_CHECK(cudaGetLastError());");
    }

    void write(const lab::Swap &swap)
    {
        line(fmt::format("std::swap(d_{}, d_{});", m_buffers[swap.first].name, m_buffers[swap.second].name));
    }

    void write(const Recipe::Loop &loop)
    {
        line(fmt::format("for (long long {0} = 0; {0} < {1}; ++{0}) {{", loop.counter, loop.count));
        ++m_depth;
    }

    void write(const Recipe::LoopEnd &)
    {
        --m_depth;
        line("}");
    }

    void compare(const lab::Buffer &buffer, const std::string &condition, const std::string &wanted)
    {
        if (m_recipe.lab.variables.contains(buffer.name))
            line(fmt::format("WG_CHECK(cudaMemcpyFromSymbol(d_{0}, ::{0}, {1}, 0, cudaMemcpyDeviceToDevice));",
                             buffer.name, buffer.layout.bytes()));
        for (const Recipe::Field &field : m_recipe.fields(buffer)) {
            const std::string_view type = buffer::name(field.scalar);
            line(fmt::format("{}all_match &= wg_compare<{}, {}>(\"{}\", wg_download(d_{}, {}), {}, {}, {}, {}, {});",
                             condition, type,
                             byteSize(field.scalar) == 8   ? type
                             : byteSize(field.scalar) == 2 ? "float"
                                                           : "double",
                             field.name, buffer.name, buffer.layout.bytes(), wanted, field.offset, field.stride,
                             field.rtol, field.atol.value_or(-1)));
        }
    }

    void writeComparisons()
    {
        line("");
        line("bool all_match = true;");
        for (const lab::Expectation &expectation : m_recipe.plan.expectations)
            compare(m_buffers[expectation.buffer], "", "expected_" + m_buffers[expectation.buffer].name);
        for (const size_t index : m_onHost)
            compare(m_buffers[index], fmt::format("if (h_{0} != before_{0}) ", m_buffers[index].name),
                    "h_" + m_buffers[index].name);
        for (const lab::Buffer &buffer : m_buffers)
            line(fmt::format("WG_CHECK(cudaFree(d_{}));", buffer.name));
        line("return all_match ? 0 : 1;");
    }

    const Recipe &m_recipe;
    const std::vector<lab::Buffer> &m_buffers;
    std::vector<size_t> m_onHost;
    std::string m_text;
    size_t m_depth = 1;
};

} // namespace

std::string writeProgram(const Recipe &recipe)
{
    std::string options;
    for (const std::string &option : recipe.plan.options)
        options += (option.starts_with(compile::linkOption) ? "-rdc=true " + option.substr(compile::linkOption.size())
                                                            : option) +
                   " ";
    std::string text = fmt::format("// Build it with: nvcc -arch=native {}{}.cu\n\n", options, recipe.stem);
    for (const char *header :
         {"cfloat", "climits", "cmath", "cstdint", "cstdio", "cstdlib", "fstream", "utility", "vector"})
        text += fmt::format("#include <{}>\n", header);
    text += recipe.extraIncludes();
    const bool hasMain = recipe.plan.scope->declared.contains("main");
    text += hasMain ? fmt::format("\n#define main wg_unused_main\n{}\n#undef main\n", recipe.source)
                    : "\n" + recipe.source + "\n";
    text += "\n// What follows does what the lab's directives did.\n" + recipe.helperSource;
    if (!recipe.plan.hostCalls.empty())
        text += fmt::format("{}#define WG_HOST(...) {}\n", host::looseCallSupport, host::looseCall("__VA_ARGS__"));
    return text.append(programSupport).append(ProgramWriter(recipe).writeMain());
}

} // namespace wg::exchange
