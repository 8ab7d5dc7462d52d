// Moves a journal's recordings into the state's own tables.
#pragma once

#include <vector>

#include "state/journal.hpp"
#include "state/state.hpp"

namespace gk {

// Each entry of `passed` gets the union of what every process saw it do. The traces of other tests
// are kept with no owner, since they too may have filled a cache.
void add_traces(const Journal& journal, const std::vector<Entry*>& passed, State& state);

}  // namespace gk
