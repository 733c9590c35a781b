#pragma once

#include "core/host/HostFunctions.h"
#include "core/run/engine/Build.h"
#include "core/run/engine/MemoryPool.h"

namespace wg::run {

/// Thrown when a launch ends early. It ends the run with what is known so far.
struct Interrupted {
    std::optional<Finding> fault; ///< None if it was cancelled.
};

/// A lab's buffers on the host: what they hold before the first launch, and what they should hold after the last.
/// All that it is given outlives it. Its functions throw Error or Interrupted.
class HostValues
{
public:
    HostValues(const lab::Plan &plan, const HelperBuild &helpers, MemoryPool &pool, os::Memory::Sharing sharing,
               const device::LaunchControl &control);

    /// Makes `before`, apart from entries that are already there.
    void fill();
    /// Makes `expected` from the `expect` lines.
    void expect();
    /// Makes `expected` from the `host` lines, and returns their milliseconds.
    double callHost(host::HostFunctions &functions, const ProgressSink &progress, std::string &output);

    /// New memory of the buffer's size.
    Block allocate(size_t buffer);
    /// New memory with what the buffer holds before the first launch.
    Block copyOfBefore(size_t buffer);
    bool equalsBefore(size_t buffer, const os::Memory &values) const;

    std::vector<Block> before;   ///< By buffer; null for the poison.
    std::vector<Block> expected; ///< By buffer; null if nothing is expected.

private:
    void runHelpers(bool fills);

    const lab::Plan &m_plan;
    const HelperBuild &m_helpers;
    MemoryPool &m_pool;
    os::Memory::Sharing m_sharing;
    device::LaunchControl m_control;
};

host::Request hostRequest(const Build &build);
/// Adds to a run's output, up to its limit.
void appendOutput(std::string &output, std::string_view more);

} // namespace wg::run
