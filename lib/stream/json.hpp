// JSON for structs that list their fields once:
//
//   static void fields(auto& self, auto&& field) { field("path", self.path); ... }
//
// A field is a string, bool, number, std::optional, std::vector or another such struct.
// Strings are bytes. One that is not valid UTF-8 is written as Python's surrogateescape shows it,
// byte 0xE9 as \udce9, and is read back unchanged.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gk {

struct Json {
  enum class Kind : std::uint8_t { kNull, kBool, kNumber, kString, kArray, kObject };

  Kind kind = Kind::kNull;
  std::string key;  // in its parent object
  std::string text;
  double number = 0;        // 0 or 1 for a bool
  std::vector<Json> items;  // of an array or object

  // Throws on malformed text.
  static Json parse(std::string_view source);
  [[nodiscard]] const Json* find(std::string_view name) const;
};

void append_json_string(std::string& out, std::string_view text);
void append_json_number(std::string& out, double number);

// A list of strings that is kept as its JSON. A wide selection has megabytes of them, which most
// stages only pass on.
class TextList {
 public:
  TextList() = default;
  TextList(std::initializer_list<std::string_view> items) {
    for (const std::string_view item : items) push_back(item);
  }
  // From what stands between the brackets.
  static TextList from_json(std::string_view items);

  void push_back(std::string_view item);
  void append(const TextList& more);
  // Throws on malformed text.
  [[nodiscard]] std::vector<std::string> items() const;
  [[nodiscard]] const std::string& json() const { return json_; }

 private:
  std::string json_;
};

template <class T>
concept Listed = requires(T list) {
  list.emplace_back();
};
template <class T>
concept Optional = requires(T maybe) {
  maybe.has_value();
};

template <class T>
void append_json(std::string& out, const T& value);

// Appends `,"name":value` for each field. An empty std::optional is left out.
template <class T>
void append_json_fields(std::string& out, const T& value) {
  T::fields(value, [&]<class Field>(std::string_view name, const Field& field) {
    if constexpr (Optional<Field>) {
      if (!field) return;
    }
    if (!out.ends_with('{')) out += ',';
    out.append("\"").append(name).append("\":");
    append_json(out, field);
  });
}

template <class T>
void append_json(std::string& out, const T& value) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    append_json_string(out, value);
  } else if constexpr (std::is_same_v<T, TextList>) {
    out.append("[").append(value.json()).append("]");
  } else if constexpr (std::is_same_v<T, bool>) {
    out += value ? "true" : "false";
  } else if constexpr (std::is_integral_v<T>) {
    out += std::to_string(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    append_json_number(out, value);
  } else if constexpr (Optional<T>) {
    value ? append_json(out, *value) : void(out += "null");
  } else if constexpr (Listed<T>) {
    out += '[';
    for (const auto& item : value) {
      if (!out.ends_with('[')) out += ',';
      append_json(out, item);
    }
    out += ']';
  } else {
    out += '{';
    append_json_fields(out, value);
    out += '}';
  }
}

template <class T>
std::string to_json(const T& value) {
  std::string out;
  append_json(out, value);
  return out;
}

// Fields that are absent or null keep their value, and unknown ones are passed over. Throws on one
// of the wrong type.
template <class T>
void read_json(const Json& json, T& value, std::string_view name = "") {
  const auto expect = [&](bool holds, std::string_view wanted) {
    if (!holds) throw Error(concat("'", name, "' must be ", wanted));
  };
  if constexpr (std::is_same_v<T, std::string>) {
    expect(json.kind == Json::Kind::kString, "a string");
    value = json.text;
  } else if constexpr (std::is_same_v<T, TextList>) {
    std::vector<std::string> items;
    read_json(json, items, name);
    for (const std::string& item : items) value.push_back(item);
  } else if constexpr (std::is_same_v<T, bool>) {
    expect(json.kind == Json::Kind::kBool, "true or false");
    value = json.number != 0;
  } else if constexpr (std::is_integral_v<T>) {
    constexpr double kExact = 0x1p53;
    const bool exact = json.number > -kExact && json.number < kExact;
    const auto whole = exact ? static_cast<std::int64_t>(json.number) : 0;
    expect(json.kind == Json::Kind::kNumber && static_cast<double>(whole) == json.number &&
               std::in_range<T>(whole),
           "a whole number in range");
    value = static_cast<T>(whole);
  } else if constexpr (std::is_floating_point_v<T>) {
    expect(json.kind == Json::Kind::kNumber, "a number");
    value = json.number;
  } else if constexpr (Optional<T>) {
    read_json(json, value.emplace(), name);
  } else if constexpr (Listed<T>) {
    expect(json.kind == Json::Kind::kArray, "a list");
    value.clear();
    for (const Json& item : json.items) read_json(item, value.emplace_back(), name);
  } else {
    expect(json.kind == Json::Kind::kObject, "an object");
    T::fields(value, [&](std::string_view key, auto& field) {
      const Json* found = json.find(key);
      if (found != nullptr && found->kind != Json::Kind::kNull) read_json(*found, field, key);
    });
  }
}

}  // namespace gk
