// One of N parts of the suite. A test's part follows from its id alone, so jobs agree even when
// their selections or states differ, and the plugin can place tests that we never heard of.
#pragma once

#include <cstdint>
#include <string_view>

namespace gk {

struct Shard {
  std::uint32_t number = 1;
  std::uint32_t count = 1;

  // From "K/N"; "" is the whole suite. Throws on anything else.
  static Shard parse(std::string_view text);

  [[nodiscard]] bool holds(std::string_view node_id) const;
};

}  // namespace gk
