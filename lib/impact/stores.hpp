// A store is a function whose result may outlive a test: a cache, a memo, a writer of a global.
// A later test reads what an earlier one computed, and never enters the code that computed it.
#pragma once

#include <cstdint>
#include <map>

#include "rules/wiring.hpp"

namespace gk {

struct Store {
  // A cache that hits is never entered, while a hand-written memo always is.
  bool is_entered = false;
  // It keeps its result on `self`, so the result lasts only as long as that object.
  bool is_per_object = false;
  // A cache holds what a decorator of the project's makes of its result, which no record shows.
  bool is_wrapped = false;
  // What a later test may skip.
  std::uint32_t first_line = 0;
  std::uint32_t last_line = UINT32_MAX;
};

using Stores = std::map<SymbolId, Store>;

Stores find_stores(Wiring& wiring);

}  // namespace gk
