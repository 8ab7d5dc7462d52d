#include "plan/select.hpp"

#include <unistd.h>

#include <cerrno>
#include <set>
#include <system_error>

#include "plan/ids.hpp"
#include "plan/progress.hpp"
#include "plan/report.hpp"
#include "project/pytest_command.hpp"

namespace gk {
namespace {

void warn(const std::string& text) {
  print_to_stderr(concat("gerenuk: warning: ", printable(text), "\n"));
}

// Work that no stage has taken up must not pass for "nothing to run".
void require_earlier_stages(const Stream& stream) {
  if (stream.has<record::Verdict>() || stream.has<record::Test>() || stream.has<record::Collect>())
    return;
  constexpr const char* kHint = "pipe gk-diff | gk-symbols | gk-closure | gk-fixtures | gk-select";
  if (stream.has<record::Impact>())
    throw Error("the stream has impacts, but no tests for them", kHint);
  if (stream.has<record::Untested>()) return;
  std::set<std::string> inert;
  for (record::Inert& record : stream.all<record::Inert>()) inert.insert(std::move(record.file));
  for (const record::Change& change : stream.all<record::Change>()) {
    if (!inert.contains(change.file))
      throw Error(concat("the stream does not say what ", change.symbol, " reaches"), kHint);
  }
}

}  // namespace

void select_and_print(Stream& stream, const SelectOptions& options) {
  require_earlier_stages(stream);
  Workspace workspace = Workspace::open(stream);
  const Catalog catalog = load_catalog(workspace, stream);
  std::optional<Progress> progress;
  if (stream.begin().mode == "changed") progress.emplace(workspace, stream, catalog);
  const Selection selection =
      select_tests(stream, catalog, progress ? progress->pending() : Pending(),
                   workspace.settings().order == "foundations");

  const std::string& format = options.format;
  const bool starts_pytest = !selection.is_nothing() || stream.begin().verify;
  const PytestCommand pytest = find_pytest(workspace);
  if (starts_pytest && format == "sh" && !options.dry_run && !pytest.problem.empty()) {
    throw Error(pytest.problem, pytest.hint);
  }
  Plan plan = make_plan(workspace, stream, selection);
  if (progress && !options.dry_run && !progress->advance(selection, plan)) {
    warn(concat("this run is not remembered: cannot write in ", workspace.cache_folder(), ": ",
                std::generic_category().message(errno)));
  }
  Launch launch;
  if (starts_pytest && (format == "sh" || format == "json")) {
    launch = prepare_launch(workspace, stream.begin(), pytest.argv, plan);
  }
  for (const std::string& warning : launch.warnings) warn(warning);

  const auto describe = [&](int descriptor, bool with_tests) {
    const Painter paint(descriptor);
    const auto took = std::chrono::duration_cast<std::chrono::milliseconds>(
        std::chrono::steady_clock::now() - options.started);
    return summary_line(stream, selection, took, paint) +
           (with_tests ? listing(stream, selection, options.verbose, paint) : "");
  };
  if (format == "sh") {
    print_to_stderr(describe(STDERR_FILENO, options.verbose));
    print(launch.shell_command() + '\n');
  } else if (format == "human") {
    print(describe(STDOUT_FILENO, true));
  } else if (format == "json") {
    print(json_report(stream, selection, launch));
  } else if (format == "ids") {
    print(safe_ids(workspace, selection));
  } else {
    stream.add(selection.decision);
    print(stream.ndjson_parts());
  }
}

}  // namespace gk
