// A hash of tokens and block structure. Blind to comments, layout, quote style, and the brackets
// and trailing commas that formatters add; tokens, not tree shape, because tree-sitter gets some
// precedences wrong.
#pragma once

#include <cstdint>

#include "facts/tree.hpp"

namespace gk {

// `skipped`, a node below `node`, is left out.
std::uint64_t fingerprint(const Tree& tree, const Node& node, const Node* skipped = nullptr);

}  // namespace gk
