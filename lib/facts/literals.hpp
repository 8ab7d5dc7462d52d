// What can be known of an expression's text without running it.
#pragma once

#include <optional>
#include <string>

#include "facts/tree.hpp"

namespace gk {

inline bool is_string(const Node& node) {
  return node.is(Syntax::kString) || node.is(Syntax::kConcatenatedString);
}

const Node& without_parentheses(const Node& node);

// "a.b.c" for a name and its attributes; empty for any other expression.
std::string dotted_name(const Tree& tree, const Node& node);

// The last name of a call's function: "join" for os.path.join(...) and for "".join(...).
std::string_view called_name(const Tree& tree, const Node& call);

// A call's argument by position, or else by keyword.
const Node* argument(const Tree& tree, const Node& call, std::size_t position,
                     std::string_view keyword = "");

// The string that an expression builds from literals with f-strings, +, % and format().
struct Text {
  std::string value;      // with * for each unknown part
  bool exact = true;      // no part is unknown
  bool has_clue = false;  // some part is known
};
Text text_of(const Tree& tree, const Node& node);

// The first statement of a module or block, if it is a docstring.
const Node* docstring_of(const Tree& tree, const Node& block);

}  // namespace gk
