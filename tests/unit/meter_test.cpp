#include "stream/meter.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "base/files.hpp"

namespace gk {
namespace {

// What `reader` gets while stderr is `writer`, from work of three steps with a pause in it.
std::string shown(const Descriptor& reader, const Descriptor& writer, int pause_ms) {
  const Descriptor saved(dup(STDERR_FILENO));
  dup2(writer.number(), STDERR_FILENO);
  {
    Meter meter("parsing", 3, "file");
    std::this_thread::sleep_for(std::chrono::milliseconds(pause_ms));
    meter.tick();
  }
  dup2(saved.number(), STDERR_FILENO);
  REQUIRE(write_all(writer.number(), "end"));
  std::string text;
  while (!text.ends_with("end") && read_some(reader.number(), text)) {
  }
  return text;
}

TEST_CASE("long work shows its progress on a terminal, and wipes it") {
  setenv("TERM", "xterm", 1);
  const Descriptor screen(posix_openpt(O_RDWR | O_NOCTTY));
  REQUIRE((grantpt(screen.number()) == 0 && unlockpt(screen.number()) == 0));
  const Descriptor terminal(open(ptsname(screen.number()), O_RDWR | O_NOCTTY));
  CHECK(shown(screen, terminal, 350) == "\r\x1b[Kgerenuk: parsing 1 of 3 files\r\x1b[Kend");
}

TEST_CASE("long work shows nothing on a pipe") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  CHECK(shown(Descriptor(ends[0]), Descriptor(ends[1]), 350) == "end");
}

}  // namespace
}  // namespace gk
