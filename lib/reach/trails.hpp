#pragma once

#include <span>
#include <vector>

#include "reach/search.hpp"

namespace gk {

inline constexpr EdgeId kNoEdge = UINT32_MAX;

// For one block, the next edge towards a target from each node, for each root. Different roots may
// need different edges, since each opens different gates.
class Trails {
 public:
  Trails(const Search& search, const Block& block, std::span<const NodeId> roots,
         std::span<const NodeId> targets);

  [[nodiscard]] Path of(std::size_t bit) const;

 private:
  struct Sign {
    Bits roots;
    EdgeId edge;
    std::uint32_t previous;  // at the same node
  };

  const Graph& graph_;
  const Block& block_;
  std::span<const NodeId> roots_;  // of the block
  std::vector<std::uint32_t> last_;
  std::vector<Sign> signs_;
};

}  // namespace gk
