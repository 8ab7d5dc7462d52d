#include "doctor/examine.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/phrases.hpp"
#include "base/process.hpp"
#include "doctor/compare_suite.hpp"
#include "git/git.hpp"
#include "project/base_diff.hpp"
#include "project/pytest_command.hpp"
#include "tyf/tyf.hpp"

namespace gk {
namespace {

Check problem_from(const char* name, const Error& error) {
  return Check::problem(name, error.what(),
                        error.hint().empty() ? "correct it, and ask again" : error.hint());
}

Check check_settings(const Workspace& workspace) {
  const std::string& file = workspace.pytest().file;
  return Check::ok("settings",
                   concat("the root is ", workspace.root_folder(),
                          file.empty() ? "" : ", configured by " + workspace.to_record_path(file)));
}

Check check_git(const Workspace& workspace) {
  if (!workspace.location().in_git) {
    return Check::problem(
        "git", workspace.location().git_problem,
        "commit the project to a git repository, or use --changed, which needs none");
  }
  const Outcome version = run_command(git::command(workspace.top(), {"--version"}));
  return Check::ok("git", concat(trim(version.output), ", in ", workspace.top()));
}

Check check_base(Workspace& workspace, const std::optional<std::string>& ref) try {
  Stream stream;
  add_files_since_base(workspace, ref, stream);
  for (const record::Verdict& verdict : stream.all<record::Verdict>()) {
    if (verdict.reason != "no_base") continue;
    const std::string detail = verdict.detail + ", so every test runs";
    // The last commit is the base only for want of an edit.
    if (!ref && stream.begin().base == "HEAD~1")
      return Check::note("base", detail + " until you edit a file");
    return Check::problem("base", detail, verdict.hint);
  }
  constexpr std::size_t kShortId = 10;
  return Check::ok("base",
                   concat(stream.begin().base, " (", stream.begin().commit.substr(0, kShortId),
                          "), with ", counted(stream.count<record::File>(), "file"), " changed"));
} catch (const Error& error) {
  return problem_from("base", error);
}

Check check_cache(const Workspace& workspace) {
  const std::string& folder = workspace.cache_folder();
  const std::string trial = concat(folder, "/trial-", std::to_string(getpid()));
  if (!write_atomically(trial, "trial")) {
    const std::string cause = std::generic_category().message(errno);
    return Check::problem("cache", concat("cannot write in ", folder, ": ", cause),
                          "set GERENUK_CACHE_DIR to a folder that can be written");
  }
  remove_file(trial);
  return Check::ok("cache", folder);
}

Check check_tyf(const Workspace& workspace) {
  try {
    if (const auto found = find_tyf(workspace)) return Check::ok("tyf", *found);
  } catch (const TyfFailure& failure) {
    return Check::problem("tyf", failure.what(), "correct or unset it");
  }
  if (workspace.settings().references != "tyf")
    return Check::note("tyf", "not found; only --references tyf needs it");
  return Check::problem("tyf", "references is \"tyf\", but tyf is not found, so every test runs",
                        "install ty-find and ty, or name tyf in GERENUK_TYF");
}

Check check_sources(const Analysis& analysis) {
  std::size_t files = 0;
  std::vector<std::string> unread;
  for (ModuleId id = 0; id < analysis.program.modules().size(); ++id) {
    const Module& module = analysis.program.module(id);
    files += module.exists ? 1 : 0;
    if (module.is_opaque && !analysis.workspace.settings().ignores(module.path))
      unread.push_back(analysis.record_path(id));
  }
  if (unread.empty()) return Check::ok("sources", counted(files, "Python file"));
  return Check::note("sources",
                     concat(counted(files, "Python file"),
                            "; an edit runs every test in those "
                            "that we cannot parse: ",
                            first_few(unread)),
                     "add to ignore-paths any that is not meant to be Python");
}

Check check_learning(const Workspace& workspace, const Collection& collection) {
  if (!workspace.settings().learn) return Check::note("learning", "the learn setting is off");
  if (collection.can_learn)
    return Check::ok("learning", "--changed records what each test runs, and selects fewer");
  return Check::note("learning", concat("not available on Python ", collection.python),
                     "on Python 3.12 or later, --changed selects fewer tests");
}

// All that takes a start of pytest.
std::vector<Check> check_with_pytest(const Workspace& workspace, const Analysis* analysis,
                                     const std::vector<std::string>& arguments) {
  const PytestCommand pytest = find_pytest(workspace);
  if (!pytest.problem.empty()) return {Check::problem("pytest", pytest.problem, pytest.hint)};
  const std::string command = join(pytest.argv, " ");
  // The least of plans that needs the plugin.
  const Plan plan{.top = workspace.top(), .root = workspace.root_folder(), .deselect = {"::"}};
  const Launch launch = prepare_launch(workspace, {}, pytest.argv, plan);
  const bool has_plugin = launch.warnings.empty();
  const auto [collection, failure, plugin_failed] =
      has_plugin ? collect_with_pytest(workspace, launch, arguments)
                 : list_with_pytest(workspace, launch, arguments);
  if (plugin_failed) {
    return {
        Check::problem("plugin", concat(command, " cannot load it: ", failure),
                       "it needs pytest 7 or later, and PYTHONPATH passed on; where pytest runs "
                       "in a container, set plugin = false")};
  }
  if (!collection) {
    return {Check::problem("pytest", concat(command, " fails: ", failure),
                           "make pytest --collect-only work, or name another in GERENUK_PYTEST")};
  }
  std::vector<Check> checks;
  if (has_plugin) {
    checks = {Check::ok("pytest", concat("pytest ", collection->pytest, " on Python ",
                                         collection->python, ", as ", command)),
              Check::ok("plugin", "it loads"), check_learning(workspace, *collection)};
  } else {
    const auto make = workspace.settings().plugin ? Check::problem : Check::note;
    checks = {Check::ok("pytest", command),
              make("plugin", launch.warnings[0], "see THE PLUGIN in gk-select(1)")};
  }
  if (analysis == nullptr) return checks;
  for (Check& check : compare_suite(*analysis, *collection)) checks.push_back(std::move(check));
  return checks;
}

}  // namespace

void examine(const std::optional<std::string>& base, const std::vector<std::string>& pytest_args,
             const std::function<void(const Check&)>& report) {
  std::optional<Workspace> workspace;
  const char* stage = "git";
  try {
    git::find_repository(current_folder());
    stage = "settings";
    workspace.emplace(Workspace::open(record::Begin{.pytest_args = pytest_args}));
  } catch (const Error& error) {
    return report(problem_from(stage, error));
  }
  report(check_settings(*workspace));
  report(check_git(*workspace));
  if (workspace->location().in_git) report(check_base(*workspace, base));
  report(check_cache(*workspace));
  report(check_tyf(*workspace));
  std::optional<Analysis> analysis;
  try {
    report(check_sources(analysis.emplace(*workspace, Stream())));
  } catch (const Error& error) {
    report(problem_from("sources", error));
  }
  for (const Check& check :
       check_with_pytest(*workspace, analysis ? &*analysis : nullptr, pytest_args)) {
    report(check);
  }
}

}  // namespace gk
