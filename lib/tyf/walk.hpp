// A breadth-first walk from the changed symbols to whatever refers to them, a level to a question.
//
// Each reference becomes an edge of the one graph. The edges that the source does not draw stay:
// fixtures, dunders, overrides, registries, strings, and whatever the change deleted.
#pragma once

#include <optional>
#include <vector>

#include "rules/wiring.hpp"
#include "stream/records.hpp"
#include "tyf/references.hpp"

namespace gk {

// A verdict if the walk could not be finished.
std::optional<record::Verdict> wire_referrers(Wiring& wiring, ReferenceSource& source,
                                              const std::vector<SymbolId>& changed);

}  // namespace gk
