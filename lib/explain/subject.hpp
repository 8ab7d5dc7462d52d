// What a user's word means: some tests, or something that tests may reach.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "impact/analysis.hpp"

namespace gk {

struct Subject {
  std::vector<std::uint32_t> tests;      // indexes into the suite
  std::vector<std::uint32_t> files;      // the test files that are meant as a whole
  std::optional<record::Change> symbol;  // or else a bare change of a symbol, module or data file
};

// A path may start at the current folder or at the root. Throws on an unknown or ambiguous word.
Subject find_subject(const Analysis& analysis, std::string_view word);

}  // namespace gk
