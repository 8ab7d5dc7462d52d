// Content digests, and the 64-bit hashes that stand for names and fingerprints.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gk {

struct Digest {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  [[nodiscard]] std::string hex() const;
  static std::optional<Digest> from_hex(std::string_view text);
  friend bool operator==(const Digest&, const Digest&) = default;
  friend std::strong_ordering operator<=>(const Digest&, const Digest&) = default;
};

Digest digest(std::string_view bytes);
std::uint64_t hash64(std::string_view bytes, std::uint64_t seed = 0);

// Folds `value` into `state`; the order of values matters.
constexpr std::uint64_t mix(std::uint64_t state, std::uint64_t value) {
  std::uint64_t x = (state * 0x9E3779B97F4A7C15ULL) + value + 0x632BE59BD9B4E019ULL;
  x = (x ^ (x >> 32U)) * 0xD6E8FEB86659FD93ULL;
  return x ^ (x >> 32U);
}

}  // namespace gk
