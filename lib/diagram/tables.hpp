// The answers of gk-graph as text for people.
#pragma once

#include <string>
#include <vector>

#include "diagram/hubs.hpp"
#include "diagram/import_map.hpp"
#include "stream/terminal.hpp"

namespace gk {

std::string table_of(const ImportMap& map, const Painter& paint);
std::string table_of(const std::vector<record::Cycle>& cycles, const Painter& paint);
std::string table_of(const Hubs& hubs, const Painter& paint);

}  // namespace gk
