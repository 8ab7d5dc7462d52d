// An import that comes, goes or moves changes more than its name: it decides whether, and in what
// order, the effects of other modules happen.
#pragma once

#include <vector>

#include "impact/analysis.hpp"

namespace gk {

struct ImportChange {
  SymbolId binding = kNone;
  NodeId target = kNoNode;
  bool is_moved = false;
};

void wire_import_changes(Analysis& analysis, const std::vector<ImportChange>& changes);

}  // namespace gk
