#pragma once

#include <cstdint>
#include <vector>

namespace wg::cpu::lower {

/// The successors of each vertex.
using Graph = std::vector<std::vector<uint32_t>>;

/// The strongly connected components that `root` reaches, each after all that it reaches. The last vertex of a
/// component is the one through which the search came into it.
std::vector<std::vector<uint32_t>> components(const Graph &graph, uint32_t root);

/// The vertices that `root` reaches, with each before its successors except along a loop's way back, and with the
/// vertices of each loop side by side. A vertex's last successor follows it directly where that is possible.
std::vector<uint32_t> nestedOrder(const Graph &graph, uint32_t root);

} // namespace wg::cpu::lower
