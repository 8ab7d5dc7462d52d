#include "doctor/report.hpp"

#include "base/text.hpp"

namespace gk {
namespace {

constexpr std::size_t kStatusWidth = 9;
constexpr std::size_t kNameWidth = 10;

std::string padded(std::string text, std::size_t width) {
  text.resize(width, ' ');
  return text;
}

Colour colour_of(const Check& check) {
  if (check.is_problem()) return Colour::kRed;
  return check.status == "ok" ? Colour::kGreen : Colour::kYellow;
}

}  // namespace

std::string line_of(const Check& check, const Painter& paint) {
  std::string text = concat(paint(colour_of(check), padded(check.status, kStatusWidth)),
                            padded(check.name, kNameWidth), printable(check.detail), "\n");
  if (check.hint.empty()) return text;
  return concat(text, padded("", kStatusWidth + kNameWidth), "hint: ", printable(check.hint), "\n");
}

}  // namespace gk
