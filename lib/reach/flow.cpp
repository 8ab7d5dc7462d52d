#include "reach/flow.hpp"

#include <algorithm>
#include <utility>

#include "base/parallel.hpp"

namespace gk {
namespace {

// A batch shares one table of places, which is as long as the graph.
constexpr std::size_t kMaxBatches = 16;

}  // namespace

template <class EdgeIds>
Grouped<Flow::Step> Flow::steps_of(const Graph& graph, const EdgeIds& edges) {
  return {graph.nodes, [&](const auto& put) {
            edges([&](const Edge& edge) {
              put(edge.from, Step{edge.to, edge.also});
              if (edge.is_gate()) put(edge.also, Step{edge.to, edge.from});
            });
          }};
}

Flow::Flow(const Graph& graph)
    : nodes_(graph.nodes), steps_(steps_of(graph, [&](const auto& take) {
        for (const Edge& edge : graph.edges) take(edge);
      })) {}

Flow::Flow(const Graph& graph, std::span<const EdgeId> edges)
    : nodes_(graph.nodes), steps_(steps_of(graph, [&](const auto& take) {
        for (const EdgeId edge : edges) take(graph.edges[edge]);
      })) {}

// Reverse postorder, so that one sweep settles all but cycles and gates.
void Flow::order(std::span<const NodeId> roots, const Ends& ends, Block& block) const {
  for (const NodeId node : block.nodes) block.places[node] = kNoNode;
  block.nodes.clear();
  std::vector<std::pair<NodeId, std::span<const Step>>> stack;
  const auto enter = [&](NodeId node) {
    if (block.places[node] != kNoNode) return;
    block.places[node] = 0;
    stack.emplace_back(node, steps_from(node, ends));
  };
  for (const NodeId root : roots) {
    enter(root);
    while (!stack.empty()) {
      auto& [node, steps] = stack.back();
      if (steps.empty()) {
        block.nodes.push_back(node);
        stack.pop_back();
        continue;
      }
      const Step step = steps.front();
      steps = steps.subspan(1);
      if (step.other == kNoNode || block.places[step.other] != kNoNode) enter(step.to);
    }
  }
  std::ranges::reverse(block.nodes);
  for (std::size_t i = 0; i < block.nodes.size(); ++i) block.places[block.nodes[i]] = i;
}

void Flow::propagate(const Ends& ends, Block& block) const {
  std::vector<std::uint8_t> dirty(block.nodes.size(), 1);
  for (bool again = true; again;) {
    again = false;
    for (std::size_t i = 0; i < block.nodes.size(); ++i) {
      if (std::exchange(dirty[i], 0) == 0) continue;
      const Bits own = block.bits[i];
      for (const Step& step : steps_from(block.nodes[i], ends)) {
        const std::uint32_t to = block.places[step.to];
        if (to == kNoNode) continue;
        const Bits fresh =
            (step.other == kNoNode ? own : own & block.at(step.other)) - block.bits[to];
        if (!fresh.any()) continue;
        block.bits[to] |= fresh;
        dirty[to] = 1;
        again |= to <= i;
      }
    }
  }
}

void Flow::spread(std::size_t roots,
                  const std::function<std::span<const NodeId>(std::size_t)>& nodes_of,
                  const Visit& visit, const Ends& ends) const {
  const std::size_t blocks = (roots + Bits::kSize - 1) / Bits::kSize;
  const std::size_t batches = std::min(blocks, kMaxBatches);
  parallel_for(batches, 1, [&](std::size_t batch) {
    Block block;
    block.places.assign(nodes_, kNoNode);
    for (std::size_t index = batch; index < blocks; index += batches) {
      block.first_root = index * Bits::kSize;
      block.roots = std::min(Bits::kSize, roots - block.first_root);
      std::vector<NodeId> starts;
      for (std::size_t bit = 0; bit < block.roots; ++bit) {
        for (const NodeId node : nodes_of(block.first_root + bit)) starts.push_back(node);
      }
      order(starts, ends, block);
      block.bits.assign(block.nodes.size(), {});
      for (std::size_t bit = 0; bit < block.roots; ++bit) {
        for (const NodeId node : nodes_of(block.first_root + bit))
          block.bits[block.places[node]].set(bit);
      }
      propagate(ends, block);
      visit(block);
    }
  });
}

void Flow::spread(std::span<const NodeId> roots, const Visit& visit, const Ends& ends) const {
  spread(
      roots.size(), [&](std::size_t i) { return roots.subspan(i, 1); }, visit, ends);
}

void Flow::spread_groups(std::span<const std::vector<NodeId>> roots, const Visit& visit,
                         const Ends& ends) const {
  spread(
      roots.size(), [&](std::size_t i) { return std::span(roots[i]); }, visit, ends);
}

std::vector<bool> Flow::reached_together(std::span<const NodeId> roots) const {
  Block block;
  block.places.assign(nodes_, kNoNode);
  order(roots, {}, block);
  std::vector<bool> reached(nodes_);
  for (const NodeId node : block.nodes) reached[node] = true;
  return reached;
}

}  // namespace gk
