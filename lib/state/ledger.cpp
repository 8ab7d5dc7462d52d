#include "state/ledger.hpp"

#include "project/workspace.hpp"
#include "state/index_set.hpp"
#include "state/state_file.hpp"
#include "stream/stream.hpp"

namespace gk {

std::optional<Ledger> Ledger::load(Workspace& workspace, const Stream& stream) {
  std::optional<State> state = load_state(workspace, stream.begin().state);
  if (!state) return std::nullopt;
  Ledger ledger;
  ledger.filter_ = Prober(workspace, stream.begin()).filter();
  if (workspace.settings().learn) {
    for (std::size_t i = 0; i < state->function_files.size(); ++i) {
      ledger.functions_.push_back(
          {std::move(state->function_files[i]), std::move(state->function_names[i])});
    }
    const auto unpack = [&](const Trace& trace) {
      return Observation{unpack_indexes(trace.functions, ledger.functions_.size()),
                         unpack_indexes(trace.files, state->opened_files.size()),
                         trace.started_process};
    };
    for (const Trace& trace : state->traces) ledger.observations_.push_back(unpack(trace));
    ledger.at_import_ = unpack(state->at_import);
  } else {
    state->opened_files.clear();
  }
  ledger.state_ = std::make_shared<const State>(std::move(*state));
  return ledger;
}

Standing Ledger::standing(std::string_view id) const { return state_->standing(id, filter_); }

const Observation* Ledger::observation(std::string_view id) const {
  const Entry* entry = state_->find(id);
  if (entry == nullptr || entry->trace >= observations_.size()) return nullptr;
  return &observations_[entry->trace];
}

const Observation& Ledger::at_import() const { return at_import_; }
const std::vector<Observation>& Ledger::observations() const { return observations_; }
const std::vector<EnteredFunction>& Ledger::functions() const { return functions_; }
const std::vector<std::string>& Ledger::opened_files() const { return state_->opened_files; }

}  // namespace gk
