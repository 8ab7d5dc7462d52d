// Which roots reach any of some targets, and by what path.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "reach/flow.hpp"

namespace gk {

// From a root to a target, entering gates by their `from`. Empty: no target is reached.
using Path = std::vector<EdgeId>;

class Search {
 public:
  // The graph may not change while the search lives.
  explicit Search(const Graph& graph);

  // One for each root. No root may be a target itself. paths.cpp has the method.
  [[nodiscard]] std::vector<Path> paths(std::span<const NodeId> roots,
                                        std::span<const NodeId> targets) const;

  // For each target, whether the roots reach it as one.
  [[nodiscard]] std::vector<bool> reached_together(std::span<const NodeId> roots,
                                                   std::span<const NodeId> targets) const;

  // By node: whether plain edges that `follows` accepts lead from it to `target`.
  [[nodiscard]] std::vector<bool> leading_to(NodeId target,
                                             const std::function<bool(const Edge&)>& follows) const;

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] std::span<const EdgeId> edges_into(NodeId node) const { return (*into_)[node]; }
  [[nodiscard]] const Flow& flow() const { return *flow_; }

  // The part of the graph that can lead to a target, without the edges out of the `closed` nodes.
  // Nothing if that is too much of the graph to be worth it.
  [[nodiscard]] std::optional<Flow> cut(std::span<const NodeId> targets,
                                        const std::vector<bool>& closed) const;

  // Breadth first, over the nodes not yet `seen`. `follow(id, edge, visit)` calls `visit` on the
  // inputs to go on from; that returns whether the node is new.
  template <class Follow>
  void walk_back(std::vector<NodeId> queue, std::vector<bool>& seen, const Follow& follow) const {
    const auto visit = [&](NodeId node) {
      if (seen[node]) return false;
      seen[node] = true;
      queue.push_back(node);
      return true;
    };
    for (const NodeId start : queue) seen[start] = true;
    // NOLINTNEXTLINE(modernize-loop-convert): the queue grows
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const EdgeId id : edges_into(queue[next])) follow(id, graph_.edges[id], visit);
    }
  }

 private:
  const Graph& graph_;
  std::optional<Grouped<EdgeId>> into_;
  std::optional<Flow> flow_;  // over the whole graph
};

}  // namespace gk
