// Files that carry the build's id and a checksum: one that is damaged, or another build's, reads
// as absent.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace gk {

// Atomic. On failure errno has the reason.
bool write_sealed(const std::string& path, std::string_view bytes);
std::optional<std::string> read_sealed(const std::string& path);

// The same without a copy.
struct Sealed {
  MappedFile file;
  std::string_view bytes;
};
std::optional<Sealed> map_sealed(const std::string& path);

}  // namespace gk
