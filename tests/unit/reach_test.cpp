#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "dice.hpp"
#include "reach/components.hpp"
#include "reach/flow.hpp"
#include "reach/search.hpp"

namespace gk {
namespace {

using Nodes = std::vector<NodeId>;
using Reached = std::vector<bool>;

constexpr std::uint32_t kGraphs = 300;

// Some have more nodes than a block has roots. Loops, parallel edges and `from == also` occur.
Graph random_graph(Dice& dice) {
  Graph graph{dice.one_in(30) ? 300 + dice.below(300) : 2 + dice.below(40)};
  const std::uint32_t gates_in_four = dice.below(4);
  const std::size_t edges = graph.nodes * (2 + dice.below(10)) / 4;
  while (graph.edges.size() < edges) {
    graph.edges.push_back({dice.below(graph.nodes),
                           dice.below(4) < gates_in_four ? dice.below(graph.nodes) : kNoNode,
                           dice.below(graph.nodes)});
  }
  return graph;
}

Nodes some_nodes(Dice& dice, const Graph& graph) {
  Nodes nodes(1 + dice.below(3));
  for (NodeId& node : nodes) node = dice.below(graph.nodes);
  return nodes;
}

Nodes all_nodes(const Graph& graph) {
  Nodes nodes(graph.nodes);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

// The definition: apply every edge until nothing changes.
Reached naive(const Graph& graph, const Nodes& roots) {
  Reached reached(graph.nodes);
  for (const NodeId root : roots) reached[root] = true;
  for (bool grew = true; std::exchange(grew, false);) {
    for (const Edge& edge : graph.edges) {
      if (reached[edge.to] || !reached[edge.from] || (edge.is_gate() && !reached[edge.also]))
        continue;
      reached[edge.to] = grew = true;
    }
  }
  return reached;
}

// Each block fills its own rows, so several may at once.
auto rows_into(std::vector<Reached>& rows, const Graph& graph) {
  return [&rows, &graph](const Block& block) {
    for (std::size_t bit = 0; bit < block.roots; ++bit) {
      for (NodeId node = 0; node < graph.nodes; ++node)
        rows[block.first_root + bit].push_back(block.at(node).test(bit));
    }
  };
}

bool is_valid(const Graph& graph, const Path& path, NodeId root, const Nodes& targets) {
  const Reached reached = naive(graph, {root});
  NodeId at = root;
  for (const EdgeId id : path) {
    const Edge& edge = graph.edges[id];
    if (edge.from != at || (edge.is_gate() && !reached[edge.also])) return false;
    at = edge.to;
  }
  return contains(targets, at);
}

template <class Check>
void for_random_graphs(const Check& check) {
  for (std::uint32_t seed = 0; seed < kGraphs; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    check(dice, random_graph(dice));
  }
}

TEST_CASE("a gate opens only for a root that reaches both of its inputs") {
  // 0 and 1 have one input each, and 2 has both.
  const Graph graph{
      6, {{0, kNoNode, 3}, {1, kNoNode, 4}, {2, kNoNode, 3}, {2, kNoNode, 4}, {3, 4, 5}}};
  const Search search(graph);
  CHECK(search.paths(Nodes{0, 1, 2}, Nodes{5}) == std::vector<Path>{{}, {}, {2, 4}});
  CHECK(search.reached_together(Nodes{0, 1}, Nodes{5, 2}) == Reached{true, false});
}

TEST_CASE("a gate cannot open itself") {
  const Graph graph{3, {{0, 1, 2}, {2, kNoNode, 1}}};
  CHECK(Flow(graph).reached_together(Nodes{0}) == Reached{true, false, false});
  CHECK(Search(graph).paths(Nodes{0}, Nodes{2})[0].empty());
}

TEST_CASE("the flow gives each root what it reaches alone") {
  for_random_graphs([](Dice&, const Graph& graph) {
    std::vector<Reached> rows(graph.nodes);
    Flow(graph).spread(all_nodes(graph), rows_into(rows, graph));
    for (NodeId root = 0; root < graph.nodes; ++root) REQUIRE(rows[root] == naive(graph, {root}));
  });
}

TEST_CASE("a group of roots reaches what its nodes reach as one") {
  for_random_graphs([](Dice& dice, const Graph& graph) {
    std::vector<Nodes> groups(1 + graph.nodes / 2);
    for (Nodes& group : groups) group = some_nodes(dice, graph);
    std::vector<Reached> rows(groups.size());
    Flow(graph).spread_groups(groups, rows_into(rows, graph));
    for (std::size_t i = 0; i < groups.size(); ++i) REQUIRE(rows[i] == naive(graph, groups[i]));
    REQUIRE(Flow(graph).reached_together(groups[0]) == rows[0]);

    const Nodes targets = some_nodes(dice, graph);
    const Reached answers = Search(graph).reached_together(groups[0], targets);
    for (std::size_t i = 0; i < targets.size(); ++i) REQUIRE(answers[i] == rows[0][targets[i]]);
  });
}

TEST_CASE("a root gets a path if and only if it reaches a target, and the path can be walked") {
  std::size_t through_gates = 0;
  std::size_t unreached = 0;
  for_random_graphs([&](Dice& dice, const Graph& graph) {
    const Nodes targets = some_nodes(dice, graph);
    Nodes roots = all_nodes(graph);
    std::erase_if(roots, [&](NodeId node) { return contains(targets, node); });
    const std::vector<Path> paths = Search(graph).paths(roots, targets);
    for (std::size_t i = 0; i < roots.size(); ++i) {
      const Reached reached = naive(graph, {roots[i]});
      const bool reaches = std::ranges::any_of(targets, [&](NodeId node) { return reached[node]; });
      REQUIRE(paths[i].empty() == !reaches);
      REQUIRE((!reaches || is_valid(graph, paths[i], roots[i], targets)));
      unreached += reaches ? 0 : 1;
      through_gates +=
          std::ranges::count_if(paths[i], [&](EdgeId id) { return graph.edges[id].is_gate(); });
    }
  });
  CHECK(through_gates > kGraphs);
  CHECK(unreached > kGraphs);
}

// Enough roots for the tests that rule them out in groups, and settle them through hubs.
TEST_CASE("thousands of roots over one core get the paths that each would get alone") {
  constexpr std::uint32_t kRoots = 1500;
  std::size_t reaching = 0;
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    Graph graph = random_graph(dice);
    Nodes targets{graph.add_nodes(1)};
    const std::uint32_t core = graph.nodes - 1;
    for (int gate = 0; gate < 3; ++gate)
      graph.edges.push_back({dice.below(core), dice.below(core), targets[0]});
    const Graph inner = graph;
    std::vector<Nodes> firsts(kRoots);
    Nodes roots;
    for (Nodes& nodes : firsts) {
      roots.push_back(graph.add_nodes(1));
      nodes = {dice.below(core), dice.below(core)};
      for (const NodeId node : nodes) graph.edges.push_back({roots.back(), kNoNode, node});
    }
    const std::vector<Path> paths = Search(graph).paths(roots, targets);
    for (std::size_t i = 0; i < kRoots; ++i) {
      REQUIRE(paths[i].empty() == !naive(inner, firsts[i])[targets[0]]);
      if (paths[i].empty()) continue;
      ++reaching;
      if (i % 50 == 0) REQUIRE(is_valid(graph, paths[i], roots[i], targets));
    }
  }
  CHECK(reaching > kRoots);
}

TEST_CASE("the way back follows only the plain edges that are accepted") {
  for_random_graphs([](Dice& dice, const Graph& graph) {
    const auto accepts = [](const Edge& edge) { return (edge.from + edge.to) % 5 != 0; };
    Graph reversed{graph.nodes};
    for (const Edge& edge : graph.edges) {
      if (!edge.is_gate() && accepts(edge)) reversed.edges.push_back({edge.to, kNoNode, edge.from});
    }
    const NodeId target = dice.below(graph.nodes);
    REQUIRE(Search(graph).leading_to(target, accepts) == naive(reversed, {target}));
  });
}

TEST_CASE("components are equal within a cycle, and fall along every other way") {
  for_random_graphs([](Dice&, Graph graph) {
    std::vector<Nodes> successors(graph.nodes);
    for (Edge& edge : graph.edges) {
      edge.also = kNoNode;
      successors[edge.from].push_back(edge.to);
    }
    std::vector<Reached> reaches;
    for (NodeId node = 0; node < graph.nodes; ++node) reaches.push_back(naive(graph, {node}));
    const std::vector<std::uint32_t> numbers = components(successors);
    std::size_t wrong = 0;
    for (NodeId from = 0; from < graph.nodes; ++from) {
      for (NodeId to = 0; to < graph.nodes; ++to) {
        const bool in_cycle = reaches[from][to] && reaches[to][from];
        wrong += in_cycle != (numbers[from] == numbers[to]) ? 1 : 0;
        wrong += reaches[from][to] && numbers[from] < numbers[to] ? 1 : 0;
      }
    }
    REQUIRE(wrong == 0);
  });
}

TEST_CASE("a very long chain needs no deep stack") {
  Graph graph{300'000};
  std::vector<Nodes> successors(graph.nodes);
  for (NodeId node = 0; node + 1 < graph.nodes; ++node) {
    graph.edges.push_back({node, node == 1 ? 0 : kNoNode, node + 1});
    successors[node] = {node + 1};
  }
  CHECK(Search(graph).paths(Nodes{0}, Nodes{graph.nodes - 1})[0].size() == graph.edges.size());
  CHECK(components(successors).front() == graph.nodes - 1);
}

}  // namespace
}  // namespace gk
