#include "diagram/cycles.hpp"

#include <algorithm>
#include <utility>

#include "reach/components.hpp"

namespace gk {
namespace {

// An import inside a function is usually the one that was added against the grain.
int weight_of(const Arrow& arrow) { return arrow.kind == ImportKind::kLocal ? 1 : 4; }

// Puts the nodes of one cycle in a line in which few arrows point backwards: sinks to the end,
// sources to the front, and failing both the node that is most like a source.
class Line {
 public:
  Line(const ImportMap& map, const std::vector<std::uint32_t>& inner_arrows)
      : seats_(map.nodes.size()) {
    for (const std::uint32_t id : inner_arrows) {
      const Arrow& arrow = map.arrows[id];
      seats_[arrow.from].out += weight_of(arrow);
      seats_[arrow.to].in += weight_of(arrow);
      seats_[arrow.from].arrows.push_back(&arrow);
      seats_[arrow.to].arrows.push_back(&arrow);
    }
  }

  void seat(std::vector<std::uint32_t> waiting) {
    std::size_t front = 0;
    std::size_t back = waiting.size();
    while (!waiting.empty()) {
      const auto next = std::ranges::max_element(waiting, {}, [&](std::uint32_t node) {
        const Seat& own = seats_[node];
        return std::pair(own.in == 0 || own.out == 0, own.out - own.in);
      });
      Seat& taken = seats_[*next];
      taken.place = taken.out == 0 ? --back : front++;
      for (const Arrow* arrow : taken.arrows) {
        (arrow->from == *next ? seats_[arrow->to].in : seats_[arrow->from].out) -=
            weight_of(*arrow);
      }
      waiting.erase(next);
    }
  }

  [[nodiscard]] bool points_back(const Arrow& arrow) const {
    return seats_[arrow.from].place > seats_[arrow.to].place;
  }

 private:
  struct Seat {
    int in = 0;  // the weight of its arrows to and from the nodes that still wait
    int out = 0;
    std::size_t place = 0;
    std::vector<const Arrow*> arrows;
  };

  std::vector<Seat> seats_;
};

}  // namespace

std::vector<std::uint32_t> shortest_way(const std::vector<std::vector<std::uint32_t>>& successors,
                                        std::uint32_t from, std::uint32_t to) {
  std::vector<std::uint32_t> before(successors.size(), kNone);
  std::vector<std::uint32_t> queue{from};
  before[from] = from;
  for (std::size_t next = 0; next < queue.size() && before[to] == kNone; ++next) {
    for (const std::uint32_t node : successors[queue[next]]) {
      if (before[node] != kNone) continue;
      before[node] = queue[next];
      queue.push_back(node);
    }
  }
  if (before[to] == kNone) return {};
  std::vector<std::uint32_t> way{to};
  while (way.back() != from) way.push_back(before[way.back()]);
  std::reverse(way.begin(), way.end());
  return way;
}

std::vector<Cycle> find_cycles(const ImportMap& map) {
  std::vector<std::vector<std::uint32_t>> successors(map.nodes.size());
  for (const Arrow& arrow : map.arrows) {
    if (arrow.kind != ImportKind::kTyping) successors[arrow.from].push_back(arrow.to);
  }
  const std::vector<std::uint32_t> numbers = components(successors);
  std::vector<Cycle> cycles(map.nodes.size());
  for (std::uint32_t i = 0; i < map.nodes.size(); ++i) cycles[numbers[i]].nodes.push_back(i);
  std::vector<std::uint32_t> inner;
  for (std::uint32_t id = 0; id < map.arrows.size(); ++id) {
    const Arrow& arrow = map.arrows[id];
    if (arrow.kind != ImportKind::kTyping && numbers[arrow.from] == numbers[arrow.to])
      inner.push_back(id);
  }
  Line line(map, inner);
  for (const Cycle& cycle : cycles) line.seat(cycle.nodes);

  // Keep each that makes no loop, the surest first, so that a lazy import takes the blame.
  std::ranges::stable_sort(inner, {}, [&](std::uint32_t id) {
    return std::pair(map.arrows[id].kind, line.points_back(map.arrows[id]));
  });
  successors.assign(map.nodes.size(), {});
  for (const std::uint32_t id : inner) {
    const Arrow& arrow = map.arrows[id];
    std::vector<std::uint32_t> loop;
    if (arrow.kind != ImportKind::kTop || line.points_back(arrow))
      loop = shortest_way(successors, arrow.to, arrow.from);
    if (loop.empty()) {
      successors[arrow.from].push_back(arrow.to);
    } else {
      cycles[numbers[arrow.from]].closed_by.push_back({id, std::move(loop)});
    }
  }
  std::erase_if(cycles, [](const Cycle& cycle) { return cycle.nodes.size() < 2; });
  std::sort(cycles.begin(), cycles.end(), [](const Cycle& left, const Cycle& right) {
    return std::pair(right.nodes.size(), left.nodes[0]) <
           std::pair(left.nodes.size(), right.nodes[0]);
  });
  return cycles;
}

}  // namespace gk
