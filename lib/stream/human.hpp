// Records as lines for people.
#pragma once

#include <string>

#include "stream/json.hpp"
#include "stream/terminal.hpp"

namespace gk {

// Ends in a newline. A type with no layout of its own is shown field by field.
std::string human_record(const Json& json, const Painter& paint);

}  // namespace gk
