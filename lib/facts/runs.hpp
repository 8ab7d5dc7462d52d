#pragma once

#include <string_view>

namespace gk {

inline constexpr std::size_t kMaxWordBytes = 200;

// Calls `visit(run, offset)` on each run of the characters that `is_part` takes, if it is short
// enough to be a word.
template <class IsPart, class Visit>
void for_each_run(std::string_view text, const IsPart& is_part, const Visit& visit) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t start = at;
    while (at < text.size() && is_part(text[at])) ++at;
    if (at > start && at - start <= kMaxWordBytes) visit(text.substr(start, at - start), start);
  }
}

}  // namespace gk
