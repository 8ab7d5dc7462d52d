#include "facts/uses.hpp"

#include <utility>

#include "base/text.hpp"
#include "facts/names.hpp"
#include "facts/vocabulary.hpp"

namespace gk {
namespace {

constexpr std::uint32_t kMutation = Use::kMutated | Use::kStored | Use::kAssigned;
constexpr int kMaxAliasesFollowed = 3;
constexpr std::uint32_t kMaxAliasNodes = 30;  // a larger expression builds something new

// What a keyword argument's string is, by the keyword: a Use::Flag, or 0.
std::uint32_t role_of_keyword(std::string_view keyword) {
  if (keyword.ends_with("_folder") || keyword.ends_with("dir")) return Use::kPath;
  return keyword == "match" || keyword == "reason" || keyword == "help" ? Use::kLabel : 0U;
}

}  // namespace

void UseWalker::add(UseKind kind, std::string_view text, std::uint32_t flags, const Node& node) {
  out_.add_use(kind, text, flags, tree_.line(node));
}

void UseWalker::add(Power power, std::uint32_t flags, const Node& node) {
  out_.add_power(power, flags & kPlace, tree_.line(node));
}

const Local* UseWalker::local(const Node& node) const {
  return node.is(Syntax::kIdentifier) ? scopes_.find(tree_.text(node)) : nullptr;
}

// self, cls, super(), type(self) and self.__class__
bool UseWalker::is_self(const Node& node) const {
  if (const Local* found = local(node)) return found->is_self && found->assignments == 1;
  if (node.is(Syntax::kAttribute)) {
    return tree_.text(*node.nth(1)) == "__class__" && is_self(*node.nth(0));
  }
  if (!node.is(Syntax::kCall) || out_.current().parent == kNone) return false;
  const std::string_view function = tree_.text(*node.nth(0));
  const Node* first = argument(tree_, node, 0);
  return (function == "super" && scopes_.depth() == 1) ||
         (function == "type" && first != nullptr && is_self(*first));
}

bool UseWalker::passes_local(const Node& arguments) const {
  for (const Node& given : arguments.children()) {
    if (local(given.is(Syntax::kKeywordArgument) ? *given.nth(1) : given) != nullptr) return true;
  }
  return false;
}

void UseWalker::children(const Node& node, std::uint32_t flags) {
  for (const Node& child : node.children()) walk(child, flags);
}

void UseWalker::walk(const Node& node, std::uint32_t flags) {
  const std::uint32_t inherited = flags & kInherited;
  switch (node.kind) {
    case Syntax::kIdentifier:
      return name(tree_.text(node), node, flags);
    case Syntax::kDottedName:
      return name(dotted_name(tree_, node), node, flags);
    case Syntax::kAttribute:
      return attribute(node, flags);
    case Syntax::kSubscript:
      return subscript(node, flags);
    case Syntax::kCall:
      return call(node, flags);
    case Syntax::kString:
    case Syntax::kConcatenatedString:
      return string(node, flags);
    case Syntax::kBinaryOperator:
      if (!divided_path(node, flags) && !computed_string(node, flags)) {
        children(node, flags & (kInherited | kRoles));
      }
      return;
    case Syntax::kComparison:
      return comparison(node, inherited);
    case Syntax::kAssignment:
    case Syntax::kAugmentedAssignment:
      return assignment(node, inherited);
    case Syntax::kDelete:
    case Syntax::kAsTarget:
      return store(node, inherited);
    case Syntax::kExpressionStatement:
      if (!is_string(*node.nth(0)) || !text_of(tree_, *node.nth(0)).exact) {
        children(node, inherited | Use::kDiscarded);
      }
      return;
    case Syntax::kKeywordArgument:
    case Syntax::kNamedExpression:
      return walk(*node.nth(1), flags);
    case Syntax::kKeywordPattern:
      add(UseKind::kAttribute, tree_.text(*node.nth(0)), flags & kPlace, node);
      return children(node, inherited);
    case Syntax::kExceptClause:
      for (const Node& part : node.children()) {
        walk(part, inherited | (part.is(Syntax::kBlock) ? 0U : Use::kWeak));
      }
      return;
    case Syntax::kComprehension:
      return comprehension(node, inherited);
    case Syntax::kDecorated:
      decorators(node, inherited);
      return walk(*node.child(Field::kDefinition), inherited);
    case Syntax::kFunction:
    case Syntax::kLambda:
      return function(node, flags & kPlace, /*has_self=*/false);
    case Syntax::kClass:
      return local_class(node, inherited);
    case Syntax::kImport:
    case Syntax::kFromImport:
      return local_import(node, inherited);
    case Syntax::kGlobal:
      return;
    case Syntax::kConditional:
    case Syntax::kParenthesized:
    case Syntax::kSplat:
    case Syntax::kType:
      return children(node, flags);
    case Syntax::kList:
    case Syntax::kTuple:
      return sequence(node, flags);
    default:
      return children(node, inherited);
  }
}

void UseWalker::name(std::string_view dotted, const Node& node, std::uint32_t flags) {
  const auto [root, rest] = cut(dotted, '.');
  const Local* found = scopes_.find(root);
  // In a definition's head, a first argument may be the key that it is registered under.
  const std::uint32_t roles = (flags & Use::kHead) != 0 ? kRoles & ~Use::kFirst : kRoles;
  if (found == nullptr || !found->imports.empty()) {
    for (auto part = cut(dotted, '.'); !part.first.empty(); part = cut(part.second, '.')) {
      if (const auto power = power_of_name(part.first)) add(*power, flags, node);
    }
  }
  if (found == nullptr) return add(UseKind::kGlobal, dotted, flags & ~roles, node);
  for (const std::string& target : found->imports) {
    add(UseKind::kImported, with_attributes(target, rest), flags & ~roles, node);
  }
  if (found->imports.empty() || found->assignments > 0) attributes(rest, node, flags);

  if (found->is_parameter && rest.empty() && (flags & Use::kCalled) != 0 &&
      found->depth == function_depth_) {
    out_.current().flags |= Def::kCallsParameter;
  }
  if ((flags & Use::kMutated) == 0) return;
  if (found->is_parameter && !found->is_self) out_.current().flags |= Def::kMutatesParameter;
  if (found->value != nullptr) follow_alias(*found->value, flags);
}

// handlers = REGISTRY[kind]; handlers.append(f)
void UseWalker::follow_alias(const Node& value, std::uint32_t flags) {
  const bool is_made = value.is(Syntax::kCall) && !value.nth(0)->is(Syntax::kAttribute);
  if (is_made || value.size >= kMaxAliasNodes || aliases_followed_ >= kMaxAliasesFollowed) return;
  ++aliases_followed_;
  walk(value, (flags & kPlace) | Use::kMutated);
  --aliases_followed_;
}

void UseWalker::attributes(std::string_view dotted, const Node& node, std::uint32_t flags) {
  for (auto part = cut(dotted, '.'); !part.first.empty(); part = cut(part.second, '.')) {
    add(UseKind::kAttribute, part.first, flags & kPlace, node);
    // `copy` and `system` are common method names; only as modules' names do they tell anything.
    const auto power = power_of_name(part.first);
    if (power && *power != Power::kCopies) add(*power, flags, node);
  }
}

void UseWalker::attribute(const Node& node, std::uint32_t flags) {
  const Node& object = *node.nth(0);
  const std::string_view last = tree_.text(*node.nth(1));
  if (last == "__dict__" && (!is_self(object) || tree_.text(object) != "self")) {
    reflect_on(object, /*may_be_anything=*/false, flags & (kPlace | Use::kMutated));
    return;
  }
  if (is_self(object)) {
    const std::uint32_t on_class = tree_.text(object) == "self" ? 0U : Use::kOnClass;
    add(UseKind::kSelf, last, (flags & (kPlace | kMutation | Use::kCalled)) | on_class, node);
    if (const auto power = power_of_name(last); power && is_dunder(last)) add(*power, flags, node);
    if (object.is(Syntax::kCall)) arguments(*object.nth(1), flags & kPlace);
    return;
  }
  // What a wrapper does with its own arguments is no effect of the decorator that made it.
  const bool is_wrappers = local(object) != nullptr && local(object)->depth > 1;
  const bool is_for_effect = (flags & Use::kDiscarded) != 0 && !is_wrappers;
  const bool mutates =
      (flags & Use::kMutated) != 0 ||
      ((flags & Use::kCalled) != 0 && (is_for_effect || is_container_mutator(last)));
  const std::string dotted = dotted_name(tree_, node);
  const Local* root = dotted.empty() ? nullptr : scopes_.find(cut(dotted, '.').first);
  if (!dotted.empty() && (root == nullptr || !root->imports.empty())) {
    return name(dotted, node, flags);
  }
  if (!is_string(object)) attributes(last, node, flags);
  walk(object,
       (flags & (kPlace | Use::kDecorator | Use::kForDoctests)) | (mutates ? Use::kMutated : 0U));
}

void UseWalker::subscript(const Node& node, std::uint32_t flags) {
  const Node& object = *node.nth(0);
  const Node& key = *node.nth(1);
  const std::string dotted = dotted_name(tree_, object);
  const std::string_view last = last_part(dotted, '.');
  std::uint32_t own = flags & (kInherited | Use::kMutated | Use::kStored | Use::kBase |
                               Use::kLocalBase | Use::kDecorator);
  std::uint32_t role = 0;
  if (is_forwarded_name(key)) own |= Use::kKeyed;
  if (last == "environ") role = Use::kEnvironmentName;
  if (dotted == "sys.modules" && (flags & Use::kStored) == 0) {
    role = Use::kModuleName;
    if (tree_.text(key) == "__name__") add(Power::kReadsOwnGlobals, flags, node);
  }
  std::uint32_t inner = (flags & kInherited) | role;
  if (last == "Literal") inner &= ~(Use::kAnnotation | Use::kQuotedType);
  for (const Node& part : node.children()) walk(part, &part == &object ? own : inner);
}

// It may be a command: ["python", "-m", "pkg"]
void UseWalker::sequence(const Node& node, std::uint32_t flags) {
  const std::uint32_t shared = flags & (kInherited | kRoles) & ~Use::kFirst;
  std::uint32_t role = Use::kFirst;
  for (const Node& item : node.children()) {
    const std::uint32_t own =
        is_string(item) ? role | (flags & Use::kSearched) : flags & Use::kArgument;
    walk(item, shared | own);
    const bool is_flag = item.is(Syntax::kString) && tree_.text(*item.nth(1)) == "-m";
    role = is_flag ? Use::kModuleName : 0U;
  }
}

void UseWalker::store(const Node& target, std::uint32_t flags) {
  for_each_target(target, [&](const Node& place) {
    if (place.size > 1) {
      return walk(place, flags | Use::kMutated | Use::kStored |
                             (place.is(Syntax::kAttribute) ? Use::kAssigned : 0U));
    }
    if (!scopes_.is_declared_global(tree_.text(place))) return;
    add(UseKind::kGlobal, tree_.text(place), flags | kMutation, place);
    globals_.push_back(tree_.text(place));
  });
}

void UseWalker::assignment(const Node& node, std::uint32_t flags) {
  const Node& target = *node.nth(0);
  store(target, flags);
  if (node.is(Syntax::kAugmentedAssignment)) walk(target, flags);
  if (const Node* type = node.child(Field::kType)) walk(*type, flags | Use::kAnnotation);
  const Node* value = node.child(Field::kRight);
  if (value == nullptr) return;
  if (tree_.text(target).starts_with("doctest_namespace[")) flags |= Use::kForDoctests;
  if (tree_.text(target).starts_with("sys.modules[")) flags |= Use::kReflected;
  walk(*value, flags);
}

void UseWalker::comparison(const Node& node, std::uint32_t flags) {
  // `name in REGISTRY` reads its keys, and runs none of what is registered.
  const Node& last = *node.nth(1);
  const std::string_view symbol = tree_.text(*(&last - 1));
  const bool is_membership = symbol.ends_with("in") && node.nth(2) == nullptr;
  for (const Node& part : node.children()) {
    const bool is_literal = is_string(part) || part.is(Syntax::kList) || part.is(Syntax::kTuple);
    walk(part, flags | (is_literal || (is_membership && &part == &last) ? Use::kSearched : 0U));
  }
}

void UseWalker::comprehension(const Node& node, std::uint32_t flags) {
  // The first iterable is evaluated outside: [x for x in x]
  const Node* first = node.nth(1);
  for (const Node& part : first->children()) {
    if (part.field == Field::kRight) walk(part, flags);
  }
  scopes_.enter(node, /*has_self=*/false);
  for (const Node& part : node.children()) {
    if (&part != first) walk(part, flags);
  }
  scopes_.leave();
}

void UseWalker::call(const Node& node, std::uint32_t flags) {
  if (computed_string(node, flags) || idiom(node, flags)) return;
  const Node& given = *node.child(Field::kArguments);
  const std::uint32_t kept = kPlace | Use::kDecorator | Use::kDiscarded | Use::kMutated |
                             Use::kReflected | Use::kBase | Use::kForDoctests;
  walk(*node.nth(0),
       (flags & kept) | Use::kCalled | (passes_local(given) ? Use::kPassesLocal : 0U));

  const std::string_view function = called_name(tree_, node);
  std::uint32_t role = role_of_first_argument(function);
  if (function == "get" && tree_.text(*node.nth(0)).ends_with("environ.get")) {
    role = Use::kEnvironmentName;
  }
  const bool tests_type =
      function == "isinstance" || function == "issubclass" || function == "assertIsInstance";
  const std::uint32_t plain = (flags & (kPlace | Use::kForDoctests)) | Use::kArgument;
  if (!given.is(Syntax::kArguments)) return walk(given, plain);
  std::size_t position = 0;
  for (const Node& value : given.children()) {
    std::uint32_t own = position == 0 || role == Use::kFixtureName ? role : 0U;
    if (tests_type && position == 1) own = Use::kWeak;
    const bool is_keyword = value.is(Syntax::kKeywordArgument);
    if (is_keyword) own = role_of_keyword(tree_.text(*value.nth(0)));
    const bool is_first = position == 0 && !is_keyword && function != "get" && function != "pop";
    walk(value, plain | own | (is_first ? Use::kFirst : 0U));
    passed(node, is_keyword ? *value.nth(1) : value, flags);
    ++position;
  }
}

void UseWalker::arguments(const Node& node, std::uint32_t flags) {
  if (!node.is(Syntax::kArguments)) return walk(node, flags);
  children(node, flags | Use::kArgument);
}

void UseWalker::decorators(const Node& decorated, std::uint32_t flags) {
  const bool is_local = scopes_.depth() > 0;
  for (const Node& decorator : decorated.children()) {
    if (!decorator.is(Syntax::kDecorator)) continue;
    // Inside a function, applying a decorator is a call that is handed a local function.
    walk(*decorator.nth(0),
         flags | (is_local ? Use::kCalled | Use::kPassesLocal : Use::kDecorator));
    const Node* parameters = decorated.child(Field::kDefinition)->child(Field::kParameters);
    if (!is_local || parameters == nullptr || !has_substring(tree_.text(decorator), "fixture")) {
      continue;
    }
    for (const Node& parameter : parameters->children()) {
      const Node* name = parameter_name(parameter);
      if (name != nullptr) add(UseKind::kString, tree_.text(*name), Use::kFixtureName, parameter);
    }
  }
}

void UseWalker::function(const Node& node, std::uint32_t flags, bool has_self) {
  const bool is_definition = scopes_.depth() == 0 && node.is(Syntax::kFunction);
  // A nested function may be handed to a framework that reads its annotations.
  const std::uint32_t annotation = flags | (is_definition ? Use::kAnnotation : Use::kQuotedType);
  if (const Node* parameters = node.child(Field::kParameters)) {
    for (const Node& parameter : parameters->children()) {
      if (const Node* type = parameter.child(Field::kType)) walk(*type, annotation);
      if (const Node* value = parameter.child(Field::kValue)) walk(*value, flags);
      const Node* name = parameter_name(parameter);
      if (is_definition && name != nullptr && name->start == parameter.start &&
          !parameter.is(Syntax::kDefaultParameter)) {
        add(UseKind::kParameter, tree_.text(*name), 0, parameter);
      }
    }
  }
  for (const Field field : {Field::kReturnType, Field::kTypeParameters}) {
    if (const Node* type = node.child(field)) walk(*type, annotation);
  }

  std::uint32_t inside =
      (flags & Use::kNested) != 0 ? Use::kNested | Use::kDeeplyNested : Use::kNested;
  if (is_definition) inside = 0;
  const Node* name = node.child(Field::kName);
  const auto outer_name = std::exchange(function_name_, name != nullptr ? tree_.text(*name) : "");
  scopes_.enter(node, has_self);
  const auto outer_depth = std::exchange(function_depth_, scopes_.depth());
  walk(*node.child(Field::kBody), inside);
  scopes_.leave();
  function_name_ = outer_name;
  function_depth_ = outer_depth;
}

void UseWalker::bases(const Node& node, std::uint32_t flags) {
  if (const Node* types = node.child(Field::kTypeParameters)) {
    walk(*types, flags | Use::kAnnotation);
  }
  const Node* given = node.child(Field::kSuperclasses);
  if (given == nullptr) return;
  const std::uint32_t local_base = given->nth(1) != nullptr ? Use::kLocalBase : 0U;
  const std::uint32_t base = scopes_.depth() == 0 ? Use::kBase : local_base;
  for (const Node& value : given->children()) {
    if (!value.is(Syntax::kKeywordArgument)) {
      walk(value, flags | base);
    } else {
      walk(value, flags | (tree_.text(*value.nth(0)) == "metaclass" ? Use::kMetaclass : 0U));
    }
  }
}

void UseWalker::local_class(const Node& node, std::uint32_t flags) {
  bases(node, flags);
  walk(*node.child(Field::kBody), flags);
}

void UseWalker::local_import(const Node& node, std::uint32_t flags) {
  for (const ImportedName& name : imported_names(tree_, node)) {
    add(UseKind::kLoad, name.loaded, flags, node);
    // No scope tracks a name that a local class imports, or that is declared global.
    const Local* found = scopes_.find(name.bound);
    const bool is_tracked = found != nullptr && !found->imports.empty();
    add(UseKind::kImported, name.target, flags | (is_tracked ? Use::kWeak : 0U), node);
    if (scopes_.is_declared_global(name.bound)) {
      add(UseKind::kGlobal, name.bound, flags | kMutation, node);
      globals_.push_back(name.bound);
    }
  }
}

}  // namespace gk
