#pragma once

#include "core/check/Checker.h"

#include <gtest/gtest.h>

namespace wg::test {

/// A checker with code loaded.
class CheckBench
{
public:
    CheckBench(const std::string &ptx, check::Options options = {})
        : checker(std::move(options)), m_module(checker.load(ptx))
    {}

    /// Uninitialised.
    device::Address ints(const std::string &name, uint64_t count) { return checker.allocate(count * 4, name, 4); }

    device::Address ints(const std::string &name, const std::vector<int> &values)
    {
        const device::Address address = ints(name, values.size());
        checker.upload(address, std::as_bytes(std::span(values)));
        return address;
    }

    template <class... Arguments>
    device::LaunchResult launch(const std::string &kernel, Dim3 grid, Dim3 block, const Arguments &...arguments)
    {
        return checker.launch(*m_module, {kernel, grid, block, dynamicSharedBytes, {bytesOf(arguments)...}}, control);
    }

    /// One line for each finding.
    std::string said() const
    {
        std::string text;
        for (const Finding &finding : checker.findings())
            text +=
                std::to_string(finding.line) + ": " + std::string(name(finding.kind)) + ": " + finding.message + "\n";
        return text;
    }

    check::Checker checker;
    device::LaunchControl control;
    uint32_t dynamicSharedBytes = 0;

private:
    template <class T>
    static std::vector<std::byte> bytesOf(const T &value)
    {
        const auto bytes = std::as_bytes(std::span(&value, 1));
        return {bytes.begin(), bytes.end()};
    }

    std::unique_ptr<device::Module> m_module;
};

} // namespace wg::test
