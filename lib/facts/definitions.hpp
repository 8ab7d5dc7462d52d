#pragma once

#include "facts/builder.hpp"
#include "facts/tree.hpp"

namespace gk {

// Splits a module into definitions: one for each name that a module or class body binds, and one
// for each other statement in them.
void add_definitions(const Tree& tree, FactsBuilder& out);

}  // namespace gk
