#pragma once

#include "core/program/serve/Space.h"

#include <unordered_map>

namespace wg::program {

/// One run of a program: the state of its CUDA runtime, and what each of its calls does. See runtime/Api.cxx for the
/// values of each operation. All that it is given outlives it.
class Session
{
public:
    Session(const Program &program, device::Device &device, const ExecuteOptions &options, Outcome &outcome);

    void run();

private:
    struct Operation {
        void (Session::*serve)(const Call &);
        bool needsDevice; ///< It fails once a kernel has faulted.
    };

    /// A call that failed, with every later failure on its line.
    struct Failure {
        Finding finding;
        bool isChecked = false;
    };

    struct Handle {
        bool keepsTime = false;
        uint32_t flags = 0; ///< A stream's.
        std::optional<double> recordedAt;
    };

    struct KnownKernel {
        uint32_t unit = 0;
        const compile::Kernel *kernel = nullptr;
        device::KernelResources resources;
        uint64_t dynamicSharedLimit = 0;
    };

    struct HostVariable {
        uint32_t unit;
        std::string name;
        uint64_t address;
    };

    void watchForWait();
    void setWaiting(bool isWaiting);
    Status serve(const Call &call);
    void noteFailure(const Call &call, const Refusal &refusal);
    bool isUnchecked(const Call &call) const;
    void conclude(os::Child::Ending ending);
    void load();
    void bindVariable(const HostVariable &variable);
    void synchronize();
    Handle *findHandle(uint64_t handle, bool mayBeDefault);
    Block &findVariable(uint64_t hostAddress);

    // Session.cpp
    void lastError(const Call &call);
    void reset(const Call &call);
    void exit(const Call &call);
    void line(const Call &call);
    void registerVariable(const Call &call);
    void capture(const Call &call);
    // Crashes.cpp
    void crash(const Call &call);
    void failAssertion(const Call &call);
    void touch(const Call &call);
    std::string explainBadAccess(const Call &call, std::string &buffer) const;
    // HostMistakes.cpp
    void hostFree(const Call &call);
    void useVariable(const Call &call);
    bool differsOnHost(const Block &variable);
    void checkHostWrites();
    // MemoryCalls.cpp
    void allocate(const Call &call);
    void allocatePitched(const Call &call);
    void allocateManaged(const Call &call);
    void free(const Call &call);
    void pin(const Call &call);
    void unpin(const Call &call);
    void devicePointer(const Call &call);
    void pointerType(const Call &call);
    void memory(const Call &call);
    void symbol(const Call &call);
    void copy(const Call &call);
    void copySymbol(const Call &call);
    void fill(const Call &call);
    // Launches.cpp
    KnownKernel &findKernel(const Call &call);
    void checkShape(const KnownKernel &known, const device::Launch &launch, uint64_t sharedBytes) const;
    uint32_t activeBlocks(const KnownKernel &known, uint64_t threads, uint64_t dynamicSharedBytes) const;
    void readArguments(const Call &call, const compile::Kernel &kernel, device::Launch &launch);
    std::vector<Block *> bindPointers(const Call &call, const compile::Kernel &kernel, Step &step,
                                      std::vector<Finding> &doubts);
    void doubtShallowCopies(const Call &call, const Step &step, std::vector<Finding> &doubts);
    void noteFault(const Call &call, Finding fault, uint32_t unit);
    void launch(const Call &call);
    void unconfigured(const Call &call);
    void unsupported(const Call &call);
    void allowShared(const Call &call);
    void occupancy(const Call &call);
    void resources(const Call &call);
    // DeviceCalls.cpp
    void device(const Call &call);
    void attribute(const Call &call);
    void limit(const Call &call);
    void create(const Call &call);
    void flags(const Call &call);
    void destroy(const Call &call);
    void wait(const Call &call);
    void order(const Call &call);
    void record(const Call &call);
    void elapsed(const Call &call);

    const Program &m_program;
    device::Device &m_device;
    const ExecuteOptions &m_options;
    Outcome &m_outcome;
    Journal m_journal;
    os::Child m_child;
    Link m_link;
    std::vector<std::unique_ptr<device::Module>> m_modules; ///< By unit; empty until they are needed.
    Space m_space;

    std::vector<HostVariable> m_hostVariables;
    std::map<std::pair<uint64_t, std::string>, KnownKernel> m_kernels;
    std::unordered_map<uint64_t, Handle> m_handles; ///< Streams and events.
    uint64_t m_nextHandle = 0x1000;
    std::map<uint64_t, uint64_t> m_limits;
    std::string m_kernelOutput; ///< It waits, as under CUDA, until the host does.
    /// What events measure: the host's own time and the device's, without ours.
    double m_clock = 0;
    std::chrono::steady_clock::time_point m_lastLook;
    std::optional<std::chrono::nanoseconds> m_processorTime; ///< The program's, at the last look.
    bool m_isWaiting = false;

    Status m_lastError = Status::Success;
    Status m_stickyError = Status::Success;
    bool m_isFaultSeen = false; ///< The host has waited since the fault, so every call now fails.
    std::vector<Failure> m_failures;
    std::optional<size_t> m_lastFailure;
    bool m_hasFailed = false; ///< A crash, a fault or a timeout: whatever else is unfinished follows from that.
    bool m_isOver = false;
    Finding m_abortCause;                         ///< Why the program is about to abort, if that is known.
    std::map<uint64_t, host::Place> m_hostWrites; ///< To its copies of device variables, since the last launch.
};

} // namespace wg::program
