#include "state/changed_files.hpp"

#include <algorithm>

#include "project/workspace.hpp"
#include "state/state_file.hpp"
#include "stream/stream.hpp"

namespace gk {
namespace {

std::optional<record::Verdict> check_key(const Workspace& workspace, const record::Begin& begin,
                                         const State& state) {
  const Prober prober(workspace, begin);
  for (const Probe& probe : state.probes) {
    if (probe.kind == Probe::kFile && workspace.settings().ignores(probe.name)) continue;
    if (prober.take(probe.kind, probe.name).value != probe.value) return new_key(workspace, probe);
  }
  return std::nullopt;
}

std::vector<record::File> differences(const Snapshot& before, const Snapshot& now,
                                      const std::vector<std::string>& touched) {
  std::vector<record::File> files;
  for (const SnapshotFile& old : before.files()) {
    const SnapshotFile* file = now.find(old.path);
    const bool mode_changed =
        file != nullptr && file->status.is_executable() != old.status.is_executable();
    if (file == nullptr || mode_changed || file->content != old.content ||
        std::binary_search(touched.begin(), touched.end(), old.path)) {
      files.push_back({std::string(old.path), file == nullptr ? "deleted" : "modified",
                       old.content.hex(), mode_changed});
    }
  }
  for (const SnapshotFile& file : now.files()) {
    if (before.find(file.path) == nullptr) files.push_back({std::string(file.path), "added"});
  }
  std::ranges::sort(files, {}, &record::File::path);
  return files;
}

}  // namespace

void add_changed_files(Workspace& workspace, Stream& stream) {
  auto loaded = load_latest_state(workspace);
  const auto before = loaded ? Snapshot::from_bytes(loaded->state.snapshot) : std::nullopt;
  if (!loaded || !before) {
    stream.add(record::Verdict{"no_state", "", "no earlier --changed run is on record",
                               "the next run selects; in CI, keep GERENUK_CACHE_DIR between jobs"});
    return;
  }
  record::Begin begin = stream.begin();
  begin.state = loaded->id;
  stream.set_begin(begin);
  if (const auto verdict = check_key(workspace, begin, loaded->state)) {
    stream.add(*verdict);
    return;
  }
  for (record::File& file : differences(*before, workspace.snapshot(), loaded->state.touched)) {
    file.path = workspace.to_record_path(file.path);
    stream.add(file);
  }
}

}  // namespace gk
