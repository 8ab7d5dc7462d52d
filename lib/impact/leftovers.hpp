// Code that ran before a test may have left something that the test uses: an import, or an earlier
// test that filled a store. Each such source lifts the mask from the functions that were seen to
// run for it, but only for the tests that reach the source, and only where static edges lead.
#pragma once

#include <vector>

#include "impact/analysis.hpp"

namespace gk {

// Reached by the tests that have this record.
NodeId observation_node(Wiring& wiring, const Ledger& ledger, const Observation& observation);
// Reached by the tests that may find a store filled. `function` is an index into the ledger's.
NodeId stored_node(Wiring& wiring, std::uint32_t function);

// `symbols` has one for each of the ledger's functions.
void wire_leftovers(Analysis& analysis, const Ledger& ledger, const std::vector<SymbolId>& symbols);

}  // namespace gk
