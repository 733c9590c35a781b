#include "core/compile/Compile.h"
#include "core/compile/Prelude.h"
#include "core/compile/Types.h"
#include "core/compile/scan/Includes.h"
#include "core/host/HostSource.h"

#include <fmt/core.h>

namespace wg::host {
namespace {

constexpr std::string_view annotations = R"(
#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__
#define __managed__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline
)";

/// Without the C++ half of cuda_runtime.h, part of which only nvcc sees.
constexpr std::string_view toolkit = R"(
#include <cuda_runtime_api.h>
#include <driver_functions.h>
#include <library_types.h>
#include <vector_functions.h>
#define __CUDA_RUNTIME_H__
#define CUDA_VERSION CUDART_VERSION
)";

constexpr std::string_view alwaysPresent = R"(
#include <float.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <initializer_list>
#undef __launch_bounds__
#undef __grid_constant__
#define __launch_bounds__(...)
#define __grid_constant__
#define WG_CUDACC_ 1
#define WG_DEVICE_ __attribute__((noinline, error("it is a __device__ function, which host code cannot call")))
#define WG_HERE(text) WgSite{WG_UNIT, __LINE__, __FILE__, text}
namespace cooperative_groups {}
namespace nvcuda { namespace wmma {} }
namespace cub {}
namespace cuda { namespace std {} }
namespace std {}
)";

/// CUDA's own min and max take any two numbers. As templates of two types, they give way to std's and to the user's.
constexpr std::string_view minOrMax = R"(
template <class A, class B> constexpr auto {0}(A a, B b) -> decltype(A() + B())
{{ using Both = decltype(a + b); return Both(a) {1} Both(b) || b != b ? Both(a) : Both(b); }}
)";

constexpr std::string_view extraMathematics = R"(
#include <math.h>
template <class = void> float rsqrtf(float x) { return 1 / sqrtf(x); }
template <class = void> double rsqrt(double x) { return 1 / sqrt(x); }
)";

constexpr std::string_view idleKernels = R"(
struct WgSite { int unit, line; const char *file, *text; };
struct WgArgument {};
template <class Declared, class T> WgArgument wgArgument(T &) { return {}; }
void wgConfigure(WgSite, dim3, dim3, size_t = 0, cudaStream_t = 0);
template <class Kernel, int Unit, class... Arguments> void wgEnterKernel(const Arguments &...) {}
)";

bool declaresVariable(const compile::Scan &scan, std::string_view name)
{
    return std::ranges::any_of(scan.declarations, [&](const compile::Declaration &declaration) {
        return declaration.kind != compile::Declaration::Kind::Function && declaration.declares(name) &&
               declaration.scope.empty() && scan.lexed.code[declaration.range.begin] != "using";
    });
}

} // namespace

std::string HostSource::prelude(bool isProgram) const
{
    const bool needsToolkit = isProgram || m_reach.uses("dim3") || m_reach.uses("__global__") ||
                              usesNameStartingWith({"cuda", "make_", "curand", "cuFloat", "cuDouble", "cuComplex"}) ||
                              std::ranges::any_of(m_reach.names(), [](std::string_view name) {
                                  const std::optional<compile::Type> type = compile::builtInType(name);
                                  return type && !type->fields.empty();
                              });
    std::string text = compile::lineMarker(1, "<warpglass>");
    text += needsToolkit ? toolkit : annotations;
    text += alwaysPresent;
    for (const auto &[name, sign] : {std::pair{"min", "<"}, {"max", ">"}}) {
        if (m_reach.uses(name) && !declaresVariable(m_scan, name))
            text += fmt::format(minOrMax, name, sign);
    }
    if (std::ranges::any_of(m_reach.names(), compile::isMathName))
        text += extraMathematics;
    // nvcc's own headers bring these in, so programs come to rely on them.
    const auto usesAny = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::any_of(names, [&](std::string_view name) { return m_reach.uses(name); });
    };
    if (m_reach.uses("std") && usesAny({"min", "max", "swap", "move", "forward", "pair", "make_pair", "numeric_limits",
                                        "is_same", "enable_if"}))
        text += "#include <cmath>\n#include <limits>\n#include <utility>\n";
    if (usesAny({"isalpha", "isalnum", "isdigit", "isspace", "islower", "isupper", "tolower", "toupper"}))
        text += "#include <ctype.h>\n";
    // Some of the standard library's headers use this word for something else, so it is a macro only where needed.
    if (m_reach.uses("__noinline__"))
        text += "#include <memory>\n#undef __noinline__\n#define __noinline__\n";
    if (m_reach.uses("assert"))
        text += "#include <assert.h>\n";
    if (!isProgram && needsToolkit)
        text += idleKernels;
    return text;
}

std::vector<std::string> HostSource::options(const std::vector<std::string> &userOptions) const
{
    std::vector<std::string> options = toolkitIncludes();
    options.insert(options.end(), {"-std=gnu++17", "-ffp-contract=off", "-Wno-attributes", "-Wno-narrowing"});
    if (m_usesOpenMp)
        options.emplace_back("-fopenmp");
    for (const std::string &option : compile::joinOptionValues(userOptions)) {
        if (option.starts_with("-D") || option.starts_with("-U"))
            options.push_back(option);
        else if (option.starts_with("-std=") || option.starts_with("--std="))
            options.push_back("-std=gnu++" + option.substr(option.size() - 2));
    }
    return options;
}

std::vector<std::string> toolkitIncludes()
{
    std::vector<std::string> options;
    for (const std::string &folder : compile::compilerInfo().includeDirectories)
        options.push_back("-isystem" + folder);
    return options;
}

} // namespace wg::host
