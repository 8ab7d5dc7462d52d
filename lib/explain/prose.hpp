#pragma once

#include <string>

#include "explain/explanation.hpp"
#include "stream/terminal.hpp"

namespace gk {

// A lone test gets every step of its chain; in a longer list, each gets a line.
std::string prose_of(const Explanation& explanation, const Painter& paint);

}  // namespace gk
