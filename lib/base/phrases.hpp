// Pieces of sentences that reports share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace gk {

// "1 test", "2 tests"
inline std::string counted(std::size_t number, std::string_view noun) {
  return concat(std::to_string(number), " ", noun, number == 1 ? "" : "s");
}

// "shop/cart.py:12"; for line 0, the file alone.
inline std::string file_and_line(const std::string& file, std::uint32_t line) {
  return line == 0 ? file : concat(file, ":", std::to_string(line));
}

// "a, b, c and 4 more"
inline std::string first_few(const std::vector<std::string>& names, std::size_t most = 3) {
  const auto shown = std::span(names).first(std::min(most, names.size()));
  const std::size_t more = names.size() - shown.size();
  return concat(join(shown, ", "), more == 0 ? "" : concat(" and ", std::to_string(more), " more"));
}

}  // namespace gk
