#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace gk {
namespace {

std::size_t usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::thread::hardware_concurrency();
}

}  // namespace

void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t)>& work) {
  static const std::size_t kCores = usable_cores();
  grain = std::max<std::size_t>(grain, 1);
  const std::size_t batch = std::max<std::size_t>(grain / 8, 1);
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto drain = [&] {
    try {
      for (std::size_t first = 0; !failed && (first = next.fetch_add(batch)) < count;) {
        for (std::size_t i = first; i < std::min(first + batch, count); ++i) work(i);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };

  std::vector<std::thread> threads;
  for (std::size_t i = 1; i < std::min(kCores, count / grain); ++i) {
    try {
      threads.emplace_back(drain);
    } catch (const std::system_error&) {
      break;  // At a limit on threads or memory, those that started do the work.
    }
  }
  drain();
  for (std::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace gk
