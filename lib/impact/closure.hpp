#pragma once

#include <memory>
#include <optional>

#include "project/workspace.hpp"
#include "state/ledger.hpp"
#include "stream/stream.hpp"

namespace gk {

class Affected;
class Analysis;

// The job of gk-closure: an `impact` for each test, fixture, hook or test module that a change
// reaches.
void add_impacts(Workspace& workspace, Stream& stream);

// Its parts. The first gives what --changed remembers, and adds a verdict if that is gone.
std::optional<Ledger> ledger_for(Workspace& workspace, Stream& stream);
bool runs_everything(const Stream& stream);
// Null if the type checker gave up.
std::unique_ptr<Affected> add_impacts(Analysis& analysis, const Ledger* ledger, Stream& stream);

// The job of gk-fixtures: `test` and `collect` records for the impacts.
void add_tests(Workspace& workspace, Stream& stream);

}  // namespace gk
