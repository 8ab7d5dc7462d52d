// The files that differ from a base commit, as records.
#pragma once

#include <optional>
#include <string>

#include "project/workspace.hpp"
#include "stream/stream.hpp"

namespace gk {

// Takes the workspace's snapshot, names the base in `begin`, and adds a `file` record for each
// difference. Where git cannot tell what changed, it adds a verdict instead of staying silent.
void add_files_since_base(Workspace& workspace, const std::optional<std::string>& ref,
                          Stream& stream);

}  // namespace gk
