#pragma once

#include "core/cpu/CpuDevice.h"
#include "tests/support/SimdTargets.h"

#include <gtest/gtest.h>

namespace wg::test {

/// Runs `extern "C" __global__ void k(...)` on the CPU device. Each test runs on optimised and on -G code.
class CpuRig : public testing::TestWithParam<bool>
{
protected:
    /// `signatureAndBody` goes on from the kernel's name.
    void load(const std::string &signatureAndBody, const std::string &preamble = {});

    /// A vector argument becomes a buffer that the kernel works on in place.
    template <class... Arguments>
    device::LaunchResult launch(Dim3 grid, Dim3 block, Arguments &&...arguments)
    {
        return m_device.launch(*m_module, {"k", grid, block, m_dynamicSharedBytes, {argumentFor(arguments)...}},
                               m_control);
    }

    /// Likewise, and it must not fault.
    template <class... Arguments>
    void run(Dim3 grid, Dim3 block, Arguments &&...arguments)
    {
        const device::LaunchResult result = launch(grid, block, arguments...);
        ASSERT_FALSE(result.fault) << result.fault->message;
    }

    /// Runs it so often that its code is traced, and expects `out`, its first argument, to come out right each time.
    template <class T, class... Arguments>
    void expectRepeatedly(const std::vector<T> &expected, Dim3 grid, Dim3 block, Arguments &&...arguments)
    {
        for (int round = 0; round < 40; ++round) {
            std::vector<T> out(expected.size());
            run(grid, block, out, arguments...);
            ASSERT_TRUE(out == expected) << "Round " << round << " of\n" << m_source;
        }
    }

    template <class T>
    std::vector<std::byte> argumentFor(std::vector<T> &buffer)
    {
        return argumentFor(m_device.adopt(std::as_writable_bytes(std::span(buffer)), "buffer", sizeof(T)));
    }

    template <class T>
    static std::vector<std::byte> argumentFor(const T &value)
    {
        const auto bytes = std::as_bytes(std::span(&value, 1));
        return {bytes.begin(), bytes.end()};
    }

    cpu::CpuDevice m_device{uint64_t{1} << 30};
    std::unique_ptr<device::Module> m_module;
    device::LaunchControl m_control;
    uint32_t m_dynamicSharedBytes = 0;

private:
    std::string m_source;
    std::string m_ptx;
};

} // namespace wg::test
