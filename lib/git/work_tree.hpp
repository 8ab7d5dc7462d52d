// The files that git sees in a work tree. Paths are relative to its top.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gk::git {

enum class Kind : std::uint8_t { kAbsent, kFile, kExecutable, kLink, kSubmodule };

constexpr bool is_regular(Kind kind) { return kind == Kind::kFile || kind == Kind::kExecutable; }

Kind kind_of_mode(std::string_view octal);

struct Version {
  Kind kind = Kind::kAbsent;
  std::string id;  // "" where git has not read the file
};

// A tracked file that git was told not to look at.
struct HiddenFile {
  std::string path;
  Version indexed;
  bool may_be_absent = false;  // skip-worktree, as outside a sparse checkout
};

struct WorkTree {
  std::vector<std::string> tracked;  // sorted; some may be gone from the disk
  std::vector<std::string> links;    // among the tracked
  std::vector<std::string> submodules;
  std::vector<HiddenFile> hidden;
  std::vector<std::string> untracked;  // not ignored; a nested repository is "folder/"
};

// Untracked files and folders with a name among `left_out` (globs) are not listed.
WorkTree list_work_tree(const std::string& top, std::span<const std::string_view> left_out);

}  // namespace gk::git
