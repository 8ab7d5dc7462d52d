#include "state/state_file.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "project/workspace.hpp"
#include "state/journal.hpp"
#include "store/sealed.hpp"

namespace gk {
namespace {

std::string state_path(const Workspace& workspace) { return state_folder(workspace) + "/state"; }

// Oldest first: a name begins with the time.
std::vector<std::string> journal_paths(const Workspace& workspace) {
  const std::string folder = state_folder(workspace);
  std::vector<std::string> paths;
  for (const std::string& name : list_folder(folder)) {
    if (name.ends_with(".journal")) paths.push_back(join_path(folder, name));
  }
  return paths;
}

}  // namespace

std::string state_folder(const Workspace& workspace) {
  return workspace.cache_folder() + "/changed";
}

std::optional<LoadedState> load_latest_state(const Workspace& workspace) {
  // Listed first, so that no journal is newer than the state that it is judged against.
  const std::vector<std::string> journals = journal_paths(workspace);
  std::string bytes = read_sealed(state_path(workspace)).value_or("");
  std::optional<State> state = State::from_bytes(bytes);
  bool done_with_journals = true;
  if (state && !journals.empty()) {
    for (const std::string& path : journals) {
      if (const auto journal = Journal::parse(read_file(path).value_or(""))) fold(*journal, *state);
    }
    bytes = state->to_bytes();
    done_with_journals = write_sealed(state_path(workspace), bytes);
  }
  if (done_with_journals) {
    for (const std::string& path : journals) remove_file(path);
  }
  if (!state) return std::nullopt;
  return LoadedState{std::move(*state), digest(bytes).hex()};
}

std::optional<State> load_state(const Workspace& workspace, const std::string& id) {
  const std::string bytes = read_sealed(state_path(workspace)).value_or("");
  if (digest(bytes).hex() == id) return State::from_bytes(bytes);
  // In a read-only cache, the journals were folded in memory only.
  auto latest = id.empty() ? std::nullopt : load_latest_state(workspace);
  if (latest && latest->id == id) return std::move(latest->state);
  return std::nullopt;
}

bool save_state(const Workspace& workspace, const State& state) {
  return write_sealed(state_path(workspace), state.to_bytes());
}

}  // namespace gk
