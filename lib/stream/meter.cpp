#include "stream/meter.hpp"

#include <unistd.h>

#include <utility>

#include "base/phrases.hpp"
#include "base/process.hpp"
#include "stream/terminal.hpp"

namespace gk {
namespace {

// Work that ends sooner would only flicker.
constexpr std::chrono::milliseconds kDelay{300};
constexpr std::chrono::milliseconds kInterval{100};
constexpr std::string_view kWipe = "\r\x1b[K";

}  // namespace

Meter::Meter(std::string verb, std::size_t total, std::string noun)
    : verb_(std::move(verb)),
      total_(total),
      noun_(std::move(noun)),
      is_wanted_(total > 1 && isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb"),
      next_(Clock::now() + kDelay) {}

Meter::~Meter() {
  if (is_shown_) print_to_stderr(kWipe);
}

void Meter::tick() {
  if (!is_wanted_) return;
  const std::lock_guard lock(mutex_);
  ++done_;
  if (Clock::now() < next_) return;
  next_ = Clock::now() + kInterval;
  is_shown_ = true;
  print_to_stderr(concat(kWipe, "gerenuk: ", verb_, " ", std::to_string(done_), " of ",
                         counted(total_, noun_)));
}

}  // namespace gk
