#pragma once

#include <cstdint>
#include <vector>

namespace gk {

// Numbers the strongly connected components of a graph given as lists of successors. A node's
// number is at least that of everything that it leads to, and equal only within a cycle.
std::vector<std::uint32_t> components(const std::vector<std::vector<std::uint32_t>>& successors);

}  // namespace gk
