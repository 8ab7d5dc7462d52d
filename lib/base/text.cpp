#include "base/text.hpp"

#include <charconv>
#include <numeric>

namespace gk {
namespace {

constexpr auto kNone = std::string_view::npos;

// How much of `pattern` matches the one character `c`: 0 for a mismatch.
std::size_t match_one(std::string_view pattern, unsigned char c) {
  if (pattern[0] == '?') return 1;
  const bool negated = pattern.starts_with("[!");
  const std::size_t first = negated ? 2 : 1;
  const std::size_t close = pattern[0] == '[' ? pattern.find(']', first + 1) : kNone;
  const auto at = [&](std::size_t i) { return static_cast<unsigned char>(pattern[i]); };
  if (close == kNone) return at(0) == c ? 1 : 0;
  bool found = false;
  for (std::size_t i = first; i < close; ++i) {
    const unsigned char low = at(i);
    if (i + 2 < close && pattern[i + 1] == '-') i += 2;
    found |= low <= c && c <= at(i);
  }
  return found != negated ? close + 1 : 0;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const auto [part, rest] = cut(text, separator);
    if (!part.empty()) parts.push_back(part);
    text = rest;
  }
  return parts;
}

bool glob_match(std::string_view pattern, std::string_view text) {
  std::size_t p = 0;
  std::size_t t = 0;
  std::size_t after_star = kNone;  // only the latest `*` ever needs to take more
  std::size_t star_took_to = 0;
  while (t < text.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = ++p;
      star_took_to = t;
    } else if (const auto used = p < pattern.size() ? match_one(pattern.substr(p), text[t]) : 0) {
      t += pattern[p] == '?' ? std::max<std::size_t>(utf8_length(text.substr(t)), 1) : 1;
      p += used;
    } else if (after_star != kNone) {
      p = after_star;
      t = ++star_took_to;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == kNone;
}

std::size_t utf8_length(std::string_view text) {
  const auto at = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  if (text.empty()) return 0;
  if (at(0) < 0x80) return 1;
  if (at(0) < 0xC2 || at(0) > 0xF4) return 0;
  const std::size_t length = 2 + (at(0) >= 0xE0 ? 1 : 0) + (at(0) >= 0xF0 ? 1 : 0);
  if (text.size() < length) return 0;
  std::uint32_t code = at(0) & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((at(i) & 0xC0U) != 0x80) return 0;
    code = (code << 6U) | (at(i) & 0x3FU);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, value);
  if (failure != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& known) {
  std::string_view best;
  std::size_t best_distance = std::max<std::size_t>(word.size() / 3, 2) + 1;
  for (const std::string_view candidate : known) {
    const bool abbreviates = word.size() >= 4 && candidate.starts_with(word);
    const std::size_t distance = abbreviates ? 1 : edit_distance(word, candidate);
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best.empty() ? "" : concat("did you mean '", best, "'?");
}

}  // namespace gk
