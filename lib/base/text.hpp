// Small operations on strings and on '/'-separated relative paths.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gk {

// The text before and after the first `separator`; with none, all of it and nothing.
constexpr std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const auto at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

// The text after the last `separator`; with none, all of it.
constexpr std::string_view last_part(std::string_view text, char separator) {
  return text.substr(text.rfind(separator) + 1);
}

// The text before the last `separator`; with none, nothing.
constexpr std::string_view without_last_part(std::string_view text, char separator) {
  const auto at = text.rfind(separator);
  return at == std::string_view::npos ? std::string_view() : text.substr(0, at);
}

constexpr std::string_view base_name(std::string_view path) { return last_part(path, '/'); }
constexpr std::string_view folder_of(std::string_view path) { return without_last_part(path, '/'); }

// Whether `path` is `folder` or lies below it. The empty folder is the top.
constexpr bool is_within(std::string_view path, std::string_view folder) {
  return folder.empty() ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (text.append(parts), ...);
  return text;
}

inline std::string join_path(std::string_view folder, std::string_view name) {
  return folder.empty() ? std::string(name) : concat(folder, "/", name);
}

template <class Range, class Value>
constexpr bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

constexpr bool has_substring(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// "gz" for "data/a.tar.gz"; "" for a name without a dot.
constexpr std::string_view extension_of(std::string_view path) {
  const std::string_view name = base_name(path);
  return contains(name, '.') ? last_part(name, '.') : std::string_view();
}

template <class T>
void sort_distinct(std::vector<T>& items) {
  if (!std::is_sorted(items.begin(), items.end())) std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// Empty parts are dropped.
std::vector<std::string_view> split(std::string_view text, char separator);

// Python's fnmatch: `*` crosses '/'.
bool glob_match(std::string_view pattern, std::string_view text);

// Where the first of `any` is, or the size. The member find_first_of calls memchr for each byte.
constexpr std::size_t find_any(std::string_view text, std::string_view any) {
  return std::find_first_of(text.begin(), text.end(), any.begin(), any.end()) - text.begin();
}

// Without the characters of `junk` at either end.
constexpr std::string_view trim(std::string_view text, std::string_view junk = " \t\r\n\f\v") {
  while (!text.empty() && contains(junk, text.front())) text.remove_prefix(1);
  while (!text.empty() && contains(junk, text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view without_bom(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& part : parts) text.append(std::exchange(before, separator)).append(part);
  return text;
}

// The length of the valid UTF-8 character that `text` starts with; 0 if there is none.
std::size_t utf8_length(std::string_view text);

// The whole of `text` as a decimal number.
std::optional<std::int64_t> parse_integer(std::string_view text);

// "did you mean 'x'?" for the closest of `known`; "" if none is close.
std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& known);

}  // namespace gk
