// The calls and strings by which code reaches what it does not name: getattr, import_module,
// eval, paths, and pytest's options.
#include <utility>

#include "base/text.hpp"
#include "facts/names.hpp"
#include "facts/snippets.hpp"
#include "facts/uses.hpp"
#include "facts/vocabulary.hpp"

namespace gk {
namespace {

constexpr std::size_t kMaxNameBytes = 300;

bool is_division(const Tree& tree, const Node& node) {
  return node.is(Syntax::kBinaryOperator) && tree.text(*node.child(Field::kOperator)) == "/";
}

// Whether a string could be a name, a path or a glob rather than prose.
bool could_name_something(std::string_view text, bool is_path) {
  // The marks for __name__ and __package__ are the lowest characters.
  const auto is_clue = [](char c) { return is_name_part(c) || c == '*' || c <= kOwnPackageMark; };
  if (text.size() > kMaxNameBytes || contains(text, '\n') || std::ranges::none_of(text, is_clue)) {
    return false;
  }
  if (is_path || !contains(text, ' ')) return true;
  // "my notes.txt", "docs/user guide"
  return contains(last_part(text, ' '), '.') || contains(text, '/');
}

}  // namespace

// The one value of a local name, else the expression itself.
const Node& UseWalker::value_of(const Node& node) const {
  const Local* found = local(node);
  return found != nullptr && found->value != nullptr ? *found->value : node;
}

// The `name` of __getattr__(self, name): the caller has spelled it out.
bool UseWalker::is_forwarded_name(const Node& node) const {
  const Local* found = local(node);
  return found != nullptr && found->is_parameter && is_dunder(function_name_) &&
         has_substring(function_name_, "attr");
}

// As the text of a kGlobal or kImported use; empty for anything local.
std::string UseWalker::global_spelling(const Node& node) const {
  std::string dotted = dotted_name(tree_, node);
  const auto [root, rest] = cut(dotted, '.');
  const Local* found = scopes_.find(root);
  if (found == nullptr) return dotted;
  return found->imports.empty() ? "" : with_attributes(found->imports.front(), rest);
}

// Outside code may call any method of what it is given: handler.setFormatter(Loud()).
void UseWalker::passed(const Node& call, const Node& given, std::uint32_t flags) {
  if (is_self(given) && tree_.text(given) == "self") return add_passed(call, "self", given, flags);
  const Node& value = value_of(given);
  const Node& maker = value.is(Syntax::kCall) ? *value.nth(0) : value;
  const Node* last = maker.is(Syntax::kAttribute) ? maker.nth(1) : &maker;
  const std::string_view name = last->is(Syntax::kIdentifier) ? tree_.text(*last) : "";
  // Only a class has methods for it to find, and those are capitalised.
  const auto initial = name.find_first_not_of('_');
  if (initial == std::string_view::npos || !is_upper(name[initial])) return;
  add_passed(call, global_spelling(maker), given, flags);
}

void UseWalker::add_passed(const Node& call, std::string_view argument, const Node& given,
                           std::uint32_t flags) {
  std::string callee = global_spelling(*call.nth(0));
  if (callee.empty() && call.nth(0)->is(Syntax::kAttribute))
    callee = concat(".", called_name(tree_, call));
  if (!argument.empty() && !callee.empty())
    add(UseKind::kPassed, concat(callee, " ", argument), flags & kPlace, given);
}

// Returns whether the call has been walked.
bool UseWalker::idiom(const Node& call, std::uint32_t flags) {
  const std::string_view function = called_name(tree_, call);
  const Node* first = argument(tree_, call, 0);
  const bool is_builtin = call.nth(0)->is(Syntax::kIdentifier);
  pytest_options(call, function, flags);
  if (first == nullptr) {
    const bool at_top = scopes_.depth() == 0 && (function == "vars" || function == "locals");
    if (is_builtin && (function == "globals" || at_top)) add(Power::kReadsOwnGlobals, flags, call);
    return false;
  }
  if (is_builtin && (function == "eval" || function == "exec")) {
    const Text code = text_of(tree_, value_of(*first));
    scan_code(out_, code.value, flags & kPlace, tree_.line(call));
    if (!code.exact) add(Power::kEvaluatesText, flags, call);
  }
  const std::uint32_t role = role_of_first_argument(function);
  if (role == Use::kModuleName) {
    dynamic_import(call, flags);
    return false;
  }
  if (role == Use::kFixtureName) {
    const Text name = text_of(tree_, value_of(*first));
    if (!name.has_clue) add(Power::kRequestsAnyFixture, flags, call);
    if (name.has_clue) add_text(name, call, (flags & kPlace) | role);
  }
  if (joins_paths(function) && call.nth(1)->is(Syntax::kArguments) &&
      (is_builtin || !is_string(*call.nth(0)->nth(0)))) {
    walk(*call.nth(0), (flags & kPlace) | Use::kCalled);
    std::vector<const Node*> parts;
    for (const Node& part : call.nth(1)->children()) parts.push_back(&part);
    path(parts, flags);
    return true;
  }
  return reflection(call, function, flags);
}

// dir, vars, getattr and their kind. Returns whether the call has been walked.
bool UseWalker::reflection(const Node& call, std::string_view function, std::uint32_t flags) {
  const Node& object = *argument(tree_, call, 0);
  const Node* second = argument(tree_, call, 1);
  const std::uint32_t place = flags & kPlace;
  const bool lists = function == "dir" || function.starts_with("getmembers");
  const bool sets = function == "setattr" || function == "delattr" ||
                    tree_.text(*call.nth(0)).ends_with("patch.object");
  if (lists || function == "vars") {
    reflect_on(object, lists, place | (flags & Use::kMutated));
    if (!lists && !is_self(object)) add(Power::kReadsAnyField, flags, call);
  } else if (second != nullptr && !is_string(object) &&
             (sets || function == "getattr" || function == "hasattr")) {
    named_attribute(call, sets, flags);
  } else {
    return false;
  }
  walk(*call.nth(0), place | Use::kCalled | (flags & Use::kDiscarded));
  for (const Node& given : call.nth(1)->children()) {
    const bool is_spelled_name =
        &given == second && is_string(given) && text_of(tree_, given).exact;
    if (&given != &object && !is_spelled_name) walk(given, place);
  }
  return true;
}

// getattr(object, name) and its kind.
void UseWalker::named_attribute(const Node& call, bool sets, std::uint32_t flags) {
  const Node& object = *argument(tree_, call, 0);
  const Node& second = *argument(tree_, call, 1);
  const std::uint32_t place = flags & kPlace;
  const Node& name_node = value_of(second);
  const Text text = text_of(tree_, name_node);
  const std::string dotted = dotted_name(tree_, object);
  const std::uint32_t effect = sets ? Use::kMutated | Use::kAssigned : 0U;
  if (text.exact && is_identifier(text.value) && is_self(object)) {
    add(UseKind::kSelf, text.value, place | effect, call);
  } else if (text.exact && is_identifier(text.value) && !dotted.empty()) {
    name(concat(dotted, ".", text.value), call, place | effect | (flags & Use::kCalled));
  } else if (text.has_clue || is_forwarded_name(second) || sets) {
    if (text.has_clue) add_text(text, call, place | Use::kAttributeName);
    if (sets && !text.has_clue) add(Power::kSetsAnyAttribute, flags, call);
    walk(object, place | (effect & Use::kMutated));
  } else {
    add(Power::kReadsNamedAttribute, flags, call);
    // A plain name came from a string or a file, which we see. A computed one may be any.
    reflect_on(object, name_node.is(Syntax::kCall) || name_node.is(Syntax::kBinaryOperator), place);
  }
}

void UseWalker::reflect_on(const Node& object, bool may_be_anything, std::uint32_t flags) {
  if (is_self(object)) return add(UseKind::kSelf, "*", flags & kPlace, object);
  const Node& value = value_of(object);
  const std::string dotted = dotted_name(tree_, value.is(Syntax::kCall) ? *value.nth(0) : value);
  const Local* root = scopes_.find(cut(dotted, '.').first);
  const bool is_named = !dotted.empty() && (root == nullptr || !root->imports.empty());
  if (is_named) name(dotted, object, flags | Use::kReflected);
  if (may_be_anything && (!is_named || value.is(Syntax::kCall))) {
    add(Power::kReadsAnyAttribute, flags, object);
  }
  walk(object, flags);
}

void UseWalker::dynamic_import(const Node& call, std::uint32_t flags) {
  Text module = text_of(tree_, value_of(*argument(tree_, call, 0)));
  const Node* package = argument(tree_, call, 1, "package");
  if (module.value.starts_with('.') && package != nullptr) {
    const Text anchor = text_of(tree_, *package);
    module = {anchor.value + module.value, anchor.exact && module.exact,
              anchor.has_clue || module.has_clue};
  }
  if (module.has_clue) add_text(module, call, (flags & kPlace) | Use::kModuleName);
  if (module.value.starts_with('*')) add(Power::kImportsAnything, flags, call);
}

void UseWalker::pytest_options(const Node& call, std::string_view function, std::uint32_t flags) {
  const Node& given = *call.nth(1);
  if (!given.is(Syntax::kArguments)) return;
  const bool decorates = (flags & Use::kDecorator) != 0;
  bool is_indirect = false;
  for (const Node& option : given.children()) {
    if (!option.is(Syntax::kKeywordArgument)) continue;
    const std::string_view keyword = tree_.text(*option.nth(0));
    const Node& value = *option.nth(1);
    if (keyword == "scope" && decorates) add(UseKind::kOption, keyword, 0, call);
    if (keyword == "indirect") is_indirect = !value.is(Syntax::kFalse);
    if (keyword == "autouse" && !value.is(Syntax::kFalse)) add(UseKind::kOption, keyword, 0, call);
    if (keyword == "name" && (decorates || function.ends_with("fixture"))) {
      add(UseKind::kOption, concat("name=", text_of(tree_, value).value), 0, call);
    }
  }
  const Node* names = argument(tree_, call, 0, "argnames");
  if (function != "parametrize" || !decorates || names == nullptr || is_indirect ||
      argument(tree_, call, 2) != nullptr) {
    return;
  }
  for (const Node* part = names; part != names->after(); ++part) {
    if (!part->is(Syntax::kStringContent)) continue;
    std::string list(tree_.text(*part));
    std::erase(list, ' ');
    for (const std::string_view name : split(list, ',')) {
      add(UseKind::kOption, concat("direct=", name), 0, call);
    }
  }
}

// "visit_" + kind, "%s.json" % name and "{}.json".format(name). Returns whether it was walked.
bool UseWalker::computed_string(const Node& node, std::uint32_t flags) {
  if (node.is(Syntax::kCall) && called_name(tree_, node) != "format") return false;
  const Text text = text_of(tree_, node);
  if (text.has_clue) add_text(text, node, flags);
  if (node.is(Syntax::kCall)) return false;
  // A chain of operators is read once, which would otherwise be quadratic.
  const Node* left = &node;
  for (; left->is(Syntax::kBinaryOperator) && !is_division(tree_, *left); left = left->nth(0)) {
    walk(*left->nth(1), flags & kInherited);
  }
  walk(*left, flags & kInherited);
  return true;
}

void UseWalker::string(const Node& node, std::uint32_t flags) {
  const Text text = text_of(tree_, node);
  if ((flags & (Use::kAnnotation | Use::kQuotedType)) != 0) {
    scan_code(out_, text.value, flags & (Use::kAnnotation | Use::kNested), tree_.line(node));
  } else if (text.has_clue || (flags & Use::kPath) != 0) {
    add_text(text, node, flags);
  }
  for (const Node* part = &node; part < node.after();) {
    if (part->is(Syntax::kInterpolation)) children(*part, flags & kPlace);
    part = part->is(Syntax::kInterpolation) ? part->after() : part + 1;
  }
}

void UseWalker::add_text(const Text& text, const Node& node, std::uint32_t flags) {
  if ((flags & Use::kLabel) != 0) return;
  const std::uint32_t own = flags & (kPlace | kRoles | Use::kArgument | Use::kSearched);
  if (could_name_something(text.value, (flags & Use::kPath) != 0)) {
    const bool is_plain = text.exact && !contains(text.value, '*');
    add(is_plain ? UseKind::kString : UseKind::kPattern, text.value, own, node);
  }
  if (text.value.find_first_of(" \n{(") != std::string::npos) {
    scan_phrase(out_, text.value, flags & kPlace, tree_.line(node));
  }
}

// Joins each run of known parts, so that ROOT / "data" / "a.csv" names one file, not a folder.
void UseWalker::path(const std::vector<const Node*>& parts, std::uint32_t flags) {
  Text run;
  const auto finish = [&](const Node& at) {
    if (!run.value.empty()) add_text(run, at, (flags & kPlace) | Use::kPath);
    run = {};
  };
  for (const Node* part : parts) {
    const Text text = is_string(*part) ? text_of(tree_, *part) : Text{};
    if (text.value.empty()) {
      finish(*part);
    } else {
      run = {join_path(run.value, text.value), run.exact && text.exact, true};
    }
    walk(*part, (flags & kPlace) | (text.value.empty() ? Use::kPath : Use::kLabel));
  }
  if (!parts.empty()) finish(*parts.back());
}

bool UseWalker::divided_path(const Node& node, std::uint32_t flags) {
  if (!is_division(tree_, node)) return false;
  std::vector<const Node*> parts;
  const Node* left = &node;
  for (; is_division(tree_, *left); left = left->nth(0)) parts.push_back(left->nth(1));
  parts.push_back(left);
  std::ranges::reverse(parts);
  path(parts, flags);
  return true;
}

}  // namespace gk
