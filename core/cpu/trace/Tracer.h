#pragma once

#include "core/cpu/trace/Recorder.h"

namespace wg::cpu {

/// Runs the ops that a gang comes to often as traces, and records those when it first needs them.
class Tracer
{
public:
    Tracer(GangState &gang, MemoryUnit &memory);

    /// Regions may have moved since the last launch.
    void forgetRegions();

    /// Runs a trace from `op`, and gives the op after it. If that does not begin a block, the interpreter must run it.
    /// Null if there is no trace; the interpreter then runs the rest of the block.
    const Op *run(const Op &op)
    {
        Site &site = m_sites[&op - m_firstOp];
        return site.isOff ? (isTraceable(op) ? nullptr : &op) : runTrace(site, op);
    }

private:
    struct Variant {
        Trace trace;
        size_t successor = 0; ///< The variant that ran after it last time.
    };

    struct Site {
        bool isOff = false;
        int32_t missesUntilRecording = 0;
        std::vector<Variant> variants;
        size_t last = 0;
        int32_t credit =
            0; ///< Once it has all the variants that it may have, falls as they fail and rises as they run.
    };

    const Op *runTrace(Site &site, const Op &op);
    bool addVariant(Site &site, const Op &op);
    bool tryToRun(Trace &trace);
    bool relocate(const Trace::Step &step, Trace::Window &window, uint64_t address);
    bool locate(const Trace::Step &step, Trace::Window &window, uint64_t *scalars);

    GangState &m_gang;
    MemoryUnit &m_memory;
    const Op *m_firstOp;
    native::Target m_target;
    std::vector<Site> m_sites; ///< By op.
};

} // namespace wg::cpu
