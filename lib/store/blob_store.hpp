// The content-keyed cache: mapped packs, replaced by rename, bounded, and safe to lose.
//
// New blobs go to a small `recent` pack, so an edit rewrites little. When that outgrows its share
// it is folded into `base`, and what has long lain unused is dropped. Writers take no lock: one may
// undo another's additions, which only costs time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/hash.hpp"

namespace gk {

// `find` and `add` may be called from many threads. Their views are 8-byte aligned and last as
// long as the store.
class BlobStore {
 public:
  // An empty `folder` keeps blobs in memory only.
  explicit BlobStore(std::string folder);
  BlobStore(std::string folder, std::int64_t today);  // in days
  ~BlobStore();

  // A damaged blob, or another build's, is a miss.
  [[nodiscard]] std::optional<std::string_view> find(const Digest& key) const;
  std::string_view add(const Digest& key, std::string blob);
  // Saves what was added. A cache that cannot be written only costs time.
  void flush();

 private:
  struct Packs;
  std::unique_ptr<Packs> packs_;
};

}  // namespace gk
