#pragma once

#include "core/check/report/Evidence.h"
#include "core/check/shadow/Array.h"
#include "core/check/shadow/Signals.h"
#include "core/device/Device.h"

namespace wg::check {

/// What the observers of one launch share.
struct WatchedLaunch {
    /// A shared array as each block starts with it.
    struct SharedArray {
        uint64_t address;
        uint64_t bytes;
        Usage usage;
    };

    /// Where some threads were when the launch ended. Unless they were at a barrier, it holds only for those that ran
    /// last.
    struct Halt {
        cpu::LaneMask lanes;
        uint32_t site;
        bool isAtBarrier;
    };

    const Kernel &kernel;
    const device::Launch &launch;
    Arrays &arrays; ///< Only a kernel that runs on one worker adds to them.
    std::vector<SharedArray> sharedArrays;
    Ledger ledger;
    Signals signals;

    // For the blocks at hand.
    bool isParallel = false;
    uint64_t blockWorkLimit = UINT64_MAX;
    uint64_t launchWorkLimit = UINT64_MAX;

    std::atomic<uint64_t> work = 0;
    std::atomic<uint64_t> checkedBlocks = 0;
    std::mutex mutex; ///< Guards the rest.
    Dossier dossier;
    Dossier waiting;                             ///< Threads that were at a warp instruction when the launch ended.
    std::map<uint64_t, std::vector<Halt>> halts; ///< By unfinished block.
};

/// Thrown by an observer, to end a launch whose blocks cannot be sampled and take more than their share of work.
struct WorkExceeded {
    uint32_t site;
    Thread thread;
    unsigned threads;
};

} // namespace wg::check
