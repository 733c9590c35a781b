#include "core/host/HostSource.h"
#include "core/program/HostText.h"

namespace wg::program {
namespace {

using compile::Token;
using Features = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string_view featureOf(std::string_view text, Features byPrefix)
{
    const auto found = std::ranges::find_if(byPrefix, [&](const auto &entry) { return text.starts_with(entry.first); });
    return found == byPrefix.end() ? std::string_view() : found->second;
}

std::string_view featureOfHeader(std::string_view header)
{
    return featureOf(header, {{"thrust/", "Thrust"},
                              {"cublas", "cuBLAS"},
                              {"cufft", "cuFFT"},
                              {"cusparse", "cuSPARSE"},
                              {"cusolver", "cuSOLVER"},
                              {"cudnn", "cuDNN"},
                              {"nccl", "NCCL"},
                              {"npp", "NPP"},
                              {"nvrtc", "NVRTC in a program"},
                              {"cuda_gl_interop", "OpenGL interoperation"},
                              {"cub/device/", "CUB's device-wide algorithms"},
                              {"cub/cub.cuh", "<cub/cub.cuh> (its block and warp headers work, one by one)"}});
}

std::string_view featureAt(const compile::Tokens &code, size_t at, bool isInDeviceCode)
{
    if (isInDeviceCode && host::startsLaunch(code, at))
        return "dynamic parallelism (a launch from device code)";
    if (code[at] == "]" && code[at + 1].isOneOf({"__device__", "__host__"}) && !isInDeviceCode)
        return "__device__ lambdas in host code";
    if (code[at].isOneOf({"texture", "surface"}) && code[at + 1] == "<" && code[at + 2].isName() &&
        (at == 0 || code[at - 1].isOneOf({";", "}", "static", "extern"})))
        return "textures and surfaces";
    return featureOf(code[at].text, {{"cudaTextureObject_t", "textures and surfaces"},
                                     {"cudaSurfaceObject_t", "textures and surfaces"},
                                     {"cudaChannelFormatDesc", "textures and CUDA arrays"},
                                     {"cudaGraph_t", "CUDA graphs"},
                                     {"curandGenerator_t", "cuRAND's host API (its device API works)"},
                                     {"CUdevice", "the CUDA driver API"},
                                     {"CUresult", "the CUDA driver API"}});
}

} // namespace

std::optional<Diagnostic> findUnsupported(const compile::Scan &scan)
{
    const auto refusal = [&](const Token &token, std::string_view feature) {
        return Diagnostic{Severity::Error, token.file == 0 ? "" : scan.lexed.files[token.file], token.line, 0,
                          "Warpglass does not support " + std::string(feature) + " yet. Build this program with nvcc."};
    };
    for (const compile::Directive &directive : scan.lexed.directives) {
        // One under a conditional may be switched off, and if it is not, the compilers will say so.
        const bool isCertain = directive.depth == 0 || directive.tokens[0].file != 0;
        if (const std::string_view feature = featureOfHeader(directive.header()); !feature.empty() && isCertain)
            return refusal(directive.tokens[0], feature);
    }
    const compile::Tokens &code = scan.lexed.code;
    for (const compile::Declaration &declaration : scan.declarations) {
        const bool isDeviceCode = declaration.has(compile::IsOnDevice) && !declaration.has(compile::IsHost);
        for (size_t at = declaration.range.begin; at < declaration.range.end; ++at) {
            if (const std::string_view feature = featureAt(code, at, isDeviceCode); !feature.empty())
                return refusal(code[at], feature);
        }
    }
    return std::nullopt;
}

} // namespace wg::program
