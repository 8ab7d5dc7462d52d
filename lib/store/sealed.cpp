#include "store/sealed.hpp"

#include "base/binary.hpp"
#include "base/build.hpp"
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

std::optional<Sealed> map_sealed(const std::string& path) {
  MappedFile file(path);
  const std::string_view whole = file.bytes();
  const std::string_view bytes = whole.substr(0, whole.size() - sizeof(std::uint64_t));
  if (!whole.ends_with(seal_for(bytes))) return std::nullopt;
  return Sealed{std::move(file), bytes};
}

std::optional<std::string> read_sealed(const std::string& path) {
  const auto sealed = map_sealed(path);
  return sealed ? std::optional<std::string>(sealed->bytes) : std::nullopt;
}

}  // namespace gk
