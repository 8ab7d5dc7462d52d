// A set of small numbers, held as the gaps between them in base 128: about a byte a member.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gk {

inline std::string pack_indexes(std::vector<std::uint32_t> members) {
  std::ranges::sort(members);
  members.erase(std::unique(members.begin(), members.end()), members.end());
  std::string bytes;
  std::uint32_t before = 0;
  for (const std::uint32_t member : members) {
    std::uint32_t gap = member - before;
    for (; gap >= 0x80; gap >>= 7U) bytes += static_cast<char>(gap | 0x80U);
    bytes += static_cast<char>(gap);
    before = member;
  }
  return bytes;
}

// Sorted. Members from `limit` on are dropped, so that the result is safe to index with.
inline std::vector<std::uint32_t> unpack_indexes(std::string_view bytes, std::size_t limit) {
  std::vector<std::uint32_t> members;
  members.reserve(bytes.size());
  std::uint64_t member = 0;
  unsigned shift = 0;
  for (const char byte : bytes) {
    member += std::uint64_t{static_cast<std::uint8_t>(byte) & 0x7FU} << shift;
    shift = static_cast<std::uint8_t>(byte) < 0x80 ? 0 : shift + 7;
    if (member >= limit || shift > 28) break;
    if (shift == 0) members.push_back(static_cast<std::uint32_t>(member));
  }
  return members;
}

}  // namespace gk
