#include "plan/progress.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/files.hpp"
#include "config/packaging.hpp"
#include "state/state_file.hpp"

namespace gk {

Progress::Progress(Workspace& workspace, Stream& stream, const Catalog& catalog)
    : workspace_(workspace),
      stream_(stream),
      catalog_(catalog),
      prober_(workspace, stream.begin()) {
  std::optional<State> state = load_state(workspace, stream.begin().state);
  if (state) state_ = std::move(*state);
  if (stream.has<record::Verdict>()) return;
  if (!state) {
    stream.add(record::Verdict{"no_state", "", "another run replaced the state",
                               "the next run selects again"});
    return;
  }
  // The catalog lists only files that exist, so gk-diff had no probe for one that just appeared.
  for (const std::string& named : catalog.named_ignored_files) {
    const std::string path = workspace.from_record_path(named);
    if (!is_input(path) || state_.find_probe(Probe::kFile, path) != nullptr) continue;
    const auto status = file_status(join_path(workspace.top(), path));
    if (status && status->is_file() && status->changed >= state_.launched) {
      stream.add(new_key(workspace, prober_.take(Probe::kFile, path)));
      return;
    }
  }
}

bool Progress::is_input(const std::string& ignored_file) const {
  return !std::ranges::binary_search(state_.outputs, ignored_file) &&
         !workspace_.settings().ignores(ignored_file);
}

Pending Progress::pending() const {
  Pending pending{state_.standing(kUnknownFiles, prober_.filter()) != Standing::kSettled};
  for (const Entry& entry : state_.entries) {
    if (entry.marks.failed && entry.id != kUnknownFiles) pending.failed.push_back(entry.id);
  }
  return pending;
}

void Progress::add_probes() {
  std::vector<Probe> probes = prober_.standard();
  for (const std::string& name : catalog_.named_variables) {
    probes.push_back(prober_.take(Probe::kVariable, name));
  }
  for (const std::string& named : catalog_.named_ignored_files) {
    const std::string path = workspace_.from_record_path(named);
    if (is_input(path)) probes.push_back(prober_.take(Probe::kFile, path));
  }
  for (Probe& probe : probes) {
    if (state_.find_probe(probe.kind, probe.name) == nullptr) {
      state_.probes.push_back(std::move(probe));
    }
  }
}

// Only what the analysis cleared keeps its standing: not even a test of another shard does.
void Progress::renew_entries(const Selection& selection) {
  const std::unordered_set<std::string_view> ignored(selection.ignore.begin(),
                                                     selection.ignore.end());
  const std::unordered_set<std::string_view> deselected(selection.deselect.begin(),
                                                        selection.deselect.end());
  std::vector<Entry> entries;
  const auto add = [&](std::string id, bool cleared) {
    const Entry* old = state_.find(id);
    if (old != nullptr && (cleared || selection.is_nothing())) {
      entries.push_back(*old);
    } else {
      entries.push_back({std::move(id), {.failed = old != nullptr && old->marks.failed}});
    }
  };
  add(std::string(kUnknownFiles), false);
  for (const CatalogFile& file : catalog_.files) add(file.path, ignored.contains(file.path));
  for (const CatalogTest& test : catalog_.tests) {
    std::string id = catalog_.node_id(test);
    const bool cleared =
        ignored.contains(catalog_.files[test.file].path) || deselected.contains(id);
    add(std::move(id), cleared);
  }
  std::ranges::sort(entries, {}, &Entry::id);
  state_.entries = std::move(entries);
  state_.prune_traces();
}

JournalRequest Progress::request_journal() const {
  JournalRequest request{state_folder(workspace_), state_.stamp, prober_.filter(),
                         workspace_.settings().learn, catalog_.stores};
  for (const SnapshotFile& file : workspace_.snapshot().files()) {
    request.files.emplace_back(file.path);
    request.stamps.push_back(file.status.is_file() ? file.status.changed : 0);
  }
  return request;
}

bool Progress::advance(const Selection& selection, Plan& plan) {
  const bool starts_pytest = !selection.is_nothing() || plan.verify;
  if (!starts_pytest && !stream_.has<record::File>()) return true;
  const Snapshot& snapshot = workspace_.snapshot();
  for (const SnapshotFile& file : snapshot.files()) {
    if (is_config_file(file.path)) workspace_.keep(file);
  }
  if (selection.is_all()) state_.forget();
  renew_entries(selection);
  add_probes();
  state_.snapshot = snapshot.bytes();
  state_.launched = now_ns();
  state_.touched.clear();
  std::string key = snapshot.id().hex();
  for (const Probe& probe : state_.probes) key += concat(probe.name, "=", probe.value, "\n");
  state_.stamp = digest(key).hex();

  for (const std::string& path : state_.uncompiled) {
    const bool exists = snapshot.find(workspace_.from_record_path(path)) != nullptr;
    if (exists && !selection.is_all() && !contains(plan.compile, path))
      plan.compile.push_back(path);
  }
  state_.uncompiled = plan.compile;

  if (!save_state(workspace_, state_)) return false;
  if (starts_pytest) plan.journal = request_journal();
  return true;
}

}  // namespace gk
