// Which gerenuk this is.
#pragma once

#include <cstdint>
#include <string_view>

namespace gk {

std::string_view version();

// Differs whenever the sources of lib/ do. Every cached format carries it.
std::uint64_t build_id();

}  // namespace gk
