#include "facts/literals.hpp"

#include "facts/facts.hpp"
#include "facts/names.hpp"

namespace gk {
namespace {

void add_unknown(Text& text) {
  if (!text.value.ends_with('*')) text.value += '*';
  text.exact = false;
}

// Only the escapes that separate words or paths matter to us.
void add_content(Text& text, std::string_view content, bool raw) {
  for (auto at = content.find('\\'); !raw && at < content.size() - 1; at = content.find('\\')) {
    text.value += content.substr(0, at);
    const char escaped = content[at + 1];
    if (escaped != '\n') text.value += escaped == 'n' ? '\n' : escaped == 't' ? ' ' : escaped;
    content.remove_prefix(at + 2);
    if (content.empty()) break;
  }
  text.value += content;
}

// Replaces the placeholders of "%s" % x or "{}".format(x).
void add_template(Text& text, std::string_view format, char opener) {
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != opener) {
      text.value += format[at];
      continue;
    }
    if (format.substr(at).starts_with("%(")) at = std::min(format.find(')', at), format.size());
    at = std::min(format.find_first_of(opener == '{' ? "}" : "sdrifx", at), format.size());
    add_unknown(text);
  }
}

void build(const Tree& tree, const Node& wrapped, Text& text) {
  const Node& node = without_parentheses(wrapped);
  const std::string_view symbol =
      node.is(Syntax::kBinaryOperator) ? tree.text(*node.child(Field::kOperator)) : "";
  if (node.is(Syntax::kString)) {
    const bool raw = tree.text(*node.nth(0)).find_first_of("rR") != std::string_view::npos;
    for (const Node& part : node.children()) {
      if (part.is(Syntax::kStringContent)) add_content(text, tree.text(part), raw);
      if (part.is(Syntax::kInterpolation)) build(tree, *part.nth(0), text);
    }
  } else if (node.is(Syntax::kConcatenatedString) || symbol == "+") {
    for (const Node& part : node.children()) build(tree, part, text);
  } else if (symbol == "%" && is_string(*node.nth(0))) {
    add_template(text, text_of(tree, *node.nth(0)).value, '%');
  } else if (node.is(Syntax::kCall) && called_name(tree, node) == "format" &&
             node.nth(0)->is(Syntax::kAttribute) && is_string(*node.nth(0)->nth(0))) {
    add_template(text, text_of(tree, *node.nth(0)->nth(0)).value, '{');
  } else if (tree.text(node) == "__name__" || tree.text(node) == "__package__") {
    text.value += tree.text(node) == "__name__" ? kOwnModuleMark : kOwnPackageMark;
    text.exact = false;
  } else {
    add_unknown(text);
  }
}

bool append_dotted(const Tree& tree, const Node& node, std::string& name) {
  // `[*a.b]` parses as `(*a).b`, and annotations wrap each part in a `type`.
  if (node.is(Syntax::kSplat) || node.is(Syntax::kType)) {
    return append_dotted(tree, *node.nth(0), name);
  }
  if (node.is(Syntax::kIdentifier)) {
    name += tree.text(node);
    return true;
  }
  if (!node.is(Syntax::kAttribute) && !node.is(Syntax::kDottedName)) return false;
  for (const Node& part : node.children()) {
    if (!name.empty()) name += '.';
    if (!append_dotted(tree, part, name)) return false;
  }
  return true;
}

}  // namespace

const Node& without_parentheses(const Node& node) {
  return node.is(Syntax::kParenthesized) ? without_parentheses(*node.nth(0)) : node;
}

std::string dotted_name(const Tree& tree, const Node& node) {
  std::string name;
  if (!append_dotted(tree, node, name)) name.clear();
  return name;
}

std::string_view called_name(const Tree& tree, const Node& call) {
  const Node& function = *call.nth(0);
  if (function.is(Syntax::kIdentifier)) return tree.text(function);
  return function.is(Syntax::kAttribute) ? tree.text(*function.nth(1)) : "";
}

const Node* argument(const Tree& tree, const Node& call, std::size_t position,
                     std::string_view keyword) {
  const Node& arguments = *call.child(Field::kArguments);
  if (!arguments.is(Syntax::kArguments)) return position == 0 ? &arguments : nullptr;
  for (const Node& given : arguments.children()) {
    if (!given.is(Syntax::kKeywordArgument)) {
      if (position-- == 0) return &given;
    } else if (tree.text(*given.nth(0)) == keyword) {
      return given.nth(1);
    }
  }
  return nullptr;
}

Text text_of(const Tree& tree, const Node& node) {
  Text text;
  build(tree, node, text);
  text.has_clue = std::ranges::any_of(text.value, [](char c) {
    return (is_name_part(c) && c != '_') || c == kOwnModuleMark || c == kOwnPackageMark;
  });
  return text;
}

const Node* docstring_of(const Tree& tree, const Node& block) {
  const Node* first = block.nth(0);
  if (first == nullptr || !first->is(Syntax::kExpressionStatement)) return nullptr;
  const Node& value = *first->nth(0);
  if (!is_string(value) || value.end != first->end) return nullptr;
  const Node& edge = value.is(Syntax::kString) ? *value.nth(0) : *value.nth(0)->nth(0);
  return tree.text(edge).find_first_of("fFtTbB") == std::string_view::npos ? first : nullptr;
}

}  // namespace gk
