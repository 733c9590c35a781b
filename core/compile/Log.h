#pragma once

#include "core/compile/Compile.h"

namespace wg::compile {

/// What NVRTC and ptxas wrote.
struct Log {
    /// Each `file` is as the log has it. A problem in a template is followed by the places that instantiated it.
    struct Entry {
        Diagnostic diagnostic;
        std::vector<std::pair<std::string, int>> instantiations;
        std::string sourceLine;
    };

    std::vector<Entry> entries;
    std::map<std::string, Resources> resources; ///< By symbol.
};

Log parseLog(std::string_view text);

} // namespace wg::compile
