#include "project/listing.hpp"

#include <array>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

using Paths = std::vector<std::string>;

constexpr std::size_t kMaxFilesOutsideGit = 200'000;

// What tools leave behind, by name.
constexpr auto kLitter = std::to_array<std::string_view>(
    {"*.egg-info",    ".DS_Store",     ".coverage",   ".coverage.*",        ".eggs",
     ".git",          ".hg",           ".hypothesis", ".ipynb_checkpoints", ".mypy_cache",
     ".nox",          ".pytest_cache", ".ruff_cache", ".rut_cache",         ".svn",
     ".testmondata*", ".tox",          ".venv",       "__pycache__",        "node_modules"});

// `python -m venv .` puts these beside the project's own files.
constexpr auto kEnvironmentParts =
    std::to_array<std::string_view>({".gitignore", ".lock", "CACHEDIR.TAG", "bin", "etc", "include",
                                     "lib", "lib64", "man", "pyvenv.cfg", "share"});

// The parts of the environment that `path` marks, if it marks one.
Paths environment_marked_by(std::string_view path) {
  Paths parts;
  if (base_name(path) == "pyvenv.cfg") {
    for (const auto part : kEnvironmentParts) parts.push_back(join_path(folder_of(path), part));
  } else if (path.ends_with("/conda-meta/history")) {
    parts.emplace_back(folder_of(folder_of(path)));
  }
  return parts;
}

void drop_within(Paths& paths, const Paths& folders) {
  std::erase_if(paths, [&](const std::string& path) {
    return std::ranges::any_of(folders,
                               [&](const auto& folder) { return is_within(path, folder); });
  });
}

void drop_environments(Paths& paths) {
  Paths parts;
  for (const std::string& path : paths) {
    for (std::string& part : environment_marked_by(path)) parts.push_back(std::move(part));
  }
  drop_within(paths, parts);
}

void walk(const std::string& top, const std::string& folder, Paths& found) {
  const Paths names = list_folder(join_path(top, folder));
  if (!folder.empty() && contains(names, "conda-meta")) return;
  const bool is_environment = contains(names, "pyvenv.cfg");
  for (const std::string& name : names) {
    const auto is_named = [&](std::string_view glob) { return glob_match(glob, name); };
    if (std::ranges::any_of(kLitter, is_named)) continue;
    if (is_environment && contains(kEnvironmentParts, name)) continue;
    std::string path = join_path(folder, name);
    if (link_status(join_path(top, path)).value_or(FileStatus()).is_folder()) {
      walk(top, path, found);
    } else {
      found.push_back(std::move(path));
    }
    if (found.size() > kMaxFilesOutsideGit) {
      throw Error(
          concat(top, " is not in git, and holds more than 200,000 files"),
          "run this in the project's own folder, with a pyproject.toml or pytest.ini there");
    }
  }
}

// Adds the repository at `folder` and those inside it to `whole`, all as tracked or all as not.
void add_inner_repository(const std::string& top, const std::string& folder, bool tracked,
                          git::WorkTree& whole);

git::WorkTree list_with_inner_repositories(const std::string& top) {
  git::WorkTree tree = git::list_work_tree(top, kLitter);
  drop_environments(tree.untracked);
  for (std::string& path : std::exchange(tree.untracked, {})) {
    if (path.ends_with('/')) {
      add_inner_repository(top, concat(folder_of(path)), false, tree);
    } else {
      tree.untracked.push_back(std::move(path));
    }
  }
  for (const std::string& path : tree.submodules) add_inner_repository(top, path, true, tree);
  return tree;
}

void add_inner_repository(const std::string& top, const std::string& folder, bool tracked,
                          git::WorkTree& whole) {
  if (!link_status(concat(top, "/", folder, "/.git"))) return;  // not checked out
  const git::WorkTree inner = list_with_inner_repositories(join_path(top, folder));
  for (const Paths* paths : {&inner.tracked, &inner.untracked}) {
    for (const std::string& path : *paths) {
      (tracked ? whole.tracked : whole.untracked).push_back(join_path(folder, path));
    }
  }
  for (const std::string& path : tracked ? inner.links : Paths()) {
    whole.links.push_back(join_path(folder, path));
  }
}

void drop_cache(const Location& location, git::WorkTree& tree) {
  const auto cache = path_within(location.top, location.cache);
  if (!cache) return;
  const auto is_inside = [&](const std::string& path) { return is_within(path, *cache); };
  if (cache->empty() || std::ranges::any_of(tree.tracked, is_inside)) {
    throw Error(concat("the cache folder ", location.cache, " holds files of the project"),
                "point GERENUK_CACHE_DIR at a folder of its own");
  }
  std::erase_if(tree.untracked, is_inside);
}

std::optional<Listing::Link> link_at(const std::string& top, const std::string& path) {
  const std::string link = resolve_path(top, path);
  const std::string text = read_link(link);
  if (text.empty()) return std::nullopt;
  const auto target =
      path_within(top, real_path(link).value_or(resolve_path(parent_folder(link), text)));
  // A link to a folder above itself would repeat the project without end.
  if (!target || is_within(path, *target)) return std::nullopt;
  return Listing::Link{path, *target};
}

}  // namespace

Listing Listing::of(const Location& location) {
  git::WorkTree tree;
  if (location.in_git) {
    tree = list_with_inner_repositories(location.top);
  } else {
    walk(location.top, "", tree.untracked);
  }
  drop_cache(location, tree);

  Listing listing{std::move(tree.tracked), std::move(tree.untracked), std::move(tree.hidden)};
  for (const Paths* paths : {&tree.links, &listing.untracked}) {
    for (const std::string& path : *paths) {
      if (auto link = link_at(location.top, path)) listing.links.push_back(std::move(*link));
    }
  }
  const auto add = [&files = listing.files](const Paths& paths) {
    files.insert(files.end(), paths.begin(), paths.end());
    const auto unsorted = std::ranges::is_sorted_until(files);
    std::sort(unsorted, files.end());
    std::inplace_merge(files.begin(), unsorted, files.end());
  };
  add(listing.untracked);
  Paths through_links;
  for (auto& [alias, path] : listing.aliases(listing.files)) through_links.push_back(alias);
  add(through_links);
  return listing;
}

std::vector<std::pair<std::string, std::string>> Listing::aliases(const Paths& sorted) const {
  std::vector<std::pair<std::string, std::string>> found;
  for (const auto& [path, target] : links) {
    for (auto at = std::ranges::lower_bound(sorted, target);
         at != sorted.end() && at->starts_with(target); ++at) {
      if (is_within(*at, target)) found.emplace_back(path + at->substr(target.size()), *at);
    }
  }
  return found;
}

}  // namespace gk
