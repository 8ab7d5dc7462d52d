#include "base/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <charconv>

namespace gk {
namespace {

constexpr std::size_t kWordDigits = 16;

void append_word(std::string& text, std::uint64_t word) {
  for (std::size_t digit = kWordDigits; digit-- > 0;) {
    text += "0123456789abcdef"[(word >> (4 * digit)) & 0xFU];
  }
}

bool read_word(std::string_view text, std::uint64_t& word) {
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, word, 16).ptr == end;
}

}  // namespace

std::string Digest::hex() const {
  std::string text;
  append_word(text, high);
  append_word(text, low);
  return text;
}

std::optional<Digest> Digest::from_hex(std::string_view text) {
  Digest value;
  if (text.size() == 2 * kWordDigits && read_word(text.substr(0, kWordDigits), value.high) &&
      read_word(text.substr(kWordDigits), value.low)) {
    return value;
  }
  return std::nullopt;
}

Digest digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

std::uint64_t hash64(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace gk
