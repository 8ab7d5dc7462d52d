#include "facts/shapes.hpp"

#include <algorithm>

#include "facts/facts.hpp"
#include "facts/literals.hpp"
#include "facts/vocabulary.hpp"

namespace gk {
namespace {

// Literals cannot fail, so changing one cannot break an import.
bool evaluates(const Node& value) {
  if (value.is(Syntax::kLambda)) {
    const Node* parameters = value.child(Field::kParameters);
    return parameters != nullptr && std::ranges::any_of(subtree(*parameters), [](const Node& node) {
             return node.is(Syntax::kDefaultParameter);
           });
  }
  return std::ranges::any_of(subtree(value), [](const Node& node) {
    return node.is(Syntax::kIdentifier) || node.is(Syntax::kBinaryOperator) ||
           node.is(Syntax::kSubscript) || node.is(Syntax::kCall) || node.is(Syntax::kSplat);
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
  return flags;
}

bool is_generator(const Node& body) {
  for (const Node* node = &body; node < body.after(); ++node) {
    if (node->is(Syntax::kYield)) return true;
    if (node->is(Syntax::kFunction) || node->is(Syntax::kLambda)) node = node->after() - 1;
  }
  return false;
}

}  // namespace gk
