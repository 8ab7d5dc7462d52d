#pragma once

#include "project/workspace.hpp"
#include "stream/stream.hpp"

namespace gk {

class Analysis;

// With `references = "tyf"`, adds the type checker's edges towards the stream's changes.
std::optional<record::Verdict> ask_type_checker(Analysis& analysis, const Stream& stream);

// The job of gk-closure: an `impact` for each test, fixture, hook or test module that a change
// reaches.
void add_impacts(Workspace& workspace, Stream& stream);

// The job of gk-fixtures: `test` and `collect` records for the impacts.
void add_tests(Workspace& workspace, Stream& stream);

}  // namespace gk
