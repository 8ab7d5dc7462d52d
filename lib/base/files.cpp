#include "base/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

constexpr std::int64_t kSecond = 1'000'000'000;
constexpr std::size_t kChunk = std::size_t{64} * 1024;
constexpr std::string_view kTemporaryPrefix = ".unfinished-";

std::int64_t nanoseconds(const timespec& time) {
  // Unsigned, so that a date past 2262 wraps.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * kSecond +
                                   time.tv_nsec);
}

std::optional<FileStatus> status_at(const std::string& path, int flags) {
  struct stat found {};
  if (fstatat(AT_FDCWD, path.c_str(), &found, flags) != 0) return std::nullopt;
#ifdef __APPLE__
  const timespec modified = found.st_mtimespec, changed = found.st_ctimespec;
#else
  const timespec modified = found.st_mtim;
  const timespec changed = found.st_ctim;
#endif
  return FileStatus{static_cast<std::uint64_t>(found.st_size), nanoseconds(modified),
                    nanoseconds(changed), found.st_ino, found.st_mode};
}

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
Descriptor open_regular(const std::string& path, std::size_t& size) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat found {};
  if (!file.is_open() || fstat(file.number(), &found) != 0 || !S_ISREG(found.st_mode)) return {};
  size = found.st_size;
  return file;
}

// A writer that was killed leaves its temporary file behind.
void remove_abandoned(const std::string& folder) {
  for (const std::string& name : list_folder(folder)) {
    if (!name.starts_with(kTemporaryPrefix)) continue;
    const std::string path = join_path(folder, name);
    const auto status = link_status(path);
    if (status && status->modified < now_ns() - 3600 * kSecond) remove_file(path);
  }
}

}  // namespace

bool Descriptor::close() { return is_open() && ::close(std::exchange(number_, -1)) == 0; }

bool FileStatus::is_file() const { return S_ISREG(mode); }
bool FileStatus::is_folder() const { return S_ISDIR(mode); }
bool FileStatus::is_link() const { return S_ISLNK(mode); }
bool FileStatus::is_executable() const { return (mode & S_IXUSR) != 0; }

std::optional<FileStatus> file_status(const std::string& path) { return status_at(path, 0); }

std::optional<FileStatus> link_status(const std::string& path) {
  return status_at(path, AT_SYMLINK_NOFOLLOW);
}

bool is_file(const std::string& path) { return file_status(path).value_or(FileStatus()).is_file(); }

bool is_folder(const std::string& path) {
  return file_status(path).value_or(FileStatus()).is_folder();
}

std::int64_t now_ns() {
  const auto elapsed = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(elapsed).count();
}

std::optional<std::string> read_file(const std::string& path) {
  std::size_t size = 0;
  const Descriptor file = open_regular(path, size);
  if (!file.is_open()) return std::nullopt;
  std::string bytes(size, '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = read(file.number(), &bytes[done], bytes.size() - done);
    if (count < 0) return std::nullopt;
    if (count == 0) bytes.resize(done);
    done += count;
  }
  return bytes;
}

std::string read_link(const std::string& path) {
  std::array<char, PATH_MAX> buffer{};
  const ssize_t count = readlink(path.c_str(), buffer.data(), buffer.size());
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

std::vector<std::string> list_folder(const std::string& folder) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

bool read_some(int descriptor, std::string& bytes) {
  std::array<char, kChunk> buffer;
  const ssize_t count = read(descriptor, buffer.data(), buffer.size());
  if (count < 0 && errno == EINTR) return true;
  if (count < 0) throw Error(concat("cannot read the input: ", std::strerror(errno)));
  bytes.append(buffer.data(), count);
  return count > 0;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

bool write_all(int descriptor, const std::vector<std::string_view>& parts) {
  std::string pending;
  for (const std::string_view part : parts) {
    if (pending.size() + part.size() > 4 * kChunk) {
      if (!write_all(descriptor, pending) || !write_all(descriptor, part)) return false;
      pending.clear();
    } else {
      pending += part;
    }
  }
  return write_all(descriptor, pending);
}

bool write_atomically(const std::string& path, const std::vector<std::string_view>& parts) {
  const std::string folder = path.find('/') == std::string::npos ? "." : concat(folder_of(path));
  if (!make_folders(folder)) return false;
  remove_abandoned(folder);
  const std::string temporary = concat(folder, "/", kTemporaryPrefix, std::to_string(getpid()), "-",
                                       std::to_string(now_ns()));
  Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file.is_open()) return false;
  if (write_all(file.number(), parts) && file.close() &&
      std::rename(temporary.c_str(), path.c_str()) == 0) {
    return true;
  }
  const int reason = errno;
  remove_file(temporary);
  errno = reason;
  return false;
}

bool make_folders(const std::string& folder) {
  if (folder.empty() || is_folder(folder)) return true;
  return make_folders(std::string(folder_of(folder))) &&
         (mkdir(folder.c_str(), 0777) == 0 || errno == EEXIST);
}

void remove_file(const std::string& path) { unlink(path.c_str()); }

MappedFile::MappedFile(const std::string& path) {
  std::size_t size = 0;
  const Descriptor file = open_regular(path, size);
  if (size == 0) return;
  const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (start != MAP_FAILED) bytes_ = {static_cast<const char*>(start), size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

}  // namespace gk
