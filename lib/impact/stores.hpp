// A store is a function whose result may outlive a test: a cache, a memo, a writer of a global.
// A later test reads what an earlier one computed, and never enters the code that computed it.
//
// So a test that reaches a store inherits the functions that are statically behind it AND were
// entered by some test that entered it. Unmasking all that is behind it would undo the gain.
#pragma once

#include <vector>

#include "rules/wiring.hpp"
#include "state/ledger.hpp"

namespace gk {

// `symbols` has one for each of the ledger's functions. Call before bodies are wired.
void wire_stores(Wiring& wiring, const Ledger& ledger, const std::vector<SymbolId>& symbols);

}  // namespace gk
