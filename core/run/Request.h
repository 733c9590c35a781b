#pragma once

#include "core/lab/Lab.h"

#include <cstdint>
#include <map>
#include <memory>

namespace wg::program {
struct Recording;
}

namespace wg::run {

enum class Checks : uint8_t { Off, Sampled, All };

/// How the buffers' values reach whoever reads the report.
enum class Delivery : uint8_t {
    Shared,
    None, ///< Only the diffs are wanted, which is quickest.
};

/// What only a whole program needs.
struct ProgramRequest {
    std::vector<std::string> moreSources; ///< Absolute paths.
    std::vector<std::string> arguments;
    std::string input;
    std::string folder;                                  ///< Where it runs; if empty, beside its source.
    std::map<std::string, std::vector<uint64_t>> shapes; ///< By buffer.
    std::map<std::string, std::string> comparisons;      ///< By buffer, the host array that it should match.
    /// Of the last run. The client adds it for the checks, snapshots and replays.
    std::shared_ptr<const program::Recording> recording;
    /// Its input is not `input`, but the client's answers to Progress::wantsInput.
    bool isInteractive = false;

    bool operator==(const ProgramRequest &) const = default;
};

/// What to compile or run. The window and the command line send the same.
struct Request {
    std::string source; ///< The file's bytes or the editor's text, in any encoding that compile::decodeSource() reads.
    std::string path;   ///< Absolute, in UTF-8; empty if unsaved. Headers and data files are found beside it.
    std::string device = "auto"; ///< "auto", "cpu", "gpu", or a DeviceInfo::id.
    std::vector<lab::Setting> settings;
    Checks checks = Checks::Sampled;
    Delivery delivery = Delivery::Shared;
    std::optional<double> timeoutSeconds; ///< Without it, only what is stuck is stopped.
    /// Off for a run that the user did not ask for, such as one on edit: `host` lines are then skipped.
    bool runsHostCode = true;
    /// Off until the user has agreed to a launch that may outlast a display's watchdog. See Report::needsConsent.
    bool risksWatchdog = true;
    /// Stop after this many launches. Nothing is then compared, timed or checked.
    std::optional<uint64_t> launchLimit;
    /// For a second look, after the debug build has not explained a GPU's fault.
    bool checksOptimizedBuild = false;

    ProgramRequest program;
    /// On another machine: where the data files are that the lab names by an absolute path of the client's.
    std::map<std::string, std::string> fileCopies;

    // For a compile alone.
    /// Texts to read in place of these files, by their paths in Compilation::headers.
    std::map<std::string, std::string> unsavedHeaders;
    int architecture = 0; ///< 10 × major + minor, in place of the device's.

    bool operator==(const Request &) const = default;
};

} // namespace wg::run
