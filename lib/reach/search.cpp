#include "reach/search.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

constexpr std::size_t kCutsPerGraph = 4;

}  // namespace

Search::Search(const Graph& graph) : graph_(graph) {
  parallel_for(2, 1, [&](std::size_t direction) {
    if (direction == 0) return void(flow_.emplace(graph));
    into_.emplace(graph.nodes, [&](const auto& put) {
      for (EdgeId id = 0; id < graph.edges.size(); ++id) put(graph.edges[id].to, id);
    });
  });
}

std::optional<Flow> Search::cut(std::span<const NodeId> targets,
                                const std::vector<bool>& closed) const {
  const std::size_t limit = graph_.edges.size() / kCutsPerGraph;
  std::vector<EdgeId> edges;
  std::vector<bool> seen(graph_.nodes);
  std::vector<NodeId> starts(targets.begin(), targets.end());
  sort_distinct(starts);
  walk_back(std::move(starts), seen, [&](EdgeId id, const Edge& edge, const auto& visit) {
    if (edges.size() > limit || closed[edge.from] || (edge.is_gate() && closed[edge.also])) return;
    edges.push_back(id);
    visit(edge.from);
    if (edge.is_gate()) visit(edge.also);
  });
  if (edges.size() > limit) return std::nullopt;
  return Flow(graph_, edges);
}

std::vector<bool> Search::reached_together(std::span<const NodeId> roots,
                                           std::span<const NodeId> targets) const {
  const std::optional<Flow> part =
      roots.size() > Bits::kSize ? cut(targets, std::vector<bool>(graph_.nodes)) : std::nullopt;
  const std::vector<bool> reached = (part ? *part : flow()).reached_together(roots);
  std::vector<bool> answers;
  for (const NodeId target : targets) answers.push_back(reached[target]);
  return answers;
}

std::vector<bool> Search::leading_to(NodeId target,
                                     const std::function<bool(const Edge&)>& follows) const {
  std::vector<bool> seen(graph_.nodes);
  walk_back({target}, seen, [&](EdgeId, const Edge& edge, const auto& visit) {
    if (!edge.is_gate() && follows(edge)) visit(edge.from);
  });
  return seen;
}

}  // namespace gk
