// Foundations first. A test file's place goes by the least foundational module that it reaches,
// then by how many symbols it reaches. Both can only grow with what is reached, so a file that
// reaches a subset of another's goes first, even where all modules are one cycle.
#pragma once

#include <vector>

#include "impact/analysis.hpp"
#include "impact/catalog.hpp"
#include "reach/flow.hpp"

namespace gk {

void place_files(const Analysis& analysis, const Flow& flow, const std::vector<bool>& wanted,
                 Catalog& catalog);

}  // namespace gk
