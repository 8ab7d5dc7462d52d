// A memo is a function that may skip work because of what an earlier call stored:
//
//   if self._table is None:        a guard that reads a place,
//       self._table = build()      some work that it can skip, and a store to that place
#pragma once

#include "facts/builder.hpp"
#include "facts/tree.hpp"

namespace gk {

// To the definition last added: Def::kMemo, and uses of the kinds that facts.hpp lists for memos.
void add_memos(const Tree& tree, const Node& function, FactsBuilder& out);

}  // namespace gk
