#pragma once

#include <vector>

#include "audit/liveness.hpp"
#include "impact/analysis.hpp"

namespace gk {

// The fixtures in test code that no test can request, by id.
std::vector<SymbolId> unused_fixtures(const Analysis& analysis, const Liveness& graph);

}  // namespace gk
