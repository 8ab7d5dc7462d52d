// Starting git: read-only, and deaf to the variables of a hook that we may be running in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/process.hpp"

namespace gk::git {

// The variables by which a hook's git is tied to one repository and index.
const std::vector<std::string>& location_variables();

Command command(const std::string& folder, const std::vector<std::string>& arguments,
                std::string input = "");

// The output of a command that must succeed.
std::string checked(Outcome outcome);

struct Repository {
  std::string top;    // absolute; "" if there is no work tree, and then `problem` says why
  std::string cache;  // our private folder for this work tree, absolute
  std::string problem;
};

Repository find_repository(const std::string& folder);

// The blobs with these ids, in one call.
std::vector<std::optional<std::string>> read_blobs(const std::string& top,
                                                   const std::vector<std::string>& ids);

}  // namespace gk::git
