#pragma once

#include <string_view>

namespace gk {

// Whether a dotted name starts with a module of the standard library, or with "builtins".
bool is_standard(std::string_view dotted);

bool is_builtin(std::string_view name);

}  // namespace gk
