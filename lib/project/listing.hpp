// Which files make up a project. Paths are relative to the top.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "git/work_tree.hpp"
#include "project/location.hpp"

namespace gk {

struct Listing {
  struct Link {
    std::string path;
    std::string target;  // in the repository
  };

  std::vector<std::string> files;      // sorted; with submodules' files, and paths through links
  std::vector<std::string> untracked;  // among them; with nested repositories' files
  std::vector<git::HiddenFile> hidden;
  std::vector<Link> links;

  // Tracked files, and untracked ones that git does not ignore; outside git, all files. Untracked
  // environments and tools' caches are left out.
  static Listing of(const Location& location);

  // For each of the `sorted` paths that a symlink also leads to: the path through it, and its own.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> aliases(
      const std::vector<std::string>& sorted) const;
};

}  // namespace gk
