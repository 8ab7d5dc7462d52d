#include "stream/json.hpp"

#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

namespace gk {
namespace {

constexpr std::size_t kMaxDepth = 32;

void append_hex(std::string& out, unsigned byte) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  out += kDigits[(byte >> 4U) & 0xFU];
  out += kDigits[byte & 0xFU];
}

unsigned hex_value(std::string_view digits) {
  unsigned value = 0;
  const char* end = digits.data() + digits.size();
  return std::from_chars(digits.data(), end, value, 16).ptr == end ? value : ~0U;
}

// The parser takes neither lone surrogates nor stray bytes. So each such byte, and NUL itself, goes
// through it as a NUL and two hex digits.
std::string disguise_bytes(std::string_view source) {
  std::string out;
  bool after_high_surrogate = false;
  while (!source.empty()) {
    const bool escape = source.starts_with("\\u") && source.size() >= 6;
    const unsigned code = escape ? hex_value(source.substr(2, 4)) : ~0U;
    const std::size_t length = escape ? 6 : source.starts_with("\\\\") ? 2 : utf8_length(source);
    if (length == 0 || code == 0 || (code >= 0xDC80 && code <= 0xDCFF && !after_high_surrogate)) {
      out += "\\u0000";
      append_hex(out, length == 0 ? static_cast<unsigned char>(source[0]) : code);
    } else {
      out += source.substr(0, length);
    }
    after_high_surrogate = code >= 0xD800 && code <= 0xDBFF;
    source.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

std::string reveal_bytes(const std::string& text) {
  if (text.find('\0') == std::string::npos) return text;
  std::string out;
  for (std::size_t i = 0; i < text.size(); i += text[i] == '\0' ? 3 : 1) {
    out += text[i] == '\0' ? static_cast<char>(hex_value(text.substr(i + 1, 2))) : text[i];
  }
  return out;
}

// Receives the parser's events.
class Builder {
 public:
  explicit Builder(Json& result) : result_(result) {}

  bool null() { return scalar(Json::Kind::kNull, 0); }
  bool boolean(bool value) { return scalar(Json::Kind::kBool, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return number_float(static_cast<double>(value), ""); }
  bool number_unsigned(std::uint64_t value) { return number_float(static_cast<double>(value), ""); }
  bool number_float(double value, std::string_view /*text*/) {
    return scalar(Json::Kind::kNumber, value);
  }
  bool string(const std::string& text) {
    next(Json::Kind::kString).text = reveal_bytes(text);
    return true;
  }
  bool key(const std::string& text) {
    key_ = reveal_bytes(text);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return enter(Json::Kind::kObject); }
  bool start_array(std::size_t /*size*/) { return enter(Json::Kind::kArray); }
  bool end_object() { return end_array(); }
  bool end_array() {
    --depth_;
    return true;
  }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  static bool parse_error(std::size_t column, std::string_view /*token*/,
                          const std::exception& /*cause*/) {
    throw Error(concat("not valid JSON near column ", std::to_string(column)));
  }

 private:
  Json& next(Json::Kind kind) {
    Json& value = depth_ == 0 ? result_ : open_[depth_ - 1]->items.emplace_back();
    value.kind = kind;
    value.key = std::exchange(key_, {});
    return value;
  }
  bool scalar(Json::Kind kind, double number) {
    next(kind).number = number;
    return true;
  }
  bool enter(Json::Kind kind) {
    if (depth_ == kMaxDepth) throw Error("nested more than 32 levels deep");
    Json& value = next(kind);
    value.items.reserve(8);
    open_[depth_++] = &value;
    return true;
  }

  Json& result_;
  std::array<Json*, kMaxDepth> open_{};
  std::size_t depth_ = 0;
  std::string key_;
};

bool is_high(char c) { return static_cast<unsigned char>(c) >= 0x80; }

}  // namespace

Json Json::parse(std::string_view source) {
  if (source.find('\0') != std::string_view::npos) throw Error("not valid JSON: it holds a NUL");
  std::string disguised;
  if (source.find("\\u") != std::string_view::npos || std::ranges::any_of(source, is_high)) {
    disguised = disguise_bytes(source);
    source = disguised;
  }
  Json result;
  Builder builder(result);
  nlohmann::json::sax_parse(source.data(), source.data() + source.size(), &builder);
  return result;
}

const Json* Json::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Json::key);
  return found == items.end() ? nullptr : &*found;
}

void append_json_string(std::string& out, std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c < 0x7F && c != '"' && c != '\\'; };
  out += '"';
  while (true) {
    const std::size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin();
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const std::size_t length = utf8_length(text);
    if (length > 1) {
      out += text.substr(0, length);
    } else if (text[0] == '"' || text[0] == '\\') {
      out.append(1, '\\').append(1, text[0]);
    } else {
      out += length == 0 ? "\\udc" : "\\u00";
      append_hex(out, static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  out += '"';
}

TextList TextList::from_json(std::string_view items) {
  TextList list;
  list.json_ = items;
  return list;
}

void TextList::push_back(std::string_view item) {
  if (!json_.empty()) json_ += ',';
  append_json_string(json_, item);
}

void TextList::append(const TextList& more) {
  if (!json_.empty() && !more.json_.empty()) json_ += ',';
  json_ += more.json_;
}

std::vector<std::string> TextList::items() const {
  std::vector<std::string> found;
  read_json(Json::parse(concat("[", json_, "]")), found, "via");
  return found;
}

void append_json_number(std::string& out, double number) { out += nlohmann::json(number).dump(); }

}  // namespace gk
