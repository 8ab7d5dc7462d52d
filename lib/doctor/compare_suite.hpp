// Our view of the project, set against what pytest collected and imported.
#pragma once

#include <vector>

#include "doctor/check.hpp"
#include "doctor/collection.hpp"
#include "impact/analysis.hpp"

namespace gk {

std::vector<Check> compare_suite(const Analysis& analysis, const Collection& collection);

}  // namespace gk
