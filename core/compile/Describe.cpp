#include "core/compile/Describe.h"

#include "core/compile/Types.h"

#include <fmt/core.h>

namespace wg::compile {
namespace {

constexpr std::string_view probePrefix = "__warpglass_type_";

/// The definition that a kernel came from. Of overloads and of a conditional's branches, its code's line tells which.
const Declaration *findDefinition(const std::vector<const Declaration *> &candidates, const Scan &scan,
                                  const ptx::Function &function)
{
    const int line = function.body.empty() ? 0 : function.body.back().outermost.line;
    for (const Declaration *candidate : candidates) {
        const Tokens &code = scan.lexed.code;
        if (candidates.size() == 1 ||
            (code[candidate->range.begin].line <= line && line <= code[candidate->range.end - 1].line))
            return candidate;
    }
    return nullptr;
}

/// The symbol has the types, with typedefs and templates resolved, unless it is `extern "C"`. The source has the names.
bool readKernelParameters(Kernel &kernel, const ptx::Function &function, const Scan &scan,
                          const Declaration *definition)
{
    const Tokens &code = scan.lexed.code;
    const std::vector<ParameterTokens> written =
        definition ? readParameters(code, definition->parameters) : std::vector<ParameterTokens>();
    const std::string demangled = ptx::demangle(function.name);
    const Tokens resolved = lex(demangled).code;
    const auto open = std::ranges::find_if(
        resolved, [&](const Token &token) { return token == "(" && token.partner == resolved.size() - 3; });
    const bool isMangled = open != resolved.end();
    const std::vector<ParameterTokens> typed = isMangled ? readParameters(resolved, open - resolved.begin()) : written;

    bool isComplete = written.size() == function.parameters.size() && typed.size() == written.size();
    for (size_t index = 0; index < function.parameters.size(); ++index) {
        std::optional<Parameter> parameter;
        if (isComplete)
            parameter = readPlainParameter(isMangled ? resolved : code, typed[index].range, typed[index].name);
        isComplete = parameter.has_value();
        kernel.parameters.push_back(parameter.value_or(Parameter()));
        kernel.parameters.back().bytes = uint32_t(function.variables[function.parameters[index].index].bytes);
        if (written.size() == function.parameters.size() && written[index].name)
            kernel.parameters.back().name = code[*written[index].name].text;
    }
    return isComplete;
}

bool readElementType(Variable &variable, const Scan &scan)
{
    const Tokens &code = scan.lexed.code;
    const auto declaresIt = [&](const Declaration &declaration) {
        return declaration.has(IsOnDevice) && declaration.declares(variable.name);
    };
    if (std::ranges::count_if(scan.declarations, declaresIt) != 1)
        return false;
    const Declaration &declaration = *std::ranges::find_if(scan.declarations, declaresIt);
    size_t name = declaration.range.begin;
    while (code[name] != variable.name)
        ++name;
    const auto plain = readPlainParameter(code, {declaration.range.begin, name}, std::nullopt);
    if (plain && !plain->isPointer)
        variable.element = plain->type;
    return plain && !plain->isPointer;
}

bool isWanted(const Variable &variable, const Request &request)
{
    return std::ranges::find(request.variables, variable.name) != request.variables.end();
}

/// As opposed to a string literal, a function's static variable, a virtual table or a table of the maths library.
bool isSourceVariable(const ptx::Variable &variable)
{
    const auto startsName = [&](std::string_view prefix) { return variable.name.starts_with(prefix); };
    return variable.space != ptx::Space::Shared &&
           std::ranges::none_of(std::initializer_list<std::string_view>{"$", "__", "_ZZ", "_ZT"}, startsName);
}

} // namespace

bool describeBySymbols(Result &result, const ptx::Module &module, const Scan &scan, const Request &request)
{
    std::unordered_map<std::string, std::vector<const Declaration *>> definitions;
    for (const Declaration &declaration : scan.declarations) {
        if (declaration.isKernel() && declaration.body != 0)
            definitions[std::string(declaration.names.back())].push_back(&declaration);
    }
    bool isComplete = request.types.empty();
    for (const ptx::Function &function : module.functions) {
        if (!function.isKernel || !function.isDefined)
            continue;
        Kernel kernel{ptx::sourceName(function.name), std::string(function.name)};
        const std::string qualified = kernel.name.substr(0, kernel.name.find('<'));
        const Declaration *definition =
            findDefinition(definitions[qualified.substr(qualified.rfind(':') + 1)], scan, function);
        if (definition && scan.lexed.code[definition->name].file == 0)
            kernel.line = scan.lexed.code[definition->name].line;
        else if (!definition && !function.body.empty() && function.body[0].outermost.file == 1)
            kernel.line = function.body[0].outermost.line;
        isComplete &= readKernelParameters(kernel, function, scan, definition) || !request.wantsSignatures;
        result.kernels.push_back(std::move(kernel));
    }
    std::ranges::stable_sort(result.kernels, {}, [](const Kernel &kernel) { return unsigned(kernel.line - 1); });

    for (const ptx::Variable &declared : module.variables) {
        if (!isSourceVariable(declared))
            continue;
        Variable variable{ptx::sourceName(declared.name), std::string(declared.name),
                          declared.space == ptx::Space::Const, declared.isManaged, declared.bytes};
        isComplete &= !isWanted(variable, request) || readElementType(variable, scan);
        result.variables.push_back(std::move(variable));
    }
    return isComplete;
}

std::string typeProbes(const Request &request, const std::string &fileName)
{
    // Only an array makes the compiler keep the members of a type that is never used.
    std::string probes;
    for (size_t index = 0; index < request.types.size(); ++index) {
        const Name &type = request.types[index];
        probes += lineMarker(std::max(type.line, 1), fileName) +
                  fmt::format("static_assert(sizeof({0}) > 0); __device__ {0} (*{1}{2})[1];\n", type.text, probePrefix,
                              index);
    }
    return probes;
}

void describeByDebugInfo(Result &result, const ptx::Module &debugModule, const Request &request)
{
    const ptx::DebugInfo info = ptx::readDebugInfo(debugModule);
    for (Kernel &kernel : result.kernels) {
        const ptx::Function *function = debugModule.findFunction(kernel.symbol);
        if (!function)
            continue;
        std::vector<Parameter> parameters;
        for (const ptx::DebugVariable &variable : info.functions[function - debugModule.functions.data()].variables) {
            if (variable.isParameter && variable.scope == 0)
                parameters.push_back(describeParameter(info, variable));
        }
        if (parameters.size() == kernel.parameters.size())
            kernel.parameters = std::move(parameters);
    }
    for (const ptx::DebugVariable &described : info.variables) {
        if (described.name.starts_with(probePrefix)) {
            const Name &type = request.types.at(std::stoul(described.name.substr(probePrefix.size())));
            result.types[type.text] = describeType(info, info.plain(described.type).target);
        }
        const auto variable = std::ranges::find(result.variables, described.name, &Variable::name);
        if (variable != result.variables.end() && isWanted(*variable, request))
            variable->element = describeType(info, described.type);
    }
}

} // namespace wg::compile
