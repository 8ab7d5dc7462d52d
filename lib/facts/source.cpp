#include "facts/source.hpp"

#include <algorithm>

#include "base/line_ends.hpp"
#include "base/text.hpp"
#include "facts/names.hpp"

namespace gk {
namespace {

// CPython's own limits. Deeper indentation overruns a buffer in tree-sitter's scanner.
constexpr std::size_t kMaxIndents = 100;
constexpr int kMaxBrackets = 200;

bool is_utf8(std::string_view text) {
  while (!text.empty() && utf8_length(text) != 0) text.remove_prefix(utf8_length(text));
  return text.empty();
}

// PEP 263: a comment on one of the first two lines.
std::string declared_encoding(std::string_view text) {
  constexpr std::string_view kKeyword = "coding";
  for (int i = 0; i < 2; ++i) {
    const auto [line, rest] = cut(text, '\n');
    text = rest;
    const auto at = line.find(kKeyword);
    if (at == std::string_view::npos || line[line.find_first_not_of(" \t\f")] != '#') continue;
    const std::size_t after = at + kKeyword.size();
    const auto start = line.find_first_not_of(":= \t", after);
    if (start == std::string_view::npos || start == after || line[after] == ' ') continue;
    std::string name;
    for (const char c : line.substr(start)) {
      if (!is_name_part(c) && c != '-' && c != '.') break;
      if (c != '-' && c != '_') name += to_lower(c);
    }
    return name == "utf8" ? "" : name;
  }
  return "";
}

std::string encoding_that_matters(std::string_view text) {
  std::string declared = declared_encoding(text);
  const bool ascii = std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
  if (ascii) return contains(split("ascii latin1 iso88591 cp1252", ' '), declared) ? "" : declared;
  return declared.empty() && !is_utf8(text) ? "invalid" : declared;
}

class Lexer {
 public:
  explicit Lexer(Source& source) : source_(source), text_(source.text) {}

  void run() {
    while (at_ < text_.size()) logical_line();
    if (expects_block_) fail("expected an indented block");
  }

 private:
  // Python compares indentation twice, with tabs of 8 and of 1 columns, and both must agree.
  struct Indent {
    int wide = 0;
    int narrow = 0;
    bool operator==(const Indent&) const = default;
  };

  [[noreturn]] void fail(const char* why) const {
    throw Unreadable{why, source_.line_at(std::min(at_, text_.size() - 1))};
  }

  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  void blank_comment() {
    while (text_[at_] != '\n') text_[at_++] = ' ';
  }

  void logical_line() {
    Indent indent;
    for (; peek() == ' ' || peek() == '\t' || peek() == '\f'; ++at_) {
      indent.wide = peek() == '\t' ? (indent.wide / 8 + 1) * 8 : indent.wide + 1;
      ++indent.narrow;
      if (peek() == '\f') indent = {};
    }
    if (peek() == '#') blank_comment();
    if (peek() != '\n') {
      check(indent);
      const std::size_t start = at_;
      code(/*in_field=*/false);
      const std::size_t last = text_.find_last_not_of(" \t\f", at_ - 1);
      expects_block_ = last != std::string::npos && text_[last] == ':';
      separate_type_defaults(start);
    }
    ++at_;
  }

  void check(const Indent& indent) {
    if (expects_block_) {
      if (indent.wide <= indents_.back().wide) fail("expected an indented block");
      if (indent.narrow <= indents_.back().narrow) fail("inconsistent tabs and spaces");
      indents_.push_back(indent);
      if (indents_.size() > kMaxIndents) fail("more than 100 levels of indentation");
    }
    while (indent.wide < indents_.back().wide) indents_.pop_back();
    if (indent != indents_.back()) fail("unexpected indentation");
  }

  // To the end of the logical line, or in an f-string to the end of the field's expression.
  void code(bool in_field) {
    const int outer = depth_;
    for (;;) {
      const char c = peek();
      if (c == '\0') fail("a bracket or string is never closed");
      if (depth_ == outer && (in_field ? c == '}' || c == ':' : c == '\n')) return;
      if (c == '#') {
        blank_comment();
      } else if (c == '"' || c == '\'') {
        string();
      } else {
        punctuation(c, outer);
      }
    }
  }

  void punctuation(char c, int outer) {
    if (c == '(' || c == '[' || c == '{') enter();
    if ((c == ')' || c == ']' || c == '}') && --depth_ < outer) fail("unmatched bracket");
    if (c == '\\' && peek(1) == '\n') text_[at_++] = ' ';
    if (peek() == '\n') text_[at_] = ' ';
    ++at_;
  }

  void enter() {
    if (++depth_ > kMaxBrackets) fail("more than 200 nested brackets");
  }

  void string() {
    std::size_t start = at_;
    while (start > 0 && is_name_part(text_[start - 1])) --start;
    const std::string_view prefix = std::string_view(text_).substr(start, at_ - start);
    const bool formatted = prefix.find_first_not_of("fFtTrR") == std::string_view::npos &&
                           prefix.find_first_of("fFtT") != std::string_view::npos;
    const bool raw = prefix.find_first_of("rR") != std::string_view::npos;
    const char quote = peek();
    const bool triple = peek(1) == quote && peek(2) == quote;
    at_ += triple ? 3 : 1;
    while (peek() != quote || (triple && (peek(1) != quote || peek(2) != quote))) {
      const char c = peek();
      if (c == '\0' || (c == '\n' && !triple)) fail("a string is never closed");
      if (formatted && c == '\\' && !raw && peek(1) == 'N' && peek(2) == '{') {
        at_ += 3;
      } else if (formatted && c == '{' && peek(1) != '{') {
        field();
      } else {
        const bool pair = c == '\\' ? !formatted || peek(1) != '{' : formatted && c == '{';
        at_ += pair ? 2 : 1;
      }
    }
    at_ += triple ? 3 : 1;
  }

  void field() {
    enter();
    ++at_;
    code(/*in_field=*/true);
    // To tree-sitter f"{x:=10}" binds x; to Python it is a format.
    if (peek() == ':' && peek(1) == '=') text_[at_ + 1] = '\x7F';
    while (peek() != '}') {
      if (peek() == '\0') fail("a string is never closed");
      if (peek() == '{') {
        field();
      } else {
        ++at_;
      }
    }
    ++at_;
    --depth_;
  }

  // The grammar lacks `def f[T = int]`; `def f[T + int]` has the same names, and so has
  // `def f[*Ts , int]`.
  void separate_type_defaults(std::size_t at) {
    const std::string_view line = std::string_view(text_).substr(at, at_ - at);
    for (const std::string_view keyword : {"def ", "async def ", "class ", "type "}) {
      if (!line.starts_with(keyword)) continue;
      for (at += keyword.size(); is_name_part(text_[at]);) ++at;
      bool is_starred = false;
      for (int depth = 0; at < at_ && (depth > 0 || text_[at] == '['); ++at) {
        depth += static_cast<int>(text_[at] == '[') - static_cast<int>(text_[at] == ']');
        is_starred |= text_[at] == '*';
        if (depth == 1 && text_[at] == '=') text_[at] = is_starred ? ',' : '+';
      }
    }
  }

  const Source& source_;
  std::string& text_;
  std::size_t at_ = 0;
  int depth_ = 0;
  std::vector<Indent> indents_{Indent{}};
  bool expects_block_ = false;
};

}  // namespace

std::uint32_t Source::line_at(std::uint32_t offset) const {
  return std::ranges::upper_bound(line_starts, offset) - line_starts.begin();
}

Source prepare_source(std::string_view bytes) {
  if (bytes.size() > kMaxSourceBytes) throw Unreadable{"larger than 8 MiB", 1};
  if (bytes.find('\0') != std::string_view::npos) throw Unreadable{"holds NUL bytes", 1};
  Source source;
  source.text = with_plain_line_ends(bytes);
  if (!source.text.ends_with('\n')) source.text += '\n';
  for (std::size_t at = 0; at < source.text.size(); at = source.text.find('\n', at) + 1) {
    source.line_starts.push_back(at);
  }
  source.encoding = encoding_that_matters(source.text);
  Lexer(source).run();
  return source;
}

}  // namespace gk
