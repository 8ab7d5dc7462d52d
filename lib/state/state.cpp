#include "state/state.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/binary.hpp"

namespace gk {
namespace {

// Replaced traces may number this many, and twice those in use.
constexpr std::size_t kSpareTraces = 500;

void write_trace(BinaryWriter& out, const Trace& trace) {
  out.text(trace.functions);
  out.text(trace.shared);
  out.text(trace.inherited);
  out.text(trace.files);
  out.value<std::uint8_t>(trace.started_process ? 1 : 0);
  out.value(trace.first_run);
  out.value(trace.last_run);
}

Trace read_trace(BinaryReader& in) {
  const auto text = [&] { return std::string(in.text()); };
  return {text(),
          text(),
          text(),
          text(),
          in.value<std::uint8_t>() != 0,
          in.value<std::uint32_t>(),
          in.value<std::uint32_t>()};
}

// Neighbouring ids share most of their text, so each is written as what it adds to the last.
void write_entry(BinaryWriter& out, const Entry& entry, std::string_view before) {
  const auto shared =
      static_cast<std::size_t>(std::ranges::mismatch(entry.id, before).in2 - before.begin());
  out.count(shared);
  out.text(std::string_view(entry.id).substr(shared));
  const Entry::Marks& marks = entry.marks;
  for (const bool mark : {marks.passed, marks.failed, marks.excused, marks.excused_by_filter}) {
    out.value<std::uint8_t>(mark ? 1 : 0);
  }
  out.value(entry.trace);
  out.value(entry.run);
}

Entry read_entry(BinaryReader& in, std::string_view before) {
  const auto mark = [&] { return in.value<std::uint8_t>() != 0; };
  Entry entry{std::string(before.substr(0, in.value<std::uint32_t>()))};
  entry.id += in.text();
  entry.marks = {mark(), mark(), mark(), mark()};
  entry.trace = in.value<std::uint32_t>();
  entry.run = in.value<std::uint32_t>();
  return entry;
}

// A trace is needed while a test of its run is settled: its test may have filled a cache for that.
std::vector<bool> needed_traces(const std::vector<Trace>& traces,
                                const std::map<std::uint32_t, std::size_t>& runs) {
  std::vector<bool> needed;
  needed.reserve(traces.size());
  for (const Trace& trace : traces) {
    const auto run = runs.lower_bound(trace.first_run);
    needed.push_back(run != runs.end() && run->first <= trace.last_run);
  }
  return needed;
}

}  // namespace

const Entry* State::find(std::string_view id) const {
  const auto found = std::ranges::lower_bound(
      entries, id, {}, [](const Entry& entry) -> std::string_view { return entry.id; });
  return found != entries.end() && found->id == id ? &*found : nullptr;
}

Standing State::standing(std::string_view id, std::string_view run_filter) const {
  const Entry* entry = find(id);
  if (entry == nullptr) return Standing::kUnsettled;
  const Entry::Marks& marks = entry->marks;
  const bool excused =
      run_filter.empty() ? marks.excused : marks.excused_by_filter && run_filter == filter;
  if (marks.passed || excused) return Standing::kSettled;
  return marks.failed ? Standing::kFailed : Standing::kUnsettled;
}

const Probe* State::find_probe(std::string_view kind, std::string_view name) const {
  const auto found = std::ranges::find_if(
      probes, [&](const Probe& probe) { return probe.kind == kind && probe.name == name; });
  return found == probes.end() ? nullptr : &*found;
}

void State::forget() {
  probes.clear();
  for (Entry& entry : entries) entry = {std::move(entry.id), {.failed = entry.marks.failed}};
  prune_traces();
}

void State::prune_traces() {
  std::map<std::uint32_t, std::size_t> tests_by_run;
  std::size_t in_use = 0;
  for (const Entry& entry : entries) {
    if (entry.trace == kNoTrace) continue;
    ++tests_by_run[entry.run];
    ++in_use;
  }
  // Past the limit, the run that the fewest tests rest on goes, and they are judged statically.
  std::vector<bool> needed = needed_traces(traces, tests_by_run);
  while (tests_by_run.size() > 1 &&
         static_cast<std::size_t>(std::count(needed.begin(), needed.end(), true)) >
             (3 * in_use) + kSpareTraces) {
    tests_by_run.erase(
        std::ranges::min_element(tests_by_run, {}, [](const auto& run) { return run.second; }));
    needed = needed_traces(traces, tests_by_run);
  }

  std::vector<std::uint32_t> places(traces.size());
  std::vector<Trace> kept;
  for (std::size_t i = 0; i < traces.size(); ++i) {
    places[i] = static_cast<std::uint32_t>(kept.size());
    if (needed[i]) kept.push_back(std::move(traces[i]));
  }
  traces = std::move(kept);
  for (Entry& entry : entries) {
    if (entry.trace == kNoTrace) continue;
    entry.trace = tests_by_run.contains(entry.run) ? places[entry.trace] : kNoTrace;
  }
  if (!traces.empty()) return;
  functions.clear();
  opened_files.clear();
  imports.clear();
  stores.clear();
  outside = {};
}

std::string State::to_bytes() const {
  BinaryWriter out;
  for (const std::string* text : {&snapshot, &stamp, &filter}) out.text(*text);
  for (const auto* list : {&touched, &outputs, &uncompiled, &opened_files}) out.texts(*list);
  out.count(functions.size());
  for (const auto& [path, qualname] : functions) {
    out.text(path);
    out.text(qualname);
  }
  out.count(imports.size());
  for (const auto& [path, trace] : imports) {
    out.text(path);
    write_trace(out, trace);
  }
  out.count(stores.size());
  for (const auto& [function, trace] : stores) {
    out.value(function);
    write_trace(out, trace);
  }
  out.value(launched);
  out.value(runs);
  out.count(probes.size());
  for (const Probe& probe : probes) {
    Probe::fields(probe, [&](std::string_view, const std::string& text) { out.text(text); });
  }
  write_trace(out, outside);
  out.count(traces.size());
  for (const Trace& trace : traces) write_trace(out, trace);
  out.count(entries.size());
  std::string_view before;
  for (const Entry& entry : entries) write_entry(out, entry, std::exchange(before, entry.id));
  return out.take();
}

std::optional<State> State::from_bytes(std::string_view bytes) {
  BinaryReader in(bytes);
  State state;
  for (std::string* text : {&state.snapshot, &state.stamp, &state.filter}) *text = in.text();
  for (auto* list : {&state.touched, &state.outputs, &state.uncompiled, &state.opened_files}) {
    *list = in.texts();
  }
  state.functions.resize(in.count());
  for (auto& function : state.functions)
    function = {std::string(in.text()), std::string(in.text())};
  for (std::size_t left = in.count(); left > 0; --left)
    state.imports.insert({std::string(in.text()), read_trace(in)});
  for (std::size_t left = in.count(); left > 0; --left) {
    const auto function = in.value<std::uint32_t>();
    if (function >= state.functions.size()) return std::nullopt;
    state.stores[function] = read_trace(in);
  }
  state.launched = in.value<std::int64_t>();
  state.runs = in.value<std::uint32_t>();
  state.probes.resize(in.count());
  for (Probe& probe : state.probes) {
    Probe::fields(probe, [&](std::string_view, std::string& text) { text = in.text(); });
  }
  state.outside = read_trace(in);
  state.traces.resize(in.count());
  for (Trace& trace : state.traces) trace = read_trace(in);
  state.entries.resize(in.count());
  std::string_view before;
  for (Entry& entry : state.entries) {
    entry = read_entry(in, before);
    before = entry.id;
    if (entry.trace != kNoTrace && entry.trace >= state.traces.size()) return std::nullopt;
  }
  if (!in.finished()) return std::nullopt;
  return state;
}

}  // namespace gk
