#include "base/memory.hpp"

#include <cstdint>
#include <cstdlib>
#include <new>

#if defined(__GLIBC__) && !defined(GK_SANITIZED)
#include <malloc.h>
#include <sys/mman.h>

// NOLINTBEGIN(cppcoreguidelines-no-malloc, performance-no-int-to-ptr, concurrency-mt-unsafe)
// Huge pages for large arrays take a fifth off gk-closure at two million lines.
void* operator new(std::size_t size) {
  constexpr std::uintptr_t kHugePage = std::uintptr_t{2} << 20U;
  constexpr std::uintptr_t kPage = 4096;
  void* memory = std::malloc(size == 0 ? 1 : size);
  if (memory == nullptr) throw std::bad_alloc();
  if (size >= kHugePage) {
    const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(memory) & ~(kPage - 1);
    madvise(reinterpret_cast<void*>(start), size, MADV_HUGEPAGE);
  }
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

// Freed memory is kept for the next array, and not handed back to be faulted in again.
void gk::tune_allocator() {
  constexpr int kMebibyte = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * kMebibyte);
  mallopt(M_TRIM_THRESHOLD, 256 * kMebibyte);
  mallopt(M_TOP_PAD, kMebibyte);
}
// NOLINTEND(cppcoreguidelines-no-malloc, performance-no-int-to-ptr, concurrency-mt-unsafe)

#else

void gk::tune_allocator() {}

#endif
