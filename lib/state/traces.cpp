#include "state/traces.hpp"

#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "state/index_set.hpp"

namespace gk {
namespace {

using Indexes = std::vector<std::uint32_t>;

class Numbering {
 public:
  // The key's number, and whether that is a new one.
  std::pair<std::uint32_t, bool> operator()(std::string key) {
    const auto next = static_cast<std::uint32_t>(numbers_.size());
    const auto [place, is_new] = numbers_.try_emplace(std::move(key), next);
    return {place->second, is_new};
  }

 private:
  std::unordered_map<std::string, std::uint32_t> numbers_;
};

// Gives what a recording names the state's numbers, adding to its tables as needed.
class Tables {
 public:
  explicit Tables(State& state) : state_(state) {
    for (const EnteredFunction& function : state.functions) {
      functions_(concat(function.path, ":", function.qualname));
    }
    for (const std::string& path : state.opened_files) files_(path);
  }

  Indexes functions(const Recording& recording) {
    Indexes numbers;
    for (std::size_t i = 0; i < recording.function_files.size(); ++i) {
      const std::string& file = recording.function_files[i];
      const auto [number, is_new] = functions_(concat(file, ":", recording.function_names[i]));
      numbers.push_back(number);
      if (is_new) state_.functions.push_back({file, recording.function_names[i]});
    }
    return numbers;
  }

  Indexes files(const Recording& recording) {
    Indexes numbers;
    for (const std::string& path : recording.files) {
      const auto [number, is_new] = files_(path);
      numbers.push_back(number);
      if (is_new) state_.opened_files.push_back(path);
    }
    return numbers;
  }

 private:
  State& state_;
  Numbering functions_;
  Numbering files_;
};

void add_members(std::string& packed, std::string_view gaps, const Indexes& numbers) {
  Indexes members = unpack_indexes(packed, UINT32_MAX);
  std::uint64_t index = 0;
  for (const std::string_view gap : split(gaps, ' ')) {
    index += static_cast<std::uint64_t>(parse_integer(gap).value_or(0));
    if (index < numbers.size()) members.push_back(numbers[index]);
  }
  packed = pack_indexes(std::move(members));
}

std::map<std::string_view, Trace> merge_recordings(const Journal& journal, State& state) {
  Tables tables(state);
  std::map<std::string_view, Trace> by_test;
  for (const Recording& recording : journal.recordings) {
    const Indexes functions = tables.functions(recording);
    const Indexes files = tables.files(recording);
    const auto add = [&](const Recording::Seen& seen, Trace& trace) {
      add_members(trace.functions, seen.functions, functions);
      add_members(trace.shared, seen.shared, functions);
      add_members(trace.files, seen.files, files);
      trace.started_process |= seen.process;
    };
    add(recording.outside, state.outside);
    for (const Recording::Seen& seen : recording.imports) {
      if (seen.owner < recording.modules.size())
        add(seen, state.imports[recording.modules[seen.owner]]);
    }
    for (const Recording::Seen& seen : recording.stores) {
      if (seen.owner < functions.size()) add(seen, state.stores[functions[seen.owner]]);
    }
    for (const Recording::Seen& seen : recording.tests) {
      if (seen.owner >= journal.tests.size()) continue;
      // A test that the analysis cannot list counts for its file.
      const std::string_view id = journal.tests[seen.owner];
      add(seen, by_test[state.find(id) != nullptr ? id : file_of(id)]);
    }
  }
  return by_test;
}

}  // namespace

void add_traces(const Journal& journal, const std::vector<Entry*>& passed, State& state) {
  if (journal.recordings.empty()) return;
  const std::uint32_t run = ++state.runs;
  std::map<std::string_view, Trace> by_test = merge_recordings(journal, state);
  // What pytest did not produce, as in a file that skips itself, entered nothing.
  const std::unordered_set<std::string_view> produced(journal.tests.begin(), journal.tests.end());
  for (const Entry* entry : passed) {
    if (entry->id != kUnknownFiles && !produced.contains(entry->id)) by_test.try_emplace(entry->id);
  }

  const auto content = [](const Trace& trace) {
    return std::tuple(trace.functions, trace.shared, trace.files, trace.started_process);
  };
  std::map<decltype(content({})), std::uint32_t> known;
  for (std::uint32_t i = 0; i < state.traces.size(); ++i) known[content(state.traces[i])] = i;

  std::unordered_map<std::string_view, std::uint32_t> places;
  for (auto& [test, trace] : by_test) {
    const auto next = static_cast<std::uint32_t>(state.traces.size());
    const auto [place, is_new] = known.try_emplace(content(trace), next);
    trace.first_run = run;
    if (is_new) state.traces.push_back(std::move(trace));
    state.traces[place->second].last_run = run;
    places[test] = place->second;
  }
  for (Entry* entry : passed) {
    const auto place = places.find(entry->id);
    if (place == places.end()) continue;
    entry->trace = place->second;
    entry->run = run;
  }
  state.prune_traces();
}

}  // namespace gk
