// The commit that a change is measured from.
#pragma once

#include <string>

namespace gk::git {

struct Base {
  std::string name;    // as people know it: "origin/main"
  std::string commit;  // "" if there is none to use, and then the last two say why and what to do
  bool is_head = false;
  std::string problem;
  std::string hint;
};

// Where HEAD forked from `ref`. Throws if a repository with all its history has no such commit.
Base fork_point(const std::string& top, const std::string& ref);

// Where HEAD forked from the remote's default branch, or else from a local main or master.
Base default_fork_point(const std::string& top);

Base parent_of_head(const std::string& top);

}  // namespace gk::git
