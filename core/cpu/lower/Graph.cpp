#include "core/cpu/lower/Graph.h"

#include <algorithm>
#include <unordered_map>

namespace wg::cpu::lower {

// Tarjan's algorithm, with its own stack because an unrolled kernel can have very long paths.
std::vector<std::vector<uint32_t>> components(const Graph &graph, uint32_t root)
{
    constexpr uint32_t done = ~0U;
    struct Visit {
        uint32_t vertex;
        uint32_t number;
        size_t edge = 0;
    };
    std::vector<std::vector<uint32_t>> found;
    std::vector<uint32_t> low(graph.size(), 0);
    std::vector<uint32_t> open{root};
    uint32_t visited = low[root] = 1;
    std::vector<Visit> path{{root, visited}};
    while (!path.empty()) {
        Visit &visit = path.back();
        const uint32_t vertex = visit.vertex;
        if (visit.edge < graph[vertex].size()) {
            const uint32_t successor = graph[vertex][visit.edge];
            if (low[successor] == 0) {
                low[successor] = ++visited;
                open.push_back(successor);
                path.push_back({successor, visited});
            } else {
                low[vertex] = std::min(low[vertex], low[successor]);
                ++visit.edge;
            }
            continue;
        }
        if (low[vertex] == visit.number) {
            std::vector<uint32_t> &component = found.emplace_back();
            do {
                component.push_back(open.back());
                low[open.back()] = done;
                open.pop_back();
            } while (component.back() != vertex);
        }
        path.pop_back();
    }
    return found;
}

std::vector<uint32_t> nestedOrder(const Graph &graph, uint32_t root)
{
    std::vector<uint32_t> order;
    const auto found = components(graph, root);
    for (auto component = found.rbegin(); component != found.rend(); ++component) {
        if (component->size() == 1) {
            order.push_back(component->front());
            continue;
        }
        // Without the edges back to its head, a loop falls apart into its inner loops and plain vertices.
        const auto head = uint32_t(component->size() - 1);
        std::unordered_map<uint32_t, uint32_t> inner;
        for (uint32_t at = 0; at < head; ++at)
            inner[(*component)[at]] = at;
        Graph body(component->size());
        for (uint32_t at = 0; at <= head; ++at)
            for (const uint32_t successor : graph[(*component)[at]])
                if (const auto known = inner.find(successor); known != inner.end())
                    body[at].push_back(known->second);
        for (const uint32_t at : nestedOrder(body, head))
            order.push_back((*component)[at]);
    }
    return order;
}

} // namespace wg::cpu::lower
