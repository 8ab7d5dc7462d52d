#include "doctor/collection.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "git/git.hpp"
#include "stream/json.hpp"

namespace gk {
namespace {

constexpr int kTimeoutMs = 10 * 60 * 1000;

constexpr std::string_view kWitness =
#include "doctor/witness.py.inc"
    ;

// A traceback ends in its cause; a usage error is followed by where the configuration is.
std::string last_words(const Outcome& outcome) {
  if (outcome.timed_out) return "it did not finish in ten minutes";
  const auto lines =
      split(trim(trim(outcome.errors).empty() ? outcome.output : outcome.errors), '\n');
  const auto cause = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
    return line.find("Error") != std::string_view::npos ||
           line.find("error:") != std::string_view::npos || line.starts_with("ERROR");
  });
  if (lines.empty()) return concat("it exited with status ", std::to_string(outcome.status));
  const std::string_view line = cause == lines.rend() ? lines.back() : *cause;
  return std::string(trim(line.starts_with("E  ") ? line.substr(1) : line));
}

}  // namespace

CollectionAttempt collect_with_pytest(const Workspace& workspace, Launch launch,
                                      const std::vector<std::string>& arguments) {
  const std::string scratch =
      concat(workspace.cache_folder(), "/doctor-", std::to_string(getpid()));
  if (!write_atomically(scratch + "/gerenuk_doctor.py", kWitness))
    return {.failure = concat("cannot write in ", scratch)};
  for (std::string& variable : launch.env) {
    if (variable.starts_with("PYTHONPATH=")) variable += concat(":", scratch);
  }
  launch.env.insert(
      launch.env.end(),
      {concat("GERENUK_DOCTOR_REPORT=", scratch, "/report.json"), "PYTHONDONTWRITEBYTECODE=1",
       concat("HYPOTHESIS_STORAGE_DIRECTORY=", scratch, "/hypothesis")});
  launch.argv.insert(launch.argv.end(), {"-p", "gerenuk_doctor", "--collect-only", "--quiet",
                                         "--color=no", "-o", concat("cache_dir=", scratch)});
  launch.argv.insert(launch.argv.end(), arguments.begin(), arguments.end());
  const Outcome outcome = run_command({.argv = launch.argv,
                                       .set = launch.env,
                                       .unset = git::location_variables(),
                                       .timeout_ms = kTimeoutMs});
  const std::optional<std::string> report = read_file(scratch + "/report.json");
  std::error_code ignored;
  std::filesystem::remove_all(scratch, ignored);
  // pytest reports the end of a collection even after a usage error.
  constexpr int kInternalError = 3;
  constexpr int kUsageError = 4;
  if (!report || outcome.status == kInternalError || outcome.status == kUsageError)
    return {.failure = last_words(outcome)};
  Collection collection;
  read_json(Json::parse(*report), collection);
  return {std::move(collection)};
}

}  // namespace gk
