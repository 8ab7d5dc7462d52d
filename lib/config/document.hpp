// A TOML or ini file as one kind of tree. An ini file is a table of tables of strings.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gk {

struct ConfigValue {
  enum class Kind : std::uint8_t { kString, kInteger, kBool, kOther, kList, kTable };

  Kind kind = Kind::kTable;
  std::string key;                 // in its parent table
  std::string text;                // of anything but a list or table
  std::vector<ConfigValue> items;  // of a list or table
  std::uint32_t line = 0;

  // The value that these keys lead to, or null.
  [[nodiscard]] const ConfigValue* find(std::initializer_list<std::string_view> keys) const;
  // Its items; none if there is no such value.
  [[nodiscard]] const std::vector<ConfigValue>& items_of(
      std::initializer_list<std::string_view> keys) const;
};

// TOML if `path` ends in .toml, else ini. Throws on a malformed file, naming the line.
ConfigValue parse_config(std::string_view path, std::string_view content);

// Nothing if there is no such file.
std::optional<ConfigValue> read_config(const std::string& path);

}  // namespace gk
