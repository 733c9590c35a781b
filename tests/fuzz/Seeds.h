#pragma once

#include <string>
#include <vector>

namespace wg::fuzz {

std::vector<std::string> sourceSeeds();
std::vector<std::string> directiveSeeds();
std::vector<std::string> ptxSeeds();
std::vector<std::string> logSeeds();
std::vector<std::string> dataSeeds();
std::vector<std::string> pythonSeeds();
std::vector<std::string> protocolSeeds();

} // namespace wg::fuzz
