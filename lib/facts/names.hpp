// The shapes of Python's names. Any byte outside ASCII counts as a letter.
#pragma once

#include <algorithm>
#include <string_view>

namespace gk {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_name_start(char c) {
  return is_lower(c) || is_upper(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}
constexpr bool is_name_part(char c) { return is_name_start(c) || is_digit(c); }

constexpr bool is_identifier(std::string_view text) {
  return !text.empty() && is_name_start(text[0]) && std::ranges::all_of(text, is_name_part);
}

// "a", "a.b", "a.b:c" or ".a".
constexpr bool is_dotted_name(std::string_view text) {
  return !text.empty() && is_name_part(text.back()) && !is_digit(text[0]) &&
         std::ranges::all_of(text, [](char c) { return is_name_part(c) || c == '.' || c == ':'; });
}

constexpr bool is_dunder(std::string_view name) {
  return name.size() > 4 && name.starts_with("__") && name.ends_with("__");
}

}  // namespace gk
