#include "core/run/engine/Build.h"

#include "core/base/Phrase.h"
#include "core/compile/Source.h"
#include "core/device/Limits.h"
#include "core/run/SourceKind.h"
#include "core/run/Types.h"

#include <QFileInfo>

#include <algorithm>
#include <array>

namespace wg::run {
namespace {

/// The directives are comments. Without their text, a new size or seed needs no new compile.
std::string withoutDirectives(const lab::Lab &lab)
{
    std::string source;
    size_t from = 0;
    for (const lab::Directive &directive : lab.directives) {
        source.append(lab.source, from, directive.whole.offset - from);
        from = directive.whole.offset + directive.whole.text.size();
    }
    return source.append(lab.source, from);
}

int lineOfType(const lab::Plan &plan, const std::string &type)
{
    for (const lab::Directive &directive : plan.lab->directives) {
        if (directive.whole.text.find(type) != std::string::npos)
            return directive.whole.line;
    }
    return 0;
}

compile::Request compileRequest(const lab::Plan &plan, const Request &request, const Target &target)
{
    compile::Request result{.source = withoutDirectives(*plan.lab),
                            .path = request.path,
                            .options = plan.options,
                            .architecture = target.architecture,
                            .build = target.build,
                            .output = target.output,
                            .unsavedHeaders = request.unsavedHeaders};
    for (const lab::Launch &launch : plan.launches) {
        if (std::ranges::count(result.kernels, launch.kernel, &compile::Name::text) == 0)
            result.kernels.push_back({launch.kernel, launch.line, launch.column});
    }
    for (const std::string &type : plan.sourceTypes)
        result.types.push_back({type, lineOfType(plan, type)});
    for (const lab::Buffer &buffer : plan.buffers)
        result.variables.push_back(buffer.name);
    for (const lab::Directive &directive : plan.lab->directives) {
        if (directive.as<lab::OptionsDirective>())
            result.optionsLine = directive.whole.line;
    }
    return result;
}

void addDiagnostics(std::vector<Diagnostic> &to, const std::vector<Diagnostic> &more)
{
    for (const Diagnostic &diagnostic : more) {
        if (std::ranges::find(to, diagnostic) == to.end())
            to.push_back(diagnostic);
    }
}

void checkVariable(const lab::Buffer &buffer, const compile::Variable &variable)
{
    const buffer::ElementType &type = buffer.layout.type;
    const buffer::ElementType actual = elementType(variable.element);
    if (actual.bytes > 0 && (actual.bytes != type.bytes || actual.uniformScalar() != type.uniformScalar()))
        throw Error(phrase("The buffer {} holds {}, but the source's variable of that name holds {}.", buffer.name,
                           type.name, actual.name),
                    buffer.line);
    if (buffer.layout.bytes() > variable.bytes)
        throw Error(phrase("The buffer {} has {} bytes, but the source's variable of that name has only {}.",
                           buffer.name, buffer.layout.bytes(), variable.bytes),
                    buffer.line);
}

void checkAgainstCode(Build &build, const Target &target)
{
    const auto attempt = [&](const auto &check) {
        try {
            check();
        } catch (const Error &error) {
            build.diagnostics.push_back(error.diagnostic());
        }
    };
    for (const lab::Buffer &buffer : build.plan.buffers) {
        if (const compile::Variable *variable = build.code->findVariable(buffer.name))
            attempt([&] { checkVariable(buffer, *variable); });
    }
    for (const lab::Launch &launch : build.plan.launches) {
        attempt([&] {
            const compile::Kernel *kernel = build.code->findKernel(launch.kernel);
            if (!kernel)
                throw Error(phrase("{} is not a __global__ function.", launch.kernel), launch.line, launch.column);
            if (!launch.isSettled)
                return;
            lab::bind(build.plan, launch, signatureOf(*kernel), &build.diagnostics);
            checkLimits(launch, target.device, {.staticSharedBytes = kernel->resources.staticSharedBytes});
        });
    }
}

Build buildSource(std::string source, const Request &request, const Target &target, CompileCache &cache)
{
    Build build;
    const lab::Lab lab = lab::parse(std::move(source));
    const QString folder = QFileInfo(QString::fromStdString(request.path)).path();
    lab::Context context{.folder = folder.toStdString(), .fileCopies = request.fileCopies};
    build.plan = lab::resolve(lab, context);
    build.request = compileRequest(build.plan, request, target);
    build.code = cache.compile(build.request);

    if (build.code->succeeded() && !build.plan.sourceTypes.empty()) {
        for (const auto &[name, type] : build.code->types)
            build.types[name] = elementType(type);
        context.types = build.types;
        build.plan = lab::resolve(lab, context);
        // A template argument may have been the size of such a type.
        const std::vector<compile::Name> types = build.request.types;
        build.request = compileRequest(build.plan, request, target);
        build.request.types = types;
        build.code = cache.compile(build.request);
    }
    build.diagnostics = build.plan.diagnostics;
    addDiagnostics(build.diagnostics, build.code->diagnostics);
    if (build.code->succeeded())
        checkAgainstCode(build, target);
    return build;
}

/// The proposal goes at the end, so that every line keeps its number.
Build buildProposal(std::string source, const Request &request, const Target &target, CompileCache &cache)
{
    Build bare = buildSource(source, request, target, cache);
    if (!bare.succeeded())
        return bare;
    if (bare.code->kernels.empty())
        throw Error(compile::outline(source).hasKernels
                        ? phrase("The kernels are templates: name one with its arguments in a //@ launch line.")
                        : phrase("There is nothing to run: the file has no __global__ function."));

    const compile::Kernel &kernel = bare.code->kernels.front();
    const lab::Proposal proposal = lab::propose(bare.plan, signatureOf(kernel));
    Diagnostic note{.severity = Severity::Note,
                    .line = kernel.line,
                    .message = phrase("There is no //@ launch line, so a launch of {} was assumed.", kernel.name),
                    .notes = proposal.assumptions};
    source += '\n';
    for (const lab::DirectiveBody &directive : proposal.directives) {
        note.notes.push_back("//@ " + lab::toText(directive));
        source += note.notes.back() + '\n';
    }
    Build build = buildSource(lab::applySettings(source, request.settings), request, target, cache);
    build.diagnostics.insert(build.diagnostics.begin(), note);
    return build;
}

} // namespace

Compilation Build::compilation() const
{
    if (!code)
        return {.diagnostics = diagnostics};
    return {diagnostics, code->kernels,        code->variables,    types, code->headers,
            code->ptx,   request.architecture, code->milliseconds, {},    code->symbols};
}

Build buildLab(const Request &request, const Target &target, CompileCache &cache)
{
    try {
        const std::string source = compile::decodeSource(request.source);
        if (target.proposesLaunch && !saysWhatToRun(lab::parse(source)))
            return buildProposal(source, request, target, cache);
        return buildSource(lab::applySettings(source, request.settings), request, target, cache);
    } catch (const Error &error) {
        return {.diagnostics = {error.diagnostic()}};
    }
}

HelperBuild buildHelpers(Build &build, CompileCache &cache)
{
    lab::Helpers helpers = lab::makeHelpers(build.plan);
    if (helpers.kernels.empty())
        return {};
    compile::Request request{.source = helpers.source, .path = build.request.path, .wantsSignatures = false};
    if (helpers.needsLabSource) {
        request.source = build.request.source + '\n' + helpers.source;
        request.unsavedHeaders = build.request.unsavedHeaders;
        // The host's values must not share the kernel's fast maths, but the source may need its macros and headers.
        for (const std::string &option : build.plan.options) {
            const auto mentions = [&](const char *word) { return option.find(word) != std::string::npos; };
            if (option.starts_with("-D") || std::ranges::none_of(std::array{"fast_math", "ftz", "prec-"}, mentions))
                request.options.push_back(option);
        }
    }
    const Code code = cache.compile(request);
    for (const Diagnostic &diagnostic : code->diagnostics) {
        if (diagnostic.severity == Severity::Error)
            addDiagnostics(build.diagnostics, {diagnostic});
    }
    return {std::move(helpers.kernels), code};
}

void checkLimits(const lab::Launch &launch, const device::Properties &device, const device::KernelResources &kernel)
{
    if (const auto broken = device::brokenLimit(device, kernel, launch.grid, launch.block, launch.sharedBytes))
        throw Error(*broken, launch.line, launch.column);
}

} // namespace wg::run
