#include "tests/support/Ptx.h"

#include "core/compile/Compile.h"

namespace wg::test {
namespace {

std::string ptxOf(const std::string &source, const std::vector<std::string> &options, compile::Build build)
{
    const compile::Result result =
        compile::compile({.source = source, .options = options, .build = build, .wantsSignatures = false});
    std::string problems;
    for (const Diagnostic &diagnostic : result.diagnostics)
        problems += std::to_string(diagnostic.line) + ": " + diagnostic.message + '\n';
    if (!result.succeeded())
        throw std::runtime_error(problems);
    return result.ptx;
}

} // namespace

std::string optimizedPtx(const std::string &source, const std::vector<std::string> &options)
{
    return ptxOf(source, options, compile::Build::Optimized);
}

std::string debugPtx(const std::string &source, const std::vector<std::string> &options)
{
    return ptxOf(source, options, compile::Build::Debug);
}

} // namespace wg::test
