// The search for paths starts backwards. A node with plain edges all the way to a target is
// certain: a root that gets there is settled, whatever gates it opens. The other roots must come in
// by a gate. Cheap tests rule most of them out, and only the rest need the fixpoint, on the part of
// the graph that is not certain.
#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/text.hpp"
#include "reach/search.hpp"
#include "reach/trails.hpp"

namespace gk {
namespace {

class PathFinder {
 public:
  PathFinder(const Search& search, std::span<const NodeId> roots)
      : search_(search),
        graph_(search.graph()),
        roots_(roots),
        paths_(roots.size()),
        open_(roots.size()),
        is_certain_(graph_.nodes),
        next_(graph_.nodes, kNoEdge) {
    std::iota(open_.begin(), open_.end(), 0);
  }

  std::vector<Path> find(std::span<const NodeId> targets) {
    make_certain({targets.begin(), targets.end()});
    std::vector<bool> possible;
    for (const bool by_second : {true, false}) {
      if (open_.size() > Bits::kSize) possible = keep_possible(by_second);
    }
    if (open_.size() > 2 * Bits::kSize) sift();
    if (open_.size() > 4 * Bits::kSize) try_hubs(possible);
    std::vector<NodeId> starts;
    for (const std::size_t i : open_) starts.push_back(roots_[i]);
    std::vector<Path> found = paths_by_gates(starts);
    for (std::size_t i = 0; i < open_.size(); ++i) paths_[open_[i]] = std::move(found[i]);
    return std::move(paths_);
  }

 private:
  // These, and all with plain edges to them. Settles the roots among those.
  void make_certain(std::vector<NodeId> nodes) {
    sort_distinct(nodes);
    search_.walk_back(nodes, is_certain_, [&](EdgeId id, const Edge& edge, const auto& visit) {
      if (edge.is_gate()) gates_.push_back(id);
      if (!edge.is_gate() && visit(edge.from)) next_[edge.from] = id;
    });
    std::erase_if(gates_, [&](EdgeId id) {
      return is_certain_[graph_.edges[id].from] || is_certain_[graph_.edges[id].also];
    });
    doors_.clear();
    for (const EdgeId id : gates_) doors_.push_back(graph_.edges[id].to);
    sort_distinct(doors_);
    std::erase_if(open_, [&](std::size_t i) {
      if (is_certain_[roots_[i]]) go_on(roots_[i], paths_[i]);
      return is_certain_[roots_[i]] || doors_.empty();
    });
    has_cut_ = false;
    cut_.reset();
  }

  // From a certain node to a target.
  void go_on(NodeId node, Path& path) const {
    for (; next_[node] != kNoEdge; node = graph_.edges[next_[node]].to) path.push_back(next_[node]);
    if (const auto hub = hub_paths_.find(node); hub != hub_paths_.end())
      path.insert(path.end(), hub->second.begin(), hub->second.end());
  }

  // A root needs both inputs of a gate, so following either one alone is a test that it must pass.
  std::vector<bool> keep_possible(bool by_second) {
    std::vector<bool> possible = is_certain_;
    search_.walk_back(doors_, possible, [&](EdgeId, const Edge& edge, const auto& visit) {
      visit(by_second && edge.is_gate() ? edge.also : edge.from);
    });
    std::erase_if(open_, [&](std::size_t i) { return !possible[roots_[i]]; });
    return possible;
  }

  // Neighbouring roots reach much the same, so one block of groups rules most of them out.
  void sift() {
    const std::size_t size = (open_.size() + Bits::kSize - 1) / Bits::kSize;
    std::vector<std::vector<NodeId>> groups((open_.size() + size - 1) / size);
    for (std::size_t i = 0; i < open_.size(); ++i) groups[i / size].push_back(roots_[open_[i]]);
    Bits hits;
    flow().spread_groups(
        groups,
        [&](const Block& block) {
          for (const NodeId door : doors_) hits |= block.at(door);
        },
        is_certain_);
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < open_.size(); ++i) {
      if (hits.test(i / size)) kept.push_back(open_[i]);
    }
    open_ = std::move(kept);
  }

  // A node that opens all the gates on its way by itself is as good as certain. Where most tests
  // share one tangled core, its most used nodes settle them with one block in place of dozens.
  void try_hubs(const std::vector<bool>& possible) {
    std::vector<NodeId> hubs;
    for (NodeId node = 0; node < graph_.nodes; ++node) {
      if (possible[node] && !is_certain_[node]) hubs.push_back(node);
    }
    const auto last =
        hubs.begin() + static_cast<std::ptrdiff_t>(std::min(hubs.size(), Bits::kSize));
    std::ranges::partial_sort(hubs, last, std::greater(), [&](NodeId node) {
      return std::pair(search_.edges_into(node).size(), node);
    });
    hubs.erase(last, hubs.end());
    std::vector<Path> found = paths_by_gates(hubs);
    std::vector<NodeId> sure;
    for (std::size_t i = 0; i < hubs.size(); ++i) {
      if (found[i].empty()) continue;
      sure.push_back(hubs[i]);
      hub_paths_[hubs[i]] = std::move(found[i]);
    }
    if (!sure.empty()) make_certain(std::move(sure));
  }

  std::vector<Path> paths_by_gates(const std::vector<NodeId>& starts) {
    std::vector<Path> found(starts.size());
    if (starts.empty()) return found;
    flow().spread(
        starts,
        [&](const Block& block) {
          const Trails trails(search_, block,
                              std::span(starts).subspan(block.first_root, block.roots), doors_);
          for (std::size_t bit = 0; bit < block.roots; ++bit) {
            Path& path = found[block.first_root + bit] = trails.of(bit);
            if (!path.empty()) go_on(graph_.edges[path.back()].to, path);
          }
        },
        is_certain_);
    return found;
  }

  // Cutting pays for many roots.
  const Flow& flow() {
    const bool pays = open_.size() > Bits::kSize;
    if (!std::exchange(has_cut_, true) && pays) cut_ = search_.cut(doors_, is_certain_);
    return cut_ ? *cut_ : search_.flow();
  }

  const Search& search_;
  const Graph& graph_;
  std::span<const NodeId> roots_;
  std::vector<Path> paths_;
  std::vector<std::size_t> open_;  // the roots not yet settled, by index
  std::vector<bool> is_certain_;
  std::vector<EdgeId> next_;  // from a certain node that is neither a target nor a hub
  std::map<NodeId, Path> hub_paths_;
  std::vector<EdgeId> gates_;  // into certain nodes, from others
  std::vector<NodeId> doors_;  // where those lead
  bool has_cut_ = false;
  std::optional<Flow> cut_;
};

}  // namespace

std::vector<Path> Search::paths(std::span<const NodeId> roots,
                                std::span<const NodeId> targets) const {
  return PathFinder(*this, roots).find(targets);
}

}  // namespace gk
