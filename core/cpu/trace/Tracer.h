#pragma once

#include "core/cpu/trace/Trace.h"

namespace wg::cpu {

class MemoryUnit;
struct GangState;

/// Runs the ops that a gang comes to often as traces, and records those when it first needs them.
class Tracer
{
public:
    Tracer(GangState &gang, MemoryUnit &memory);

    /// Regions may have moved since the last launch.
    void forgetRegions();

    /// Runs a trace from `op`, and gives the op after it; or `op` itself, which the interpreter must then run.
    const Op *run(const Op &op)
    {
        Site &site = m_sites[&op - m_firstOp];
        return site.visitsUntilTraced > 0 ? (--site.visitsUntilTraced, &op) : runTrace(site, op);
    }

private:
    struct Variant {
        Trace trace;
        size_t successor = 0; ///< The variant that ran after it last time.
    };

    struct Site {
        uint64_t visitsUntilTraced = 0;
        std::vector<Variant> variants;
        size_t last = 0;
        int32_t credit = 0; ///< Falls as variants fail, and rises as they run.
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
    int64_t m_allowance; ///< For recording, in ops run. It keeps the time spent on that a small part of the whole.
    std::vector<Site> m_sites; ///< By op.
};

} // namespace wg::cpu
