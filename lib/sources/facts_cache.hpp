// Facts from the cache, or else parsed, on all cores. They last as long as the workspace.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "facts/facts.hpp"
#include "project/workspace.hpp"

namespace gk {

inline bool is_python(std::string_view path) { return path.ends_with(".py"); }

std::vector<Facts> load_facts(Workspace& workspace, std::span<const SnapshotFile* const> files);

// Of the Python sources that the `old` fields of `file` records name; empty where one is gone.
std::vector<std::optional<Facts>> load_old_facts(Workspace& workspace,
                                                 const std::vector<std::string>& versions);

}  // namespace gk
