#include "core/base/Diagnostic.h"
#include "core/cpu/CpuDevice.h"
#include "core/gpu/GpuDevice.h"
#include "tests/isa/Goldens.h"
#include "tests/support/SimdTargets.h"

#include <gtest/gtest.h>

#include <fstream>

namespace wg::test {
namespace {

std::unique_ptr<gpu::GpuDevice> capableGpu()
{
    try {
        auto device = std::make_unique<gpu::GpuDevice>(0);
        return device->properties().capability >= 86 ? std::move(device) : nullptr;
    } catch (const Error &) {
        return nullptr;
    }
}

void expectGolden(const Form &form, const Results &results)
{
    if (const std::string how = departure(form, results); !how.empty())
        ADD_FAILURE() << form.text << ": " << how;
}

class Differential : public testing::TestWithParam<size_t>
{
protected:
    const std::vector<Form> &m_forms = formFamilies()[GetParam()].forms;
};

TEST_P(Differential, CpuDeviceGivesTheGpusResults)
{
    onEachSimdTarget([&] {
        cpu::CpuDevice device(uint64_t{1} << 28);
        runForms(device, m_forms, expectGolden);
    });
}

TEST_P(Differential, GpuStillGivesThem)
{
    const auto device = capableGpu();
    if (!device)
        GTEST_SKIP() << "There is no GPU of compute capability 8.6 or later.";
    runForms(*device, m_forms, expectGolden);
}

INSTANTIATE_TEST_SUITE_P(Forms, Differential, testing::Range(size_t{0}, formFamilies().size()),
                         [](const auto &each) { return formFamilies()[each.param].name; });

// The two steps that renew the goldens. docs/cpu-device.md says how to take them.

TEST(Goldens, DISABLED_RecordOnGpu)
{
    const auto device = capableGpu();
    ASSERT_TRUE(device);
    std::ofstream file("gpu-results.bin", std::ios::binary);
    for (const FormFamily &family : formFamilies())
        EXPECT_NO_THROW(runForms(*device, family.forms,
                                 [&](const Form &form, const Results &results) { writeRecord(file, form, results); }));
}

TEST(Goldens, DISABLED_WriteFromRecord)
{
    std::string text;
    for (const FormFamily &family : formFamilies()) {
        for (const Form &form : family.forms) {
            const Results *results = recorded(form);
            ASSERT_TRUE(results) << form.text;
            text += goldenLine(form, *results) + '\n';
        }
    }
    std::ofstream(WARPGLASS_SOURCE_DIR "/tests/isa/goldens.txt", std::ios::binary) << text;
}

} // namespace
} // namespace wg::test
