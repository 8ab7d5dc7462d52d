#include "facts/arena.hpp"

#include <tree_sitter/api.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

namespace gk {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{4} << 20U;
constexpr std::size_t kMaxBytes = std::size_t{400} << 20U;
constexpr std::size_t kSizeBytes = sizeof(std::size_t);  // before each allocation, for realloc

// NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would zero the block
using Block = std::unique_ptr<char[]>;

struct Arena {
  Block first;  // kept from file to file, so its pages stay warm
  std::vector<Block> more;
  char* at = nullptr;
  std::size_t left = 0;
  std::size_t total = 0;
};
thread_local Arena arena;

void* allocate(std::size_t size) {
  Arena& own = arena;
  const std::size_t needed = ((size + 7) & ~std::size_t{7}) + kSizeBytes;
  if (needed > own.left) {
    own.left = std::max(needed, kBlockBytes);
    own.total += own.left;
    own.at = own.more.emplace_back(new char[own.left]).get();
  }
  std::memcpy(own.at, &size, kSizeBytes);
  char* memory = own.at + kSizeBytes;
  own.at += needed;
  own.left -= needed;
  return memory;
}

void* allocate_zeroed(std::size_t count, std::size_t size) {
  return std::memset(allocate(count * size), 0, count * size);
}

void* reallocate(void* old, std::size_t size) {
  if (old == nullptr) return allocate(size);
  std::size_t old_size = 0;
  std::memcpy(&old_size, static_cast<char*>(old) - kSizeBytes, kSizeBytes);
  return size <= old_size ? old : std::memcpy(allocate(size), old, old_size);
}

}  // namespace

ParseArena::ParseArena() {
  [[maybe_unused]] static const bool installed = [] {
    ts_set_allocator(allocate, allocate_zeroed, reallocate, [](void*) {});
    return true;
  }();
  if (!arena.first) arena.first = Block(new char[kBlockBytes]);
  arena.at = arena.first.get();
  arena.left = kBlockBytes;
  arena.total = 0;
}

ParseArena::~ParseArena() { arena.more.clear(); }

bool ParseArena::exhausted() { return arena.total > kMaxBytes; }

}  // namespace gk
