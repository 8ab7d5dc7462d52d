#pragma once

#include <string>

#include "doctor/check.hpp"
#include "stream/terminal.hpp"

namespace gk {

// A line, and one more for a hint.
std::string line_of(const Check& check, const Painter& paint);

}  // namespace gk
