// What the project's packaging files (pyproject.toml, setup.cfg, tox.ini, pytest's own) declare.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gk {

struct EntryPoint {
  std::string group;  // "console_scripts" for [project.scripts], gui-scripts and poetry's scripts
  std::string name;
  std::string target;  // "pkg.cli:main" or "pkg.plugin", without extras
};

// Whether files of this name hold build or pytest configuration that we can read.
bool is_config_file(std::string_view path);

// A pyproject.toml or setup.cfg.
bool may_have_entry_points(std::string_view path);
// None if the file is malformed, or of another kind.
std::vector<EntryPoint> entry_points(std::string_view path, std::string_view content);

// A canonical form of the parts of a configuration file that can change a test's outcome:
// all but comments, layout, descriptive metadata and the tables of known linters, formatters,
// type checkers and release tools. Empty optional: malformed.
std::optional<std::string> test_relevant_part(std::string_view path, std::string_view content);

}  // namespace gk
