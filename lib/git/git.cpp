#include "git/git.hpp"

#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"

namespace gk::git {
namespace {

std::string first_line(std::string_view errors) {
  std::string_view line = cut(trim(errors), '\n').first;
  if (line.starts_with("fatal: ")) line = cut(line, ' ').second;
  return std::string(line);
}

std::string why_not_started(const Outcome& outcome) {
  const std::string named = environment("GERENUK_GIT");
  if (named.empty()) return "git was not found on PATH";
  throw Error(concat("cannot start '", named, "': ", outcome.errors),
              "set GERENUK_GIT to a git executable, or unset it");
}

}  // namespace

const std::vector<std::string>& location_variables() {
  static const std::vector<std::string> kNames{"GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                               "GIT_COMMON_DIR",
                                               "GIT_DIR",
                                               "GIT_GRAFT_FILE",
                                               "GIT_IMPLICIT_WORK_TREE",
                                               "GIT_INDEX_FILE",
                                               "GIT_INTERNAL_SUPER_PREFIX",
                                               "GIT_OBJECT_DIRECTORY",
                                               "GIT_PREFIX",
                                               "GIT_SHALLOW_FILE",
                                               "GIT_WORK_TREE"};
  return kNames;
}

Command command(const std::string& folder, const std::vector<std::string>& arguments,
                std::string input) {
  const std::string named = environment("GERENUK_GIT");
  // Each of these settings, the other way, lets git take an edited file for unchanged.
  std::vector<std::string> argv{named.empty() ? "git" : named,
                                "-c",
                                "core.fsmonitor=",
                                "-c",
                                "core.trustctime=true",
                                "-c",
                                "core.checkStat=default",
                                "-C",
                                folder};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  return {std::move(argv),
          std::move(input),
          {"GIT_OPTIONAL_LOCKS=0", "LC_ALL=C"},
          location_variables()};
}

std::string checked(Outcome outcome) {
  if (!outcome.started) throw Error(why_not_started(outcome), "install git");
  if (!outcome.ok()) {
    throw Error(concat("git failed with status ", std::to_string(outcome.status), ": ",
                       first_line(outcome.errors)),
                "see whether 'git status' works here");
  }
  return std::move(outcome.output);
}

Repository find_repository(const std::string& folder) {
  // --show-cdup, as the path of the top may itself hold a newline.
  const Outcome found = run_command(command(
      folder, {"rev-parse", "--is-inside-work-tree", "--show-cdup", "--git-path", "gerenuk"}));
  if (!found.started) return {.problem = why_not_started(found)};
  if (!found.ok()) {
    const std::string said = first_line(found.errors);
    const bool outside = said.starts_with("not a git repository (or any");
    return {.problem = outside ? "this folder is not in a git repository" : "git says: " + said};
  }
  const auto [inside, rest] = cut(found.output, '\n');
  if (inside != "true") return {.problem = "this folder is not in a git work tree"};
  const auto [up, cache] = cut(rest, '\n');
  // git would report no change there, whatever was edited.
  if (!up.empty() && run_command(command(folder, {"check-ignore", "-q", "."})).ok()) {
    return {.problem = "git ignores this folder"};
  }
  return {resolve_path(folder, up), resolve_path(folder, without_last_part(cache, '\n'))};
}

std::vector<std::optional<std::string>> read_blobs(const std::string& top,
                                                   const std::vector<std::string>& ids) {
  std::vector<std::optional<std::string>> blobs(ids.size());
  if (ids.empty()) return blobs;
  std::string request;
  for (const std::string& id : ids) {
    const bool is_id = id.find_first_not_of("0123456789abcdef") == std::string::npos;
    request += concat(is_id ? id : "", "\n");
  }
  const std::string output =
      checked(run_command(command(top, {"cat-file", "--batch", "--buffer"}, std::move(request))));
  std::string_view rest = output;
  for (auto& blob : blobs) {
    const auto [header, after] = cut(rest, '\n');  // "ID TYPE SIZE", or "ID missing"
    rest = after;
    const auto size = parse_integer(last_part(header, ' '));
    if (!size || *size < 0 || std::cmp_greater_equal(*size, rest.size())) continue;
    blob = rest.substr(0, *size);
    rest.remove_prefix(*size + 1);
  }
  return blobs;
}

}  // namespace gk::git
