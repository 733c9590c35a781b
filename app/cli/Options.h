#pragma once

#include "core/base/Finding.h"
#include "core/run/Request.h"

namespace wg::cli {

enum class Command : uint8_t {
    Run,
    Compile,
    Why,
    Trace,
    Sweep,
    Devices,
    Bandwidth,
    Doctor,
    Import,
    Export,
    Grade,
    Worker
};

struct Dump {
    std::string buffer;
    std::string path;
};

struct Grading {
    std::vector<std::string> submissions;
    std::string csv;
    std::string junit;
    int jobs = 0;              ///< 0 for as many as the cores and the memory allow.
    uint32_t mebibytes = 4096; ///< For each process.
};

struct Options {
    Command command = Command::Run;
    std::string file;     ///< As the user wrote it.
    run::Request request; ///< Without its source and path.
    std::vector<Dump> dumps;
    std::vector<std::pair<std::string, std::string>> comparisons;
    std::vector<std::pair<std::string, std::string>> shapes;
    std::string remoteCommand;
    std::string language;
    std::string output; ///< What `import` and `export` write.
    bool replacesOutput = false;
    std::string cell; ///< For `why`.
    int launch = 0;   ///< With `thread`, for `trace`.
    ThreadId thread;
    Grading grading;
    bool profiles = false;
    bool json = false;
    bool showsPtx = false;
};

/// Nothing if it has printed the help or the version. Throws Error for wrong usage.
std::optional<Options> parseOptions(int argc, char **argv);

} // namespace wg::cli
