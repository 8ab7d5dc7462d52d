// What we print, for people and for pipes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gk {

// If the reader has gone (`| head`), the process ends quietly. Throws on any other failure.
void print(const std::vector<std::string_view>& parts);
inline void print(std::string_view text) { print(std::vector{text}); }
void print_to_stderr(std::string_view text);

// Users' text as it may reach a terminal: control characters and stray bytes become \xNN.
std::string printable(std::string_view text);

enum class Colour : std::uint8_t { kBold = 1, kDim = 2, kRed = 31, kGreen = 32, kYellow = 33 };

// Colours text bound for `descriptor`, if that is a terminal and NO_COLOR is not set.
class Painter {
 public:
  explicit Painter(int descriptor);
  [[nodiscard]] std::string operator()(Colour colour, std::string_view text) const;

 private:
  bool enabled_;
};

}  // namespace gk
