// Names of the language and its common libraries that the fact walk knows by sight.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "facts/facts.hpp"

namespace gk {

// What using a name (a module, function or attribute) lets code do.
std::optional<Power> power_of_name(std::string_view name);

// What a call's first argument is, by the function's last name: a Use::Flag, or 0.
std::uint32_t role_of_first_argument(std::string_view function);

bool joins_paths(std::string_view function);
bool builds_container(std::string_view function);
bool is_container_mutator(std::string_view method);

}  // namespace gk
