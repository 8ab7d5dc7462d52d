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
  const std::vector<std::string_view>& names = program.names();
  for (NameId id = 0; id < names.size(); ++id) {
    const std::string_view name = names[id];
    // One letter at each end turns away nearly all, with no call to memcmp.
    if (!prefix.empty() && !name.starts_with(prefix.front())) continue;
    if (!suffix.empty() && !name.ends_with(suffix.back())) continue;
    if (name.starts_with(prefix) && name.ends_with(suffix) && glob_match(pattern, name)) visit(id);
  }
}

}  // namespace gk
