#pragma once

#include <optional>
#include <string>

#include "facts/facts.hpp"

namespace gk {

// Of two versions with one outline: the facts of `now`, with the inner uses that only `old` has.
// Nothing where those are the facts of `now` already.
std::optional<std::string> merge_inner_uses(const Facts& now, const Facts& old);

}  // namespace gk
