#include "store/sealed.hpp"

#include "base/binary.hpp"
#include "base/build.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"

namespace gk {
namespace {

// It follows the bytes.
std::string seal_for(std::string_view bytes) {
  BinaryWriter seal;
  seal.value(hash64(bytes, build_id()));
  return seal.take();
}

}  // namespace

bool write_sealed(const std::string& path, std::string_view bytes) {
  const std::string seal = seal_for(bytes);
  return write_atomically(path, std::vector<std::string_view>{bytes, seal});
}

std::optional<std::string> read_sealed(const std::string& path) {
  auto bytes = read_file(path);
  if (!bytes || bytes->size() < sizeof(std::uint64_t)) return std::nullopt;
  const std::size_t size = bytes->size() - sizeof(std::uint64_t);
  if (!bytes->ends_with(seal_for(std::string_view(*bytes).substr(0, size)))) return std::nullopt;
  bytes->resize(size);
  return bytes;
}

}  // namespace gk
