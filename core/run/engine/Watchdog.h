#pragma once

#include "core/program/Recording.h"
#include "core/run/engine/HostValues.h"

namespace wg::run {

/// A warning, if a launch is likely to outlast the watchdog of this card. A GPU cannot be asked without the risk, so a
/// large launch is tried on the CPU device for a moment, and its pace is scaled to the card. `values` is filled.
std::optional<Diagnostic> watchdogWarning(const device::Properties &card, const Build &build, HostValues &values);

/// The same for a program's next launch. It is tried on what the program has uploaded, without the earlier launches.
class ProgramWatchdog
{
public:
    ProgramWatchdog(const device::Properties &card, CompileCache &cache) : m_card(card), m_cache(cache) {}

    /// A kernel is tried again only once its launches have grown. There is one warning at most.
    std::optional<Diagnostic> warning(const program::Recording &recording, const program::Step &launch);

private:
    const device::Properties &m_card;
    CompileCache &m_cache;
    std::map<std::string, double> m_triedThreads; ///< By kernel.
    bool m_hasWarned = false;
};

} // namespace wg::run
