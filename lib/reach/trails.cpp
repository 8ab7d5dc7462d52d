#include "reach/trails.hpp"

#include <deque>
#include <utility>

namespace gk {

Trails::Trails(const Search& search, const Block& block, std::span<const NodeId> roots,
               std::span<const NodeId> targets)
    : graph_(search.graph()), block_(block), roots_(roots), last_(block.nodes.size(), kNoNode) {
  std::vector<Bits> led(block.nodes.size());
  std::vector<Bits> pending(block.nodes.size());
  std::deque<std::uint32_t> queue;
  const auto lead = [&](NodeId node, const Bits& bits, EdgeId edge) {
    const std::uint32_t place = block.places[node];
    const Bits fresh = place == kNoNode ? Bits{} : (bits & block.bits[place]) - led[place];
    if (!fresh.any()) return;
    if (!pending[place].any()) queue.push_back(place);
    led[place] |= fresh;
    pending[place] |= fresh;
    signs_.push_back({fresh, edge, std::exchange(last_[place], signs_.size())});
  };
  for (const NodeId target : targets) lead(target, block.at(target), kNoEdge);
  Bits arrived;
  for (std::size_t steps = 0; !queue.empty(); queue.pop_front()) {
    // Now and then, leave out the roots that have their path.
    if (++steps % Bits::kSize == 0) {
      for (std::size_t bit = 0; bit < roots.size(); ++bit) {
        if (led[block.places[roots[bit]]].test(bit)) arrived.set(bit);
      }
    }
    const Bits bits = std::exchange(pending[queue.front()], {}) - arrived;
    if (!bits.any()) continue;
    for (const EdgeId id : search.edges_into(block.nodes[queue.front()])) {
      const Edge& edge = graph_.edges[id];
      lead(edge.from, edge.is_gate() ? bits & block.at(edge.also) : bits, id);
    }
  }
}

Path Trails::of(std::size_t bit) const {
  Path path;
  for (NodeId node = roots_[bit];;) {
    std::uint32_t sign = last_[block_.places[node]];
    while (sign != kNoNode && !signs_[sign].roots.test(bit)) sign = signs_[sign].previous;
    if (sign == kNoNode || signs_[sign].edge == kNoEdge) return path;
    path.push_back(signs_[sign].edge);
    node = graph_.edges[path.back()].to;
  }
}

}  // namespace gk
