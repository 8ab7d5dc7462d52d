// The forward fixpoint: which nodes each root reaches, with one bit for each root of a block.
// A gate opens only for a root that reaches both of its inputs by itself.
#pragma once

#include <array>
#include <bit>
#include <functional>
#include <span>
#include <vector>

#include "reach/graph.hpp"

namespace gk {

struct Bits {
  static constexpr std::size_t kSize = 256;
  std::array<std::uint64_t, kSize / 64> words{};

  void set(std::size_t bit) { words[bit / 64] |= std::uint64_t{1} << (bit % 64); }
  [[nodiscard]] bool test(std::size_t bit) const {
    return (words[bit / 64] >> (bit % 64) & 1U) != 0;
  }
  [[nodiscard]] bool any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }

  Bits& operator|=(const Bits& other) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] |= other.words[i];
    return *this;
  }
  friend Bits operator&(Bits left, const Bits& right) {
    for (std::size_t i = 0; i < left.words.size(); ++i) left.words[i] &= right.words[i];
    return left;
  }
  friend Bits operator-(Bits left, const Bits& right) {
    for (std::size_t i = 0; i < left.words.size(); ++i) left.words[i] &= ~right.words[i];
    return left;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t i = 0; i < words.size(); ++i) {
      for (std::uint64_t rest = words[i]; rest != 0; rest &= rest - 1) {
        visit(i * 64 + std::countr_zero(rest));
      }
    }
  }
};

// What one block of roots reaches. Bit i stands for root `first_root + i`.
struct Block {
  std::size_t first_root = 0;
  std::size_t roots = 0;
  std::vector<NodeId> nodes;          // those that any root might reach
  std::vector<Bits> bits;             // for each of `nodes`
  std::vector<std::uint32_t> places;  // a node's index in `nodes`, or kNoNode

  [[nodiscard]] Bits at(NodeId node) const {
    return places[node] == kNoNode ? Bits{} : bits[places[node]];
  }
};

class Flow {
 public:
  explicit Flow(const Graph& graph);
  // Over these edges only.
  Flow(const Graph& graph, std::span<const EdgeId> edges);

  using Visit = std::function<void(const Block&)>;
  using Ends = std::vector<bool>;  // by node: it is reached, but not gone on from

  // `visit` is called from several threads, once for each block.
  void spread(std::span<const NodeId> roots, const Visit& visit, const Ends& ends = {}) const;
  // Each group of nodes is one root.
  void spread_groups(std::span<const std::vector<NodeId>> roots, const Visit& visit,
                     const Ends& ends = {}) const;

  // What the roots reach as one, by node.
  [[nodiscard]] std::vector<bool> reached_together(std::span<const NodeId> roots) const;

 private:
  struct Step {
    NodeId to = kNoNode;
    NodeId other = kNoNode;  // a gate's other input
  };

  template <class EdgeIds>
  static Grouped<Step> steps_of(const Graph& graph, const EdgeIds& edges);
  [[nodiscard]] std::span<const Step> steps_from(NodeId node, const Ends& ends) const {
    return !ends.empty() && ends[node] ? std::span<const Step>() : steps_[node];
  }
  void order(std::span<const NodeId> roots, const Ends& ends, Block& block) const;
  void spread(std::size_t roots,
              const std::function<std::span<const NodeId>(std::size_t)>& nodes_of,
              const Visit& visit, const Ends& ends) const;
  void propagate(const Ends& ends, Block& block) const;

  std::uint32_t nodes_;
  Grouped<Step> steps_;
};

}  // namespace gk
