#include "git/work_tree.hpp"

#include "base/text.hpp"
#include "git/git.hpp"

namespace gk::git {
namespace {

// "TAG MODE ID STAGE<tab>PATH". The tag is S for skip-worktree, lower case for assume-unchanged.
void add_tracked(WorkTree& tree, std::string_view line) {
  const auto [fields, path] = cut(line, '\t');
  const auto [tag, rest] = cut(fields, ' ');
  const auto [mode, id_and_stage] = cut(rest, ' ');
  if (!tree.tracked.empty() && tree.tracked.back() == path) return;  // a side of a conflict
  const Kind kind = kind_of_mode(mode);
  if (kind == Kind::kSubmodule) {
    tree.submodules.emplace_back(path);
  } else {
    tree.tracked.emplace_back(path);
  }
  if (kind == Kind::kLink) tree.links.emplace_back(path);
  if (tag != "H" && tag != "M") {
    tree.hidden.push_back({std::string(path),
                           {kind, std::string(cut(id_and_stage, ' ').first)},
                           tag == "S" || tag == "s"});
  }
}

}  // namespace

Kind kind_of_mode(std::string_view octal) {
  if (octal == "000000") return Kind::kAbsent;
  if (octal == "120000") return Kind::kLink;
  if (octal == "160000") return Kind::kSubmodule;
  return octal == "100755" ? Kind::kExecutable : Kind::kFile;
}

WorkTree list_work_tree(const std::string& top, std::span<const std::string_view> left_out) {
  std::vector<std::string> others{"ls-files", "-z", "--others", "--exclude-standard"};
  for (const std::string_view name : left_out) others.push_back(concat("--exclude=", name));
  auto outcomes =
      run_side_by_side({command(top, others), command(top, {"ls-files", "-z", "--stage", "-v"})});
  const std::string untracked = checked(std::move(outcomes[0]));
  const std::string tracked = checked(std::move(outcomes[1]));

  WorkTree tree;
  for (const auto line : split(tracked, '\0')) add_tracked(tree, line);
  for (const auto path : split(untracked, '\0')) tree.untracked.emplace_back(path);
  return tree;
}

}  // namespace gk::git
