// Reads a record that is laid out just as we write it, with no escapes but in `via`. A wide
// selection has tens of thousands, and the JSON parser took a fifth of such a run.
#pragma once

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>

#include "stream/json.hpp"

namespace gk {

class OwnLayout {
 public:
  // From the comma after the record's type. On false, `record` may be half filled.
  template <class Record>
  static bool read(std::string_view fields, Record& record) {
    OwnLayout in(fields);
    bool fits = true;
    Record::fields(record, [&](std::string_view name, auto& field) {
      fits = fits && in.skip(",\"") && in.skip(name) && in.skip("\":") && in.take(field);
    });
    return fits && in.rest_ == "}";
  }

 private:
  explicit OwnLayout(std::string_view text) : rest_(text) {}

  bool skip(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  bool take(std::string& value) {
    if (!skip("\"")) return false;
    value = cut(rest_, '"').first;
    rest_.remove_prefix(value.size());
    return skip("\"") &&
           std::ranges::none_of(value, [](unsigned char c) { return c < ' ' || c == '\\'; });
  }

  bool take(std::uint32_t& value) {
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    rest_.remove_prefix(end - rest_.data());
    return error == std::errc();
  }

  // It comes last. Had another field followed, there would be a colon after a quote.
  bool take(TextList& value) {
    if (!skip("[") || !rest_.ends_with("]}")) return false;
    const std::string_view items = rest_.substr(0, rest_.size() - 2);
    if (!items.empty() && (!items.ends_with('"') || has_substring(items, "\":"))) return false;
    value = TextList::from_json(items);
    rest_ = "}";
    return true;
  }

  template <class Other>
  bool take(Other& /*value*/) {
    return false;
  }

  std::string_view rest_;
};

}  // namespace gk
