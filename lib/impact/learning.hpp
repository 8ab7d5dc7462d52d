// What tests were seen to do, as a mask and some extra edges in the one graph.
//
// For a test with a record, calling a function leads into its body only if the test entered it, and
// whatever it entered is reached. Signatures, constants, attributes, imports and new overrides
// still flow along the static edges. Nothing is masked for a test that started a process, nor what
// may have left something behind for the test (leftovers.hpp).
#pragma once

#include "impact/analysis.hpp"

namespace gk {

void wire_observed_files(Analysis& analysis, const Ledger& ledger);
// In place of wire_bodies.
void wire_observed_bodies(Analysis& analysis, const Ledger& ledger);

}  // namespace gk
