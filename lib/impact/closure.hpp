#pragma once

#include "project/workspace.hpp"
#include "stream/stream.hpp"

namespace gk {

// The job of gk-closure: an `impact` for each test, fixture, hook or test module that a change
// reaches.
void add_impacts(Workspace& workspace, Stream& stream);

// The job of gk-fixtures: `test` and `collect` records for the impacts.
void add_tests(Workspace& workspace, Stream& stream);

}  // namespace gk
