// A selection as arguments for a pytest that runs without our plugin.
#pragma once

#include <string>

#include "plan/selection.hpp"
#include "project/workspace.hpp"

namespace gk {

// One a line, relative to the folder where pytest starts. No two overlap, and a file stands in for
// ids that pytest might refuse. The whole suite is never a blank.
std::string safe_ids(const Workspace& workspace, const Selection& selection);

}  // namespace gk
