// pytest's arguments, sorted by what they can change. Those that only shape the report, or stop or
// spread the run, are dropped. One that we do not know is taken to change outcomes.
#pragma once

#include <string>
#include <vector>

#include "stream/records.hpp"

namespace gk {

struct SortedArguments {
  std::vector<std::string> outcomes;  // may make a test pass or fail
  std::vector<std::string> filters;   // choose which tests run: -k, --deselect, paths
  bool deselects = false;             // a filter is an option, not only a path
};

// `cwd` is for @file arguments.
SortedArguments sort_arguments(const std::vector<std::string>& words, const std::string& cwd);

// Those of PYTEST_ADDOPTS and of the command line. The project's own `addopts` are not the user's.
SortedArguments users_arguments(const record::Begin& begin);

}  // namespace gk
