#pragma once

#include "core/compile/Compile.h"

namespace wg::compile {

struct NvrtcJob {
    std::string source;
    std::string fileName;
    std::vector<std::string> options;
    std::vector<std::string> names; ///< Name expressions.
    Output output = Output::Ptx;
};

struct NvrtcResult {
    bool succeeded = false;
    std::string status; ///< NVRTC's name for the outcome.
    std::string log;
    std::string ptx;
    std::string cubin;
    std::vector<std::string> symbols; ///< One for each name expression.
};

/// One call of NVRTC, which it loads on first use. Throws Error if there is none. Any thread may call it.
NvrtcResult runNvrtc(const NvrtcJob &job);

} // namespace wg::compile
