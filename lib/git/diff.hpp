// How a work tree differs from a commit, found without refreshing the index.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "git/work_tree.hpp"

namespace gk::git {

struct Difference {
  Version before;
  Version after;
  bool untracked = false;
};

using Differences = std::map<std::string, Difference>;  // by path

// What the index and its stat data suggest: some are merely touched, and some changes are missing.
Differences suspected_differences(const std::string& top, const std::string& commit);

// Adds the files that git did not look at, and drops those whose content and mode are as before.
Differences confirm_differences(const std::string& top, Differences suspected,
                                const std::vector<HiddenFile>& hidden,
                                const std::vector<std::string>& untracked);

}  // namespace gk::git
