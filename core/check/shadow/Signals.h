#pragma once

#include "core/check/shadow/History.h"

#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

namespace wg::check {

/// An access, as far as its order matters.
struct Moment {
    uint64_t block = 0;
    unsigned lane = 0;
    Time time = 0;
    bool isAtomic = false; ///< Or volatile: it may be the signal itself, which comes after the fence.
};

/// The order that fences, atomics and flags make among threads. A vector clock for each thread would take the square
/// of the grid's size. Here each flag has a log of who released through it, and a thread knows a prefix of some logs.
///
/// It is for one thread: kernels with fences run on one worker.
class Signals
{
public:
    struct Log;

    /// The first `length` entries of a log.
    struct View {
        const Log *log;
        uint32_t length;
    };
    /// What one thread has acquired, the latest last.
    using Knowledge = std::vector<View>;

    /// A thread's past when it signalled.
    struct Release {
        unsigned lane = 0;
        Time time = 0;
        Time blockSeen = 0; ///< It had seen its block's accesses before this time,
        Time warpSeen = 0;  ///< and its warp's before this.
        Time blockFence = 0;
        Time deviceFence = 0;
        uint32_t position = 0;
    };

    struct Log {
        struct Import {
            View view;
            uint32_t position;
        };

        uint32_t length = 0;
        std::unordered_map<uint64_t, std::vector<Release>> releases; ///< By block.
        std::vector<Import> imports; ///< What the releasing threads knew from elsewhere.
        mutable uint64_t search = 0; ///< The last search that came here, and how far it looked.
        mutable uint32_t searchedLength = 0;
    };

    /// A flag is its address and, in shared memory, its block.
    using Flag = std::pair<uint64_t, uint64_t>;

    void release(const Flag &flag, uint64_t block, Release release, const Knowledge &knowledge);
    void acquire(const Flag &flag, Knowledge &knowledge);
    void join(Knowledge &knowledge, const Knowledge &other);
    /// Whether a thread of `block` that has this knowledge comes after `moment`. Where finding out would take too long
    /// or too much memory, the answer is yes, which can hide a race but never invents one.
    bool covers(const Knowledge &knowledge, uint64_t block, const Moment &moment);

private:
    struct FlagHash {
        size_t operator()(const Flag &flag) const { return flag.first + flag.second * 1'000'003; }
    };

    void learn(Knowledge &knowledge, View view);

    std::unordered_map<Flag, Log, FlagHash> m_flags;
    std::deque<Log> m_summaries;
    uint64_t m_bytes = 0;
    uint64_t m_searches = 0;
    std::vector<View> m_open;
};

} // namespace wg::check
