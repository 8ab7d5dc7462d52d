#pragma once

#include "diagram/import_map.hpp"

namespace gk {

// The same map in about `max_nodes` nodes, where one may stand for a package, or for the rest of
// one. The focus is opened first, and then the largest packages, while they fit.
ImportMap fold_packages(const ImportMap& map, const Wiring& wiring, std::size_t max_nodes);

}  // namespace gk
