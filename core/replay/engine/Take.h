#pragma once

#include "core/check/kernel/Kernel.h"
#include "core/check/kernel/Names.h"
#include "core/cpu/Observer.h"
#include "core/device/Device.h"
#include "core/replay/Answer.h"

#include <utility>

namespace wg::replay {

class Stage;

/// A buffer, a variable of the source or a shared array.
struct Array {
    std::string name;      ///< In the launch at hand.
    std::string finalName; ///< After the last swap.
    buffer::Layout layout;
    std::string symbol; ///< Of a variable.
    bool isShared = false;
    bool isHidden = false; ///< The compiler or a library made it.
    bool isFilled = true;  ///< Otherwise it starts as poison.

    Cell cellAt(int64_t byteOffset) const;
};

/// An observer throws this to end a launch once it has seen enough.
struct SeenEnough {
};

/// One launch of a play. Its blocks run in rising order, one after another, so that every play has the same history.
/// They are run otherwise only where that cannot be told apart.
class Take
{
public:
    using Watches = std::function<bool(const cpu::Op &)>;

    Take(Stage &stage, int index, device::Module &module, device::Launch launch, device::LaunchControl control);

    Stage &stage() const { return m_stage; }
    int index() const { return m_index; }
    const device::Launch &launch() const { return m_launch; }
    LaunchShape shape() const;
    const std::optional<Finding> &fault() const { return m_fault; }
    /// A literal one keeps every instruction.
    const check::Kernel &kernel(bool literal = false) const;
    /// Throws Error if the launch has no such thread.
    void requireThread(const ThreadId &id) const;

    /// Null for a thread's own memory, and other memory without a name.
    const Array *arrayOf(const cpu::Region &region) const;
    /// By Program::sharedRegions.
    const std::vector<Array> &sharedArrays() const { return m_shared; }
    Place placeOf(check::Place place) const;
    bool mayRead(const cpu::Region &region) const;
    bool mayWrite(const cpu::Region &region) const;
    /// No block can read what another writes, so each does the same whenever it runs, and however often.
    bool hasIndependentBlocks() const { return m_isIndependent; }
    /// Whether all cores are worth using, and safe to use.
    bool suitsAllCores() const;

    /// Whether a block's snapshot and global memory are all that it needs to go on.
    bool canResume() const { return runsBlocksAlone() && !kernel().usesHeap; }

    /// Cuts the literal kernel down, if it can, to what decides where it stores in this region. Blocks must be
    /// independent, and no later launch of the play may need its results or that kernel.
    bool cutDownFor(const cpu::Region &region);

    // Each of these gives false after a fault.
    bool run(const cpu::Observation &observation, bool literal = false);
    bool runUnwatched();
    /// Shows one block to the observer, after running whatever that block could depend on. Later blocks may not run.
    bool runBlock(Dim3 block, cpu::Observer &observer, Watches watches, bool literal = false);
    /// Shows it every op of the literal kernel from there on. The play may have ended.
    bool resumeBlock(Dim3 block, cpu::Observer &observer, const cpu::Snapshot &snapshot);

private:
    bool runsBlocksAlone() const { return m_launch.grid.volume() == 1 || (!kernel().waits && !kernel().usesHeap); }
    check::Sources sourcesOf(device::Address address, bool literal) const;
    check::Roles rolesOf(device::Address address) const { return kernel().usageOf(sourcesOf(address, false)).roles; }

    Stage &m_stage;
    int m_index;
    device::Module &m_module;
    device::Launch m_launch;
    device::LaunchControl m_control;
    std::vector<Array> m_shared;
    bool m_isIndependent = false;
    std::optional<Finding> m_fault;
};

} // namespace wg::replay
