// The graph of an earlier run, brought up to date.
//
// It is kept under a key of all that the rules may read, less the functions' inner uses. Where
// those differ, that function's edges are made anew and put in place of the old ones. The result
// is, lines aside, the very graph that wiring everything would give, so no answer depends on the
// cache. Where that cannot be shown, the kept graph is not used.
#pragma once

#include <optional>

#include "base/hash.hpp"
#include "store/sealed.hpp"

namespace gk {

class Analysis;

class KeptGraph {
 public:
  explicit KeptGraph(Analysis& analysis) : analysis_(analysis) {}

  // In place of Analysis::wire_project. If it returns false, it has changed nothing.
  bool restore();
  // After that, with the analysis's own graph, which must be sorted.
  void replace();

 private:
  bool restore_by_key();

  Analysis& analysis_;
  Digest key_;
  std::optional<Sealed> file_;  // a restored suite points into it
};

}  // namespace gk
