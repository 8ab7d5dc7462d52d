#include "state/journal.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"
#include "config/packaging.hpp"
#include "state/checksum.hpp"
#include "state/state.hpp"
#include "state/traces.hpp"
#include "stream/json.hpp"

namespace gk {
namespace {

// From best to worst, after kAbsent in the order of kLetters.
enum class Result : std::uint8_t { kAbsent, kPassed, kLeftOut, kUnfinished, kFailed };
constexpr std::string_view kLetters = "PLUF";

using Names = std::unordered_set<std::string_view>;

// A test that the analysis cannot list counts for its file, or else for the unknown files.
std::vector<Result> results_by_entry(const Journal& journal, const State& state) {
  std::vector<Result> results(state.entries.size());
  const auto note = [&](std::string_view id, Result result) {
    for (const std::string_view owner : {id, file_of(id), kUnknownFiles}) {
      if (const Entry* entry = state.find(owner)) {
        Result& worst = results[static_cast<std::size_t>(entry - state.entries.data())];
        worst = std::max(worst, result);
        return;
      }
    }
  };
  for (std::size_t i = 0; i < journal.tests.size(); ++i) {
    note(journal.tests[i], static_cast<Result>(kLetters.find(journal.outcomes[i]) + 1));
  }
  for (const std::string& file : journal.broken) note(file, Result::kFailed);
  return results;
}

// Whether nothing that the entry stands for is still to run, whatever the filter.
bool has_passed(const Entry& entry, Result result, const Journal& journal, const Names& whole) {
  if (result > Result::kPassed) return false;
  if (entry.id == kUnknownFiles) return journal.complete && journal.filter.empty();
  const bool is_test = file_of(entry.id) != entry.id;
  return (is_test && result == Result::kPassed) || whole.contains(file_of(entry.id));
}

void add_missing(std::vector<std::string>& list, const std::vector<std::string>& more) {
  list.insert(list.end(), more.begin(), more.end());
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

// The interpreter may turn out to be another one than the earlier tests passed under.
void fold_probes(const Journal& journal, State& state) {
  const bool differs = std::ranges::any_of(journal.probes, [&](const Probe& probe) {
    const Probe* known = state.find_probe(probe.kind, probe.name);
    if (known != nullptr) return known->value != probe.value;
    return probe.kind == Probe::kInterpreter &&
           std::ranges::any_of(state.probes, [&](const Probe& old) {
             return old.kind == probe.kind &&
                    std::ranges::find(journal.probes, old.name, &Probe::name) ==
                        journal.probes.end();
           });
  });
  if (differs) {
    std::vector<Probe> ours = std::move(state.probes);
    std::erase_if(ours, [&](const Probe& probe) {
      return probe.kind == Probe::kInterpreter || probe.kind == Probe::kPackages;
    });
    state.forget();
    state.probes = std::move(ours);
  }
  for (const Probe& probe : journal.probes) {
    if (state.find_probe(probe.kind, probe.name) == nullptr) state.probes.push_back(probe);
  }
  add_missing(state.outputs, journal.outputs);
  std::erase_if(state.probes, [&](const Probe& probe) {
    return probe.kind == Probe::kFile && std::ranges::binary_search(state.outputs, probe.name);
  });
}

void use_filter(const std::string& filter, State& state) {
  if (filter.empty() || filter == state.filter) return;
  state.filter = filter;
  for (Entry& entry : state.entries) entry.marks.excused_by_filter = false;
}

// Returns the entries that passed.
std::vector<Entry*> settle(const Journal& journal, const std::vector<Result>& results,
                           State& state) {
  const Names spared(journal.spared.begin(), journal.spared.end());
  const Names whole(journal.whole.begin(), journal.whole.end());
  if (journal.complete) use_filter(journal.filter, state);
  std::vector<Entry*> passed;
  for (std::size_t i = 0; i < results.size(); ++i) {
    Entry& entry = state.entries[i];
    if (spared.contains(entry.id) || spared.contains(file_of(entry.id))) continue;
    if (has_passed(entry, results[i], journal, whole)) {
      entry = {std::move(entry.id), {.passed = true}};
      passed.push_back(&entry);
    } else if (journal.complete && results[i] <= Result::kLeftOut) {
      (journal.filter.empty() ? entry.marks.excused : entry.marks.excused_by_filter) = true;
    }
  }
  return passed;
}

}  // namespace

std::optional<Journal> Journal::parse(std::string_view bytes) {
  const auto [checksum, body] = cut(bytes, '\n');
  if (checksum != std::to_string(crc32(body))) return std::nullopt;
  Journal journal;
  try {
    read_json(Json::parse(body), journal);
  } catch (const Error&) {
    return std::nullopt;
  }
  const bool sound = journal.outcomes.size() == journal.tests.size() &&
                     journal.outcomes.find_first_not_of(kLetters) == std::string::npos &&
                     std::ranges::all_of(journal.recordings, [](const Recording& recording) {
                       return recording.function_files.size() == recording.function_names.size();
                     });
  return sound ? std::optional(std::move(journal)) : std::nullopt;
}

void fold(const Journal& journal, State& state) {
  if (journal.stamp != state.stamp) return;
  const std::vector<Result> results = results_by_entry(journal, state);
  for (std::size_t i = 0; i < results.size(); ++i) {
    Entry& entry = state.entries[i];
    if (results[i] == Result::kFailed) entry = {std::move(entry.id), {.failed = true}};
  }
  // Tests may have run on other code than the snapshot's. Data that was touched, such as a report
  // that the run itself wrote, only counts as changed next time.
  const auto is_code = [](const std::string& path) {
    return path.ends_with(".py") || is_config_file(path);
  };
  if (std::ranges::any_of(journal.touched, is_code)) return;
  add_missing(state.touched, journal.touched);
  if (journal.compiled || (journal.complete && journal.filter.empty())) state.uncompiled.clear();
  fold_probes(journal, state);
  add_traces(journal, settle(journal, results, state), state);
}

}  // namespace gk
