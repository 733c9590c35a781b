#include "core/program/Build.h"

#include "core/compile/scan/Includes.h"
#include "core/host/HostFunctions.h"
#include "core/host/HostSource.h"
#include "core/program/HostText.h"
#include "core/ptx/DebugInfo.h"

#include <QFile>
#include <fmt/core.h>

#include <future>
#include <set>

namespace wg::program {
namespace {

constexpr std::string_view tagEnd = "E8WgKernel";

/// Only the host's compiler knows which kernel templates the launches instantiate. Each kernel's host side holds the
/// mangled name of a type that is local to it, "PZ…E8WgKernel", as a string of its own.
std::set<std::string> findKernelTags(const host::Artifact &object)
{
    QFile file(QString::fromStdString(object.path));
    const std::string bytes = file.open(QFile::ReadOnly) ? file.readAll().toStdString() : std::string();
    std::set<std::string> tags;
    constexpr std::string_view symbolStart = "_ZTSPZ";
    for (size_t at = 0; (at = bytes.find(symbolStart, at)) != std::string::npos; ++at) {
        const std::string tag = bytes.c_str() + at + symbolStart.size() - 2;
        if (tag.ends_with(tagEnd))
            tags.insert(tag);
    }
    return tags;
}

std::string symbolOfTag(const std::string &tag)
{
    return "_Z" + tag.substr(2, tag.size() - 2 - tagEnd.size());
}

std::string parametersOf(std::string_view symbol)
{
    const std::string text = ptx::demangle(symbol);
    const compile::Tokens tokens = compile::lex(text).code;
    for (const compile::Token &token : tokens) {
        if (token == "(" && token.partner == tokens.size() - 3)
            return token.begin();
    }
    return {};
}

class UnitBuilder
{
public:
    UnitBuilder(const BuildRequest &request, size_t index)
        : m_request(request), m_index(index), m_source(request.sources[index]),
          m_assembled(compile::assembleUnit(m_source.text, m_source.path, request.device.options,
                                            request.device.unsavedHeaders)),
          m_scan(m_assembled.text, m_assembled.fileName)
    {
        if (const std::optional<Diagnostic> refusal = findUnsupported(m_scan))
            throw Error(placed(*refusal));
        m_host = isC() ? makeCText(m_scan, request) : makeHostText(m_scan, request, index, false);
        m_object = std::async(std::launch::async, [this] { return compileHostCode(); });
    }

    /// It waits for the host's compiler only if there are kernel templates.
    void compileDeviceCode(std::vector<Diagnostic> &diagnostics)
    {
        m_unit.request = m_request.device;
        m_unit.request.source = m_source.text;
        m_unit.request.path = m_source.path;
        bool hasDeviceCode = false;
        bool hasTemplates = false;
        for (const compile::Declaration &declaration : m_scan.declarations) {
            const bool isMacro = declaration.kind == compile::Declaration::Kind::Macro;
            hasDeviceCode |= declaration.has(compile::IsOnDevice);
            hasTemplates |= declaration.has(compile::IsGlobal) && (declaration.has(compile::IsTemplate) || isMacro);
            if (declaration.kind == compile::Declaration::Kind::Variable && declaration.has(compile::IsOnDevice)) {
                for (const std::string_view name : declaration.names)
                    m_unit.request.variables.push_back(declaration.scope + std::string(name));
            }
        }
        for (const std::string &tag : hasTemplates ? findKernelTags(object()) : std::set<std::string>()) {
            if (const std::string name = nameExpression(tag); name.find('<') != std::string::npos)
                m_unit.request.kernels.push_back({name});
        }
        if (!hasDeviceCode)
            return;
        // A program that asks about a kernel's registers gets ptxas's answer, on the CPU device too.
        if (m_scan.text.find("cudaFuncGetAttributes") != std::string::npos ||
            m_scan.text.find("cudaOccupancy") != std::string::npos)
            m_unit.request.output = compile::Output::Cubin;
        m_unit.code = m_request.compile(m_unit.request);
        for (const Diagnostic &diagnostic : m_unit.code->diagnostics)
            diagnostics.push_back(placed(diagnostic));
    }

    const host::Artifact &object() const { return m_object.get(); }
    const std::vector<std::string> &options() const { return m_host.options; }

    Unit finish(std::vector<Diagnostic> &diagnostics)
    {
        const std::string &log = object().log;
        for (const Diagnostic &diagnostic : m_host.lines.readLog(log)) {
            // Both compilers read the types and constants, and NVRTC's account has the hints.
            const Diagnostic own = placed(diagnostic);
            if (std::ranges::none_of(diagnostics, [&](const Diagnostic &other) {
                    return other.line == own.line && other.file == own.file && other.severity == own.severity;
                }))
                diagnostics.push_back(own);
        }
        if (!object() && !hasErrors(diagnostics))
            diagnostics.push_back({.message = "The host's C++ compiler failed.", .notes = {object().log}});
        for (const std::string &tag : m_unit.code ? findKernelTags(object()) : std::set<std::string>())
            m_unit.kernels[tag] = findKernel(tag);
        m_unit.file = m_index == 0 ? "" : m_source.path;
        m_unit.lines = m_host.lines;
        m_unit.uncheckedCalls = m_host.uncheckedCalls;
        for (auto &[file, line, function] : m_unit.uncheckedCalls)
            file = file.empty() ? m_unit.file : file;
        return std::move(m_unit);
    }

private:
    bool isC() const { return m_index > 0 && isPlainC(m_scan); }

    host::Artifact compileHostCode()
    {
        if (isC())
            return host::compileCObject(m_host.text, m_host.options);
        host::Artifact object = host::compileObject(m_host.text, m_host.options, {});
        if (object || !m_host.defersLines || object.log.find("wgLine") == std::string::npos)
            return object;
        m_host = makeHostText(m_scan, m_request, m_index, true);
        return host::compileObject(m_host.text, m_host.options, {});
    }

    Diagnostic placed(Diagnostic diagnostic) const
    {
        if (m_index > 0 && diagnostic.file.empty())
            diagnostic.file = m_source.path;
        return diagnostic;
    }

    std::string nameExpression(const std::string &tag) const
    {
        const std::string name = ptx::sourceName(symbolOfTag(tag));
        const std::string qualified = name.substr(0, name.find('<'));
        const auto definitions = std::ranges::count_if(m_scan.declarations, [&](const compile::Declaration &other) {
            return other.isKernel() && other.body != 0 && other.scope + std::string(other.names.back()) == qualified;
        });
        return definitions > 1 && name != qualified
                   ? fmt::format("(void (*){}){}", parametersOf(symbolOfTag(tag)), name)
                   : name;
    }

    const compile::Kernel *findKernel(const std::string &tag) const
    {
        const std::string symbol = symbolOfTag(tag);
        if (m_unit.code->symbols.contains(nameExpression(tag)))
            return m_unit.code->findKernel(nameExpression(tag));
        const compile::Kernel *found = nullptr;
        for (const compile::Kernel &kernel : m_unit.code->kernels) {
            if (kernel.name == ptx::sourceName(symbol) &&
                (!found || parametersOf(kernel.symbol) == parametersOf(symbol)))
                found = &kernel;
        }
        return found;
    }

    const BuildRequest &m_request;
    const size_t m_index;
    const Source &m_source;
    const compile::Unit m_assembled;
    const compile::Scan m_scan;
    HostText m_host; ///< The compiling thread's until object() has returned.
    Unit m_unit;
    std::shared_future<host::Artifact> m_object;
};

void readLinkLog(Program &program)
{
    std::vector<Diagnostic> found = program.units[0].lines.readLog(program.executable.log);
    for (const Unit &unit : std::span(program.units).subspan(1)) {
        for (const Diagnostic &diagnostic : unit.lines.readLog(program.executable.log)) {
            const auto same = std::ranges::find(found, diagnostic.message, &Diagnostic::message);
            if (same != found.end() && same->line == 0 && diagnostic.line > 0)
                *same = {diagnostic.severity, diagnostic.file.empty() ? unit.file : diagnostic.file, diagnostic.line, 0,
                         diagnostic.message};
        }
    }
    for (Diagnostic &diagnostic : found) {
        const std::string name = diagnostic.message.substr(0, diagnostic.message.find(' '));
        if (name.starts_with("cuda") && name.find('(') == std::string::npos) {
            diagnostic.message = fmt::format("Warpglass does not support {} yet. Build this program with nvcc.", name);
            program.diagnostics.push_back(diagnostic);
            return;
        }
        if (diagnostic.message.ends_with("never defined"))
            diagnostic.notes.emplace_back("If it is in another source file, add that file to the run.");
    }
    program.diagnostics.insert(program.diagnostics.end(), found.begin(), found.end());
    if (!program.executable && program.succeeded())
        program.diagnostics.push_back(
            {.message = "The program could not be linked.", .notes = {program.executable.log}});
}

void buildInto(Program &program, const BuildRequest &request)
{
    if (!host::hasCompiler())
        throw Error(host::missingCompilerMessage());
    std::vector<std::string> runtimeOptions = host::toolkitIncludes();
    if (runtimeOptions.empty())
        throw Error("A program needs the CUDA headers, and there are none beside NVRTC: install the CUDA Toolkit.");
    runtimeOptions.insert(runtimeOptions.end(), {"-std=gnu++17", "-w"});

    std::vector<std::unique_ptr<UnitBuilder>> builders;
    builders.reserve(request.sources.size());
    for (size_t index = 0; index < request.sources.size(); ++index)
        builders.push_back(std::make_unique<UnitBuilder>(request, index));
    auto runtime =
        std::async(std::launch::async, [&] { return host::compileObject(runtimeSource(), runtimeOptions, {}); });

    std::vector<host::Artifact> objects;
    std::vector<std::string> linkOptions = {"-no-pie", "-pthread"};
    for (const auto &builder : builders)
        builder->compileDeviceCode(program.diagnostics);
    for (const auto &builder : builders) {
        program.units.push_back(builder->finish(program.diagnostics));
        objects.push_back(builder->object());
        if (std::ranges::count(builder->options(), "-fopenmp") > 0)
            linkOptions.emplace_back("-fopenmp");
    }
    objects.push_back(runtime.get());
    if (!objects.back())
        throw Error(Diagnostic{.message = "The host's C++ compiler could not build the CUDA runtime.",
                               .notes = {objects.back().log}});
    if (!program.succeeded() || !request.links)
        return;
    program.executable = host::link(objects, linkOptions, {});
    readLinkLog(program);
}

} // namespace

host::Place Unit::placeOf(std::string_view compiledFile, int compiledLine) const
{
    const host::Place place = lines.placeOf(compiledFile, compiledLine);
    return {place.file.empty() && place.line > 0 ? file : place.file, place.line};
}

Program build(const BuildRequest &request)
{
    Program program;
    try {
        buildInto(program, request);
    } catch (const Error &error) {
        program.diagnostics.push_back(error.diagnostic());
    }
    return program;
}

} // namespace wg::program
