// gk-select's side of --changed: what the state adds to a selection, and the state that follows.
#pragma once

#include <optional>

#include "impact/catalog.hpp"
#include "plan/plan.hpp"
#include "plan/selection.hpp"
#include "project/workspace.hpp"
#include "state/state.hpp"

namespace gk {

class Progress {
 public:
  // Adds a verdict to the stream if its state is gone, or does not cover a file that code names.
  Progress(Workspace& workspace, Stream& stream, const Catalog& catalog);

  [[nodiscard]] Pending pending() const;

  // Moves the state to the present snapshot, with all that is about to run unsettled, and asks the
  // plan for a journal. False, with errno set, if the state cannot be written.
  bool advance(const Selection& selection, Plan& plan);

 private:
  [[nodiscard]] bool is_input(const std::string& ignored_file) const;
  void add_probes();
  void renew_entries(const Selection& selection);
  [[nodiscard]] JournalRequest request_journal() const;

  Workspace& workspace_;
  const Stream& stream_;
  const Catalog& catalog_;
  Prober prober_;
  State state_;
};

}  // namespace gk
