#pragma once

#include <vector>

#include "explain/explanation.hpp"
#include "impact/affected.hpp"

namespace gk {

// A route as steps that a person can check. The first is `test`, unless that is kNone, and the last
// is the change.
std::vector<Step> chain_of(const Analysis& analysis, const Affected& affected, const Route& route,
                           SymbolId test);

}  // namespace gk
