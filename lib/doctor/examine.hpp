// The job of gk-doctor.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "doctor/check.hpp"

namespace gk {

// Hands over each check as soon as it is made. One that rests on a failed one is not made.
void examine(const std::optional<std::string>& base, const std::vector<std::string>& pytest_args,
             const std::function<void(const Check&)>& report);

}  // namespace gk
