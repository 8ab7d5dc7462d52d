#include "project/base_diff.hpp"
#include "project/workspace.hpp"
#include "state/changed_files.hpp"
#include "stream/stage.hpp"

namespace gk {
namespace {

Usage usage() {
  return {"gk-diff",
          "List the files that changed, and open the stream with the options of the whole run.",
          {{"base", "REF", "compare with the commit where HEAD forked from REF"},
           {"changed", "", "compare with the files of the last run"},
           {"all", "", "compare with nothing: every test will run"},
           {"granularity", "symbol|module", "what a change is followed by"},
           {"order", "foundations|pytest", "the order of test files"},
           {"references", "index|tyf", "who resolves references"},
           {"shard", "K/N", "run only the Kth of N parts of the selection"},
           {"verify", "", "run everything, and report failures that were not selected"},
           {"no-learn", "", "with --changed, do not record what tests execute"},
           {"no-via", "", "leave `via` empty in every record, which is quicker"},
           {"max-depth", "N", "with tyf, run everything past N levels of references"},
           {"max-symbols", "N", "with tyf, run everything past N symbols"},
           {"budget-ms", "N", "with tyf, run everything after N milliseconds"},
           kFormatFlag},
          "[-- PYTEST_ARGS]",
          "gk-diff --base origin/main --format human\n"
          "gk-diff | gk-symbols | gk-closure | gk-fixtures | gk-select"};
}

std::string mode_of(const Options& options) {
  std::vector<std::string> modes{"base", "changed", "all"};
  std::erase_if(modes, [&](const std::string& mode) { return !options.has(mode); });
  if (modes.size() > 1) {
    throw Error(concat("--", modes[0], " and --", modes[1], " cannot be used together"));
  }
  return modes.empty() ? "base" : modes[0];
}

std::string shard_of(const Options& options) {
  const auto shard = options.value("shard");
  if (!shard) return "";
  const auto [part, parts] = cut(*shard, '/');
  const std::int64_t index = parse_integer(part).value_or(0);
  if (index < 1 || index > parse_integer(parts).value_or(0)) {
    throw Error(concat("--shard cannot be '", *shard, "'"), "write K/N, with K from 1 to N");
  }
  return *shard;
}

record::Begin begin_from(const Options& options) {
  return {.mode = mode_of(options),
          .pytest_args = options.operands(),
          .shard = shard_of(options),
          .verify = options.has("verify"),
          .via = !options.has("no-via"),
          .granularity = options.value("granularity"),
          .order = options.value("order"),
          .references = options.value("references"),
          .learn = options.has("no-learn") ? std::optional(false) : std::nullopt,
          .max_depth = options.number("max-depth"),
          .max_symbols = options.number("max-symbols"),
          .budget_ms = options.number("budget-ms")};
}

void describe(const Workspace& workspace, Stream& stream) {
  record::Begin begin = stream.begin();
  workspace.describe(begin);
  stream.set_begin(std::move(begin));
}

int diff(const Options& options) {
  Stream stream;
  stream.set_begin(begin_from(options));
  Workspace workspace = Workspace::open(stream);
  describe(workspace, stream);
  if (options.has("changed")) {
    add_changed_files(workspace, stream);
    workspace.store().flush();
  } else if (options.has("all")) {
    workspace.snapshot();
  } else {
    add_files_since_base(workspace, options.value("base"), stream);
  }
  describe(workspace, stream);  // now with the snapshot
  write_stream(stream, options);
  return 0;
}

}  // namespace
}  // namespace gk

int main(int argc, char** argv) { return gk::run_main(argc, argv, gk::usage(), gk::diff); }
