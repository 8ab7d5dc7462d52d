#include "state/traces.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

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
      // A closure counts for the function around it.
      const std::string& qualname = recording.function_names[i];
      const std::string name = qualname.substr(0, qualname.find(".<locals>"));
      const auto [number, is_new] = functions_(concat(file, ":", name));
      numbers.push_back(number);
      if (is_new) state_.functions.push_back({file, name});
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

// Those below `limit`.
Indexes from_gaps(std::string_view gaps, std::size_t limit) {
  Indexes members;
  std::uint64_t index = 0;
  for (const std::string_view gap : split(gaps, ' ')) {
    index += static_cast<std::uint64_t>(parse_integer(gap).value_or(0));
    if (index < limit) members.push_back(static_cast<std::uint32_t>(index));
  }
  return members;
}

void add_members(std::string& packed, const Indexes& more, const Indexes& numbers) {
  Indexes members = unpack_indexes(packed, UINT32_MAX);
  for (const std::uint32_t index : more) members.push_back(numbers[index]);
  packed = pack_indexes(std::move(members));
}

// A function may remember what its first call in a process worked out, in ways that no rule can
// list. So if that call wrote anything, whoever entered the function later inherits what it ran.
class FirstCalls {
 public:
  explicit FirstCalls(const Recording& recording)
      : inside_(recording.function_files.size()), seen_for_(inside_.size()) {
    const Indexes writers = from_gaps(recording.writers, inside_.size());
    for (const Recording::Seen& call : recording.first_calls) {
      Indexes inside = from_gaps(call.functions, inside_.size());
      // A constructor that it calls writes to an object that is new.
      const auto leaves_state = [&](std::uint32_t function) {
        return std::ranges::binary_search(writers, function) &&
               (function == call.owner ||
                !recording.function_names[function].ends_with(".__init__"));
      };
      if (call.owner < inside_.size() && std::ranges::any_of(inside, leaves_state))
        inside_[call.owner] = std::move(inside);
    }
  }

  Indexes inherited_by(Indexes entered) {
    const auto own = static_cast<std::ptrdiff_t>(entered.size());
    ++asked_;
    for (const std::uint32_t function : entered) seen_for_[function] = asked_;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t next = 0; next < entered.size(); ++next) {
      for (const std::uint32_t function : inside_[entered[next]]) {
        if (std::exchange(seen_for_[function], asked_) != asked_) entered.push_back(function);
      }
    }
    return {entered.begin() + own, entered.end()};
  }

 private:
  std::vector<Indexes> inside_;
  Indexes seen_for_;  // by function: the last question that came to it
  std::uint32_t asked_ = 0;
};

std::map<std::string_view, Trace> merge_recordings(const Journal& journal, State& state) {
  Tables tables(state);
  std::map<std::string_view, Trace> by_test;
  for (const Recording& recording : journal.recordings) {
    const Indexes functions = tables.functions(recording);
    const Indexes files = tables.files(recording);
    FirstCalls first_calls(recording);
    const auto add = [&](const Recording::Seen& seen, Trace& trace) {
      const Indexes entered = from_gaps(seen.functions, functions.size());
      add_members(trace.functions, entered, functions);
      add_members(trace.shared, from_gaps(seen.shared, functions.size()), functions);
      add_members(trace.inherited, first_calls.inherited_by(entered), functions);
      add_members(trace.files, from_gaps(seen.files, files.size()), files);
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
    return std::tuple(trace.functions, trace.shared, trace.inherited, trace.files,
                      trace.started_process);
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
