#include "git/base.hpp"

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "git/git.hpp"

namespace gk::git {
namespace {

constexpr const char* kNameABase = "name a branch or commit with --base, or use --changed";
constexpr const char* kFetchMore =
    "fetch more history: 'git fetch --unshallow', or fetch-depth: 0 in GitHub Actions";

// The first that exists is the default branch.
constexpr std::array kDefaultBranches{
    "refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master",
    "refs/remotes/*/HEAD",      "refs/heads/main",          "refs/heads/master"};

Command verify(const std::string& top, const std::string& ref) {
  return command(top, {"rev-parse", "--quiet", "--verify", ref + "^{commit}"});
}

bool is_shallow(const std::string& top) {
  return run_command(command(top, {"rev-parse", "--is-shallow-repository"})).output == "true\n";
}

// A missing history explains more than `problem` does.
Base no_base(const std::string& top, const std::string& name, const std::string& problem) {
  if (!run_command(verify(top, "HEAD")).ok()) {
    return {.name = name,
            .problem = "the repository has no commit yet",
            .hint = "make a first commit, or use --changed"};
  }
  if (is_shallow(top)) {
    return {.name = name, .problem = problem + " in this shallow clone", .hint = kFetchMore};
  }
  return {.name = name, .problem = problem, .hint = kNameABase};
}

std::string short_name(std::string_view ref) {
  return std::string(cut(cut(ref, '/').second, '/').second);
}

Error unknown_ref(const std::string& top, const std::string& ref) {
  const std::string listed =
      run_command(command(top, {"for-each-ref", "--format=%(refname:short)"})).output;
  const std::string guess = did_you_mean(ref, split(listed, '\n'));
  return Error(concat("the base '", ref, "' is not a branch, tag or commit of this repository"),
               guess.empty() ? "'git branch --all' lists the branches" : guess);
}

Base fork_point_named(const std::string& top, const std::string& ref, const std::string& name) {
  if (ref.empty() || ref.starts_with('-')) throw unknown_ref(top, ref);
  const auto outcomes =
      run_side_by_side({command(top, {"merge-base", "HEAD", ref}), verify(top, "HEAD")});
  const Outcome& fork = outcomes[0];
  const Outcome& head = outcomes[1];
  if (fork.ok()) return {name, std::string(trim(fork.output)), fork.output == head.output};
  if (run_command(verify(top, ref)).ok()) {
    return no_base(top, name, concat("HEAD shares no history with ", name));
  }
  if (head.ok() && !is_shallow(top)) throw unknown_ref(top, ref);
  return no_base(top, name, concat("there is no ", name));
}

}  // namespace

Base fork_point(const std::string& top, const std::string& ref) {
  return fork_point_named(top, ref, ref);
}

Base default_fork_point(const std::string& top) {
  std::vector<std::string> arguments{"for-each-ref", "--format=%(refname) %(symref)"};
  arguments.insert(arguments.end(), kDefaultBranches.begin(), kDefaultBranches.end());
  const std::string listed = checked(run_command(command(top, arguments)));
  for (const char* pattern : kDefaultBranches) {
    for (const auto line : split(listed, '\n')) {
      const auto [ref, target] = cut(line, ' ');
      if (!glob_match(pattern, ref)) continue;
      return fork_point_named(top, std::string(ref), short_name(target.empty() ? ref : target));
    }
  }
  return no_base(top, "", "there is no default branch (origin/HEAD, main or master)");
}

Base parent_of_head(const std::string& top) {
  const Outcome parent = run_command(verify(top, "HEAD~1"));
  if (parent.ok()) return {"HEAD~1", std::string(trim(parent.output))};
  return no_base(top, "HEAD~1", "no tracked file is modified, and HEAD has no parent");
}

}  // namespace gk::git
