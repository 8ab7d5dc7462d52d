// A selection as people and other programs read it.
#pragma once

#include <chrono>
#include <string>

#include "plan/launch.hpp"
#include "plan/selection.hpp"
#include "stream/terminal.hpp"

namespace gk {

// One line: the counts, the base, the time, and the cause of a run_all or the untested changes.
std::string summary_line(const Stream& stream, const Selection& selection,
                         std::chrono::milliseconds took, const Painter& paint);

// The tests in the order of the run; if `verbose`, also why each is there, and why in that place.
std::string listing(const Stream& stream, const Selection& selection, bool verbose,
                    const Painter& paint);

std::string json_report(const Stream& stream, const Selection& selection, const Launch& launch);

}  // namespace gk
