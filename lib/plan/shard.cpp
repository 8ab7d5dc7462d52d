#include "plan/shard.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "state/checksum.hpp"

namespace gk {

Shard Shard::parse(std::string_view text) {
  if (text.empty()) return {};
  const auto number = parse_integer(cut(text, '/').first).value_or(0);
  const auto count = parse_integer(cut(text, '/').second).value_or(0);
  if (number < 1 || number > count || count > UINT32_MAX) {
    throw Error(concat("'", text, "' is not a shard"), "write K/N with K from 1 to N, such as 2/4");
  }
  return {static_cast<std::uint32_t>(number), static_cast<std::uint32_t>(count)};
}

// Agrees with lib/plugin/plan.py. The product spreads ids that differ in one character.
bool Shard::holds(std::string_view node_id) const {
  if (count == 1) return true;
  const std::uint32_t spread = crc32(node_id) * 0x9E3779B1U;
  return (std::uint64_t{spread} * count) >> 32U == number - 1;
}

}  // namespace gk
