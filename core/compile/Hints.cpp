#include "core/compile/Explain.h"

#include "core/base/NearestName.h"
#include "core/base/Phrase.h"
#include "core/base/Prose.h"

#include <QString>

namespace wg::compile {
namespace {

/// The `index`th of the names that a message has in double quotes.
std::string quotedIn(const std::string &message, int index = 0)
{
    return QString::fromStdString(message).section('"', 2 * index + 1, 2 * index + 1).toStdString();
}

std::string_view meantName(std::string_view name, const std::vector<std::string_view> &candidates)
{
    return nearestName(name, candidates, std::min<size_t>((name.size() + 1) / 3, 2));
}

const Declaration *findDeclared(const Scan &scan, std::string_view name)
{
    const auto found = std::ranges::find_if(scan.declarations, [&](const Declaration &d) { return d.declares(name); });
    return found == scan.declarations.end() ? nullptr : &*found;
}

/// Names that are in scope at a line, roughly: CUDA's own, the file's, and those earlier in the same function.
std::vector<std::string_view> namesAround(const Scan &scan, uint32_t file, int line)
{
    std::vector<std::string_view> names = {"threadIdx",  "blockIdx",   "blockDim",   "gridDim",         "warpSize",
                                           "__global__", "__device__", "__shared__", "__constant__",    "__syncthreads",
                                           "__syncwarp", "atomicAdd",  "atomicMax",  "atomicMin",       "printf",
                                           "float",      "double",     "unsigned",   "__shfl_down_sync"};
    const Tokens &code = scan.lexed.code;
    for (const Declaration &declaration : scan.declarations) {
        names.insert(names.end(), declaration.names.begin(), declaration.names.end());
        const Token &last = code[declaration.range.end - 1];
        for (size_t at = declaration.range.begin; last.file == file && last.line >= line && code[at].line < line;
             ++at) {
            if (code[at].isName())
                names.push_back(code[at].text);
        }
    }
    for (const auto &[name, macro] : scan.macros)
        names.push_back(name);
    return names;
}

std::string hintForUndefined(Diagnostic &diagnostic, const Scan &scan, uint32_t file)
{
    const std::string name = quotedIn(diagnostic.message);
    const Token word{.text = name};
    if (const Declaration *declared = findDeclared(scan, name)) {
        const bool isHosts = !declared->has(IsOnDevice | IsConstexpr);
        if (isHosts && declared->kind == Declaration::Kind::Function) {
            diagnostic.message = phrase("\"{}\" is a host function, so device code cannot call it", name);
            return phrase("Put __device__ before it, or __host__ __device__ if the host calls it too.");
        }
        if (isHosts && declared->kind == Declaration::Kind::Variable && !declared->has(IsConst)) {
            diagnostic.message = phrase("\"{}\" is a host variable, so device code cannot use it", name);
            return phrase("Pass it to the kernel as an argument, or declare it const, __constant__ or __device__.");
        }
        if (const Token &first = scan.lexed.code[declared->range.begin];
            first.file == file && first.line > diagnostic.line)
            return phrase("It is declared on line {}, after this use. Move it up, or declare it here too.", first.line);
    }
    if (word.isOneOf({"rand", "srand", "drand48", "random"}))
        return phrase("The C library's random numbers exist only on the host. Fill a buffer with them, or use "
                      "<curand_kernel.h>.");
    if (word.isOneOf({"cout", "cerr", "endl", "puts", "fprintf", "stderr", "stdout"}))
        return phrase("Device code prints with printf alone.");
    if (word.isOneOf({"exit", "abort"}))
        return phrase("A thread ends with return. To stop the whole kernel, use assert.");
    if (word.isOneOf({"half", "half2", "__half", "__half2", "__float2half", "__half2float"}))
        return phrase("Add #include <cuda_fp16.h>.");
    if (name.starts_with("__nv_bfloat"))
        return phrase("Add #include <cuda_bf16.h>.");
    if (word.isOneOf({"cudaMalloc", "cudaMemcpy", "cudaFree", "cudaDeviceSynchronize", "cudaMemset"}))
        return phrase("The CUDA runtime is called by host code, not by kernels.");
    if (word.isOneOf({"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any", "__all"}))
        return phrase("It has been replaced by {}_sync, whose first argument is a mask such as 0xffffffff.", name);
    const std::string_view nearest = meantName(name, namesAround(scan, file, diagnostic.line));
    return nearest.empty() ? "" : phrase("Did you mean \"{}\"?", nearest);
}

std::string hintForCharacter(Diagnostic &diagnostic, const Scan &scan, uint32_t file)
{
    const auto stray = std::ranges::find_if(scan.lexed.code, [&](const Token &token) {
        return token.file == file && token.line == diagnostic.line && !token.text.empty() &&
               static_cast<unsigned char>(token.text[0]) > 127;
    });
    if (stray == scan.lexed.code.end())
        return {};
    const QString text = QString::fromUtf8(QByteArrayView(scan.text.substr(stray->begin() - scan.text.data(), 4)));
    const QChar character = text[0];
    const std::string shown = text.left(character.isHighSurrogate() ? 2 : 1).toStdString();
    if (character.isSpace() || character.category() == QChar::Other_Format) {
        diagnostic.message = phrase("there is an invisible character here (U+{:04X})", int(character.unicode()));
        return phrase("It usually comes from a web page or a PDF. Delete it and type an ordinary space.");
    }
    diagnostic.message = phrase("the character {} is not allowed in code", shown);
    if (character.category() == QChar::Punctuation_InitialQuote ||
        character.category() == QChar::Punctuation_FinalQuote)
        return phrase("It is a curly quote, as word processors and web pages make. Type a straight one: \" or '.");
    if (character.category() == QChar::Punctuation_Dash || character == QChar(0x2212))
        return phrase("It is a typographic dash. Type a minus sign: -.");
    return phrase("Outside comments and strings, use ASCII letters, digits and signs only.");
}

std::string hintFor(Diagnostic &diagnostic, const Scan &scan, uint32_t file)
{
    const std::string message = diagnostic.message;
    const auto says = [&](std::string_view words) { return message.find(words) != std::string::npos; };
    if (message.starts_with("identifier") && message.ends_with("is undefined"))
        return hintForUndefined(diagnostic, scan, file);
    if (message == "unrecognized token")
        return hintForCharacter(diagnostic, scan, file);
    if (message.starts_with("namespace \"std\" has no member"))
        return quotedIn(message, 1) == "cout" || quotedIn(message, 1) == "endl"
                   ? phrase("Device code prints with printf alone.")
                   : phrase("Most of the standard library exists only on the host. Kernels use plain arrays and "
                            "pointers.");
    if (says("device-side kernel launch")) {
        diagnostic.message = phrase("Warpglass does not support dynamic parallelism (a launch from device code) yet");
        return phrase("Launch that kernel from a //@ launch line, or make it a __device__ function and call it.");
    }
    if (says("uint3") || says("\"const dim3\"") ||
        (says("no operator") && !diagnostic.notes.empty() && diagnostic.notes[0].find("uint3") != std::string::npos))
        return phrase("threadIdx, blockIdx, blockDim and gridDim have three parts: write .x, .y or .z after them.");
    if (says("is incompatible with parameter") || says("cannot be used to initialize") || says("cannot be assigned")) {
        const std::string from = quotedIn(message);
        const std::string to = quotedIn(message, 1);
        if (from.ends_with('*') && to.ends_with('*'))
            return from == "const " + to ? phrase("That would lose the const. Make both const, or neither.")
                                         : phrase("{} cannot stand for {}: make the types agree.", from, to);
        if (to == from + " *")
            return phrase("It needs an address: put & before the element.");
        return from.ends_with(to + " *") ? phrase("That is a pointer. Index it to get an element.") : "";
    }
    if (says("overloaded function \"atomic"))
        return phrase("An atomic function takes an address and a value of that type, as in atomicAdd(&sum[0], x). Not "
                      "every one exists for every type.");
    if (says("expression must have a constant value"))
        return phrase("An array's size must be known when compiling: use a #define or a constexpr. For shared memory, "
                      "extern __shared__ takes its size from the launch.");
    if (says("__global__") && says("void"))
        return phrase("A kernel cannot return a value. Write its result through a pointer.");
    if (says("expression must be a modifiable lvalue"))
        return phrase("This is const, or is not a variable. If it is meant to compare, use ==.");
    if (says("expected a \";\""))
        return phrase("The semicolon is usually missing from the end of the line before.");
    if (says("cannot open source file"))
        return phrase("Headers in quotes are looked for beside the file that includes them, once that is saved.");
    return {};
}

} // namespace

void addHint(Diagnostic &diagnostic, const Scan &scan, uint32_t file)
{
    if (diagnostic.severity != Severity::Error)
        return;
    if (std::string hint = hintFor(diagnostic, scan, file); !hint.empty())
        diagnostic.notes.insert(diagnostic.notes.begin(), std::move(hint));
}

std::string explainKernelName(const std::string &name, const std::string &complaint, const Scan &scan)
{
    const std::string qualified = name.substr(0, name.find('<'));
    const std::string plain = qualified.substr(qualified.rfind(':') + 1);
    const Declaration *declared = findDeclared(scan, plain);
    if (!declared) {
        std::vector<std::string_view> kernels;
        for (const Declaration &declaration : scan.declarations) {
            if (declaration.isKernel())
                kernels.push_back(declaration.names.back());
        }
        const std::string_view nearest = kernels.size() == 1 ? kernels[0] : meantName(plain, kernels);
        return sentences({phrase("There is no kernel named {}.", plain),
                          nearest.empty() ? "" : phrase("Did you mean {}?", nearest)});
    }
    if (!declared->has(IsGlobal))
        return phrase("{} is not a kernel: a kernel is declared as __global__ void {}(…).", plain, plain);
    if (complaint.ends_with("is undefined") && !declared->scope.empty())
        return phrase("{} is in a namespace: launch it as {}{}.", plain, declared->scope, plain);
    if (declared->has(IsTemplate) && name == qualified)
        return phrase("{0} is a template: give its arguments, as in {0}<float>.", plain);
    return phrase("{} does not name one kernel: {}", name, complaint);
}

} // namespace wg::compile
