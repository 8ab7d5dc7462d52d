// The state of --changed: a snapshot, a key, and how each test stands on them.
//
// Whatever is on disk is true of its own snapshot and key, so a lost or overwritten update only
// costs a rerun. gk-select unsettles the selected tests before pytest starts (advance.hpp), the
// plugin leaves a journal, and the next gk-diff folds that in (journal.hpp).
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "state/ledger.hpp"
#include "state/probe.hpp"

namespace gk {

// The id that stands for all tests in files that the analysis does not know.
inline constexpr std::string_view kUnknownFiles;

inline constexpr std::uint32_t kNoTrace = UINT32_MAX;

inline std::string_view file_of(std::string_view id) { return id.substr(0, id.find("::")); }

// A test, a test file, or kUnknownFiles.
struct Entry {
  struct Marks {
    bool passed = false;
    bool failed = false;
    // A run with no filter, or one with State::filter, went to its end and left it out: a marker
    // in `addopts`, `collect_ignore`, -k. Only another run of the same kind may do without it.
    bool excused = false;
    bool excused_by_filter = false;
  };

  std::string id;
  Marks marks;
  std::uint32_t trace = kNoTrace;  // only while it is `passed`
  std::uint32_t run = 0;           // that made the trace
};

// An Observation, with its sets packed (index_set.hpp).
struct Trace {
  std::string functions;
  std::string shared;
  std::string inherited;
  std::string files;
  bool started_process = false;
  std::uint32_t first_run = 0;
  std::uint32_t last_run = 0;
};

struct State {
  std::string snapshot;  // Snapshot::bytes()
  std::vector<Probe> probes;
  std::string stamp;           // of the snapshot and probes at launch; a journal must repeat it
  std::int64_t launched = 0;   // when, in nanoseconds
  std::string filter;          // the latest one; see Prober::filter
  std::vector<Entry> entries;  // sorted by id

  std::vector<std::string> touched;     // files written to while tests ran
  std::vector<std::string> outputs;     // git-ignored files that tests write
  std::vector<std::string> uncompiled;  // changed modules that Python has yet to accept

  std::uint32_t runs = 0;
  std::vector<EnteredFunction> functions;
  std::vector<std::string> opened_files;
  std::vector<Trace> traces;
  // These only grow: what a run no longer sees may lie behind a cache.
  std::map<std::string, Trace> imports;   // by the module's file
  std::map<std::uint32_t, Trace> stores;  // by function
  Trace outside;

  [[nodiscard]] const Entry* find(std::string_view id) const;
  [[nodiscard]] Standing standing(std::string_view id, std::string_view run_filter) const;
  [[nodiscard]] const Probe* find_probe(std::string_view kind, std::string_view name) const;

  // Nothing has passed, and nothing is known of the key. Failures are remembered, to run first.
  void forget();
  // Drops the traces that no settled test rests on.
  void prune_traces();

  [[nodiscard]] std::string to_bytes() const;
  static std::optional<State> from_bytes(std::string_view bytes);
};

}  // namespace gk
