// The plugin and its plans as files. Both are named by their content, so runs never collide.
#pragma once

#include <optional>
#include <string>

#include "plan/plan.hpp"

namespace gk {

inline constexpr const char* kPluginModule = "gerenuk_plugin";

// Returns the folder to put on PYTHONPATH, which holds nothing else. Empty if it cannot be written.
std::optional<std::string> install_plugin(const std::string& cache_folder);

// Returns the file. Empty if it cannot be written.
std::optional<std::string> write_plan(const std::string& cache_folder, const Plan& plan);

}  // namespace gk
