#include "store/pack.hpp"

#include <algorithm>

#include "base/binary.hpp"
#include "base/build.hpp"

namespace gk {

Blob Blob::make(const Digest& key, std::string_view bytes, std::int64_t day) {
  return {key, bytes, hash64(bytes, mix(key.high, key.low)), day};
}

bool Blob::is_intact() const { return make(key, bytes, day).checksum == checksum; }

Pack::Pack(const std::string& path) : file_(path) {
  BinaryReader reader(file_.bytes());
  if (reader.value<std::uint64_t>() == build_id()) entries_ = reader.array<Entry>();
}

bool Pack::write(const std::string& path, std::vector<Blob> blobs) {
  constexpr std::size_t kHeaderSize = 16;
  constexpr std::string_view kPadding("\0\0\0\0\0\0\0\0", 8);
  std::ranges::stable_sort(blobs, {}, &Blob::key);
  const auto same_key = [](const Blob& a, const Blob& b) { return a.key == b.key; };
  blobs.erase(std::unique(blobs.begin(), blobs.end(), same_key), blobs.end());

  std::vector<Entry> entries;
  std::vector<std::string_view> parts(1);
  std::size_t offset = kHeaderSize + blobs.size() * sizeof(Entry);
  for (const Blob& blob : blobs) {
    entries.push_back({blob.key, offset, blob.bytes.size(), blob.checksum, blob.day});
    parts.push_back(blob.bytes);
    parts.push_back(kPadding.substr(0, -blob.bytes.size() % kPadding.size()));
    offset += blob.bytes.size() + parts.back().size();
  }
  BinaryWriter header;
  header.value(build_id());
  header.array(entries);
  parts[0] = header.bytes();
  return write_atomically(path, parts);
}

std::optional<std::size_t> Pack::index_of(const Digest& key) const {
  const auto found = std::ranges::lower_bound(entries_, key, {}, &Entry::key);
  if (found == entries_.end() || found->key != key) return std::nullopt;
  return found - entries_.begin();
}

Blob Pack::blob(std::size_t index) const {
  const Entry& entry = entries_[index];
  const std::string_view file = file_.bytes();
  const std::size_t offset = std::min<std::uint64_t>(entry.offset, file.size()) / 8 * 8;
  return {entry.key, file.substr(offset, entry.size), entry.checksum, entry.day};
}

}  // namespace gk
