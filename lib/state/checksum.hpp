// zlib's CRC-32: the one quick hash that we share with the plugin, which has only Python's library.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace gk {

inline std::uint32_t crc32(std::string_view bytes) {
  static constexpr auto kTable = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
      std::uint32_t value = byte;
      for (int bit = 0; bit < 8; ++bit) value = (value >> 1U) ^ ((value & 1U) * 0xEDB88320U);
      table[byte] = value;
    }
    return table;
  }();
  std::uint32_t crc = ~0U;
  for (const char byte : bytes) crc = kTable[(crc ^ std::uint8_t(byte)) & 0xFFU] ^ (crc >> 8U);
  return ~crc;
}

}  // namespace gk
