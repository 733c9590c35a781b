#include "core/base/Phrase.h"
#include "core/compile/scan/Includes.h"
#include "core/exchange/Recipe.h"
#include "core/lab/Lexer.h"

#include <QString>
#include <fmt/core.h>

#include <algorithm>

namespace wg::exchange {
namespace {

constexpr std::string_view scriptSupport = R"(

def in_ascii(source: str) -> str:
    """PyCUDA saves the source in the system's encoding, which may be any."""
    return "".join(c if c.isascii() else f"\\U{ord(c):08x}" for c in source)


def download(pointer: Any, size: int) -> bytes:
    values = np.empty(size, np.uint8)
    cuda.memcpy_dtoh(values, pointer)
    return values.tobytes()


def compare(name: str, got: bytes, wanted: bytes, dtype: str, offset: int, stride: int, rtol: float, atol: float | None) -> bool:
    """Without atol, it is rtol times the root mean square of the expected values."""

    def field(data: bytes) -> Any:
        values: Any = np.ndarray(len(data) // stride, "u2" if dtype == "bfloat16" else dtype, data, offset, (stride,))
        return (values.astype("u4") << 16).view("f4") if dtype == "bfloat16" else values

    device, host = field(got), field(wanted)
    finite = host[np.isfinite(host)].astype("f8")
    if atol is None:
        atol = rtol * float(np.sqrt(np.mean(finite**2))) if finite.size else 0.0
    right = (device == host) | (np.isnan(device) & np.isnan(host))
    if rtol or atol:
        right |= np.isclose(device.astype("f8"), host.astype("f8"), rtol, atol)
    wrong = np.flatnonzero(~right)
    if wrong.size:
        print(f"{name}: value {wrong[0]} is {device[wrong[0]]}, and should be {host[wrong[0]]}")
    print(f"{name}: {wrong.size} of {host.size} values differ")
    return not wrong.size
)";

std::string_view numpyName(buffer::Scalar scalar)
{
    constexpr std::string_view names[] = {"uint8", "int8",   "uint8",   "int16",    "uint16",  "int32",  "uint32",
                                          "int64", "uint64", "float16", "bfloat16", "float32", "float64"};
    return names[size_t(scalar)];
}

std::string pythonString(const std::string &text, const char *quote = "\"")
{
    QString escaped = QString::fromStdString(text).replace('\\', "\\\\");
    return quote +
           (quote[1] ? escaped.replace(R"(""")", R"(\"\"\")") : escaped.replace('"', "\\\"").replace('\n', "\\n"))
               .toStdString() +
           quote;
}

std::string tupleText(Dim3 size)
{
    return fmt::format("({}, {}, {})", size.x, size.y, size.z);
}

class ScriptWriter
{
public:
    explicit ScriptWriter(const Recipe &recipe) : m_recipe(recipe), m_buffers(recipe.plan.buffers) {}

    std::string writeMain()
    {
        line("folder = Path(__file__).resolve().parent");
        line(fmt::format(
            "module = SourceModule(in_ascii(SOURCE), no_extern_c=True, options=[{}], include_dirs=[str(folder)])",
            optionList()));
        writeFills();
        for (const auto &[name, symbol] : m_recipe.lab.variables) {
            line(fmt::format("cuda.memcpy_dtod(module.get_global(\"{}\")[0], d_{}, {})", symbol, name,
                             m_buffers[*m_recipe.plan.findBuffer(name)].layout.bytes()));
            line(fmt::format("d_{} = module.get_global(\"{}\")[0]", name, symbol));
        }
        line("");
        for (const Recipe::Line &step : m_recipe.lines)
            std::visit([&](const auto &each) { write(each); }, step);
        line("cuda.Context.synchronize()");
        writeComparisons();
        return "\n\ndef main() -> int:\n" + m_text + "\n\nif __name__ == \"__main__\":\n    raise SystemExit(main())\n";
    }

private:
    void line(const std::string &text) { m_text += text.empty() ? "\n" : std::string(4 * m_depth, ' ') + text + "\n"; }

    /// PyCUDA compiles in a temporary folder, where a relative `-I` would find nothing.
    std::string optionList() const
    {
        const std::vector<std::string> &options = m_recipe.plan.options;
        std::string list;
        for (size_t at = 0; at < options.size(); ++at) {
            if (options[at].starts_with(compile::linkOption))
                throw Error(
                    phrase("PyCUDA compiles one source, so a lab with `{}` cannot be exported to it", options[at]));
            list += at > 0 ? ", " : "";
            if (options[at] == "-I" && at + 1 < options.size())
                list += fmt::format(R"("-I" + str(folder / {}))", pythonString(options[++at]));
            else if (options[at].starts_with("-I"))
                list += fmt::format(R"("-I" + str(folder / {}))", pythonString(options[at].substr(2)));
            else
                list += pythonString(options[at]);
        }
        return list;
    }

    void writeFills()
    {
        for (const lab::Buffer &buffer : m_buffers)
            line(fmt::format("d_{} = cuda.mem_alloc({})", buffer.name, buffer.layout.bytes()));
        for (const Recipe::DataFile &file : m_recipe.files) {
            const std::string read = fmt::format("(folder / {}).read_bytes()", pythonString(file.name));
            const std::string &name = m_buffers[file.buffer].name;
            line(file.expectation ? fmt::format("expected_{} = {}", name, read)
                                  : fmt::format("cuda.memcpy_htod(d_{}, {})", name, read));
        }
        for (const lab::HelperKernel &helper : m_recipe.helpers) {
            const lab::Buffer &buffer = m_buffers[helper.buffer];
            std::string arguments = helper.isFill ? "d_" + buffer.name : "wanted";
            for (const size_t input : helper.inputs)
                arguments += ", d_" + m_buffers[input].name;
            if (!helper.isFill)
                line(fmt::format("wanted = cuda.mem_alloc({})", buffer.layout.bytes()));
            line(fmt::format("module.get_function(\"{}\")({}, grid={}, block={})", helper.symbol, arguments,
                             tupleText(helper.grid), tupleText(helper.block)));
            if (!helper.isFill)
                line(fmt::format("expected_{} = download(wanted, {})", buffer.name, buffer.layout.bytes()));
        }
    }

    std::string argumentText(const Recipe::Launch &launch, size_t index, const lab::Parameter &parameter) const
    {
        const lab::BoundArgument &bound = launch.bound[index];
        if (bound.buffer) {
            const std::string pointer = "d_" + m_buffers[*bound.buffer].name;
            return bound.byteOffset == 0 && !m_recipe.lab.variables.contains(m_buffers[*bound.buffer].name)
                       ? pointer
                       : fmt::format("np.uintp(int({}) + {})", pointer, bound.byteOffset);
        }
        if (!bound.pointers.empty())
            throw lab::errorAt(launch, phrase("a struct that holds a buffer cannot be exported to PyCUDA"));
        const buffer::Scalar scalar = parameter.isPointer ? buffer::Scalar::U64 : parameter.type.components[0].scalar;
        if (!launch.counters[index].empty())
            return fmt::format("np.{}({})", numpyName(scalar), launch.counters[index]);
        if (bound.bytes.size() == byteSize(scalar) && scalar != buffer::Scalar::BF16 && scalar != buffer::Scalar::F16) {
            const std::string value = buffer::format(buffer::load(scalar, bound.bytes.data()));
            return fmt::format("np.{}({})", numpyName(scalar),
                               value.find('n') == value.npos ? value : pythonString(value));
        }
        return fmt::format("np.void(bytes.fromhex(\"{}\"))",
                           QByteArray(reinterpret_cast<const char *>(bound.bytes.data()), qsizetype(bound.bytes.size()))
                               .toHex()
                               .toStdString());
    }

    void write(const Recipe::Launch &launch)
    {
        const CompiledLab::Kernel &kernel = m_recipe.lab.kernels.at(launch.kernel);
        std::string arguments;
        size_t offset = 0;
        for (size_t i = 0; i < launch.bound.size(); ++i) {
            const lab::Parameter &parameter = kernel.signature.parameters[i];
            const std::string text = argumentText(launch, i, parameter);
            // PyCUDA aligns numbers and pointers, but packs bytes as they come.
            const size_t padding = -offset % kernel.alignments[i];
            if (padding > 0 && text.starts_with("np.void"))
                arguments += fmt::format("np.void({}), ", padding);
            arguments += text + ", ";
            offset += padding + (parameter.isPointer ? sizeof(uint64_t) : launch.bound[i].bytes.size());
        }
        line(fmt::format("kernel = module.get_function(\"{}\")  # {}", kernel.symbol, launch.kernel));
        if (launch.optsIntoSharedMemory)
            line(fmt::format("kernel.set_attribute(cuda.function_attribute.MAX_DYNAMIC_SHARED_SIZE_BYTES, {})",
                             launch.sharedBytes));
        line(fmt::format("kernel({}grid={}, block={}{})", arguments, tupleText(launch.grid), tupleText(launch.block),
                         launch.sharedBytes ? fmt::format(", shared={}", launch.sharedBytes) : ""));
    }

    void write(const lab::Swap &swap)
    {
        line(fmt::format("d_{0}, d_{1} = d_{1}, d_{0}", m_buffers[swap.first].name, m_buffers[swap.second].name));
    }

    void write(const Recipe::Loop &loop)
    {
        line(fmt::format("for {} in range({}):", loop.counter, loop.count));
        ++m_depth;
    }

    void write(const Recipe::LoopEnd &)
    {
        if (m_text.ends_with(":\n"))
            line("pass");
        --m_depth;
    }

    void writeComparisons()
    {
        line("");
        for (const lab::HostCall &call : m_recipe.plan.hostCalls)
            line(fmt::format("print({})",
                             pythonString(fmt::format("not compared with the C++ function {}", call.function))));
        line("all_match = True");
        for (const lab::Expectation &expectation : m_recipe.plan.expectations) {
            const lab::Buffer &buffer = m_buffers[expectation.buffer];
            for (const Recipe::Field &field : m_recipe.fields(buffer)) {
                line(fmt::format(
                    "all_match &= compare(\"{0}\", download(d_{1}, {2}), expected_{1}, \"{3}\", {4}, {5}, {6}, {7})",
                    field.name, buffer.name, buffer.layout.bytes(), numpyName(field.scalar), field.offset, field.stride,
                    field.rtol, field.atol ? fmt::format("{}", *field.atol) : "None"));
            }
        }
        line("return 0 if all_match else 1");
    }

    const Recipe &m_recipe;
    const std::vector<lab::Buffer> &m_buffers;
    std::string m_text;
    size_t m_depth = 1;
};

} // namespace

std::string writeScript(const Recipe &recipe)
{
    std::string source = "\n#include <cfloat>\n#include <climits>\n#include <cstdint>\n#include <cstdio>\n" +
                         recipe.extraIncludes() + "\n" + recipe.source + "\n";
    for (const auto &[name, kernel] : recipe.lab.kernels) {
        if (name.find('<') != name.npos)
            source += fmt::format("void *wg_instance{} = (void *){};\n", kernel.symbol, name);
    }
    return "from pathlib import Path\nfrom typing import Any\n\nimport numpy as np\nimport pycuda.autoinit  "
           "# noqa: F401\nimport pycuda.driver as cuda\n"
           "from pycuda.compiler import SourceModule\n\nSOURCE = " +
           pythonString(source + recipe.helperSource, R"(""")") + "\n" + std::string(scriptSupport) +
           ScriptWriter(recipe).writeMain();
}

} // namespace wg::exchange
