#include "base/memory.hpp"

#include <cstdint>
#include <cstdlib>
#include <new>

#if defined(__GLIBC__) && !defined(GK_SANITIZED)
#include <malloc.h>
#include <sys/mman.h>

// NOLINTBEGIN(cppcoreguidelines-no-malloc, performance-no-int-to-ptr, concurrency-mt-unsafe)
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

// Page faults are otherwise a fifth of a warm run.
void prefer_huge_pages(void* memory, std::size_t size) {
  constexpr std::uintptr_t kPage = 4096;
  const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(memory) & ~(kPage - 1);
  madvise(reinterpret_cast<void*>(start), size, MADV_HUGEPAGE);
}

}  // namespace

void* operator new(std::size_t size) {
  void* memory = std::malloc(size == 0 ? 1 : size);
  if (memory == nullptr) throw std::bad_alloc();
  if (size >= 2 * kMebibyte) prefer_huge_pages(memory, size);
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

// Freed memory is kept for the next array, and not handed back to be faulted in again.
void gk::tune_allocator() {
  mallopt(M_MMAP_THRESHOLD, 32 * kMebibyte);
  mallopt(M_TRIM_THRESHOLD, 256 * kMebibyte);
  mallopt(M_TOP_PAD, kMebibyte);
  // A stretch of heap for the small allocations to come. It costs only what they touch.
  constexpr std::size_t kHeap = 30 * kMebibyte;
  void* heap = std::malloc(kHeap);
  if (heap != nullptr) prefer_huge_pages(heap, kHeap);
  std::free(heap);
}
// NOLINTEND(cppcoreguidelines-no-malloc, performance-no-int-to-ptr, concurrency-mt-unsafe)

#else

void gk::tune_allocator() {}

#endif
