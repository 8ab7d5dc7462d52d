// Modules and symbols by the share of tests that a change to them selects.
#pragma once

#include <vector>

#include "diagram/records.hpp"
#include "impact/analysis.hpp"

namespace gk {

struct Hubs {
  std::size_t known_tests = 0;
  std::vector<record::Hub> modules;  // each list with the most tests first
  std::vector<record::Hub> symbols;
};

// Those inside `focus`; with none, all but test code. The first `top` of each; with 0, all.
Hubs rank_hubs(const Analysis& analysis, const std::vector<ModuleId>& focus, std::size_t top);

}  // namespace gk
