#include "reach/graph.hpp"

namespace gk {

void sort_edges(Graph& graph) {
  const Grouped<Edge> by_source(graph.nodes, [&](const auto& put) {
    for (const Edge& edge : graph.edges) put(edge.from, edge);
  });
  graph.edges.clear();
  std::vector<EdgeId> last_into(graph.nodes);
  for (const Edge& edge : by_source.all()) {
    const EdgeId last = last_into[edge.to];
    if (last < graph.edges.size() && graph.edges[last].is_same_link(edge)) continue;
    last_into[edge.to] = graph.edges.size();
    graph.edges.push_back(edge);
  }
}

}  // namespace gk
