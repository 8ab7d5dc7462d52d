#include "facts/fingerprint.hpp"

#include <string>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "facts/literals.hpp"

namespace gk {
namespace {

enum Mark : std::uint8_t { kOpen = 1, kClose, kStatement, kBrokenLine, kReusedQuote };

// Whether brackets around a child of `parent` change nothing.
bool brackets_are_optional(const Node& parent, const Node& inner) {
  if (inner.is(Syntax::kNamedExpression) || inner.is(Syntax::kYield) ||
      inner.is(Syntax::kAsPattern) || inner.is(Syntax::kSplat)) {
    return false;
  }
  switch (parent.kind) {
    case Syntax::kArguments:
    case Syntax::kAssignment:
    case Syntax::kAugmentedAssignment:
    case Syntax::kClause:
    case Syntax::kDefaultParameter:
    case Syntax::kFor:
    case Syntax::kIf:
    case Syntax::kKeywordArgument:
    case Syntax::kList:
    case Syntax::kPair:
    case Syntax::kParenthesized:
    case Syntax::kReturn:
    case Syntax::kTuple:
    case Syntax::kWhile:
      return true;
    default:
      return false;
  }
}

bool trailing_comma_is_optional(const Node& parent) {
  return parent.is(Syntax::kArguments) || parent.is(Syntax::kParameters) ||
         parent.is(Syntax::kList) || parent.is(Syntax::kDictionary) ||
         (parent.is(Syntax::kTuple) && parent.nth(1) != nullptr);
}

class Hasher {
 public:
  Hasher(const Tree& tree, const Node* skipped) : tree_(tree), skipped_(skipped) {}

  std::uint64_t of(const Node& node) {
    add(node);
    return state_;
  }

 private:
  void mark(std::uint64_t value) { state_ = mix(state_, value); }
  void word(std::string_view text) { mark(hash64(text)); }

  void add(const Node& node) {
    if (&node == skipped_) return;
    if (is_string(node)) {
      string(node);
    } else if (node.size == 1) {
      word(tree_.text(node));
    } else if (node.is(Syntax::kBlock)) {
      mark(kOpen);
      for (const Node& statement : node.children()) {
        if (&statement != skipped_) mark(kStatement);
        add(statement);
      }
      mark(kClose);
    } else {
      parts(node);
    }
  }

  void parts(const Node& node) {
    const Node* previous = nullptr;
    for (const Node* part = &node + 1; part != node.after(); part = part->after()) {
      // tree-sitter joins `a =` to the next line, which Python rejects.
      if (previous != nullptr && !part->is(Syntax::kBlock) && breaks_line(*previous, *part)) {
        mark(kBrokenLine);
      }
      previous = part;
      if (part->is(Syntax::kParenthesized) && brackets_are_optional(node, *part->nth(0))) {
        add(without_parentheses(*part));
      } else if (!is_optional_comma(node, *part)) {
        add(*part);
      }
    }
  }

  [[nodiscard]] bool breaks_line(const Node& before, const Node& after) const {
    return after.start > before.end &&
           contains(tree_.text({.start = before.end, .end = after.start}), '\n');
  }

  [[nodiscard]] bool is_optional_comma(const Node& parent, const Node& part) const {
    return part.is(Syntax::kToken) && part.after() + 1 == parent.after() &&
           part.after()->is(Syntax::kToken) && tree_.text(part) == "," &&
           trailing_comma_is_optional(parent);
  }

  // "a" 'b' is "ab".
  void string(const Node& node) {
    mark(kOpen);
    std::string content;
    if (node.is(Syntax::kString)) {
      piece(node, content);
    } else {
      for (const Node& part : node.children()) piece(part, content);
    }
    word(content);
    mark(kClose);
  }

  void piece(const Node& node, std::string& content) {
    const std::string_view opening = tree_.text(*node.nth(0));
    const auto has = [&](const char* letters) {
      return opening.find_first_of(letters) != std::string_view::npos;
    };
    if (has("bB")) word("bytes");
    if (has("tT")) word("template");
    for (const Node& part : node.children()) {
      if (part.is(Syntax::kStringContent)) {
        append_content(tree_.text(part), has("rR"), has("fFtT"), content);
      } else if (part.is(Syntax::kInterpolation)) {
        word(std::exchange(content, ""));
        field(part, opening.substr(opening.find_first_of("'\"")));
      }
    }
  }

  // Spells the content as a plain, non-raw string would, with its quotes unescaped.
  static void append_content(std::string_view text, bool raw, bool formatted, std::string& out) {
    for (auto at = find_any(text, "\\{}"); at < text.size(); at = find_any(text, "\\{}")) {
      const char c = text[at];
      const char next = at + 1 < text.size() ? text[at + 1] : '\0';
      const bool is_pair = c == '\\' ? !raw && next != '\0' : formatted && next == c;
      out += text.substr(0, at);
      if (c == '\\' && next != '\'' && next != '"') out += c;
      if (c == '\\' && raw) out += next == '\'' || next == '"' ? "\\\\" : "\\";
      if (c != '\\' || is_pair) out += is_pair ? next : c;
      text.remove_prefix(at + (is_pair ? 2 : 1));
    }
    out += text;
  }

  void field(const Node& node, std::string_view quote) {
    const Node& expression = *node.nth(0);
    const std::string_view rest = tree_.text({.start = expression.end, .end = node.end});
    // f"{x = }" prints its own spelling, and before 3.12 a field may not reuse the quote.
    if (rest[rest.find_first_not_of(' ')] == '=') word(tree_.text(node));
    if (tree_.text(node).find(quote) != std::string_view::npos) mark(kReusedQuote);
    add(expression);
    word(rest);
  }

  const Tree& tree_;
  const Node* skipped_;
  std::uint64_t state_ = 0;
};

}  // namespace

std::uint64_t fingerprint(const Tree& tree, const Node& node, const Node* skipped) {
  return Hasher(tree, skipped).of(node);
}

}  // namespace gk
