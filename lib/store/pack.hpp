// One file of blobs, used where it is mapped:
//
//   pack  = build-id count entry* blob*      entries sorted by key, blobs padded to 8 bytes
//   entry = key offset size checksum day
//
// A blob's checksum is seeded with its key, so damage anywhere, the entries included, is a miss.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "base/hash.hpp"

namespace gk {

struct Blob {
  Digest key;
  std::string_view bytes;
  std::uint64_t checksum = 0;
  std::int64_t day = 0;  // of its last known use

  static Blob make(const Digest& key, std::string_view bytes, std::int64_t day);
  [[nodiscard]] bool is_intact() const;
};

class Pack {
 public:
  Pack() = default;
  // Empty if the file is absent or another build's.
  explicit Pack(const std::string& path);
  // Of blobs with one key, the first is kept.
  static bool write(const std::string& path, std::vector<Blob> blobs);

  [[nodiscard]] std::size_t count() const { return entries_.size(); }
  [[nodiscard]] std::size_t size() const { return entries_.empty() ? 0 : file_.bytes().size(); }
  [[nodiscard]] std::optional<std::size_t> index_of(const Digest& key) const;
  [[nodiscard]] Blob blob(std::size_t index) const;  // not yet checked

 private:
  struct Entry {
    Digest key;
    std::uint64_t offset;
    std::uint64_t size;
    std::uint64_t checksum;
    std::int64_t day;
  };

  MappedFile file_;
  std::span<const Entry> entries_;
};

}  // namespace gk
