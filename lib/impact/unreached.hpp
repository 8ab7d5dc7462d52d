#pragma once

#include "impact/affected.hpp"

namespace gk {

// Judges the changes that no test reaches: `untested` code, an `inert` file, or a verdict where a
// test may reach it in a way that we missed.
void judge_unreached(Analysis& analysis, const Affected& affected, Stream& stream);

}  // namespace gk
