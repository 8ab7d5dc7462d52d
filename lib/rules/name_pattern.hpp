#pragma once

#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "link/program.hpp"

namespace gk {

// Calls `visit(id)` for each of the program's names that fits "visit_*" or the like.
template <class Visit>
void for_each_name_fitting(const Program& program, std::string_view pattern, const Visit& visit) {
  const std::string_view prefix = cut(pattern, '*').first;
  const std::string_view suffix = last_part(pattern, '*');
  const auto& ends = program.name_ends();
  for (NameId id = 0; id < ends.size(); ++id) {
    if (!prefix.empty() && ends[id].first != prefix.front()) continue;
    if (!suffix.empty() && ends[id].second != suffix.back()) continue;
    const std::string_view name = program.names()[id];
    if (name.starts_with(prefix) && name.ends_with(suffix) && glob_match(pattern, name)) visit(id);
  }
}

}  // namespace gk
