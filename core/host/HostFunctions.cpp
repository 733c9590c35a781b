#include "core/host/HostFunctions.h"

#include "core/base/Phrase.h"
#include "core/compile/scan/Includes.h"
#include "core/host/Condense.h"
#include "core/host/HostSource.h"
#include "core/host/LooseCall.h"

#include <QLibrary>
#include <fmt/core.h>

#include <chrono>

namespace wg::host {
namespace {

/// It returns what an exception said, or null.
using Trampoline = const char *(*)(void *const *);

constexpr std::string_view trampolineSupport = R"(
#include <exception>
static char wgThrown[512];
)";

std::string trampolines(const Request &request, const std::string &fileName)
{
    std::string text;
    for (size_t index = 0; index < request.calls.size(); ++index) {
        const Call &call = request.calls[index];
        std::string arguments;
        for (size_t at = 0; at < call.argumentTypes.size(); ++at)
            arguments += fmt::format("{}*({} *)wgValues[{}]", at > 0 ? ", " : "", call.argumentTypes[at], at);
        text +=
            compile::lineMarker(std::max(call.line, 1), fileName) +
            fmt::format(
                "extern \"C\" __attribute__((visibility(\"default\"))) const char *wgCall{0}(void *const *wgValues) {{ "
                "try {{ {1}({2}); return nullptr; }} "
                "catch (const std::exception &error) {{ return strncpy(wgThrown, error.what(), 511); }} "
                "catch (...) {{ return \"an exception\"; }} }}\n",
                index, looseCall(call.function), arguments);
    }
    return text;
}

/// Variables stay since their initialisers may prepare what a function needs. Those of the device hold nothing here.
bool isAlwaysKept(const compile::Declaration &declaration)
{
    using enum compile::Declaration::Kind;
    return !declaration.has(compile::IsOnDevice) && declaration.kind != Function && declaration.kind != Type;
}

} // namespace

struct HostFunctions::Private {
    std::vector<Call> calls;
    std::vector<Diagnostic> diagnostics;
    Artifact code;
    QLibrary library;

    void build(const Request &request, const std::stop_token &stop);
};

void HostFunctions::Private::build(const Request &request, const std::stop_token &stop)
{
    const compile::Unit unit = compile::assembleUnit(request.source, request.path, request.options);
    const compile::Scan scan(unit.text, unit.fileName);
    std::string names;
    for (const Call &call : calls) {
        const std::string plain = call.function.substr(0, call.function.find('<'));
        const auto function = std::ranges::find_if(scan.declarations, [&](const compile::Declaration &declaration) {
            return declaration.declares(std::string_view(plain).substr(plain.rfind(':') + 1));
        });
        if (function != scan.declarations.end() && function->isKernel())
            throw Error(phrase("{} is a kernel. A host line calls an ordinary C++ function.", plain), call.line);
        names += ' ' + call.function;
        for (const std::string &type : call.argumentTypes)
            names += ' ' + type;
    }

    HostSource source(scan, isAlwaysKept, names);
    const bool needsRealLines = source.reach().uses("__LINE__") || source.reach().uses("assert");
    const Condensed condensed =
        condense(source.rewriter().result() + trampolines(request, unit.fileName), unit.fileName, needsRealLines);
    std::vector<std::string> options = source.options(request.options);
    options.insert(options.end(), {"-O2", "-g1", "-fPIC", "-fvisibility=hidden", "-DWG_UNIT=0"});
    code = compileObject(source.prelude(false).append(looseCallSupport).append(trampolineSupport) + condensed.text,
                         options, stop);
    std::string log = code.log;
    if (code) {
        std::vector<std::string> linkOptions = {"-shared", "-Wl,--no-undefined", "-Wl,-Bsymbolic"};
        std::ranges::copy_if(options, std::back_inserter(linkOptions),
                             [](const std::string &o) { return o == "-fopenmp"; });
        code = link({code}, linkOptions, stop);
        log += code.log;
    }
    diagnostics = condensed.readLog(log);
    if (!code && !hasErrors(diagnostics))
        diagnostics.push_back({.message = phrase("The host's C++ compiler failed."), .notes = {log}});
    for (Diagnostic &diagnostic : diagnostics) {
        if (diagnostic.file.empty() && std::ranges::count(calls, diagnostic.line, &Call::line) > 0)
            diagnostic.column = 0;
    }
}

HostFunctions::HostFunctions(const Request &request, const std::stop_token &stop)
    : m_private(std::make_unique<Private>())
{
    m_private->calls = request.calls;
    if (!hasCompiler()) {
        const int line = request.calls.empty() ? 0 : request.calls[0].line;
        m_private->diagnostics = {{Severity::Warning, {}, line, 0, missingCompilerMessage()}};
        return;
    }
    try {
        m_private->build(request, stop);
    } catch (const Error &error) {
        m_private->diagnostics = {error.diagnostic()};
    }
}

HostFunctions::~HostFunctions()
{
    // The next Run must find the source's variables as they are at the start.
    if (m_private->library.isLoaded())
        m_private->library.unload();
}

bool HostFunctions::isBuilt() const
{
    return bool(m_private->code);
}

const std::vector<Diagnostic> &HostFunctions::diagnostics() const
{
    return m_private->diagnostics;
}

double HostFunctions::call(size_t index, std::span<void *const> arguments)
{
    const Call &call = m_private->calls.at(index);
    QLibrary &library = m_private->library;
    if (!library.isLoaded())
        library.setFileName(QString::fromStdString(m_private->code.path));
    const auto trampoline = reinterpret_cast<Trampoline>(library.resolve(fmt::format("wgCall{}", index).c_str()));
    if (!trampoline)
        throw Error(phrase("The host code could not be loaded: {}", library.errorString().toStdString()), call.line);

    const auto start = std::chrono::steady_clock::now();
    if (const char *thrown = trampoline(arguments.data()))
        throw Error(phrase("{} threw: {}", call.function, thrown), call.line);
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

} // namespace wg::host
