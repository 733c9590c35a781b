#pragma once

#include <string>
#include <vector>

namespace wg::test {

/// Optimised PTX for compute capability 8.0. Throws std::runtime_error with the diagnostics if it does not compile.
std::string optimizedPtx(const std::string &source, const std::vector<std::string> &options = {});
/// The same with -G.
std::string debugPtx(const std::string &source, const std::vector<std::string> &options = {});

} // namespace wg::test
