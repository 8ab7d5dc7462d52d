#include "doctor/collection.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "git/git.hpp"
#include "plan/plugin_files.hpp"
#include "stream/json.hpp"

namespace gk {
namespace {

constexpr int kTimeoutMs = 10 * 60 * 1000;

// pytest's exit statuses.
constexpr int kInterrupted = 2;
constexpr int kInternalError = 3;
constexpr int kUsageError = 4;
constexpr int kNoTests = 5;

constexpr std::string_view kWitness =
#include "doctor/witness.py.inc"
    ;

// A traceback ends in its cause; a usage error is followed by where the configuration is.
std::string last_words(const Outcome& outcome) {
  if (outcome.timed_out) return "it did not finish in ten minutes";
  const auto lines =
      split(trim(trim(outcome.errors).empty() ? outcome.output : outcome.errors), '\n');
  // pytest marks each line of its own traceback, where the cause may be a warning.
  constexpr std::string_view kInternal = "INTERNALERROR> ";
  for (std::string_view line : lines) {
    if (!line.starts_with(kInternal)) continue;
    line.remove_prefix(kInternal.size());
    if (!line.starts_with(' ') && !line.starts_with("Traceback")) return std::string(line);
  }
  const auto cause = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
    return line.find("Error") != std::string_view::npos ||
           line.find("error:") != std::string_view::npos || line.starts_with("ERROR");
  });
  if (lines.empty()) return concat("it exited with status ", std::to_string(outcome.status));
  const std::string_view line = cause == lines.rend() ? lines.back() : *cause;
  return std::string(trim(line.starts_with("E  ") ? line.substr(1) : line));
}

// Python names a module that it cannot find, and shows the frame of one that fails to import.
bool blames_plugin(const Outcome& outcome) {
  const auto is_its_frame = [](std::string_view line) {
    return line.find(kPluginModule) != std::string_view::npos && line.ends_with("in <module>");
  };
  return last_words(outcome).find(kPluginModule) != std::string::npos ||
         std::ranges::any_of(split(outcome.errors, '\n'), is_its_frame);
}

std::string scratch_folder(const Workspace& workspace) {
  return concat(workspace.cache_folder(), "/doctor-", std::to_string(getpid()));
}

void remove_folder(const std::string& folder) {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

// What we add comes last, so that it overrides the user's reporting options.
Outcome run_collection(Launch launch, const std::vector<std::string>& arguments,
                       const std::string& scratch) {
  launch.env.insert(launch.env.end(), {"PYTHONDONTWRITEBYTECODE=1",
                                       concat("HYPOTHESIS_STORAGE_DIRECTORY=", scratch)});
  std::vector<std::string>& argv = launch.argv;
  const auto paths = std::ranges::find(arguments, "--");
  argv.insert(argv.end(), arguments.begin(), paths);
  argv.insert(argv.end(), {"--collect-only", "--verbosity=-1", "-rEs", "--color=no", "-o",
                           concat("cache_dir=", scratch)});
  argv.insert(argv.end(), paths, arguments.end());
  return run_command({.argv = argv,
                      .set = launch.env,
                      .unset = git::location_variables(),
                      .timeout_ms = kTimeoutMs});
}

// A node id on each line; then sections under "=====", of which the last has "ERROR path" and
// "SKIPPED [1] path:line: why", as seen from where pytest started.
Collection read_listing(const Workspace& workspace, std::string_view output) {
  Collection collection{.root = workspace.root_folder()};
  bool in_summary = false;
  bool past_ids = false;
  for (const std::string_view line : split(output, '\n')) {
    const auto [word, rest] = cut(line, ' ');
    if (line.starts_with("=")) {
      past_ids = true;
      in_summary = line.find("short test summary") != std::string_view::npos;
    } else if (const std::size_t name = line.find("::");
               !past_ids && name != std::string_view::npos) {
      collection.tests.emplace_back(line.substr(0, line.find('[', name)));
    } else if (in_summary && word == "ERROR") {
      collection.errors.emplace_back(rest);
    } else if (in_summary && word == "SKIPPED") {
      const std::string_view path = cut(cut(rest, ' ').second, ':').first;
      collection.skipped.push_back(
          relative_path(collection.root, resolve_path(workspace.location().cwd, path)));
    }
  }
  sort_distinct(collection.tests);
  return collection;
}

}  // namespace

CollectionAttempt collect_with_pytest(const Workspace& workspace, Launch launch,
                                      const std::vector<std::string>& arguments) {
  const std::string scratch = scratch_folder(workspace);
  if (!write_atomically(scratch + "/gerenuk_doctor.py", kWitness))
    return {.failure = concat("cannot write in ", scratch)};
  for (std::string& variable : launch.env) {
    if (variable.starts_with("PYTHONPATH=")) variable += concat(":", scratch);
  }
  launch.env.push_back(concat("GERENUK_DOCTOR_REPORT=", scratch, "/report.json"));
  launch.argv.insert(launch.argv.end(), {"-p", "gerenuk_doctor"});
  const Outcome outcome = run_collection(std::move(launch), arguments, scratch);
  const std::optional<std::string> report = read_file(scratch + "/report.json");
  remove_folder(scratch);
  // pytest reports the end of a collection even after a usage error.
  if (!report || outcome.status == kInternalError || outcome.status == kUsageError)
    return {.failure = last_words(outcome), .plugin_failed = blames_plugin(outcome)};
  Collection collection;
  read_json(Json::parse(*report), collection);
  return {std::move(collection)};
}

CollectionAttempt list_with_pytest(const Workspace& workspace, Launch launch,
                                   std::vector<std::string> arguments) {
  // As witness.py does: see the tests before the filters, and write no reports.
  arguments.insert(std::ranges::find(arguments, "--"),
                   {"-k", "", "-m", "", "--junitxml=", "--log-file=/dev/null"});
  const std::string scratch = scratch_folder(workspace);
  const Outcome outcome = run_collection(std::move(launch), arguments, scratch);
  remove_folder(scratch);
  Collection collection = read_listing(workspace, outcome.output);
  if (outcome.ok() || outcome.status == kNoTests ||
      (outcome.status <= kInterrupted && !collection.errors.empty())) {
    return {std::move(collection)};
  }
  return {.failure = last_words(outcome)};
}

}  // namespace gk
