#include "plan/launch.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "git/git.hpp"
#include "plan/plugin_files.hpp"
#include "state/arguments.hpp"

namespace gk {
namespace {

// Well under any system's limit on a command line.
constexpr std::size_t kMostIgnoreBytes = 100'000;

std::string quoted(std::string_view word) {
  std::string text = "'";
  for (const char letter : word) {
    if (letter == '\'') text += R"('\')";
    text += letter;
  }
  return text + "'";
}

// tree-sitter accepts much that Python refuses.
std::vector<std::string> changed_modules(const Stream& stream) {
  std::set<std::string> inert;
  for (const auto& record : stream.all<record::Inert>()) inert.insert(record.file);
  std::vector<std::string> paths;
  for (const auto& file : stream.all<record::File>()) {
    if (file.path.ends_with(".py") && file.status != "deleted" && !inert.contains(file.path)) {
      paths.push_back(file.path);
    }
  }
  return paths;
}

// `python -I -m pytest` and `python -E -m pytest`.
bool ignores_pythonpath(const std::vector<std::string>& pytest) {
  const auto module = std::ranges::find(pytest, "-m");
  return module != pytest.end() && std::any_of(pytest.begin(), module, [](const std::string& word) {
           return word == "-I" || word == "-E";
         });
}

// Returns why the plugin cannot be used, or "".
std::string add_plugin(const Workspace& workspace, const Plan& plan, Launch& launch) {
  if (!workspace.settings().plugin) return "the plugin is off";
  if (ignores_pythonpath(launch.argv)) return "pytest-command ignores PYTHONPATH";
  const std::string& cache = workspace.cache_folder();
  if (contains(cache, ':')) return "PYTHONPATH cannot hold the ':' in GERENUK_CACHE_DIR";
  const auto folder = install_plugin(cache);
  const auto file = folder ? write_plan(cache, plan) : std::nullopt;
  if (!folder || !file) return concat(cache, " cannot be written (set GERENUK_CACHE_DIR)");
  // As a separate word, the file would count as a path argument and move pytest's rootdir.
  launch.argv.insert(launch.argv.end(), {"-p", kPluginModule, "--gerenuk-plan=" + *file});
  const std::string own = environment("PYTHONPATH");
  launch.env.push_back(concat("PYTHONPATH=", own, own.empty() ? "" : ":", *folder));
  return "";
}

// Relative paths, since a container may see the project elsewhere.
void add_ignores(const Workspace& workspace, const Plan& plan, Launch& launch) {
  std::size_t bytes = 0;
  for (const std::string& file : plan.ignore) {
    const std::string path = relative_path(workspace.location().cwd, resolve_path(plan.root, file));
    bytes += path.size();
    if (bytes < kMostIgnoreBytes) launch.argv.push_back("--ignore=" + path);
  }
}

}  // namespace

std::string Launch::shell_command() const {
  if (argv.empty()) return "true";
  std::vector<std::string> words;
  for (const std::string& name : git::location_variables()) {
    if (std::getenv(name.c_str()) != nullptr) words.insert(words.end(), {"-u", name});
  }
  words.insert(words.end(), env.begin(), env.end());
  if (!words.empty()) {
    words.insert(words.begin(), "env");
    // env would take such a program for one more variable.
    if (contains(argv.front(), '=')) words.insert(words.end(), {"sh", "-c", R"(exec "$@")", "sh"});
  }
  words.insert(words.end(), argv.begin(), argv.end());
  std::ranges::transform(words, words.begin(), quoted);
  return join(words, " ");
}

Plan make_plan(const Workspace& workspace, const Stream& stream, const Selection& selection) {
  Plan plan{workspace.top(), workspace.root_folder(), selection.ignore, selection.deselect};
  if (selection.ordered && selection.files.size() > 1) {
    for (const SelectedFile& selected : selection.files) plan.order.push_back(selected.file->path);
  }
  plan.first = selection.first;
  if (!selection.is_all()) plan.compile = changed_modules(stream);
  plan.shard = selection.shard.number;
  plan.shards = selection.shard.count;
  plan.verify = stream.begin().verify;
  plan.filtered = users_arguments(stream.begin()).deselects;
  return plan;
}

Launch prepare_launch(const Workspace& workspace, const record::Begin& begin,
                      std::vector<std::string> pytest, const Plan& plan) {
  Launch launch{std::move(pytest)};
  const std::string obstacle = plan.is_empty() ? "" : add_plugin(workspace, plan, launch);
  if (!obstacle.empty()) {
    if (plan.verify || plan.shards > 1) {
      throw Error(concat(plan.verify ? "--verify" : "--shard", " needs the plugin, but ", obstacle),
                  "see THE PLUGIN in gk-select(1)");
    }
    add_ignores(workspace, plan, launch);
    launch.warnings.push_back(concat(obstacle, ", so only whole files are left out",
                                     plan.journal ? ", and this run is not remembered" : ""));
  }
  launch.argv.insert(launch.argv.end(), begin.pytest_args.begin(), begin.pytest_args.end());
  return launch;
}

}  // namespace gk
