#pragma once

#include <string_view>

#include "project/workspace.hpp"
#include "stream/stream.hpp"

namespace gk {

// The job of gk-symbols: for each `file` record, its `change` records, an `inert` one or a verdict.
void add_changes(Workspace& workspace, Stream& stream);

// The verdict for a file whose readers we cannot tell.
record::Verdict unplaced_file(const std::string& record_path, std::string_view detail);

}  // namespace gk
