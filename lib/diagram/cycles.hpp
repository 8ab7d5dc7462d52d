// The groups of modules that import each other, and a few imports whose removal would free them.
#pragma once

#include <cstdint>
#include <vector>

#include "diagram/import_map.hpp"

namespace gk {

struct ClosingImport {
  std::uint32_t arrow = 0;
  std::vector<std::uint32_t> loop;  // nodes, from the one imported back to the importer
};

struct Cycle {
  std::vector<std::uint32_t> nodes;
  // Without these there is no loop, and each alone would bring one back.
  std::vector<ClosingImport> closed_by;
};

// The largest first. An import for type checkers never runs, and so closes nothing.
std::vector<Cycle> find_cycles(const ImportMap& map);

// The nodes of a shortest way along `successors`; empty if there is none.
std::vector<std::uint32_t> shortest_way(const std::vector<std::vector<std::uint32_t>>& successors,
                                        std::uint32_t from, std::uint32_t to);

}  // namespace gk
