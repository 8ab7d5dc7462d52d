#include "store/blob_store.hpp"

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "base/text.hpp"
#include "store/pack.hpp"

namespace gk {
namespace {

constexpr std::int64_t kDay = 86'400'000'000'000;
constexpr std::int64_t kDaysKept = 30;
constexpr std::int64_t kDaysBeforeRedating = 7;
constexpr std::size_t kMaxBaseSize = std::size_t{512} << 20U;
constexpr std::size_t kLeastRecentSize = std::size_t{256} << 10U;
constexpr std::size_t kMostRecentSize = std::size_t{2} << 20U;

// A pack, and which of its blobs this process has checked and used.
class OpenPack {
 public:
  OpenPack(Pack pack, std::int64_t today)
      : pack_(std::move(pack)),
        used_(pack_.count()),
        overdue_before_(today - kDaysBeforeRedating) {}

  std::optional<std::string_view> find(const Digest& key) {
    const auto index = pack_.index_of(key);
    if (!index) return std::nullopt;
    const Blob blob = pack_.blob(*index);
    if (!used_[*index] && !blob.is_intact()) return std::nullopt;
    if (!used_[*index].exchange(true) && blob.day < overdue_before_) overdue_ += blob.bytes.size();
    return blob.bytes;
  }

  [[nodiscard]] bool has_used(const Digest& key) const {
    const auto index = pack_.index_of(key);
    return index && used_[*index];
  }

  // Whether so much was used under an old date that it is worth a rewrite to keep it. True once.
  bool take_need_for_redating() { return overdue_.exchange(0) > pack_.size() / 16; }

 private:
  Pack pack_;
  std::vector<std::atomic<bool>> used_;
  std::int64_t overdue_before_;
  std::atomic<std::size_t> overdue_ = 0;
};

Pack open_pack(const std::string& folder, std::string_view name) {
  return folder.empty() ? Pack() : Pack(join_path(folder, name));
}

std::size_t total_size(const std::vector<Blob>& blobs) {
  std::size_t size = 0;
  for (const Blob& blob : blobs) size += blob.bytes.size() + sizeof blob;
  return size;
}

void drop_unwanted(std::vector<Blob>& blobs, std::int64_t today) {
  std::erase_if(blobs, [&](const Blob& blob) {
    return blob.day < today - kDaysKept || blob.day > today + 1 || !blob.is_intact();
  });
  std::ranges::stable_sort(blobs, std::greater(), &Blob::day);
  for (std::size_t size = total_size(blobs); size > kMaxBaseSize; blobs.pop_back()) {
    size -= blobs.back().bytes.size() + sizeof(Blob);
  }
}

}  // namespace

struct BlobStore::Packs {
  std::string folder;
  std::int64_t today;
  OpenPack recent{open_pack(folder, "recent"), today};
  OpenPack base{open_pack(folder, "base"), today};
  std::mutex adding;
  std::map<Digest, std::string> added;
  std::vector<Blob> unsaved;

  // Appends the pack's blobs, those used here dated today.
  void gather(const Pack& pack, std::vector<Blob>& blobs) const {
    for (std::size_t i = 0; i < pack.count(); ++i) {
      Blob& blob = blobs.emplace_back(pack.blob(i));
      if (base.has_used(blob.key) || recent.has_used(blob.key)) blob.day = today;
    }
  }
};

BlobStore::BlobStore(std::string folder) : BlobStore(std::move(folder), now_ns() / kDay) {}

BlobStore::BlobStore(std::string folder, std::int64_t today)
    : packs_(new Packs{std::move(folder), today}) {}

BlobStore::~BlobStore() {
  try {
    flush();
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the cache is optional
  }
}

std::optional<std::string_view> BlobStore::find(const Digest& key) const {
  if (const auto blob = packs_->recent.find(key)) return blob;
  if (const auto blob = packs_->base.find(key)) return blob;
  const std::lock_guard lock(packs_->adding);
  const auto found = packs_->added.find(key);
  if (found == packs_->added.end()) return std::nullopt;
  return found->second;
}

std::string_view BlobStore::add(const Digest& key, std::string blob) {
  // A short string lies inside its object, where its alignment is not assured.
  blob.reserve(std::max(blob.size(), sizeof(std::string)));
  const std::lock_guard lock(packs_->adding);
  const auto [stored, is_new] = packs_->added.try_emplace(key, std::move(blob));
  if (is_new) packs_->unsaved.push_back(Blob::make(key, stored->second, packs_->today));
  return stored->second;
}

void BlobStore::flush() {
  const std::lock_guard lock(packs_->adding);
  std::vector<Blob> blobs = std::exchange(packs_->unsaved, {});
  const bool redate = packs_->base.take_need_for_redating();
  if ((blobs.empty() && !redate) || packs_->folder.empty()) return;
  // Opened anew: another process, or an earlier flush, may have replaced them.
  const Pack recent = open_pack(packs_->folder, "recent");
  const Pack base = open_pack(packs_->folder, "base");
  const std::string recent_path = join_path(packs_->folder, "recent");

  packs_->gather(recent, blobs);
  const std::size_t share = std::clamp(base.size() / 16, kLeastRecentSize, kMostRecentSize);
  if (total_size(blobs) <= share && !redate) {
    Pack::write(recent_path, std::move(blobs));
    return;
  }
  packs_->gather(base, blobs);
  drop_unwanted(blobs, packs_->today);
  if (Pack::write(join_path(packs_->folder, "base"), std::move(blobs))) remove_file(recent_path);
}

}  // namespace gk
