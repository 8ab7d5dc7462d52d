// A directed graph of plain edges and AND gates. It knows nothing of Python or pytest.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gk {

using NodeId = std::uint32_t;
using EdgeId = std::uint32_t;
inline constexpr NodeId kNoNode = UINT32_MAX;

// A root that reaches `from`, and `also` if there is one, reaches `to`.
struct Edge {
  NodeId from = kNoNode;
  NodeId also = kNoNode;
  NodeId to = kNoNode;
  std::uint32_t line : 24 = 0;  // these two are the caller's, to explain the edge
  std::uint32_t label : 8 = 0;

  [[nodiscard]] bool is_gate() const { return also != kNoNode; }
  [[nodiscard]] bool is_same_link(const Edge& other) const {
    return from == other.from && also == other.also && to == other.to && label == other.label;
  }
};

struct Graph {
  std::uint32_t nodes = 0;
  std::vector<Edge> edges;

  void add_edge(NodeId from, NodeId also, NodeId to, std::uint32_t line, std::uint8_t label) {
    constexpr std::uint32_t kMaxLine = (1U << 24U) - 1;
    edges.push_back({from, also, to, line & kMaxLine, label});
  }

  NodeId add_nodes(std::size_t count) {
    nodes += count;
    return nodes - count;
  }
};

// By `from`, and otherwise as they were, without those that repeat an earlier one but for its line.
void sort_edges(Graph& graph);

// Lists of values by a small key, in two arrays.
template <class Value>
class Grouped {
 public:
  // `each(put)` must call `put(key, value)` for every value, the same way on both of two calls.
  template <class Each>
  Grouped(std::size_t keys, const Each& each) : starts_(keys + 2) {
    each([&](std::uint32_t key, const Value&) { ++starts_[key + 2]; });
    for (std::size_t key = 2; key < starts_.size(); ++key) starts_[key] += starts_[key - 1];
    values_.resize(starts_.back());
    each([&](std::uint32_t key, const Value& value) { values_[starts_[key + 1]++] = value; });
  }

  std::span<const Value> operator[](std::uint32_t key) const {
    return {values_.data() + starts_[key], values_.data() + starts_[key + 1]};
  }

  [[nodiscard]] std::span<const Value> all() const { return values_; }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Value> values_;
};

}  // namespace gk
