#pragma once

#include "core/check/CheckedModule.h"
#include "core/check/Checker.h"
#include "core/check/Sampling.h"
#include "core/cpu/CpuDevice.h"

#include <tuple>

namespace wg::check {

/// The launches of one run: which are checked, which are put off, and what they have shown.
class Checker::Run
{
public:
    explicit Run(Options options);

    device::LaunchResult launch(const std::shared_ptr<CheckedCode> &code, const device::Launch &launch,
                                const device::LaunchControl &control);
    /// Runs what was put off, unobserved. False if the buffers cannot be made right.
    bool catchUp();
    void release(device::Address address);
    /// The array that an address is in, and its offset there.
    std::pair<Array &, uint64_t> find(device::Address address);
    double checkedFraction() const { return m_blocks == 0 ? 1 : m_checkedBlocks / m_blocks; }

    cpu::CpuDevice device;
    Arrays arrays;
    std::vector<Finding> findings;
    std::optional<Finding> unfinished;

private:
    /// A launch, or its rest, that need not run until something needs its values.
    struct Job {
        std::shared_ptr<CheckedCode> code;
        const Kernel *kernel;
        device::Launch launch;
        BlockOrder blocks;
        int number;
    };
    /// A kernel with the sizes of its grid and its blocks.
    using Configuration = std::tuple<std::string, uint64_t, uint64_t>;

    device::LaunchResult check(Job job, const device::LaunchControl &control, uint64_t &workPerBlock);
    void findUsage(const Job &job);
    void settleArrays(bool sawAllWrites);
    void putOff(Job job, uint64_t workPerBlock);
    device::LaunchResult catchUp(const device::LaunchControl &control);
    void placeInUsersCode(Finding &fault, const Job &job);
    void add(Finding finding, int launch);
    void giveUp();

    Options m_options;
    std::map<Configuration, uint64_t> m_workPerBlock;
    std::vector<Job> m_putOff;
    std::vector<device::Address> m_releases; ///< They wait for what is put off.
    device::LaunchControl m_lastControl;
    bool m_isLost = false; ///< The buffers no longer hold what the real run's do, so nothing more can be checked.
    int m_launches = 0;
    uint64_t m_work = 0;
    double m_workPutOff = 0;
    double m_blocks = 0;
    double m_checkedBlocks = 0;
};

} // namespace wg::check
