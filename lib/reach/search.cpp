#include "reach/search.hpp"

#include <deque>
#include <utility>

#include "base/parallel.hpp"

namespace gk {
namespace {

constexpr EdgeId kNoEdge = UINT32_MAX;
constexpr std::size_t kCutsPerGraph = 8;

// For one block, the next edge towards a target from each node, for each root. Different roots may
// need different edges, since each opens different gates.
class Trails {
 public:
  Trails(const Graph& graph, const Search& search, const Block& block,
         std::span<const NodeId> targets)
      : graph_(graph), block_(block), last_(block.nodes.size(), kNoNode) {
    std::vector<Bits> led(block.nodes.size());
    std::vector<Bits> pending(block.nodes.size());
    std::deque<std::uint32_t> queue;
    const auto lead = [&](NodeId node, const Bits& roots, EdgeId edge) {
      const std::uint32_t place = block.places[node];
      const Bits fresh = place == kNoNode ? Bits{} : (roots & block.bits[place]) - led[place];
      if (!fresh.any()) return;
      if (!pending[place].any()) queue.push_back(place);
      led[place] |= fresh;
      pending[place] |= fresh;
      signs_.push_back({fresh, edge, std::exchange(last_[place], signs_.size())});
    };
    for (const NodeId target : targets) lead(target, block.at(target), kNoEdge);
    for (; !queue.empty(); queue.pop_front()) {
      const Bits roots = std::exchange(pending[queue.front()], {});
      for (const EdgeId id : search.edges_into(block.nodes[queue.front()])) {
        const Edge& edge = graph.edges[id];
        lead(edge.from, edge.is_gate() ? roots & block.at(edge.also) : roots, id);
      }
    }
  }

  [[nodiscard]] Path from(NodeId node, std::size_t bit) const {
    Path path;
    for (;;) {
      std::uint32_t sign = last_[block_.places[node]];
      while (sign != kNoNode && !signs_[sign].roots.test(bit)) sign = signs_[sign].previous;
      if (sign == kNoNode || signs_[sign].edge == kNoEdge) return path;
      path.push_back(signs_[sign].edge);
      node = graph_.edges[path.back()].to;
    }
  }

 private:
  struct Sign {
    Bits roots;
    EdgeId edge;
    std::uint32_t previous;  // at the same node
  };

  const Graph& graph_;
  const Block& block_;
  std::vector<std::uint32_t> last_;
  std::vector<Sign> signs_;
};

}  // namespace

Search::Search(const Graph& graph) : graph_(graph) {
  parallel_for(2, 1, [&](std::size_t direction) {
    if (direction == 0) return void(flow_.emplace(graph));
    into_.emplace(graph.nodes, [&](const auto& put) {
      for (EdgeId id = 0; id < graph.edges.size(); ++id) put(graph.edges[id].to, id);
    });
  });
}

// Breadth first. `follow(id, edge, visit)` calls `visit` on the inputs to go on from; that returns
// whether the node is new.
template <class Follow>
void Search::walk_back(std::span<const NodeId> targets, std::vector<bool>& seen,
                       const Follow& follow) const {
  seen.assign(graph_.nodes, false);
  std::vector<NodeId> queue;
  const auto visit = [&](NodeId node) {
    if (seen[node]) return false;
    seen[node] = true;
    queue.push_back(node);
    return true;
  };
  for (const NodeId target : targets) visit(target);
  // NOLINTNEXTLINE(modernize-loop-convert): the queue grows
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const EdgeId id : edges_into(queue[next])) follow(id, graph_.edges[id], visit);
  }
}

// The part of the graph that can lead to a target; nothing where finding it would not pay.
std::optional<Flow> Search::cut(std::size_t roots, std::span<const NodeId> targets) const {
  if (roots <= Bits::kSize) return std::nullopt;
  const std::size_t limit = graph_.edges.size() / kCutsPerGraph;
  std::vector<EdgeId> edges;
  std::vector<bool> seen;
  walk_back(targets, seen, [&](EdgeId id, const Edge& edge, const auto& visit) {
    if (edges.size() > limit) return;
    edges.push_back(id);
    visit(edge.from);
    if (edge.is_gate()) visit(edge.also);
  });
  if (edges.size() > limit) return std::nullopt;
  return Flow(graph_, edges);
}

// Neighbouring roots reach much the same, so one block of groups rules most of them out.
void Search::sift(std::span<const NodeId> roots, std::span<const NodeId> targets,
                  std::vector<std::size_t>& indexes) const {
  const std::size_t size = (indexes.size() + Bits::kSize - 1) / Bits::kSize;
  std::vector<std::vector<NodeId>> groups((indexes.size() + size - 1) / size);
  for (std::size_t i = 0; i < indexes.size(); ++i) groups[i / size].push_back(roots[indexes[i]]);
  Bits hits;
  flow().spread_groups(groups, [&](const Block& block) {
    for (const NodeId target : targets) hits |= block.at(target);
  });
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    if (hits.test(i / size)) kept.push_back(indexes[i]);
  }
  indexes = std::move(kept);
}

std::vector<Path> Search::paths(std::span<const NodeId> roots,
                                std::span<const NodeId> targets) const {
  std::vector<EdgeId> next(graph_.nodes, kNoEdge);
  std::vector<bool> certain;
  bool met_gate = false;
  walk_back(targets, certain, [&](EdgeId id, const Edge& edge, const auto& visit) {
    met_gate |= edge.is_gate();
    if (!edge.is_gate() && visit(edge.from)) next[edge.from] = id;
  });
  std::vector<Path> paths(roots.size());
  std::vector<std::size_t> open_indexes;
  for (std::size_t i = 0; i < roots.size(); ++i) {
    for (EdgeId id = next[roots[i]]; id != kNoEdge; id = next[graph_.edges[id].to]) {
      paths[i].push_back(id);
    }
    if (met_gate && !certain[roots[i]]) open_indexes.push_back(i);
  }
  // A root needs both inputs of a gate, so following either one alone is a test that it must pass.
  for (const bool by_second : {true, false}) {
    if (open_indexes.size() <= Bits::kSize) break;
    std::vector<bool> possible;
    walk_back(targets, possible, [&](EdgeId, const Edge& edge, const auto& visit) {
      visit(by_second && edge.is_gate() ? edge.also : edge.from);
    });
    std::erase_if(open_indexes, [&](std::size_t i) { return !possible[roots[i]]; });
  }
  if (open_indexes.size() > 2 * Bits::kSize) sift(roots, targets, open_indexes);
  if (open_indexes.empty()) return paths;

  std::vector<NodeId> open;
  for (const std::size_t i : open_indexes) open.push_back(roots[i]);
  const std::optional<Flow> part = cut(open.size(), targets);
  (part ? *part : flow()).spread(open, [&](const Block& block) {
    const Trails trails(graph_, *this, block, targets);
    for (std::size_t bit = 0; bit < block.roots; ++bit) {
      paths[open_indexes[block.first_root + bit]] = trails.from(open[block.first_root + bit], bit);
    }
  });
  return paths;
}

std::vector<bool> Search::reached_together(std::span<const NodeId> roots,
                                           std::span<const NodeId> targets) const {
  const std::optional<Flow> part = cut(roots.size(), targets);
  const std::vector<bool> reached = (part ? *part : flow()).reached_together(roots);
  std::vector<bool> answers;
  for (const NodeId target : targets) answers.push_back(reached[target]);
  return answers;
}

std::vector<bool> Search::leading_to(NodeId target,
                                     const std::function<bool(const Edge&)>& follows) const {
  std::vector<bool> seen;
  walk_back({&target, 1}, seen, [&](EdgeId, const Edge& edge, const auto& visit) {
    if (!edge.is_gate() && follows(edge)) visit(edge.from);
  });
  return seen;
}

}  // namespace gk
