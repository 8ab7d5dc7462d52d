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
    ledger.functions_ = std::move(state->functions);
    const auto unpack = [&](const Trace& trace) {
      return Observation{unpack_indexes(trace.functions, ledger.functions_.size()),
                         unpack_indexes(trace.shared, ledger.functions_.size()),
                         unpack_indexes(trace.inherited, ledger.functions_.size()),
                         unpack_indexes(trace.files, state->opened_files.size()),
                         trace.started_process};
    };
    for (const Trace& trace : state->traces) ledger.observations_.push_back(unpack(trace));
    for (const auto& [path, trace] : state->imports) ledger.imports_[path] = unpack(trace);
    for (const auto& [function, trace] : state->stores) ledger.stores_[function] = unpack(trace);
    ledger.outside_ = unpack(state->outside);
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

const std::vector<std::string>& Ledger::opened_files() const { return state_->opened_files; }

}  // namespace gk
