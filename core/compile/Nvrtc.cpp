#include "core/compile/Nvrtc.h"

#include "core/base/Phrase.h"
#include "core/compile/AsciiPaths.h"
#include "core/compile/NvrtcLocations.h"

#include <QLibrary>

#include <clocale>
#include <memory>
#include <optional>

namespace wg::compile {
namespace {

struct NvrtcProgram;

/// The entry points that we use, declared here so that building needs none of NVIDIA's headers. 0 is success.
struct NvrtcApi {
    using GetSize = int (*)(NvrtcProgram *, size_t *);
    using GetData = int (*)(NvrtcProgram *, char *);

    int (*version)(int *, int *);
    const char *(*errorString)(int);
    int (*architectureCount)(int *);
    int (*architectures)(int *);
    int (*create)(NvrtcProgram **, const char *, const char *, int, const char *const *, const char *const *);
    int (*destroy)(NvrtcProgram **);
    int (*addName)(NvrtcProgram *, const char *);
    int (*loweredName)(NvrtcProgram *, const char *, const char **);
    int (*compile)(NvrtcProgram *, int, const char *const *);
    GetSize logSize, ptxSize, cubinSize;
    GetData log, ptx, cubin;
    CompilerInfo info;
};

constexpr std::pair oldestNvrtc{12, 9};

/// Says in `problem` why a library will not do. One that loads stays loaded.
std::optional<NvrtcApi> loadNvrtc(const QString &path, std::string &problem)
{
    QLibrary library(path);
    if (!library.load()) {
        problem = library.errorString().toStdString();
        return std::nullopt;
    }
    NvrtcApi api{};
    bool isComplete = true;
    const auto resolve = [&]<class Function>(Function &function, const char *name) {
        function = reinterpret_cast<Function>(library.resolve(name));
        isComplete = isComplete && function;
    };
    resolve(api.version, "nvrtcVersion");
    resolve(api.errorString, "nvrtcGetErrorString");
    resolve(api.architectureCount, "nvrtcGetNumSupportedArchs");
    resolve(api.architectures, "nvrtcGetSupportedArchs");
    resolve(api.create, "nvrtcCreateProgram");
    resolve(api.destroy, "nvrtcDestroyProgram");
    resolve(api.addName, "nvrtcAddNameExpression");
    resolve(api.loweredName, "nvrtcGetLoweredName");
    resolve(api.compile, "nvrtcCompileProgram");
    resolve(api.logSize, "nvrtcGetProgramLogSize");
    resolve(api.log, "nvrtcGetProgramLog");
    resolve(api.ptxSize, "nvrtcGetPTXSize");
    resolve(api.ptx, "nvrtcGetPTX");
    resolve(api.cubinSize, "nvrtcGetCUBINSize");
    resolve(api.cubin, "nvrtcGetCUBIN");

    CompilerInfo &info = api.info;
    info.library = path.toStdString();
    if (!isComplete || api.version(&info.major, &info.minor) != 0 || std::pair(info.major, info.minor) < oldestNvrtc) {
        problem = phrase("{} is too old", info.library);
        return std::nullopt;
    }
    if (!QLibrary(builtinsBeside(path)).load()) {
        problem = phrase("{} has no nvrtc-builtins library beside it", info.library);
        return std::nullopt;
    }
    int count = 0;
    api.architectureCount(&count);
    info.architectures.resize(count);
    api.architectures(info.architectures.data());
    for (const QString &folder : headersBeside(path))
        info.includeDirectories.push_back(folder.toStdString());
    return api;
}

const NvrtcApi &nvrtcApi()
{
    static const NvrtcApi api = [] {
        const QString chosen = qEnvironmentVariable(nvrtcVariable);
        std::string problem =
            chosen.isEmpty() ? phrase("none was found") : phrase("there is none in {}", chosen.toStdString());
        for (const QString &path : nvrtcLibraries()) {
            if (auto loaded = loadNvrtc(path, problem))
                return *loaded;
        }
        throw Error(phrase("Kernels need NVIDIA's compiler library, NVRTC {}.{} or later, and {}: install the CUDA "
                           "Toolkit, or set {} to the folder that has it.",
                           oldestNvrtc.first, oldestNvrtc.second, problem, nvrtcVariable));
    }();
    return api;
}

std::string fetchFrom(NvrtcProgram *program, NvrtcApi::GetSize getSize, NvrtcApi::GetData getData)
{
    size_t size = 0;
    getSize(program, &size);
    std::string data(size, '\0');
    if (size > 0)
        getData(program, data.data());
    return data;
}

std::string withoutTerminator(std::string text)
{
    text.resize(text.find_last_not_of('\0') + 1);
    return text;
}

NvrtcResult callNvrtc(const NvrtcJob &job)
{
    const NvrtcApi &api = nvrtcApi();
    // Qt adopts the user's locale, and with a decimal comma NVRTC silently misreads numbers in inline PTX.
    if (*std::localeconv()->decimal_point != '.')
        std::setlocale(LC_NUMERIC, "C");

    NvrtcProgram *handle = nullptr;
    int status = api.create(&handle, job.source.c_str(), job.fileName.c_str(), 0, nullptr, nullptr);
    if (status != 0)
        return {false, api.errorString(status)};
    const std::unique_ptr<NvrtcProgram *, decltype(api.destroy)> owner(&handle, api.destroy);

    for (const std::string &name : job.names)
        api.addName(handle, name.c_str());
    std::vector<const char *> options;
    options.reserve(job.options.size());
    for (const std::string &option : job.options)
        options.push_back(option.c_str());
    status = api.compile(handle, int(options.size()), options.data());

    NvrtcResult result{status == 0, api.errorString(status),
                       withoutTerminator(fetchFrom(handle, api.logSize, api.log))};
    if (!result.succeeded || job.output == Output::Diagnostics)
        return result;
    result.ptx = withoutTerminator(fetchFrom(handle, api.ptxSize, api.ptx));
    if (job.output == Output::Cubin)
        result.cubin = fetchFrom(handle, api.cubinSize, api.cubin);
    for (const std::string &name : job.names) {
        const char *symbol = nullptr;
        api.loweredName(handle, name.c_str(), &symbol);
        result.symbols.emplace_back(symbol ? symbol : "");
    }
    return result;
}

} // namespace

const CompilerInfo &compilerInfo()
{
    return nvrtcApi().info;
}

NvrtcResult runNvrtc(const NvrtcJob &job)
{
#ifdef Q_OS_WIN
    return withAsciiPaths(job, callNvrtc);
#else
    return callNvrtc(job);
#endif
}

} // namespace wg::compile
