#include "stream/terminal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace gk {

void print(const std::vector<std::string_view>& parts) {
#ifdef F_SETPIPE_SZ
  // With more room in a pipe, its reader works while we write.
  constexpr std::size_t kPipeSize = std::size_t{1} << 20U;
  if (std::ranges::any_of(parts, [](std::string_view part) { return part.size() > kPipeSize; }))
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, kPipeSize);
#endif
  if (write_all(STDOUT_FILENO, parts)) return;
  if (errno == EPIPE) std::_Exit(0);
  throw Error(concat("cannot write the output: ", std::strerror(errno)));
}

void print_to_stderr(std::string_view text) { static_cast<void>(write_all(STDERR_FILENO, text)); }

std::string printable(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c < 0x7F; }))
    return std::string(text);
  std::string out;
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    std::size_t length = utf8_length(text);
    const bool c1 = length == 2 && byte == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0;
    if (length == 0 || byte < ' ' || byte == 0x7F || c1) {
      out.append("\\x").append(1, kDigits[byte >> 4U]).append(1, kDigits[byte & 0xFU]);
      length = 1;
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return out;
}

Painter::Painter(int descriptor)
    : enabled_(isatty(descriptor) != 0 && environment("NO_COLOR").empty() &&
               environment("TERM") != "dumb") {}

std::string Painter::operator()(Colour colour, std::string_view text) const {
  if (!enabled_) return std::string(text);
  return concat("\x1b[", std::to_string(static_cast<int>(colour)), "m", text, "\x1b[0m");
}

}  // namespace gk
