// What kind of value or function a definition has, as Def::Flag bits.
#pragma once

#include <cstdint>
#include <span>

#include "facts/tree.hpp"

namespace gk {

inline std::span<const Node> subtree(const Node& node) { return {&node, node.size}; }

std::uint32_t shape_of_value(const Tree& tree, const Node& wrapped);

// `whole` is the function with its decorators.
std::uint32_t shape_of_function(const Tree& tree, const Node& whole, const Node& function,
                                bool postponed_annotations);

bool is_generator(const Node& body);

}  // namespace gk
