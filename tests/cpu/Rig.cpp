#include "tests/cpu/Rig.h"

#include "tests/support/Ptx.h"

#include <utility>

namespace wg::test {

void CpuRig::load(const std::string &signatureAndBody, const std::string &preamble)
{
    const std::string source = preamble + "extern \"C\" __global__ void k" + signatureAndBody;
    if (std::exchange(m_source, source) != source)
        m_ptx = GetParam() ? debugPtx(source) : optimizedPtx(source);
    m_module = m_device.load(m_ptx);
}

INSTANTIATE_TEST_SUITE_P(, CpuRig, testing::Bool(),
                         [](const auto &build) { return build.param ? "Debug" : "Optimised"; });

} // namespace wg::test
