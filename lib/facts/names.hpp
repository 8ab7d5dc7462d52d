// The shapes of Python's names. Any byte outside ASCII counts as a letter.
#pragma once

#include <algorithm>
#include <string_view>

#include "base/text.hpp"

namespace gk {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_name_start(char c) {
  return is_lower(c) || is_upper(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}
constexpr bool is_name_part(char c) { return is_name_start(c) || is_digit(c); }
constexpr bool is_dotted_name_part(char c) { return is_name_part(c) || c == '.' || c == ':'; }

constexpr bool is_identifier(std::string_view text) {
  return !text.empty() && is_name_start(text[0]) && std::ranges::all_of(text, is_name_part);
}

// "a", "a.b", "a.b:c" or ".a".
constexpr bool is_dotted_name(std::string_view text) {
  return !text.empty() && is_name_part(text.back()) && !is_digit(text[0]) &&
         std::ranges::all_of(text, is_dotted_name_part);
}

constexpr bool is_dunder(std::string_view name) {
  return name.size() > 4 && name.starts_with("__") && name.ends_with("__");
}

// "_missing_" and "_repr_html_", but every dunder too.
constexpr bool is_sunder(std::string_view name) {
  return name.size() > 2 && name.starts_with('_') && name.ends_with('_');
}

// A name, or a dotted one, with * for its unknown parts.
constexpr bool is_name_pattern(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return is_name_part(c) || c == '*'; });
}
constexpr bool is_dotted_pattern(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return is_dotted_name_part(c) || c == '*'; });
}

// "visit_*" and "*_handler"
constexpr bool has_affix(std::string_view pattern) {
  return has_substring(pattern, "_*") || has_substring(pattern, "*_");
}

}  // namespace gk
