#pragma once

#include <vector>

namespace wg::cpu {

struct Op;
struct Program;

/// By slot, whether its value before `op` may be read.
std::vector<bool> liveAt(const Program &program, const Op &op);

} // namespace wg::cpu
