#include "core/program/HostText.h"

#include "core/base/Phrase.h"
#include "core/compile/DeviceSource.h"
#include "core/host/HostSource.h"
#include "core/program/Watches.h"

#include <fmt/core.h>

#include <set>
#include <utility>

namespace wg::program {
namespace {

#include "RuntimeText.inc"

using compile::Declaration;
using compile::Token;
using compile::Tokens;

bool isRuntimeFunction(std::string_view name)
{
    const std::string head = fmt::format("cudaError_t {}(", name);
    return name.starts_with("cuda") &&
           (runtimeApi.find(head) != std::string_view::npos || runtimeInterface.find(head) != std::string_view::npos);
}

/// Each call of the runtime is told its place and its arguments' spelling by a macro of its own name. Unlike a change
/// of the text, that leaves alone what the user's error-checking macros print.
std::string siteMacros(const compile::Scan &scan, const compile::Reach &reach)
{
    std::set<std::string_view> names;
    std::ranges::copy_if(reach.names(), std::inserter(names, names.end()), isRuntimeFunction);
    for (const Declaration &declaration : scan.declarations) {
        for (const std::string_view name : declaration.names)
            names.erase(name);
    }
    std::string macros;
    for (const std::string_view name : names) {
        const bool showsTypes = name.starts_with("cudaMalloc") || name == "cudaMemcpy" || name == "cudaHostAlloc";
        if (!scan.findMacro(name)) {
            macros += fmt::format("#ifndef {0}\n#define {0}(...) WgAt(WG_HERE(#__VA_ARGS__), \"{0}\", {1})"
                                  ".pass({0}(__VA_ARGS__))\n#endif\n",
                                  name, showsTypes ? "typeid(decltype(wgTypesOf(__VA_ARGS__))).name()" : "\"\"");
        }
    }
    return macros;
}

/// An `#include` is still there only if the program has no such file of its own.
std::string sampleHelpers(const compile::Scan &scan)
{
    std::string text;
    for (const compile::Directive &directive : scan.lexed.directives) {
        if (text.empty() && compile::isSampleHelperHeader(directive.header()))
            text = runtimeSampleHelpers;
        if (directive.header().ends_with("helper_functions.h"))
            text += "#include <algorithm>\n#include <fstream>\n#include <iostream>\n#include <vector>\n";
    }
    return text;
}

auto findUncheckedCalls(const compile::Lexed &lexed)
{
    std::vector<std::tuple<std::string, int, std::string>> calls;
    const Tokens &code = lexed.code;
    for (size_t at = 1; at + 2 < code.size(); ++at) {
        if (code[at].text.starts_with("cuda") && code[at + 1] == "(" && code[code[at + 1].partner + 1] == ";" &&
            code[at - 1].isOneOf({";", "{", "}", ")", "else"}))
            calls.emplace_back(code[at].file == 0 ? "" : lexed.files[code[at].file], code[at].line, code[at].text);
    }
    return calls;
}

/// The host's copy of a device variable is how the program names it. Unless sources share them, each has its own.
void registerVariables(const compile::Scan &scan, bool areShared, compile::Rewriter &rewriter)
{
    const auto isExtern = [](const Declaration &other) {
        return other.has(compile::IsExtern) && other.has(compile::IsDevice | compile::IsConstant | compile::IsManaged);
    };
    const bool areStatic = !areShared && std::ranges::none_of(scan.declarations, isExtern);
    int count = 0;
    for (const Declaration &declaration : scan.declarations) {
        const bool isVariable =
            declaration.kind == Declaration::Kind::Variable || declaration.kind == Declaration::Kind::Type;
        if (!isVariable || !declaration.has(compile::IsDevice | compile::IsConstant | compile::IsManaged) ||
            declaration.has(compile::IsShared | compile::IsExtern | compile::IsTemplate))
            continue;
        const Token *head = &scan.lexed.code[declaration.range.begin];
        if (areStatic && declaration.kind == Declaration::Kind::Variable && !scan.findMacro(head->text) &&
            std::find(head, &scan.lexed.code[declaration.range.end], "static") ==
                &scan.lexed.code[declaration.range.end])
            rewriter.insert(head->begin(), "static ");
        // `__device__ struct P {…} p;` declares a type first.
        const size_t first = declaration.kind == Declaration::Kind::Type ? declaration.names.size() - 1 : 0;
        for (size_t index = first; index < declaration.names.size(); ++index) {
            rewriter.insert(scan.lexed.code[declaration.range.end - 1].end(),
                            fmt::format(" static const int wgVariable{0} = wgRegister(WG_UNIT, &{2}, \"{1}{2}\");",
                                        count++, declaration.scope, declaration.names[index]));
        }
    }
}

/// The array is read just before it is freed, or else as the function that last uses it ends.
void captureArray(const compile::Scan &scan, const std::string &name, compile::Rewriter &rewriter)
{
    const Tokens &code = scan.lexed.code;
    const std::string variable = name.substr(0, name.find_first_of(".-")); // It may be `m.data` or `m->data`.
    const auto isNamedAt = [&](size_t at) {
        std::string spelt;
        while (at < code.size() && spelt.size() < name.size())
            spelt += code[at++].text;
        return spelt == name;
    };
    std::optional<size_t> place;
    for (const Declaration &function : scan.declarations) {
        const size_t close = code[function.body].partner;
        if (function.body == 0 || function.has(compile::IsOnDevice) ||
            std::none_of(&code[function.body], &code[close], [&](const Token &token) { return token == variable; }))
            continue;
        place = close;
        for (size_t at = function.body + 1; at < close; at = code[at].partner + 1) {
            const bool frees = (code[at].isOneOf({"free", "cudaFreeHost"}) && isNamedAt(at + 2)) ||
                               (code[at] == "delete" && isNamedAt(at + 3));
            if ((frees || code[at] == "return") && code[at - 1].isOneOf({";", "}"}))
                place = std::min(*place, at);
        }
    }
    if (!place)
        throw Error(phrase("The program's host code has no array named {} to compare with.", name));
    rewriter.insert(code[*place].begin(), fmt::format("wgCapture(WG_HERE(\"{0}\"), &{0}[0]); ", name));
}

/// Every `__LINE__`; none if one of them may be pasted or made into a string, which needs the number itself.
std::optional<std::vector<const Token *>> findLineMacros(const compile::Lexed &lexed)
{
    std::vector<const Token *> found;
    bool isPlain = true;
    const auto search = [&](const Tokens &tokens) {
        for (size_t at = 1; at < tokens.size(); ++at) {
            if (tokens[at] != "__LINE__")
                continue;
            found.push_back(&tokens[at]);
            isPlain &= tokens[at - 1] != "##" && (tokens[at - 1] != "(" || tokens[at + 1] != ")");
        }
    };
    search(lexed.code);
    search(lexed.alternatives);
    for (const compile::Directive &directive : lexed.directives)
        search(directive.tokens);
    return isPlain ? std::optional(found) : std::nullopt;
}

} // namespace

HostText makeHostText(const compile::Scan &scan, const BuildRequest &request, const HostTextOptions &options)
{
    const size_t unit = options.unit;
    host::HostSource source(scan, [](const Declaration &) { return true; });
    registerVariables(scan, options.sharesVariables, source.rewriter());
    for (const std::string &name : unit == 0 ? request.capturedArrays : std::vector<std::string>())
        captureArray(scan, name, source.rewriter());

    HostText result{.options = source.options(request.device.options),
                    .uncheckedCalls = findUncheckedCalls(scan.lexed)};
    if (options.watches)
        result.watched = addWatches(scan, source.rewriter());
    const auto lineMacros = options.defersLines ? findLineMacros(scan.lexed) : std::nullopt;
    for (const Token *token : lineMacros.value_or(std::vector<const Token *>())) {
        source.rewriter().replace(token->begin(), token->end(), "WG_LINE_");
        result.defersLines = true;
    }
    const std::string &path = scan.lexed.files[0];
    result.lines = host::condense(source.rewriter().result(), path, !lineMacros);
    result.text = "#define __assert_fail wgAssertFail" + source.prelude(true) + std::string(runtimeInterface) +
                  sampleHelpers(scan) + siteMacros(scan, source.reach()) + std::exchange(result.lines.text, {});
    // Like nvcc, we leave host code unoptimised unless asked: it builds sooner, and a crash has an exact line.
    // Older releases of addr2line misread the file names of DWARF 5.
    result.options.insert(result.options.end(), {"-g1", "-gdwarf-4", "-fno-pie", fmt::format("-DWG_UNIT={}", unit)});
    if (const size_t slash = path.rfind('/'); slash != std::string::npos && path.find('=') == std::string::npos)
        result.options.push_back("-fmacro-prefix-map=" + path.substr(0, slash + 1) + '=');
    std::ranges::copy_if(request.device.options, std::back_inserter(result.options),
                         [](const std::string &option) { return option.size() == 3 && option.starts_with("-O"); });
    return result;
}

bool readsInput(const compile::Scan &scan)
{
    const auto reads = [](const Tokens &tokens) {
        return std::ranges::any_of(tokens, [](const Token &token) {
            return token.isOneOf({"scanf", "scanf_s", "vscanf", "cin", "wcin", "stdin", "getchar", "getchar_unlocked",
                                  "gets", "STDIN_FILENO", "\"/dev/stdin\""}) ||
                   (token == "read" && (&token)[1] == "(" && (&token)[2] == "0");
        });
    };
    return reads(scan.lexed.code) || reads(scan.lexed.alternatives) ||
           std::ranges::any_of(scan.lexed.directives, reads, &compile::Directive::tokens);
}

bool isPlainC(const compile::Scan &scan)
{
    return scan.lexed.files[0].ends_with(".c") && std::ranges::none_of(scan.lexed.code, [](const Token &token) {
               return token.text.starts_with("cuda") || token.isOneOf({"__global__", "__device__", "__host__"});
           });
}

HostText makeCText(const compile::Scan &scan, const BuildRequest &request)
{
    HostText result{.options = host::toolkitIncludes()};
    result.options.insert(result.options.end(), {"-g1", "-gdwarf-4", "-fno-pie"});
    std::ranges::copy_if(request.device.options, std::back_inserter(result.options), [](const std::string &option) {
        return option.size() > 2 && (option.starts_with("-D") || option.starts_with("-O"));
    });
    result.lines = host::condense(std::string(scan.text), scan.lexed.files[0], true);
    result.text = std::exchange(result.lines.text, {});
    return result;
}

std::string runtimeSource()
{
    return fmt::format("#line 1 \"<warpglass>\"\n#include <cuda_runtime_api.h>\n{}{}{}{}{}{}", runtimeWire,
                       runtimeInterface, runtimeChannel, runtimeHostObjects, runtimeApi, runtimeSystem);
}

} // namespace wg::program
