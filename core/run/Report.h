#pragma once

#include "core/base/Finding.h"
#include "core/buffer/Pattern.h"
#include "core/compile/Signature.h"
#include "core/device/Properties.h"
#include "core/os/Memory.h"
#include "core/program/Recording.h"

#include <functional>
#include <map>

namespace wg::run {

/// A buffer's bytes, shared with the worker and not copied. They never change, and stay valid for as long as they are
/// held, even if the worker ends. Any thread may read them, through Buffer::view().
using Values = std::shared_ptr<const os::Memory>;

struct Buffer {
    std::string name;
    buffer::Layout layout;
    int line = 0;
    Values before; ///< Before the first launch. Null without a fill: every byte was buffer::poison.
    Values device; ///< After the last launch. The same object as `before` if unchanged; null after a GPU's fault.
    Values host;   ///< Null if there is nothing to compare with.
    std::optional<buffer::Diff> diff;
    std::optional<buffer::Pattern> pattern; ///< What the wrong cells have in common.
    std::string firstDeviceValue;           ///< At the first mismatch, for a reader that has no values.
    std::string firstHostValue;

    /// `values` is one of the three, and not null. The view lasts as long as this object stays in place.
    buffer::View view(const Values &values) const { return {layout, values->data(), values->remote.get()}; }
};

/// Milliseconds, over `samples` measurements.
struct Timing {
    double median = 0;
    double min = 0;
    double max = 0;
    int samples = 0; ///< 0 if this was not done.

    static Timing of(std::vector<double> samples);
    explicit operator bool() const { return samples > 0; }
};

struct Timings {
    Timing compile;
    Timing fill;
    Timing upload;   ///< Of the buffers that have a fill. The CPU device has none.
    Timing kernel;   ///< All launches together. On a GPU, by events, after a warm-up, on restored inputs.
    Timing download; ///< Of the buffers that changed. The CPU device has none.
    Timing host;     ///< The `host` functions.
    Timing expect;   ///< The `expect` lines. They are interpreted, so this is no fair host time.
    Timing compare;
    Timing checks;
    Timing total; ///< From the request to the results, without the checks.
    uint64_t uploadBytes = 0;
    uint64_t downloadBytes = 0;
    /// The least that the kernels moved, if each launch touches each of its buffers once.
    uint64_t kernelBytes = 0;
};

/// One `launch` line.
struct Launch {
    std::string kernel; ///< A compile::Kernel::name.
    Dim3 grid;
    Dim3 block;
    uint64_t sharedBytes = 0;
    int line = 0;
};

/// What is known of a source without running it.
struct Compilation {
    /// The directives' and the compilers'. In a report, also why it could not run, and what was assumed.
    std::vector<Diagnostic> diagnostics;
    /// With their resources, except in the report of a run on the CPU device.
    std::vector<compile::Kernel> kernels;
    std::vector<compile::Variable> variables;
    std::map<std::string, buffer::ElementType> types; ///< For lab::Context::types.
    std::vector<std::string> headers;                 ///< The local headers that were read.
    std::string ptx;                                  ///< Optimised, with `.loc` lines; the source is `.file` 1.
    int architecture = 0;
    double milliseconds = 0;
    device::Properties device;                  ///< What it was compiled for.
    std::map<std::string, std::string> symbols; ///< Of each lab::Launch::kernel.
};

enum class Status : uint8_t {
    Pass,    ///< Compared, and matched.
    Ran,     ///< There was nothing to compare with.
    Wrong,   ///< A mismatch, or a finding that is an error.
    Error,   ///< It could not run. The cause is in the diagnostics.
    Stopped, ///< By the user.
};

/// "pass", "ran", "wrong", "error" or "stopped", in every language.
std::string_view name(Status status);

enum class CheckState : uint8_t { Off, Running, Done, Stopped, Failed };

/// What a run of a whole program adds to a report.
struct ProgramReport {
    int exitCode = 0;
    std::string errorOutput; ///< What it wrote to standard error, cut at maxOutputBytes.
    std::shared_ptr<const program::Recording> recording;
};

struct Report {
    Compilation compilation;
    device::Properties device; ///< Its name is empty if none was reached.
    std::vector<Buffer> buffers;
    std::vector<Launch> launches;
    uint64_t launchCount = 0; ///< How many ran, with their repeats.
    std::vector<Finding> findings;
    Timings timings;
    std::string output; ///< What was printed, cut at maxOutputBytes.
    CheckState checks = CheckState::Off;
    double checkedFraction = 0; ///< Of all blocks.
    bool isStopped = false;
    /// Nothing ran, because a launch may outlast the watchdog; a diagnostic says so. To go on, set
    /// Request::risksWatchdog.
    bool needsConsent = false;

    std::optional<ProgramReport> program; ///< If a whole program has run.

    Status status() const;
    /// One line of plain text on what happened, and on which device.
    std::string verdict() const;
    const Buffer *findBuffer(std::string_view name) const;
};

inline constexpr size_t maxOutputBytes = size_t{1} << 20;

/// Where a piece of work stands.
struct Progress {
    enum class Stage : uint8_t {
        Starting,
        Compiling,
        Filling,
        Expecting,
        HostCode,
        Program,
        Launching,
        Comparing,
        Checking
    };

    Stage stage = Stage::Starting;
    std::optional<double> fraction;
    std::optional<double> secondsLeft;
    int line = 0;                             ///< The directive that is being carried out.
    std::string warning;                      ///< Something to know before this stage begins.
    std::optional<device::Properties> device; ///< Told once, as soon as it is known.

    std::string output; ///< What a program has printed since the last Progress.
    std::string errorOutput;
    bool wantsInput = false;       ///< The program can read, and has been given all that was sent.
    std::optional<bool> isWaiting; ///< Told when such a program stops doing anything at all, and when it goes on.

    /// "Running: 12%, about 3 min left"
    std::string text() const;
};

using ProgressSink = std::function<void(const Progress &)>;

/// What the checks add to a report.
struct CheckReport {
    CheckState state = CheckState::Failed;
    std::vector<Finding> findings;
    std::vector<Diagnostic> diagnostics; ///< Warnings and notes on what could not be checked.
    /// Where the threads of a block that was too long to check still were, in case the run times out.
    std::optional<Finding> unfinished;
    double checkedFraction = 0;
    double milliseconds = 0;
};

/// Where the run and the checks saw the same mistake, the one that can say more remains.
void merge(Report &report, const CheckReport &checks);

/// "4.1 µs", "18 ms", "2.5 s", "3 min", "2 days"
std::string formatDuration(double milliseconds);
/// "512 bytes", "1.5 MiB"
std::string formatBytes(uint64_t bytes);

} // namespace wg::run
