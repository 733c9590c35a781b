#pragma once

#include "core/cpu/CpuDevice.h"
#include "core/replay/engine/Take.h"

#include <map>

namespace wg::lab {
class Scope;
}

namespace wg::replay {

class Stage;

/// Memory as it was before one launch, or one block of it. Questions tend to be about the same place, and need not all
/// replay the way there.
struct Recap {
    int launch = 0;
    uint64_t block = 0;
    std::map<device::Address, std::vector<std::byte>> contents;
};

/// A copy or a fill that a program's host code makes.
struct HostStore {
    struct Rows {
        device::Address array = 0;
        uint64_t offset = 0;
        uint64_t pitch = 0;
    };

    Rows target;
    std::optional<Rows> source; ///< If that is on the device.
    uint64_t rowBytes = 0;
    uint64_t rows = 1;
    Place place;
};

/// What is replayed, such as a lab with its fills.
class Scenario
{
public:
    virtual ~Scenario() = default;

    /// Loads its code on the stage, gives it its buffers, and makes its launches until one is cancelled.
    /// It does the same every time. Throws Error.
    virtual void play(Stage &stage) = 0;
    virtual uint64_t launchCount() const = 0;
    /// Whether more than its launches may change a buffer. It then tells Stage::onHostStore.
    virtual bool hasHostCode() const { return false; }
    /// The text of `.file` 1 of PTX that it loads.
    virtual std::string_view sourceOf(std::string_view ptx) const = 0;
    /// Its path, if that is not the source itself.
    virtual std::string fileOf(std::string_view /*ptx*/) const { return {}; }
    /// The user's files besides the source itself.
    virtual const std::vector<std::string> &headers() const = 0;
    /// The text of one of those, as it was compiled. Throws Error.
    virtual std::string headerText(const std::string &path) const = 0;
    /// The constants that expressions can use.
    virtual const lab::Scope &scope() const = 0;
    /// Throws Error if there is no such buffer.
    virtual const buffer::Layout &layoutOf(const std::string &buffer) const = 0;

    // For its stages.
    Recap beforeLaunch;
    Recap beforeBlock;
};

/// A CPU device that hands each launch to a director, who runs it as a question needs. For one thread and one play.
class Stage final : public cpu::CpuDevice
{
public:
    /// Gives false to end the play.
    using Director = std::function<bool(Take &)>;

    /// The scenario outlives it.
    explicit Stage(Scenario &scenario);
    ~Stage() override;

    /// The director gets the launches from `first` on. Afterwards the buffers stay as the play left them.
    void play(Director director, int first = 0);
    /// Plays the launches before this one, and calls `direct` with it. Throws Error if there is none.
    void playTo(int launch, const std::function<void(Take &)> &direct);
    /// Likewise, and the launch must have this thread.
    void playTo(const Thread &thread, const std::function<void(Take &)> &direct);

    /// Makes memory what it is before this block of the launch at hand: by `runEarlierBlocks`, unless that is known.
    void advanceToBlock(uint64_t block, const std::function<void()> &runEarlierBlocks);

    /// Called once the store is made. Before the director's first launch, memory may not be as it really was.
    std::function<void(const HostStore &)> onHostStore = [](const HostStore &) {};
    int launchesSoFar() const { return m_launches; }

    // For the scenario.
    void describe(device::Address address, Array array);
    /// It is let go before the device.
    void keep(std::shared_ptr<void> owner) { m_kept = std::move(owner); }
    std::function<void()> aboutToLaunch = [] {};
    std::unique_ptr<device::Module> load(std::string_view image) override;
    device::LaunchResult launch(device::Module &module, const device::Launch &launch,
                                const device::LaunchControl &control) override;

    const Scenario &scenario() const { return m_scenario; }
    /// Null for memory without a name.
    const Array *arrayAt(device::Address address) const;
    /// Null if no buffer or variable ends with that name.
    const cpu::Region *regionNamed(const std::string &finalName) const;
    const std::map<device::Address, Array> &arrays() const { return m_arrays; }
    /// The fault that ended the play, if one did.
    const std::optional<Finding> &fault() const { return m_fault; }
    const ptx::DebugInfo &debugInfo() const { return m_current->names->debugInfo(); }
    std::string_view source() const { return m_current->source; }
    const std::string &file() const { return m_current->file; }
    const check::Kernel &kernel(device::Module &module, const std::string &symbol, bool literal);

private:
    struct Loaded {
        std::unique_ptr<check::Names> names;
        std::string_view source;
        std::string file;
    };

    void save(Recap &recap, uint64_t block) const;
    void restore(const Recap &recap) const;
    void describeVariable(const ptx::Variable &variable, const ptx::DebugVariable &described, device::Range range);

    Scenario &m_scenario;
    Director m_director;
    std::map<const device::Module *, Loaded> m_loaded;
    Loaded *m_current = nullptr; ///< That of the latest launch.
    std::map<std::tuple<const device::Module *, std::string, bool>, std::unique_ptr<check::Kernel>> m_kernels;
    std::map<device::Address, Array> m_arrays;
    std::unique_ptr<Take> m_take;
    int m_launches = 0;
    int m_first = 0;
    int m_recapped = 0; ///< The launches before this need not run.
    bool m_hasUsedHeap = false;
    std::optional<Finding> m_fault;
    std::shared_ptr<void> m_kept;
};

/// Of a variable that has `bytes` in all. A type of 0 is read as unsigned numbers of `elementBytes`.
buffer::Layout layoutOfVariable(const ptx::DebugInfo &debug, ptx::TypeId type, uint64_t bytes, uint32_t elementBytes);

} // namespace wg::replay
