#include "config/document.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/line_ends.hpp"
#include "base/text.hpp"
#include "config/toml.hpp"

namespace gk {
namespace {

// What both pytest's iniconfig and configparser accept. A line indented past its key continues it.
ConfigValue parse_ini(std::string_view content) {
  ConfigValue document;
  std::size_t key_indent = 0;
  for (std::uint32_t number = 1; !content.empty(); ++number) {
    const auto [whole, rest] = cut(content, '\n');
    content = rest;
    const std::string_view line = trim(whole);
    if (line.empty() || line[0] == '#' || line[0] == ';') continue;

    const std::size_t indent = whole.find(line[0]);
    auto* section = document.items.empty() ? nullptr : &document.items.back().items;
    const std::string_view header = trim(line.substr(0, line.find_first_of("#;")));
    const std::size_t separator = line.find_first_of("=:");
    if (section != nullptr && !section->empty() && indent > key_indent) {
      section->back().text += concat("\n", line);
    } else if (header.starts_with('[') && header.ends_with(']')) {
      document.items.push_back(
          {.key = concat(header.substr(1, header.size() - 2)), .line = number});
    } else if (section != nullptr && separator != std::string_view::npos) {
      section->push_back({.kind = ConfigValue::Kind::kString,
                          .key = concat(trim(line.substr(0, separator))),
                          .text = concat(trim(line.substr(separator + 1))),
                          .line = number});
      key_indent = indent;
    } else {
      throw Error(concat(std::to_string(number), ": expected a [section], or name = value in one"));
    }
  }
  return document;
}

}  // namespace

const ConfigValue* ConfigValue::find(std::initializer_list<std::string_view> keys) const {
  const ConfigValue* value = this;
  for (const std::string_view name : keys) {
    const auto found = std::ranges::find(value->items, name, &ConfigValue::key);
    if (found == value->items.end()) return nullptr;
    value = &*found;
  }
  return value;
}

const std::vector<ConfigValue>& ConfigValue::items_of(
    std::initializer_list<std::string_view> keys) const {
  static const std::vector<ConfigValue> kNone;
  const ConfigValue* value = find(keys);
  return value == nullptr ? kNone : value->items;
}

ConfigValue parse_config(std::string_view path, std::string_view content) {
  try {
    const std::string text = with_plain_line_ends(content);
    return path.ends_with(".toml") ? parse_toml(text) : parse_ini(text);
  } catch (const Error& error) {
    throw Error(concat(path, ":", error.what()), "mend that line; pytest reads this file too");
  }
}

std::optional<ConfigValue> read_config(const std::string& path) {
  const auto content = read_file(path);
  if (!content) return std::nullopt;
  return parse_config(path, *content);
}

}  // namespace gk
