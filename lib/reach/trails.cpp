#include "reach/trails.hpp"

#include <deque>
#include <utility>

namespace gk {

Trails::Trails(const Search& search, const Block& block, std::span<const NodeId> targets)
    : graph_(search.graph()), block_(block), last_(block.nodes.size(), kNoNode) {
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
      const Edge& edge = graph_.edges[id];
      lead(edge.from, edge.is_gate() ? roots & block.at(edge.also) : roots, id);
    }
  }
}

Path Trails::from(NodeId node, std::size_t bit) const {
  Path path;
  for (;;) {
    std::uint32_t sign = last_[block_.places[node]];
    while (sign != kNoNode && !signs_[sign].roots.test(bit)) sign = signs_[sign].previous;
    if (sign == kNoNode || signs_[sign].edge == kNoEdge) return path;
    path.push_back(signs_[sign].edge);
    node = graph_.edges[path.back()].to;
  }
}

}  // namespace gk
