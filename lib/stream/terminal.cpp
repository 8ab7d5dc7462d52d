#include "stream/terminal.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace gk {

void print(std::string_view text) {
  if (write_all(STDOUT_FILENO, text)) return;
  if (errno == EPIPE) std::_Exit(0);
  throw Error(concat("cannot write the output: ", std::strerror(errno)));
}

void print_to_stderr(std::string_view text) { static_cast<void>(write_all(STDERR_FILENO, text)); }

std::string printable(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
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
