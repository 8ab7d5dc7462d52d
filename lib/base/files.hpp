// Reading and writing files. A file that is absent or unreadable is a result, not an error.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gk {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  bool close();

 private:
  int number_ = -1;
};

// Enough of stat(2) to tell that a file is as it was. Times are in nanoseconds since 1970.
struct FileStatus {
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  std::int64_t changed = 0;
  std::uint64_t inode = 0;
  std::uint64_t mode = 0;

  [[nodiscard]] bool is_file() const;
  [[nodiscard]] bool is_folder() const;
  [[nodiscard]] bool is_link() const;
  [[nodiscard]] bool is_executable() const;
  friend bool operator==(const FileStatus&, const FileStatus&) = default;
};

std::optional<FileStatus> file_status(const std::string& path);  // through symlinks
std::optional<FileStatus> link_status(const std::string& path);  // of a symlink itself
bool is_file(const std::string& path);
bool is_folder(const std::string& path);
std::int64_t now_ns();  // on the clock of FileStatus

// The whole of a regular file.
std::optional<std::string> read_file(const std::string& path);
std::string read_link(const std::string& path);
// The names in a folder, sorted.
std::vector<std::string> list_folder(const std::string& folder);

// Appends what one read(2) gives; false at the end of input. Throws on failure.
bool read_some(int descriptor, std::string& bytes);
// On failure errno has the reason.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);
[[nodiscard]] bool write_all(int descriptor, const std::vector<std::string_view>& parts);

// Replaces `path` in one rename, making its folders. On failure the old file stands, and errno has
// the reason.
bool write_atomically(const std::string& path, const std::vector<std::string_view>& parts);
inline bool write_atomically(const std::string& path, std::string_view bytes) {
  return write_atomically(path, std::vector{bytes});
}
bool make_folders(const std::string& folder);
void remove_file(const std::string& path);

// The bytes of a file that is only ever replaced by rename; empty if it cannot be read.
class MappedFile {
 public:
  MappedFile() = default;
  explicit MappedFile(const std::string& path);
  MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  MappedFile& operator=(MappedFile&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~MappedFile();

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

}  // namespace gk
