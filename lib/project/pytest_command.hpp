// Which pytest a run would start.
#pragma once

#include <string>
#include <vector>

namespace gk {

class Workspace;

struct PytestCommand {
  std::vector<std::string> argv;  // never empty
  std::string problem;            // why it cannot be started; "" if it can
  std::string hint;
};

// GERENUK_PYTEST, else `pytest-command`, else the active environment's, .venv's or PATH's pytest.
PytestCommand find_pytest(const Workspace& workspace);

}  // namespace gk
