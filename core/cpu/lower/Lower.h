#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace wg::ptx {
struct Module;
}

namespace wg::cpu {

struct LoweringOptions;
struct Program;

/// Makes the Program of one kernel. Throws Error, with the source line, for what the device cannot execute.
std::unique_ptr<Program> lowerKernel(const std::shared_ptr<const ptx::Module> &module,
                                     std::span<const uint64_t> variableAddresses, const std::string &kernelSymbol,
                                     const LoweringOptions &options);

} // namespace wg::cpu
