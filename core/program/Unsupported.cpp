#include "core/program/Unsupported.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/host/HostSource.h"

#include <QRegularExpression>

namespace wg::program {
namespace {

using compile::Token;

struct Feature {
    std::string_view prefix; ///< Of its names. Empty if it has none.
    std::string name;
};

std::optional<Feature> featureOf(std::string_view text, const std::vector<Feature> &features)
{
    const auto found =
        std::ranges::find_if(features, [&](const Feature &each) { return text.starts_with(each.prefix); });
    return found == features.end() ? std::nullopt : std::optional(*found);
}

std::optional<Feature> featureOfHeader(std::string_view header)
{
    static const std::vector<Feature> features = {
        {"thrust/", "Thrust"},
        {"cublas", "cuBLAS"},
        {"cufft", "cuFFT"},
        {"cusparse", "cuSPARSE"},
        {"cusolver", "cuSOLVER"},
        {"cudnn", "cuDNN"},
        {"nccl", "NCCL"},
        {"npp", "NPP"},
        {"mpi.h", "MPI"},
        {"nvrtc", phrase("NVRTC in a program")},
        {"cuda_gl_interop", phrase("OpenGL interoperation")},
        {"cub/device/", phrase("CUB's device-wide algorithms")},
        {"cub/cub.cuh", phrase("<cub/cub.cuh> (its block and warp headers work, one by one)")}};
    return featureOf(header, features);
}

std::optional<Feature> featureAt(const compile::Tokens &code, size_t at, bool isInDeviceCode)
{
    static const std::vector<Feature> features = {
        {"cudaTextureObject", phrase("textures and surfaces")},
        {"cudaSurfaceObject", phrase("textures and surfaces")},
        {"cudaChannelFormatDesc", phrase("textures and CUDA arrays")},
        {"cudaGraph_t", phrase("CUDA graphs")},
        {"curandGenerator", phrase("cuRAND's host API (its device API works)")},
        {"CUdevice", phrase("the CUDA driver API")},
        {"CUresult", phrase("the CUDA driver API")}};
    if (isInDeviceCode && host::startsLaunch(code, at))
        return Feature{{}, phrase("dynamic parallelism (a launch from device code)")};
    if (code[at] == "]" && code[at + 1].isOneOf({"__device__", "__host__"}) && !isInDeviceCode)
        return Feature{{}, phrase("__device__ lambdas in host code")};
    if (code[at].isOneOf({"texture", "surface"}) && code[at + 1] == "<" && code[at + 2].isName() &&
        (at == 0 || code[at - 1].isOneOf({";", "}", "static", "extern"})))
        return Feature{code[at].text, phrase("textures and surfaces")};
    return featureOf(code[at].text, features);
}

/// Include guards do not count.
bool isConditional(const compile::Lexed &lexed, const Token &token)
{
    const std::vector<compile::Directive> &lines = lexed.directives;
    std::vector<bool> open;
    for (size_t at = 0; at < lines.size() && lines[at].tokens[0].begin() < token.begin(); ++at) {
        if (lines[at].tokens[0].isOneOf({"if", "ifdef", "ifndef"}))
            open.push_back(!lines[at].is("ifndef") || at + 1 == lines.size() || !lines[at + 1].is("define") ||
                           lines[at + 1].tokens[1].text != lines[at].tokens[1].text);
        else if (lines[at].is("endif") && !open.empty())
            open.pop_back();
    }
    return std::ranges::count(open, true) > 0;
}

std::string originOfHeader(const Token &name)
{
    if (name.isOneOf({"book.h", "cpu_bitmap.h", "cpu_anim.h", "gpu_anim.h", "lock.h"}))
        return phrase("It comes with the book CUDA by Example, in the folder named common.");
    if (name.isOneOf({"wb.h", "gputk.h"}))
        return phrase("It belongs to libwb, the course library of WebGPU and the GPU Teaching Kit, whose sources the "
                      "program needs too.");
    if (name.isOneOf({"gputimer.h", "timer.h", "utils.h", "support.h", "common.h"}))
        return phrase("It is no part of CUDA: courses hand out a header of that name with their exercises.");
    if (name.text.starts_with("helper_"))
        return phrase("It comes with NVIDIA's CUDA samples, in their folder named Common.");
    if (name.text.starts_with("cutil"))
        return phrase("It belonged to the samples of CUDA 4 and older, and helper_cuda.h has taken its place.");
    return {};
}

} // namespace

std::string unsupportedMessage(std::string_view feature)
{
    return phrase("Warpglass does not support {} yet. Build this program with nvcc.", feature);
}

std::optional<Diagnostic> findUnsupported(const compile::Scan &scan, std::string_view log)
{
    std::optional<Diagnostic> refusal;
    const auto consider = [&](const Token &token, const std::optional<Feature> &feature) {
        if (!refusal && feature &&
            (log.find(feature->prefix.substr(0, feature->prefix.find('.'))) != std::string_view::npos ||
             !isConditional(scan.lexed, token)))
            refusal = {Severity::Error, token.file == 0 ? "" : scan.lexed.files[token.file], token.line, 0,
                       unsupportedMessage(feature->name)};
    };
    for (const compile::Directive &directive : scan.lexed.directives)
        consider(directive.tokens[0], featureOfHeader(directive.header()));
    const compile::Tokens &code = scan.lexed.code;
    for (const compile::Declaration &declaration : scan.declarations) {
        const bool isDeviceCode = declaration.has(compile::IsOnDevice) && !declaration.has(compile::IsHost);
        for (size_t at = declaration.range.begin; at < declaration.range.end; ++at)
            consider(code[at], featureAt(code, at, isDeviceCode));
    }
    return refusal;
}

void explainMissingHeader(Diagnostic &diagnostic)
{
    // As NVRTC, GCC and Clang say it.
    static const QRegularExpression missing(
        R"re(^(?|cannot open source file "([^"]+)"|(.+): No such file or directory|'(.+)' file not found))re");
    const std::string header = missing.match(QString::fromStdString(diagnostic.message)).captured(1).toStdString();
    if (header.empty())
        return;
    const Token name{.text = std::string_view(header).substr(header.rfind('/') + 1)};
    diagnostic.message = phrase("The header {} was not found.", header);
    if (name.isOneOf({"windows.h", "Windows.h", "conio.h", "stdafx.h", "pch.h"})) {
        diagnostic.notes = {phrase("It belongs to Windows or to Visual Studio. Take it out, with what uses it.")};
        return;
    }
    if (const std::string origin = originOfHeader(name); !origin.empty())
        diagnostic.message = sentences({diagnostic.message, origin});
    diagnostic.notes = {phrase(
        "Put it beside the saved file and include it in quotes, or name its folder in a line //@ options -IFOLDER.")};
}

} // namespace wg::program
