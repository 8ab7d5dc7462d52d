#include "reach/components.hpp"

#include <algorithm>

namespace gk {

// Tarjan's algorithm, with its own stack: a chain of imports may be as long as the project.
std::vector<std::uint32_t> components(const std::vector<std::vector<std::uint32_t>>& successors) {
  constexpr std::uint32_t kUnset = UINT32_MAX;
  struct Frame {
    std::uint32_t node;
    std::uint32_t index;
    std::size_t next = 0;
  };
  std::vector<std::uint32_t> numbers(successors.size(), kUnset);
  std::vector<std::uint32_t> lowest(successors.size(), kUnset);
  std::vector<std::uint32_t> open;
  std::vector<Frame> stack;
  std::uint32_t visited = 0;
  std::uint32_t finished = 0;
  const auto enter = [&](std::uint32_t node) {
    lowest[node] = visited;
    stack.push_back({node, visited++});
    open.push_back(node);
  };
  for (std::uint32_t start = 0; start < successors.size(); ++start) {
    if (lowest[start] == kUnset) enter(start);
    while (!stack.empty()) {
      Frame& frame = stack.back();
      if (frame.next < successors[frame.node].size()) {
        const std::uint32_t to = successors[frame.node][frame.next];
        if (lowest[to] == kUnset) {
          enter(to);
          continue;
        }
        if (numbers[to] == kUnset) lowest[frame.node] = std::min(lowest[frame.node], lowest[to]);
        ++frame.next;
        continue;
      }
      if (lowest[frame.node] == frame.index) {
        for (; numbers[frame.node] == kUnset; open.pop_back()) numbers[open.back()] = finished;
        ++finished;
      }
      stack.pop_back();
    }
  }
  return numbers;
}

}  // namespace gk
