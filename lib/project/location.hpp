// Where a project is. All paths are absolute.
#pragma once

#include <string>

namespace gk {

struct Location {
  std::string cwd;
  std::string top;
  std::string cache;
  bool in_git = false;
  std::string git_problem;  // why not
};

}  // namespace gk
