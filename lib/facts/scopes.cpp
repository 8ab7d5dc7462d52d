#include "facts/scopes.hpp"

#include <utility>

#include "base/text.hpp"

namespace gk {
namespace {

std::string without_spaces(std::string_view text) {
  std::string result(text);
  std::erase_if(result, [](char c) { return c == ' ' || c == '\t'; });
  return result;
}

}  // namespace

std::vector<ImportedName> imported_names(const Tree& tree, const Node& statement) {
  const Node* from = statement.child(Field::kModuleName);
  const std::string prefix = from != nullptr ? without_spaces(tree.text(*from)) + ":" : "";
  std::vector<ImportedName> names;
  for (const Node& part : statement.children()) {
    if (part.is(Syntax::kWildcardImport)) names.push_back({"*", prefix, prefix, &part});
    if (part.field != Field::kName) continue;
    const bool aliased = part.is(Syntax::kAliasedImport);
    const std::string name = without_spaces(tree.text(aliased ? *part.nth(0) : part));
    const std::string_view bound = tree.text(*part.nth(aliased ? 1 : 0));
    const std::string loaded = from != nullptr ? prefix + name : name + ":";
    names.push_back(
        {bound, from != nullptr || aliased ? loaded : concat(bound, ":"), loaded, &part});
  }
  return names;
}

std::string with_attributes(std::string_view target, std::string_view attributes) {
  return concat(target, attributes.empty() || target.ends_with(':') ? "" : ".", attributes);
}

void for_each_target(const Node& target, const std::function<void(const Node&)>& visit) {
  switch (target.kind) {
    case Syntax::kAsTarget:
      if (target.size == 1) visit(target);
      [[fallthrough]];
    case Syntax::kDelete:
    case Syntax::kList:
    case Syntax::kParenthesized:
    case Syntax::kSplat:
    case Syntax::kTuple:
      for (const Node& part : target.children()) for_each_target(part, visit);
      break;
    default:
      visit(target);
  }
}

const Node* parameter_name(const Node& parameter) {
  const Node* name = &parameter;
  while (name != nullptr && !name->is(Syntax::kIdentifier)) name = name->nth(0);
  return name;
}

void Scopes::enter(const Node& owner, bool has_self) {
  scopes_.emplace_back();
  if (owner.is(Syntax::kComprehension)) {
    for (const Node& clause : owner.children()) {
      if (clause.is(Syntax::kForInClause)) declare_targets(*clause.nth(0), nullptr);
    }
    return;
  }
  if (const Node* parameters = owner.child(Field::kParameters)) {
    declare_parameters(*parameters, has_self);
  }
  declare_bindings(*owner.child(Field::kBody));
}

const Local* Scopes::find(std::string_view name) const {
  for (std::size_t i = scopes_.size(); i-- > 0;) {
    const auto found = scopes_[i].find(name);
    if (found != scopes_[i].end()) return found->second.is_global ? nullptr : &found->second;
  }
  return nullptr;
}

bool Scopes::is_declared_global(std::string_view name) const {
  return !scopes_.empty() && scopes_.back().contains(name) && scopes_.back().at(name).is_global;
}

Local& Scopes::declare(std::string_view name) {
  Local& local = scopes_.back()[name];
  local.depth = scopes_.size();
  return local;
}

void Scopes::declare_targets(const Node& target, const Node* value) {
  for_each_target(target, [&](const Node& name) {
    if (name.size != 1) return;
    Local& local = declare(tree_.text(name));
    local.value = ++local.assignments == 1 && &name == &target ? value : nullptr;
  });
}

void Scopes::declare_parameters(const Node& parameters, bool has_self) {
  for (const Node& parameter : parameters.children()) {
    const Node* name = parameter_name(parameter);
    if (name == nullptr) continue;
    Local& local = declare(tree_.text(*name));
    local.is_parameter = true;
    local.is_self = std::exchange(has_self, false) && !parameter.is(Syntax::kSplat);
    local.assignments = 1;
  }
}

// A name that we fail to declare (a capture in a `case`) reads as a global, which is safe.
void Scopes::declare_bindings(const Node& body) {
  for (const Node* node = &body; node < body.after(); ++node) {
    switch (node->kind) {
      case Syntax::kFunction:
      case Syntax::kClass:
        declare_targets(*node->child(Field::kName), nullptr);
        [[fallthrough]];
      case Syntax::kLambda:
        node = node->after() - 1;
        break;
      case Syntax::kAssignment:
        declare_targets(*node->nth(0), node->child(Field::kRight));
        break;
      case Syntax::kAugmentedAssignment:
      case Syntax::kFor:
      case Syntax::kNamedExpression:
        declare_targets(*node->nth(0), nullptr);
        break;
      case Syntax::kAsTarget:
        declare_targets(*node, nullptr);
        break;
      case Syntax::kGlobal:
        for (const Node& name : node->children()) declare(tree_.text(name)).is_global = true;
        break;
      case Syntax::kImport:
      case Syntax::kFromImport:
        for (ImportedName& name : imported_names(tree_, *node)) {
          declare(name.bound).imports.push_back(std::move(name.target));
        }
        break;
      default:
        break;
    }
  }
}

}  // namespace gk
