#include "project/pytest_command.hpp"

#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "project/workspace.hpp"

namespace gk {
namespace {

PytestCommand named_by(std::string_view source, std::vector<std::string> argv,
                       const std::string& folder) {
  std::string& program = argv.front();
  if (contains(program, '/')) program = resolve_path(folder, program);
  if (auto found = find_program(program)) {
    program = std::move(*found);
    return {argv};
  }
  return {argv, concat(source, " names '", program, "', which is not an executable"),
          "GERENUK_PYTEST takes one program, and pytest-command a list such as [\"uv\", \"run\", "
          "\"pytest\"]"};
}

}  // namespace

PytestCommand find_pytest(const Workspace& workspace) {
  const std::string root = workspace.root_folder();
  if (const std::string program = environment("GERENUK_PYTEST"); !program.empty()) {
    return named_by("GERENUK_PYTEST", {program}, workspace.location().cwd);
  }
  if (const auto& argv = workspace.settings().pytest_command; !argv.empty()) {
    return named_by("pytest-command", argv, root);
  }
  for (const std::string& prefix : {environment("VIRTUAL_ENV"), environment("CONDA_PREFIX"),
                                    root + "/.venv", workspace.top() + "/.venv"}) {
    if (prefix.empty()) continue;
    if (auto found = find_program(prefix + "/bin/pytest")) return {{*found}};
  }
  if (auto found = find_program("pytest")) return {{*found}};
  return {{"pytest"},
          "pytest is not in the active environment, in .venv or on PATH",
          "activate the project's environment, or name its pytest in GERENUK_PYTEST"};
}

}  // namespace gk
