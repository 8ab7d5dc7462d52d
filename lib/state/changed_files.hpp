// gk-diff's work in --changed.
#pragma once

namespace gk {

class Stream;
class Workspace;

// Adds a `file` record for each difference from the state's snapshot, or a verdict where the state
// cannot be used. The stream's `begin` must be set; this fills in its `state`.
void add_changed_files(Workspace& workspace, Stream& stream);

}  // namespace gk
