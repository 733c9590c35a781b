#pragma once

#include "core/check/watch/Callers.h"
#include "core/check/watch/WatchedLaunch.h"

namespace wg::check {

/// What the checks of one block share. It serves one block after another, on one thread at a time.
class WatchedBlock
{
public:
    explicit WatchedBlock(WatchedLaunch &watched);

    void start(cpu::BlockView &block);
    /// Hands the evidence and the work so far to the launch.
    void submit();

    /// Null for memory that needs no checks, or is local.
    Array *arrayOf(const cpu::Region &region);
    static uint64_t keyOf(const cpu::Region &region)
    {
        return region.origin == cpu::Region::Origin::Heap ? Case::heap : region.address;
    }

    /// Counts one occurrence. The first becomes the example, with its thread filled in.
    Evidence &note(const Case &which, unsigned lane, const Example &example);

    WatchedLaunch &launch;
    const Kernel &kernel;
    const unsigned lanes;
    cpu::BlockView *view = nullptr;
    uint64_t index = 0;
    Callers callers{kernel};
    std::vector<Array> sharedArrays; ///< In the order of WatchedLaunch::sharedArrays.
    uint64_t work = 0;               ///< Not yet submitted.
    bool isFullyChecked = true;

private:
    struct Note {
        Evidence evidence;
        cpu::LaneMask lanes;
    };

    std::map<Case, Note> m_notes;
    std::pair<const Case, Note> *m_lastNote = nullptr;
};

} // namespace wg::check
