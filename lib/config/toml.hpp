#pragma once

#include <string_view>

#include "config/document.hpp"

namespace gk {

// Throws an Error that starts with the line's number.
ConfigValue parse_toml(std::string_view content);

}  // namespace gk
