#pragma once

#include <string_view>

#include "explain/explanation.hpp"
#include "stream/stream.hpp"

namespace gk {

// For tests: whether each runs on the stream's changes, and why. For anything else: the tests that
// reach it in the files as they are now, whatever changed.
Explanation explain(Stream& stream, std::string_view word);

}  // namespace gk
