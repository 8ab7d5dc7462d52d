#include "project/base_diff.hpp"

#include <future>

#include "base/process.hpp"
#include "git/base.hpp"
#include "git/diff.hpp"
#include "project/listing.hpp"

namespace gk {
namespace {

using git::Kind;

struct Comparison {
  git::Base base;
  git::Differences differences;
};

bool under_ci() {
  const std::string value = environment("CI");
  return !value.empty() && value != "0" && value != "false" && value != "False";
}

git::Differences differences_from(const git::Base& base, const std::string& top,
                                  const std::shared_future<Listing>& listing) {
  if (base.commit.empty()) return {};
  git::Differences suspected = git::suspected_differences(top, base.commit);
  return git::confirm_differences(top, std::move(suspected), listing.get().hidden,
                                  listing.get().untracked);
}

Comparison compare(const Workspace& workspace, const std::optional<std::string>& ref,
                   const std::shared_future<Listing>& listing) {
  const std::string& top = workspace.top();
  const std::string name = ref.value_or(workspace.settings().base);
  git::Base base = ref || !name.empty() ? git::fork_point(top, name) : git::default_fork_point(top);
  // On the default branch itself, the work to test may already be committed.
  const bool on_default_branch = base.is_head && !ref && name != "HEAD";
  if (on_default_branch && under_ci()) {
    return {{.name = base.name,
             .problem = concat("this is CI, and HEAD is already on ", base.name),
             .hint = "pass --base with the last commit that passed"}};
  }
  git::Differences differences = differences_from(base, top, listing);
  const auto is_untracked = [](const auto& entry) { return entry.second.untracked; };
  if (on_default_branch && std::ranges::all_of(differences, is_untracked)) {
    base = git::parent_of_head(top);
    differences = differences_from(base, top, listing);
  }
  return {std::move(base), std::move(differences)};
}

// Twice, for a link to a file in a folder that another link leads to.
void add_aliases(const Listing& listing, git::Differences& differences) {
  for (int round = 0; round < 2 && !listing.links.empty(); ++round) {
    std::vector<std::string> paths;
    for (const auto& [path, difference] : differences) paths.push_back(path);
    for (const auto& [alias, path] : listing.aliases(paths)) {
      differences.try_emplace(alias, differences[path]);
    }
  }
}

// A new link to a folder brings every file below it.
void add_files_behind_new_links(const Listing& listing, git::Differences& differences) {
  for (const Listing::Link& link : listing.links) {
    const auto found = differences.find(link.path);
    if (found == differences.end() || found->second.before.kind != Kind::kAbsent) continue;
    for (auto at = std::ranges::lower_bound(listing.files, link.path + "/");
         at != listing.files.end() && is_within(*at, link.path); ++at) {
      differences.try_emplace(*at, git::Difference{.after = {Kind::kFile}});
    }
  }
}

record::File file_record(std::string path, const git::Difference& difference) {
  const Kind before = difference.before.kind;
  const Kind after = difference.after.kind;
  record::File file{std::move(path), "modified"};
  if (before == Kind::kAbsent) file.status = "added";
  if (after == Kind::kAbsent) file.status = "deleted";
  if (git::is_regular(before)) file.old = "git:" + difference.before.id;
  file.mode_changed = git::is_regular(before) && git::is_regular(after) && before != after;
  return file;
}

// For these, the base does not hold the earlier content under that path.
std::optional<record::Verdict> verdict_on(const std::string& path,
                                          const git::Difference& difference) {
  constexpr const char* kHint = "add it to ignore-paths if no test depends on it";
  const Kind before = difference.before.kind;
  const Kind after = difference.after.kind;
  if (before == Kind::kSubmodule || after == Kind::kSubmodule) {
    return record::Verdict{"submodule_changed", path, concat("the submodule ", path, " changed"),
                           kHint};
  }
  if (before == Kind::kLink) {
    return record::Verdict{"symlink_changed", path, concat("the symlink ", path, " changed"),
                           kHint};
  }
  return std::nullopt;
}

}  // namespace

void add_files_since_base(Workspace& workspace, const std::optional<std::string>& ref,
                          Stream& stream) {
  const Location& location = workspace.location();
  if (!location.in_git) {
    stream.add(record::Verdict{"no_base", "", location.git_problem,
                               "--changed needs no git: it compares with the last passing run"});
    return;
  }
  // Listing, hashing and comparing each wait on the disk or on git, so they overlap.
  const auto listing = std::async(Listing::of, location).share();
  auto snapshot = std::async([&workspace, listing] { workspace.take_snapshot(listing.get()); });
  auto [base, differences] = compare(workspace, ref, listing);
  snapshot.get();

  record::Begin begin = stream.begin();
  begin.base = base.name;
  begin.commit = base.commit;
  stream.set_begin(std::move(begin));
  if (base.commit.empty()) stream.add(record::Verdict{"no_base", "", base.problem, base.hint});

  add_files_behind_new_links(listing.get(), differences);
  add_aliases(listing.get(), differences);
  for (const auto& [path, difference] : differences) {
    const record::File file = file_record(workspace.to_record_path(path), difference);
    stream.add(file);
    const auto verdict = verdict_on(file.path, difference);
    if (verdict && !workspace.settings().ignores(path)) stream.add(*verdict);
  }
}

}  // namespace gk
