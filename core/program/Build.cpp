#include "core/program/Build.h"

#include "core/base/Phrase.h"
#include "core/compile/scan/Linking.h"
#include "core/host/HostFunctions.h"
#include "core/host/HostSource.h"
#include "core/program/HostText.h"
#include "core/program/Unsupported.h"
#include "core/ptx/DebugInfo.h"

#include <QDir>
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
        refuseUnsupported({});
        m_unit.request = request.device;
        m_unit.request.source = m_source.text;
        m_unit.request.path = m_source.path;
        m_unit.deviceUnit = uint32_t(index);
    }

    const compile::Scan &scan() const { return m_scan; }
    const std::vector<std::string> &headers() const { return m_assembled.headers; }

    /// `log` is that of a step that failed, or empty.
    void refuseUnsupported(std::string_view log) const
    {
        if (const std::optional<Diagnostic> refusal = findUnsupported(m_scan, log))
            throw Error(placed(*refusal));
    }

    void startHostCode(bool isLinked)
    {
        const HostTextOptions options{m_index, isLinked};
        m_host = isC() ? makeCText(m_scan, m_request) : makeHostText(m_scan, m_request, options);
        m_object = std::async(std::launch::async, [this, options] { return compileHostCode(options); });
    }

    /// Asks for its kernels and variables in the device code of `owner`, which may be itself. It waits for the host's
    /// compiler only if there are kernel templates.
    void addDeviceCodeTo(UnitBuilder &owner)
    {
        compile::Request &request = owner.m_unit.request;
        bool hasDeviceCode = false;
        bool hasTemplates = false;
        for (const compile::Declaration &declaration : m_scan.declarations) {
            const bool isMacro = declaration.kind == compile::Declaration::Kind::Macro;
            hasDeviceCode |= declaration.has(compile::IsOnDevice);
            hasTemplates |= declaration.has(compile::IsGlobal) && (declaration.has(compile::IsTemplate) || isMacro);
            if (declaration.kind == compile::Declaration::Kind::Variable && declaration.has(compile::IsOnDevice)) {
                for (const std::string_view name : declaration.names)
                    request.variables.push_back(declaration.scope + std::string(name));
            }
        }
        for (const std::string &tag : hasTemplates ? findKernelTags(object()) : std::set<std::string>()) {
            if (const std::string name = nameExpression(tag); name.find('<') != std::string::npos)
                request.kernels.push_back({name});
        }
        m_owner = &owner;
        m_unit.deviceUnit = uint32_t(owner.m_index);
        owner.m_hasDeviceCode |= hasDeviceCode;
        if (hasDeviceCode && &owner != this) {
            const QDir folder = QFileInfo(QString::fromStdString(owner.m_source.path)).absoluteDir();
            request.options.push_back(std::string(compile::linkOption) +
                                      folder.relativeFilePath(QString::fromStdString(m_source.path)).toStdString());
        }
    }

    void compileDeviceCode(bool asksResources, std::vector<Diagnostic> &diagnostics)
    {
        if (!m_hasDeviceCode)
            return;
        if (asksResources)
            m_unit.request.output = compile::Output::Cubin;
        m_unit.code = m_code = m_request.compile(m_unit.request);
        for (const Diagnostic &diagnostic : m_code->diagnostics)
            diagnostics.push_back(placed(diagnostic));
    }

    const host::Artifact &object() const { return m_object.get(); }
    const std::vector<std::string> &options() const { return m_host.options; }

    Unit finish(std::vector<Diagnostic> &diagnostics)
    {
        const std::string &log = object().log;
        if (!object())
            refuseUnsupported(log);
        for (const Diagnostic &diagnostic : m_host.lines.readLog(log)) {
            // Both compilers read the types and constants, and NVRTC's account has the hints.
            const Diagnostic own = placed(diagnostic);
            if (std::ranges::none_of(diagnostics, [&](const Diagnostic &other) {
                    return other.line == own.line && other.file == own.file && other.severity == own.severity;
                }))
                diagnostics.push_back(own);
        }
        if (!object() && !hasErrors(diagnostics))
            diagnostics.push_back({.message = phrase("The host's C++ compiler failed."), .notes = {object().log}});
        for (const std::string &tag : m_owner->m_code ? findKernelTags(object()) : std::set<std::string>())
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

    /// If our additions are what fails, it does without them.
    host::Artifact compileHostCode(HostTextOptions options)
    {
        if (isC())
            return host::compileCObject(m_host.text, m_host.options);
        for (;;) {
            host::Artifact object = host::compileObject(m_host.text, m_host.options, {});
            const auto isWatched = [&](const Diagnostic &diagnostic) {
                return diagnostic.severity == Severity::Error &&
                       std::ranges::count(m_host.watched, host::Place{diagnostic.file, diagnostic.line}) > 0;
            };
            if (!object && m_host.defersLines && object.log.find("wgLine") != std::string::npos)
                options.defersLines = false;
            else if (!object && std::ranges::any_of(m_host.lines.readLog(object.log), isWatched))
                options.watches = false;
            else
                return object;
            m_host = makeHostText(m_scan, m_request, options);
        }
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
        const compile::Result &code = *m_owner->m_code;
        const std::string symbol = symbolOfTag(tag);
        if (code.symbols.contains(nameExpression(tag)))
            return code.findKernel(nameExpression(tag));
        const compile::Kernel *found = nullptr;
        for (const compile::Kernel &kernel : code.kernels) {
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
    const UnitBuilder *m_owner = this; ///< Of its device code.
    bool m_hasDeviceCode = false;
    Code m_code;
    std::shared_future<host::Artifact> m_object;
};

using UnitBuilders = std::vector<std::unique_ptr<UnitBuilder>>;

/// Where nvcc would need `-rdc`, all the device code is compiled as the first unit's.
void compileUnits(Program &program, const UnitBuilders &builders)
{
    std::vector<const compile::Scan *> scans;
    bool asksResources = false;
    for (const auto &builder : builders) {
        const compile::Scan &scan = *scans.emplace_back(&builder->scan());
        program.readsInput |= readsInput(scan);
        // A program that asks about a kernel's registers gets ptxas's answer, on the CPU device too.
        asksResources |= scan.text.find("cudaFuncGetAttributes") != std::string::npos ||
                         scan.text.find("cudaOccupancy") != std::string::npos;
        std::ranges::copy(builder->headers(), std::back_inserter(program.files));
    }
    const bool isLinked = compile::sharesDeviceCode(scans);
    for (const auto &builder : builders)
        builder->startHostCode(isLinked);
    for (const auto &builder : builders)
        builder->addDeviceCodeTo(isLinked ? *builders[0] : *builder);
    for (const auto &builder : builders)
        builder->compileDeviceCode(asksResources, program.diagnostics);
}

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
    const std::vector<std::string> undefined = host::undefinedNames(program.executable.log);
    for (Diagnostic &diagnostic : found) {
        const auto name = std::ranges::find_if(
            undefined, [&](const std::string &each) { return diagnostic.message.find(each) != std::string::npos; });
        if (name == undefined.end())
            continue;
        if (name->starts_with("cuda") && name->find('(') == std::string::npos) {
            diagnostic.message = unsupportedMessage(*name);
            program.diagnostics.push_back(diagnostic);
            return;
        }
        diagnostic.notes.push_back(phrase("If it is in another source file, add that file to the run: after this one "
                                          "on the command line, or under More sources in the Program panel."));
    }
    program.diagnostics.insert(program.diagnostics.end(), found.begin(), found.end());
    if (!program.executable && program.succeeded())
        program.diagnostics.push_back(
            {.message = phrase("The program could not be linked."), .notes = {program.executable.log}});
}

void buildInto(Program &program, const BuildRequest &request)
{
    if (!host::hasCompiler())
        throw Error(host::missingCompilerMessage());
    std::vector<std::string> runtimeOptions = host::toolkitIncludes();
    if (runtimeOptions.empty())
        throw Error(
            phrase("A program needs the CUDA headers, and there are none beside NVRTC: install the CUDA Toolkit."));
    runtimeOptions.insert(runtimeOptions.end(), {"-std=gnu++17", "-w", "-ftls-model=local-exec"});

    for (const Source &source : std::span(request.sources).subspan(1))
        program.files.push_back(source.path);
    UnitBuilders builders;
    builders.reserve(request.sources.size());
    for (size_t index = 0; index < request.sources.size(); ++index)
        builders.push_back(std::make_unique<UnitBuilder>(request, index));
    auto runtime =
        std::async(std::launch::async, [&] { return host::compileObject(runtimeSource(), runtimeOptions, {}); });

    compileUnits(program, builders);
    std::vector<host::Artifact> objects;
    std::vector<std::string> linkOptions = {"-no-pie", "-pthread"};
    for (const auto &builder : builders) {
        program.units.push_back(builder->finish(program.diagnostics));
        objects.push_back(builder->object());
        if (std::ranges::count(builder->options(), "-fopenmp") > 0)
            linkOptions.emplace_back("-fopenmp");
    }
    objects.push_back(runtime.get());
    if (!objects.back())
        throw Error(Diagnostic{.message = phrase("The host's C++ compiler could not build the CUDA runtime."),
                               .notes = {objects.back().log}});
    if (!program.succeeded() || !request.links)
        return;
    program.executable = host::link(objects, linkOptions, {});
    for (size_t index = 0; index < builders.size() && !program.executable; ++index)
        builders[index]->refuseUnsupported(program.executable.log);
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
        program.diagnostics = {error.diagnostic()};
    }
    std::ranges::for_each(program.diagnostics, explainMissingHeader);
    return program;
}

} // namespace wg::program
