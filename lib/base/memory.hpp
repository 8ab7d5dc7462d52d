#pragma once

namespace gk {

// Sets malloc up for a short life with large arrays, where page faults cost more than the work.
void tune_allocator();

}  // namespace gk
