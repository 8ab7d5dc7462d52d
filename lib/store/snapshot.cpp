#include "store/snapshot.hpp"

#include <atomic>

#include "base/binary.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

constexpr std::int64_t kSecond = 1'000'000'000;

Digest digest_of_status(const FileStatus& status) {
  BinaryWriter writer;
  writer.value(status);
  return digest(writer.bytes());
}

// The stat comes first, so that an edit while we read leaves a stat that no longer matches.
std::optional<FileStatus> status_to_record(const std::string& path) {
  auto status = file_status(path);
  if (status && status->is_file()) return status;
  status = link_status(path);
  return status && status->is_link() ? status : std::nullopt;
}

Digest content_of(const std::string& path, const FileStatus& status) {
  if (status.is_link()) return digest(read_link(path));
  const auto bytes = status.size > kHugeFileSize ? std::nullopt : read_file(path);
  return bytes ? digest(*bytes) : digest_of_status(status);
}

std::string serialise(const std::vector<SnapshotFile>& files, std::int64_t taken) {
  BinaryWriter identity;
  for (const SnapshotFile& file : files) {
    identity.text(file.path);
    identity.value(file.content);
    identity.value(file.status.is_executable());
  }
  BinaryWriter writer;
  writer.value(digest(identity.bytes()));
  writer.value(taken);
  writer.count(files.size());
  for (const SnapshotFile& file : files) {
    writer.text(file.path);
    writer.value(file.content);
    writer.value(file.status);
  }
  return writer.take();
}

}  // namespace

bool SnapshotFile::is_as_on_disk(const std::string& top) const {
  return status_to_record(join_path(top, path)) == status;
}

Snapshot Snapshot::take(const std::string& top, std::vector<std::string> paths,
                        const Snapshot& earlier) {
  constexpr std::size_t kGrain = 256;
  sort_distinct(paths);

  const std::int64_t taken = now_ns();
  std::vector<SnapshotFile> files(paths.size());
  std::atomic<bool> read_any = false;
  parallel_for(paths.size(), kGrain, [&](std::size_t i) {
    const std::string path = join_path(top, paths[i]);
    const auto status = status_to_record(path);
    if (!status) return;
    const SnapshotFile* known = earlier.find(paths[i]);
    const bool same =
        known != nullptr && known->status == *status && earlier.stat_vouches_for(*known);
    if (!same) read_any = true;
    files[i] = {paths[i], same ? known->content : content_of(path, *status), status->size, *status};
  });
  std::erase_if(files, [](const SnapshotFile& file) { return file.path.empty(); });

  const bool news = read_any || files.size() != earlier.files().size() || !earlier.bytes_;
  Snapshot snapshot = news ? from_bytes(serialise(files, taken)).value_or(Snapshot()) : earlier;
  snapshot.news_ = news;
  return snapshot;
}

std::string_view Snapshot::bytes() const { return bytes_ ? *bytes_ : std::string_view(); }

std::optional<Snapshot> Snapshot::from_bytes(std::string bytes) {
  Snapshot snapshot;
  snapshot.bytes_ = std::make_shared<const std::string>(std::move(bytes));
  BinaryReader reader(*snapshot.bytes_);
  snapshot.id_ = reader.value<Digest>();
  snapshot.taken_ = reader.value<std::int64_t>();
  snapshot.files_.resize(reader.count());
  for (SnapshotFile& file : snapshot.files_) {
    file.path = reader.text();
    file.content = reader.value<Digest>();
    file.status = reader.value<FileStatus>();
    file.size = file.status.size;
  }
  if (!reader.finished()) return std::nullopt;
  return snapshot;
}

const SnapshotFile* Snapshot::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(files_, path, {}, &SnapshotFile::path);
  return found != files_.end() && found->path == path ? &*found : nullptr;
}

// Two edits within one tick of the file system's clock leave the same times. A tick is a few
// milliseconds where times have fractions, and up to two seconds where they do not.
bool Snapshot::stat_vouches_for(const SnapshotFile& file) const {
  const bool coarse = file.status.changed % (kSecond / 100) == 0;
  const std::int64_t tick = coarse ? 2 * kSecond : kSecond / 10;
  return std::max(file.status.modified, file.status.changed) < taken_ - tick;
}

}  // namespace gk
