// The pre-pass. It gives tree-sitter text that it parses as Python does, and refuses what
// tree-sitter would accept, crash on or stall on although Python rejects it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gk {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{8} << 20U;

struct Unreadable {
  std::string why;
  std::uint32_t line = 0;
};

struct Source {
  // With LF line ends, no BOM, and spaces for comments and for line ends inside a statement.
  std::string text;
  std::vector<std::uint32_t> line_starts;  // tree-sitter's rows no longer match the file's
  std::string encoding;                    // "" where it cannot matter, or is valid UTF-8

  [[nodiscard]] std::uint32_t line_at(std::uint32_t offset) const;
};

// Throws Unreadable.
Source prepare_source(std::string_view bytes);

}  // namespace gk
