// Which roots reach any of some targets, and by what path.
//
// The search starts backwards. A root with a path of plain edges is settled there, and one with no
// path even if every gate were open is dropped. Only the rest need the fixpoint, and only on the
// part of the graph that can lead to a target.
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

  // One for each root. No root may be a target itself.
  [[nodiscard]] std::vector<Path> paths(std::span<const NodeId> roots,
                                        std::span<const NodeId> targets) const;

  // For each target, whether the roots reach it as one.
  [[nodiscard]] std::vector<bool> reached_together(std::span<const NodeId> roots,
                                                   std::span<const NodeId> targets) const;

  // By node: whether plain edges that `follows` accepts lead from it to `target`.
  [[nodiscard]] std::vector<bool> leading_to(NodeId target,
                                             const std::function<bool(const Edge&)>& follows) const;

  [[nodiscard]] std::span<const EdgeId> edges_into(NodeId node) const { return (*into_)[node]; }
  [[nodiscard]] const Flow& flow() const { return *flow_; }

 private:
  template <class Follow>
  void walk_back(std::span<const NodeId> targets, std::vector<bool>& seen,
                 const Follow& follow) const;
  void sift(std::span<const NodeId> roots, std::span<const NodeId> targets,
            std::vector<std::size_t>& indexes) const;
  [[nodiscard]] std::optional<Flow> cut(std::size_t roots, std::span<const NodeId> targets) const;

  const Graph& graph_;
  std::optional<Grouped<EdgeId>> into_;
  std::optional<Flow> flow_;  // over the whole graph
};

}  // namespace gk
