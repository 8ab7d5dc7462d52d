// Shows how far long work has come, on one line of a terminal. On a pipe it shows nothing.
#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>

namespace gk {

class Meter {
 public:
  // Reads as "gerenuk: parsing 120 of 5000 files".
  Meter(std::string verb, std::size_t total, std::string noun);
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter();  // wipes the line

  // One more is done. Safe from many threads.
  void tick();

 private:
  using Clock = std::chrono::steady_clock;

  std::string verb_;
  std::size_t total_;
  std::string noun_;
  bool is_wanted_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  Clock::time_point next_;
  bool is_shown_ = false;
};

}  // namespace gk
