#include "config/toml.hpp"

// The library asserts on some malformed input just before it would report it.
#define TOML_ASSERT(condition) static_cast<void>(0)
// TOML 1.1, which newer Pythons read.
#define TOML_ENABLE_UNRELEASED_FEATURES 1
#include <toml++/toml.h>

#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

// The library recurses once for each part of a dotted key, with no limit of its own.
void refuse_deep_keys(std::string_view content) {
  constexpr std::ptrdiff_t kMaxDots = 2000;
  for (std::size_t number = 1; !content.empty(); ++number) {
    const auto [line, rest] = cut(content, '\n');
    if (std::ranges::count(line, '.') > kMaxDots) {
      throw Error(concat(std::to_string(number), ": more than 2000 dots on one line"));
    }
    content = rest;
  }
}

ConfigValue convert(const toml::node& node) {
  using Kind = ConfigValue::Kind;
  ConfigValue value{.line = node.source().begin.line};
  if (const auto* table = node.as_table()) {
    for (const auto& [key, item] : *table) value.items.emplace_back(convert(item)).key = key.str();
  } else if (const auto* list = node.as_array()) {
    value.kind = Kind::kList;
    for (const toml::node& item : *list) value.items.push_back(convert(item));
  } else if (const auto* text = node.as_string()) {
    value.kind = Kind::kString;
    value.text = text->get();
  } else if (const auto* number = node.as_integer()) {
    value.kind = Kind::kInteger;
    value.text = std::to_string(number->get());
  } else {
    std::ostringstream written;
    written << toml::toml_formatter(node);
    value.kind = node.is_boolean() ? Kind::kBool : Kind::kOther;
    value.text = written.str();
  }
  return value;
}

}  // namespace

ConfigValue parse_toml(std::string_view content) {
  refuse_deep_keys(content);
  try {
    return convert(toml::parse(content));
  } catch (const toml::parse_error& error) {
    throw Error(concat(std::to_string(error.source().begin.line), ": ", error.description()));
  }
}

}  // namespace gk
