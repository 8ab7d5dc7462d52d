// The project's files at one moment. Every stage of a run sees the same one.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "base/hash.hpp"

namespace gk {

// Past this size a file is known by its stat, and is not read.
inline constexpr std::uint64_t kHugeFileSize = std::uint64_t{8} << 20U;

struct SnapshotFile {
  std::string_view path;  // relative to the top
  Digest content;         // digest() of the bytes, through symlinks; of the stat for a huge file
  std::uint64_t size = 0;
  FileStatus status;  // through symlinks; of the link itself where it leads to no file

  [[nodiscard]] bool is_as_on_disk(const std::string& top) const;  // by its stat
};

class Snapshot {
 public:
  // Of those `paths` below `top` that exist. A file whose stat is as in `earlier` is not read.
  static Snapshot take(const std::string& top, std::vector<std::string> paths,
                       const Snapshot& earlier);

  // The form to save, and the way back. Copies of a snapshot share these bytes.
  [[nodiscard]] std::string_view bytes() const;
  static std::optional<Snapshot> from_bytes(std::string bytes);

  [[nodiscard]] std::span<const SnapshotFile> files() const { return files_; }  // by path, bytewise
  [[nodiscard]] const SnapshotFile* find(std::string_view path) const;
  [[nodiscard]] Digest id() const { return id_; }  // of paths, contents and execute bits only

  // Whether the stat of `file` was old enough, when taken, that any later edit must alter it.
  [[nodiscard]] bool stat_vouches_for(const SnapshotFile& file) const;
  // Whether `take` found out anything that `earlier` did not hold.
  [[nodiscard]] bool is_news() const { return news_; }

 private:
  std::shared_ptr<const std::string> bytes_;
  std::vector<SnapshotFile> files_;
  Digest id_;
  std::int64_t taken_ = 0;
  bool news_ = false;
};

}  // namespace gk
