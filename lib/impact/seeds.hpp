// From `change` records to targets in the graph: a node for each, which all that it alters leads
// to.
#pragma once

#include <vector>

#include "impact/analysis.hpp"

namespace gk {

struct Seed {
  record::Change change;  // for a Python file read as text, one of kind "source"
  NodeId target = kNoNode;
  ModuleId module = kNone;
  FileNodes::Id file = kNone;
};

// The targets are consecutive nodes. Throws on a symbol that the project does not have.
std::vector<Seed> plant_seeds(Analysis& analysis, const Stream& stream);

// The symbols that a user's "pkg.mod:Class.name" may mean. With no colon, a module's own.
std::vector<SymbolId> symbols_called(const Analysis& analysis, std::string_view symbol,
                                     std::string_view file);

}  // namespace gk
