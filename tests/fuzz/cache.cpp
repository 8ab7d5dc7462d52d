// The input is a snapshot, and also damage to a pack: a blob is then missed, or is what was stored.
#include "base/binary.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "fuzz.hpp"
#include "store/blob_store.hpp"
#include "store/snapshot.hpp"

namespace gk {
namespace {

constexpr const char* kFolder = "store";  // in the folder that tests/fuzz/run starts us in

std::string blob(int number) { return std::string(std::size_t(number) * 5, char('a' + number)); }

void find_or_add_blobs() {
  BlobStore store(kFolder);
  for (int number = 0; number < 8; ++number) {
    const Digest key = digest(blob(number));
    const auto found = store.find(key);
    require((found ? *found : store.add(key, blob(number))) == blob(number));
  }
  store.flush();
}

// The input is a length to cut to, and then pairs of a place and a byte.
void damage(const std::string& path, std::string_view input) {
  std::string bytes = read_file(path).value_or("");
  BinaryReader edits(input);
  bytes.resize(std::min<std::size_t>(bytes.size(), edits.value<std::uint16_t>()));
  while (edits.ok() && !bytes.empty()) {
    const std::size_t place = edits.value<std::uint16_t>() % bytes.size();
    const char byte = edits.value<char>();
    if (edits.ok()) bytes[place] = byte;
  }
  require(write_atomically(path, bytes));
}

}  // namespace

void fuzz(std::string_view input) {
  if (const auto snapshot = Snapshot::from_bytes(std::string(input))) {
    for (const SnapshotFile& file : snapshot->files()) {
      static_cast<void>(snapshot->find(file.path) != nullptr && snapshot->stat_vouches_for(file));
    }
  }

  find_or_add_blobs();
  const auto names = list_folder(kFolder);
  require(!names.empty());
  for (const std::string& name : names) damage(join_path(kFolder, name), input);
  find_or_add_blobs();
  for (const std::string& name : list_folder(kFolder)) remove_file(join_path(kFolder, name));
}

}  // namespace gk
