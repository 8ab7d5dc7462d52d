#include "facts/shapes.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "facts/facts.hpp"
#include "facts/literals.hpp"
#include "facts/vocabulary.hpp"

namespace gk {
namespace {

std::span<const Node> subtree(const Node& node) { return {&node, node.size}; }

// Literals cannot fail, so changing one cannot break an import.
bool evaluates(const Node& value) {
  return !value.is(Syntax::kLambda) && std::ranges::any_of(subtree(value), [](const Node& node) {
    return node.is(Syntax::kIdentifier) || node.is(Syntax::kBinaryOperator) ||
           node.is(Syntax::kSubscript) || node.is(Syntax::kCall) || node.is(Syntax::kSplat);
  });
}

// `if self.table is None: self.table = build()`: it branches, and reads a place that it stores to.
bool is_memo(const Tree& tree, const Node& function) {
  const Node& body = *function.child(Field::kBody);
  bool has_mutable_default = false;
  for (const Node& parameter : function.child(Field::kParameters)->children()) {
    const Node* value = parameter.child(Field::kValue);
    has_mutable_default |= value != nullptr && !value->is(Syntax::kTuple) &&
                           (shape_of_value(tree, *value) & Def::kContainer) != 0;
  }
  // A plain name outlives a call only in a closure or as a default; linking finds the globals.
  const Node* closure_end = has_mutable_default ? body.after() : &body;
  bool branches = false;
  std::unordered_map<std::string_view, int> stores;
  for (const Node& node : subtree(body)) {
    branches |= node.is(Syntax::kIf) || node.is(Syntax::kTry) || node.is(Syntax::kConditional);
    if (node.is(Syntax::kFunction)) closure_end = std::max(closure_end, node.after());
    if (node.is(Syntax::kOther) && tree.text(node).starts_with("nonlocal ")) return true;
    const bool is_mutator = node.is(Syntax::kCall) && node.nth(0)->is(Syntax::kAttribute) &&
                            is_container_mutator(called_name(tree, node));
    if (is_mutator && called_name(tree, node) == "setdefault" &&
        node.nth(0)->nth(0)->is(Syntax::kAttribute))
      return true;
    if (!node.is(Syntax::kAssignment) && !is_mutator) continue;
    const Node* place = is_mutator ? node.nth(0)->nth(0) : node.nth(0);
    while (place->is(Syntax::kSubscript)) place = place->nth(0);
    if (place->is(Syntax::kAttribute)) ++stores[tree.text(*place->nth(1))];
    const bool is_item = place != node.nth(0);
    if (place->is(Syntax::kIdentifier) && is_item && &node < closure_end)
      ++stores[tree.text(*place)];
  }
  if (!branches || stores.empty()) return false;
  return std::ranges::any_of(subtree(body), [&](const Node& node) {
    if (!node.is(Syntax::kIdentifier) && !node.is(Syntax::kStringContent)) return false;
    const auto found = stores.find(tree.text(node));
    return found != stores.end() && --found->second < 0;
  });
}

}  // namespace

std::uint32_t shape_of_value(const Tree& tree, const Node& wrapped) {
  const Node& value = without_parentheses(wrapped);
  const std::uint32_t flags = evaluates(value) ? Def::kEvaluates : 0U;
  switch (value.kind) {
    case Syntax::kFalse:
      return Def::kFalse | Def::kConstant;
    case Syntax::kScalar:
    case Syntax::kString:
    case Syntax::kConcatenatedString:
      return flags | Def::kConstant;
    case Syntax::kList:
    case Syntax::kDictionary:
    case Syntax::kTuple:
    case Syntax::kComprehension:
      return flags | Def::kContainer;
    case Syntax::kCall:
      return flags | (builds_container(called_name(tree, value)) ? Def::kContainer : 0U);
    case Syntax::kIdentifier:
    case Syntax::kAttribute:
    case Syntax::kSubscript:
    case Syntax::kConditional:
      return flags | Def::kAlias;
    default:
      return flags;
  }
}

std::uint32_t shape_of_function(const Tree& tree, const Node& whole, const Node& function,
                                bool postponed_annotations) {
  std::uint32_t flags = &whole != &function ? Def::kEvaluates : 0U;
  if (tree.text(function).starts_with("async")) flags |= Def::kAsync;
  const auto check = [&](const Node* value) {
    if (value != nullptr && evaluates(*value)) flags |= Def::kEvaluates;
  };
  for (const Node& parameter : function.child(Field::kParameters)->children()) {
    check(parameter.child(Field::kValue));
    if (!postponed_annotations) check(parameter.child(Field::kType));
  }
  if (!postponed_annotations) check(function.child(Field::kReturnType));
  return flags | (is_memo(tree, function) ? Def::kMemo : 0U);
}

bool is_generator(const Node& body) {
  for (const Node* node = &body; node < body.after(); ++node) {
    if (node->is(Syntax::kYield)) return true;
    if (node->is(Syntax::kFunction) || node->is(Syntax::kLambda)) node = node->after() - 1;
  }
  return false;
}

}  // namespace gk
