// A map that is small enough to read, and what was left out to make it so.
#pragma once

#include <string>
#include <vector>

#include "diagram/import_map.hpp"

namespace gk {

struct Picture {
  ImportMap map;
  std::vector<bool> closes_cycle;  // by arrow
  std::vector<std::string> caption;

  // With `max_nodes` 0, all of the map.
  static Picture of(ImportMap map, const Wiring& wiring, std::size_t max_nodes);
};

}  // namespace gk
