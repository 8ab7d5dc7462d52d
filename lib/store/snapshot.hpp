// The project's files at one moment. Every stage of a run sees the same one.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/hash.hpp"

namespace gk {

struct SnapshotFile {
  std::string_view path;  // relative to the top
  Digest content;         // digest() of the bytes, through symlinks; of the stat for a huge file
  std::uint64_t size = 0;
};

class Snapshot {
 public:
  [[nodiscard]] std::span<const SnapshotFile> files() const;  // sorted by path, bytewise
  [[nodiscard]] const SnapshotFile* find(std::string_view path) const;
  [[nodiscard]] Digest id() const;  // of paths and contents only
};

}  // namespace gk
