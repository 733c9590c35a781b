#include "core/compile/Compile.h"

#include "core/base/Phrase.h"
#include "core/compile/Describe.h"
#include "core/compile/DeviceSource.h"
#include "core/compile/Explain.h"
#include "core/compile/Nvrtc.h"
#include "core/compile/scan/Includes.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <chrono>

namespace wg::compile {
namespace {

/// Options of nvcc that students copy from their course, and that mean nothing here or are ours to choose.
bool isIgnoredOption(std::string_view option)
{
    constexpr std::string_view prefixes[] = {"-I",
                                             "-O",
                                             "-arch",
                                             "--gpu-architecture",
                                             "-gencode",
                                             "-Xcompiler",
                                             "-o=",
                                             "-l",
                                             "-rdc",
                                             linkOption,
                                             "--expt-relaxed-constexpr",
                                             "--generate-line-info",
                                             "--device-debug"};
    return option == "-G" || option == "-g" ||
           std::ranges::any_of(prefixes, [&](std::string_view prefix) { return option.starts_with(prefix); });
}

std::vector<std::string> nvrtcOptions(const Request &request, const DeviceSource &source)
{
    const CompilerInfo &nvrtc = compilerInfo();
    if (std::ranges::find(nvrtc.architectures, request.architecture) == nvrtc.architectures.end()) {
        throw Error(
            phrase("NVRTC {}.{} cannot compile for compute capability {}.{}: use the CPU device, or {}.", nvrtc.major,
                   nvrtc.minor, request.architecture / 10, request.architecture % 10,
                   request.architecture < nvrtc.architectures.front() ? "NVRTC 12.9" : phrase("a newer NVRTC")));
    }
    // With its cache on, NVRTC starts the GPU's driver, which costs more than the cache saves.
    std::vector<std::string> options = {
        "-no-cache", "-default-device",
        fmt::format("-arch={}_{}", request.output == Output::Cubin ? "sm" : "compute", request.architecture)};
    if (request.output == Output::Diagnostics)
        options.emplace_back("-fdevice-syntax-only");
    else
        options.emplace_back(request.build == Build::Debug ? "-G" : "-lineinfo");
    if (request.output == Output::Cubin)
        options.emplace_back("-Xptxas=-v");
    // Or the symbols in an unnamed namespace would differ from one worker to the next.
    if (nvrtc.major * 100 + nvrtc.minor >= 1206)
        options.emplace_back("-frandom-seed=warpglass");
    if (source.isMinimal)
        options.emplace_back("-minimal");
    if (source.text.find("__int128") != std::string::npos || source.text.find("__uint128") != std::string::npos)
        options.emplace_back("--device-int128");
    for (const std::string &folder : nvrtc.includeDirectories)
        options.push_back("-I" + folder);
    for (const std::string &option : joinOptionValues(request.options)) {
        if (!isIgnoredOption(option))
            options.push_back(option);
    }
    return options;
}

struct Attempt {
    NvrtcResult output;
    Log log;
    std::vector<Diagnostic> diagnostics;
    std::vector<const Declaration *> suspects; ///< The doubtful declarations that have errors.
};

class Compilation
{
public:
    explicit Compilation(const Request &request)
        : m_unit(assembleUnit(request.source, request.path, request.options, request.unsavedHeaders)),
          m_scan(m_unit.text, m_unit.fileName)
    {}

    Result run(const Request &request)
    {
        Attempt attempt = compileWithoutHostCode(request);
        Result result{std::move(attempt.diagnostics)};
        result.headers = m_unit.headers;
        if (!attempt.output.succeeded || request.output == Output::Diagnostics)
            return result;

        ptx::Module module = ptx::parse(std::move(attempt.output.ptx));
        putSourceFirst(module);
        result.ptx = *module.text;
        result.cubin = std::move(attempt.output.cubin);
        const bool isDescribed = describeBySymbols(result, module, m_scan, request);
        for (Kernel &kernel : result.kernels)
            kernel.resources = attempt.log.resources[kernel.symbol];
        for (size_t index = 0; index < request.kernels.size(); ++index) {
            const Name &name = request.kernels[index];
            result.symbols[name.text] = attempt.output.symbols[index];
            if (!result.findKernel(name.text)) {
                result.diagnostics.push_back({Severity::Error,
                                              {},
                                              name.line,
                                              name.column,
                                              explainKernelName(name.text, phrase("it has no definition"), m_scan)});
            }
        }
        if (!isDescribed && module.isDebug)
            describeByDebugInfo(result, module, request);
        else if (!isDescribed)
            describeByDebugBuild(result, request);
        return result;
    }

private:
    Attempt compileOnce(const Request &request) const
    {
        const DeviceSource source = makeDeviceSource(m_scan, request, m_excluded);
        const bool hasProbes = request.build == Build::Debug || request.output == Output::Diagnostics;
        NvrtcJob job{source.text + (hasProbes ? typeProbes(request, m_unit.fileName) : ""),
                     m_unit.fileName,
                     nvrtcOptions(request, source),
                     {},
                     request.output};
        for (const Name &kernel : request.kernels)
            job.names.push_back(kernel.text);

        Attempt attempt{runNvrtc(job)};
        attempt.log = parseLog(attempt.output.log);
        attempt.diagnostics = explainLog(attempt.log, m_scan, request);
        if (!attempt.output.succeeded && !hasErrors(attempt.diagnostics)) {
            attempt.diagnostics.push_back({.message = phrase("NVRTC failed with {}.", attempt.output.status),
                                           .notes = {QString::fromStdString(attempt.output.log).toStdString()}});
        }
        std::ranges::copy_if(source.doubtful, std::back_inserter(attempt.suspects), [&](const Declaration *doubtful) {
            return std::ranges::any_of(attempt.log.entries, [&](const Log::Entry &entry) {
                return isErrorInside(entry.diagnostic, *doubtful);
            });
        });
        return attempt;
    }

    bool isErrorInside(const Diagnostic &diagnostic, const Declaration &declaration) const
    {
        const Token &first = m_scan.lexed.code[declaration.range.begin];
        return diagnostic.severity == Severity::Error && diagnostic.line >= first.line &&
               diagnostic.line <= m_scan.lexed.code[declaration.range.end - 1].line &&
               diagnostic.file == m_scan.lexed.files[first.file];
    }

    /// A host constant or type may merely share its name with something in a kernel. If one has errors, and the device
    /// code does not miss it, it was the host's.
    Attempt compileWithoutHostCode(const Request &request)
    {
        Attempt attempt = compileOnce(request);
        if (attempt.suspects.empty())
            return attempt;
        m_excluded.insert(attempt.suspects.begin(), attempt.suspects.end());
        Attempt retry = compileOnce(request);
        const auto isMissed = [&](const Declaration *suspect) {
            return std::ranges::any_of(suspect->names, [&](std::string_view name) {
                return retry.output.log.find(fmt::format("\"{}\"", name)) != std::string::npos;
            });
        };
        return !retry.output.succeeded && std::ranges::any_of(attempt.suspects, isMissed) ? attempt : retry;
    }

    void describeByDebugBuild(Result &result, Request request) const
    {
        request.build = Build::Debug;
        request.output = Output::Ptx;
        Attempt attempt = compileOnce(request);
        if (attempt.output.succeeded)
            describeByDebugInfo(result, ptx::parse(std::move(attempt.output.ptx)), request);
        else
            result.diagnostics = std::move(attempt.diagnostics);
    }

    /// NVRTC numbers files as it meets their code, so a header may come before the source.
    void putSourceFirst(ptx::Module &module) const
    {
        const auto source = std::ranges::find_if(module.files, [&](const std::string &file) {
            return QString::fromStdString(file).replace('\\', '/').endsWith(QString::fromStdString(m_unit.fileName));
        });
        const auto number = int(source - module.files.begin());
        if (number == 1 || module.files.size() < 2)
            return;
        static const QRegularExpression fileNumber(R"((?:\.loc|\.file|inlined_at)\s+\K\d+)");
        const QString text = QString::fromStdString(*module.text);
        QString renumbered;
        qsizetype from = 0;
        for (const QRegularExpressionMatch &match : fileNumber.globalMatch(text)) {
            const int old = match.capturedView().toInt();
            renumbered += QStringView(text).sliced(from, match.capturedStart() - from);
            renumbered += QString::number(old == 1 ? number : old == number ? 1 : old);
            from = match.capturedEnd();
        }
        module = ptx::parse((renumbered + text.sliced(from)).toStdString());
    }

    const Unit m_unit;
    const Scan m_scan;
    std::unordered_set<const Declaration *> m_excluded;
};

} // namespace

const Kernel *Result::findKernel(std::string_view name) const
{
    const auto requested = symbols.find(std::string(name));
    const auto found = std::ranges::find_if(kernels, [&](const Kernel &kernel) {
        return requested != symbols.end() ? kernel.symbol == requested->second
                                          : kernel.name == name || kernel.symbol == name;
    });
    return found == kernels.end() ? nullptr : &*found;
}

const Variable *Result::findVariable(std::string_view name) const
{
    const auto found = std::ranges::find(variables, name, &Variable::name);
    return found == variables.end() ? nullptr : &*found;
}

Result compile(const Request &request)
{
    const auto start = std::chrono::steady_clock::now();
    Result result;
    try {
        // Launches often repeat a kernel. A wrong name is reported at the first.
        Request distinct = request;
        std::unordered_set<std::string> seen;
        std::erase_if(distinct.kernels, [&](const Name &name) { return !seen.insert(name.text).second; });
        result = Compilation(distinct).run(distinct);
    } catch (const Error &error) {
        result.diagnostics = {error.diagnostic()};
    }
    result.milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    return result;
}

void warmUp()
{
    compile({.source = "__global__ void k(float *p) { int unused; p[threadIdx.x] *= sqrtf(p[0]); }",
             .output = Output::Cubin});
}

} // namespace wg::compile
