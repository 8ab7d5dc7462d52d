// The state on disk: one sealed file, and beside it the journals that are not yet folded in.
#pragma once

#include <optional>
#include <string>

#include "state/state.hpp"

namespace gk {

class Workspace;

struct LoadedState {
  State state;
  std::string id;  // for `begin`
};

std::string state_folder(const Workspace& workspace);

// The latest state. Journals are folded in, on disk too: that changes nothing that it says.
std::optional<LoadedState> load_latest_state(const Workspace& workspace);

// The state with this id, unless another run has replaced it.
std::optional<State> load_state(const Workspace& workspace, const std::string& id);

// On failure errno has the reason.
bool save_state(const Workspace& workspace, const State& state);

}  // namespace gk
