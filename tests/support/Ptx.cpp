#include "tests/support/Ptx.h"

#include "core/compile/Nvrtc.h"

namespace wg::test {
namespace {

std::string ptxOf(const std::string &source, std::vector<std::string> options, const char *build)
{
    options.insert(options.end(), {build, "-arch=compute_80", "-default-device"});
    for (const std::string &folder : compile::compilerInfo().includeDirectories)
        options.push_back("-I" + folder);
    const compile::NvrtcResult result = compile::runNvrtc({source, "lab.cu", options});
    if (!result.succeeded)
        throw std::runtime_error(result.log);
    return result.ptx;
}

} // namespace

std::string optimizedPtx(const std::string &source, const std::vector<std::string> &options)
{
    return ptxOf(source, options, "-lineinfo");
}

std::string debugPtx(const std::string &source, const std::vector<std::string> &options)
{
    return ptxOf(source, options, "-G");
}

} // namespace wg::test
