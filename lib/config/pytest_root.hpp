// pytest's search for its rootdir and its one configuration file, as version 9 does it.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "config/document.hpp"

namespace gk {

// In the order that they are tried in each folder.
inline constexpr std::array<std::string_view, 7> kPytestConfigNames{
    "pytest.toml",    ".pytest.toml", "pytest.ini", ".pytest.ini",
    "pyproject.toml", "tox.ini",      "setup.cfg"};

struct PytestRoot {
  std::string folder;  // absolute
  std::string file;    // absolute, or ""
  ConfigValue section;
  std::vector<std::string> arguments;  // PYTEST_ADDOPTS, then those given
};

// Throws if a file on the way is malformed, or -c or --rootdir names nothing.
PytestRoot find_pytest_root(const std::string& cwd, const std::vector<std::string>& arguments);

}  // namespace gk
