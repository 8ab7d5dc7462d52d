// The command that starts pytest. We add no path or id of our own to the user's arguments, so
// pytest finds its configuration and its tests just as in a plain run.
#pragma once

#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "plan/selection.hpp"
#include "project/workspace.hpp"

namespace gk {

struct Launch {
  std::vector<std::string> argv;  // empty if nothing is to start
  std::vector<std::string> env;   // "NAME=value"
  std::vector<std::string> warnings;

  // One simple command for sh's `eval`, free of git's hook variables; `true` if nothing starts.
  [[nodiscard]] std::string shell_command() const;
};

Plan make_plan(const Workspace& workspace, const Stream& stream, const Selection& selection);

// Writes the plugin and the plan. Where the plugin cannot load, --ignore stands in for it.
Launch prepare_launch(const Workspace& workspace, const record::Begin& begin,
                      std::vector<std::string> pytest, const Plan& plan);

}  // namespace gk
