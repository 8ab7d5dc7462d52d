#include "facts/definitions.hpp"

#include <set>
#include <string>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "facts/fingerprint.hpp"
#include "facts/literals.hpp"
#include "facts/memos.hpp"
#include "facts/names.hpp"
#include "facts/shapes.hpp"
#include "facts/snippets.hpp"
#include "facts/uses.hpp"

namespace gk {
namespace {

// Where a statement stands.
struct Context {
  std::uint32_t parent = kNone;
  std::string prefix;  // "Outer.Inner."
  std::uint32_t guard = kNone;
  std::uint64_t conditions = 0;  // a fingerprint of the way through the guards
  std::uint32_t flags = 0;
};

bool has_invalid_escape(std::string_view literal) {
  constexpr std::string_view kValid = "\n\\'\"abfnrtvxNuU01234567";
  if (literal.starts_with('r') || literal.starts_with('R')) return false;
  for (auto at = literal.find('\\'); at < literal.size() - 1; at = literal.find('\\', at + 2)) {
    if (!contains(kValid, literal[at + 1])) return true;
  }
  return false;
}

class Splitter {
 public:
  Splitter(const Tree& tree, FactsBuilder& out) : tree_(tree), out_(out), walker_(tree, out) {}

  void module() {
    out_.add_def(DefKind::kModule, "");
    out_.current().head = hash64(tree_.source().encoding);
    out_.current().last_line = tree_.source().line_starts.size();
    documented_block(tree_.root(), 0, "", {});
    for (const std::string_view name : walker_.assigned_globals()) {
      if (!bound_.insert(name).second) continue;
      out_.add_def(DefKind::kVariable, name);
      out_.current().flags = Def::kNoValue;
    }
  }

 private:
  Def& add(DefKind kind, std::string_view name, const Node& whole, const Node& at,
           std::uint64_t head, const Context& context) {
    Def& def = out_.def(out_.add_def(kind, name));
    def.head = mix(context.conditions, head);
    def.parent = context.parent;
    def.guard = context.guard;
    def.flags = context.flags;
    def.line = tree_.line(at);
    def.column = at.start - tree_.source().line_starts[def.line - 1];
    def.first_line = tree_.line(whole);
    def.last_line = tree_.source().line_at(whole.end - 1);
    if (context.parent == kNone && at.size == 1) bound_.insert(tree_.text(at));
    return def;
  }

  // A statement has no name, so it is known by its content: an edit deletes one and adds another.
  Def& add_unnamed(DefKind kind, const Node& node, std::uint64_t head, const Context& context) {
    const std::string tag = Digest{.high = mix(context.conditions, head)}.hex().substr(0, 8);
    Def& def = add(kind, concat("<statement-", tag, ">"), node, node, head, context);
    def.flags |= Def::kEvaluates;
    return def;
  }

  const Node* document(const Node& block, std::uint32_t owner, std::string_view name) {
    const Node* docstring = docstring_of(tree_, block);
    if (docstring == nullptr) return nullptr;
    out_.def(owner).doc = fingerprint(tree_, *docstring);
    // "\d" is a warning at import, which may be set to fail.
    if (has_invalid_escape(tree_.text(*docstring))) {
      out_.def(owner).head = mix(out_.def(owner).head, 1);
      out_.def(owner).flags |= Def::kEvaluates;
    }
    if (has_substring(tree_.text(*docstring), ">>>")) {
      add(DefKind::kDoctest, name, *docstring, *docstring, 0, {});
      scan_doctests(out_, text_of(tree_, *docstring->nth(0)).value, tree_.line(*docstring));
    }
    return docstring;
  }

  void documented_block(const Node& block, std::uint32_t owner, std::string_view name,
                        const Context& context) {
    const Node* docstring = document(block, owner, name);
    for (const Node& node : block.children()) {
      if (&node != docstring) statement(node, context);
    }
  }

  void statement(const Node& node, const Context& context) {
    switch (node.kind) {
      case Syntax::kDecorated:
        return definition(node, *node.child(Field::kDefinition), context);
      case Syntax::kFunction:
      case Syntax::kClass:
        return definition(node, node, context);
      case Syntax::kImport:
      case Syntax::kFromImport:
        return import(node, context);
      case Syntax::kFutureImport:
        return future_import(node);
      case Syntax::kIf:
      case Syntax::kFor:
      case Syntax::kWhile:
      case Syntax::kTry:
      case Syntax::kWith:
      case Syntax::kMatch:
        return compound(node, context);
      case Syntax::kPass:
        if (tree_.text(node) == "pass") return;
        break;
      case Syntax::kTypeAlias:
        if (type_alias(node, context)) return;
        break;
      case Syntax::kDelete:
        return assignment(node, {&node}, nullptr, context);
      case Syntax::kExpressionStatement:
        if (expression(node, context)) return;
        break;
      default:
        break;
    }
    effect(node, context);
    walrus_targets(node, context);
  }

  void effect(const Node& node, const Context& context) {
    add_unnamed(DefKind::kStatement, node, fingerprint(tree_, node), context);
    walker_.walk(node, Use::kHead);
  }

  // Returns whether it is one: `type(x).y = 1` parses as an alias too.
  bool type_alias(const Node& node, const Context& context) {
    const Node& left = *node.nth(0);
    const Node* name = parameter_name(left);
    if (name == nullptr || name->start != left.start) return false;
    variables({name}, node, node.nth(1), 0, context);
    // The bounds and defaults of its parameters.
    if (tree_.text(left).ends_with(']')) walker_.walk(left, Use::kHead);
    return true;
  }

  // Returns whether it is dealt with, being an assignment or a bare literal.
  bool expression(const Node& node, const Context& context) {
    const Node* value = node.nth(0);
    if (value->is(Syntax::kScalar) || (is_string(*value) && text_of(tree_, *value).exact)) {
      return node.nth(1) == nullptr;
    }
    std::vector<const Node*> targets;
    while (value != nullptr &&
           (value->is(Syntax::kAssignment) || value->is(Syntax::kAugmentedAssignment))) {
      targets.push_back(value->nth(0));
      value = value->child(Field::kRight);
    }
    if (!targets.empty()) assignment(*node.nth(0), targets, value, context);
    return !targets.empty();
  }

  void assignment(const Node& node, const std::vector<const Node*>& targets, const Node* value,
                  const Context& context) {
    std::vector<const Node*> names;
    bool stores_elsewhere = false;
    for (const Node* target : targets) {
      for_each_target(*target, [&](const Node& place) {
        if (place.size == 1) names.push_back(&place);
        stores_elsewhere |= place.size > 1;
      });
    }
    if (stores_elsewhere) effect(node, context);
    std::uint32_t flags = node.child(Field::kType) != nullptr ? Def::kField : 0U;
    if (value == nullptr) flags |= Def::kNoValue;
    if (node.is(Syntax::kDelete) || node.is(Syntax::kAugmentedAssignment)) flags |= Def::kEvaluates;
    variables(names, node, value, flags, context);
    if (value != nullptr) walrus_targets(*value, context);
  }

  void variables(const std::vector<const Node*>& names, const Node& node, const Node* value,
                 std::uint32_t flags, const Context& context) {
    if (names.empty()) return;
    const std::uint64_t head = fingerprint(tree_, node);
    if (value != nullptr) flags |= shape_of_value(tree_, *value);
    if (node.child(Field::kType) != nullptr) flags |= Def::kEvaluates;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::string_view name = tree_.text(*names[i]);
      add(DefKind::kVariable, name, node, *names[i], head, context).flags |= flags;
      // A ring: `add, lookup = make_registry()` share one value, and one walk of it.
      if (names.size() > 1) {
        const Node& next = *names[(i + 1) % names.size()];
        out_.add_use(UseKind::kGlobal, tree_.text(next), 0, tree_.line(next));
      }
      if (i > 0) continue;
      if (const Node* type = node.child(Field::kType)) {
        walker_.walk(*type, Use::kHead | Use::kAnnotation);
      }
      if (node.is(Syntax::kAugmentedAssignment) && context.parent == kNone) {
        out_.add_use(UseKind::kGlobal, name, Use::kHead | Use::kMutated, tree_.line(node));
      }
      if (value != nullptr)
        walker_.walk(*value, Use::kHead | (is_setting(name) ? Use::kSetting : 0U));
    }
  }

  static bool is_setting(std::string_view name) {
    return name == "pytest_plugins" || std::ranges::none_of(name, is_lower);
  }

  void walrus_targets(const Node& expression, const Context& context) {
    for (const Node* node = &expression; node != expression.after(); ++node) {
      if (node->is(Syntax::kNamedExpression)) {
        variables({node->nth(0)}, *node, node->nth(1), 0, context);
      }
    }
  }

  void import(const Node& node, const Context& context) {
    for (const ImportedName& name : imported_names(tree_, node)) {
      const bool is_star = name.bound == "*";
      DefKind kind = context.parent == kNone ? DefKind::kImport : DefKind::kVariable;
      if (is_star) kind = DefKind::kStar;
      const std::string bound =
          is_star ? concat("<star-", cut(name.target, ':').first, ">") : std::string(name.bound);
      // `import a.b` and `import a.c` bind the same object to `a`; what they load is the body.
      Def& def = add(kind, bound, node, *name.node, hash64(name.target), context);
      def.body = hash64(name.loaded);
      def.flags |= Def::kEvaluates;
      bound_.insert(name.bound);
      out_.add_use(UseKind::kImported, name.target, Use::kHead, tree_.line(*name.node));
      out_.add_use(UseKind::kLoad, name.loaded, Use::kHead, tree_.line(*name.node));
    }
  }

  void future_import(const Node& node) {
    for (const Node& feature : node.children()) {
      postponed_annotations_ |= tree_.text(feature) == "annotations";
      // It must come first, so its place counts.
      out_.def(0).head += mix(hash64(tree_.text(feature)), bound_.size());
    }
  }

  void definition(const Node& whole, const Node& node, const Context& context) {
    const Node& name = *node.child(Field::kName);
    const Node& body = *node.child(Field::kBody);
    const bool is_class = node.is(Syntax::kClass);
    const std::string qualified = concat(context.prefix, tree_.text(name));
    const std::uint64_t head = fingerprint(tree_, whole, is_class ? &body : &node);
    Def& def = add(is_class ? DefKind::kClass : DefKind::kFunction, tree_.text(name), whole, name,
                   head, context);
    const std::uint32_t index = &def - &out_.def(0);
    if (&whole != &node) walker_.decorators(whole, Use::kHead);
    if (is_class) {
      def.flags |= Def::kEvaluates;
      walker_.bases(node, Use::kHead);
      const std::uint32_t where = context.flags & (Def::kTypingOnly | Def::kMainOnly);
      documented_block(body, index, qualified, {index, qualified + ".", kNone, 0, where});
      return;
    }
    // Making a generator of a function changes it for callers that never enter it.
    def.signature = mix(fingerprint(tree_, node, &body), is_generator(body) ? 1 : 0);
    def.body = fingerprint(tree_, body, docstring_of(tree_, body));
    def.flags |= shape_of_function(tree_, whole, node, postponed_annotations_);
    const std::string_view decorators = tree_.text({.start = whole.start, .end = node.start});
    const bool is_static = has_substring(decorators, "staticmethod");
    if (has_substring(decorators, ".setter")) def.flags |= Def::kSetter;
    walker_.function(node, Use::kHead, context.parent != kNone && !is_static);
    add_memos(tree_, node, out_);
    document(body, index, qualified);
  }

  // Calls `header` on the parts of a compound statement outside its blocks, and `block` on those.
  template <class Header, class Block>
  void for_each_part(const Node& node, const Header& header, const Block& block) {
    for (const Node* part = &node + 1; part != node.after(); part = part->after()) {
      const bool holds_cases = node.is(Syntax::kMatch) && part->is(Syntax::kBlock);
      if (holds_cases || part->is(Syntax::kClause) || part->is(Syntax::kExceptClause) ||
          part->is(Syntax::kCaseClause)) {
        for_each_part(*part, header, block);
      } else if (part->is(Syntax::kBlock)) {
        block(*part, node);
      } else {
        header(*part, node);
      }
    }
  }

  template <class Header>
  void for_each_header(const Node& node, const Header& header) {
    for_each_part(
        node, [&](const Node& part, const Node&) { header(part); },
        [](const Node&, const Node&) {});
  }

  // What a `try` binds depends on all that it tries, and a loop on its jumps.
  std::uint64_t fingerprint_of_guard(const Node& node) {
    if (node.is(Syntax::kFor) || node.is(Syntax::kWhile)) return fingerprint(tree_, node);
    std::uint64_t headers = 0;
    for_each_header(node,
                    [&](const Node& part) { headers = mix(headers, fingerprint(tree_, part)); });
    if (!node.is(Syntax::kTry)) return headers;
    return mix(headers, fingerprint(tree_, *node.child(Field::kBody)));
  }

  void compound(const Node& node, const Context& context) {
    const std::uint64_t headers = fingerprint_of_guard(node);
    Context inside = context;
    Def& guard = add_unnamed(DefKind::kGuard, node, headers, context);
    if (node.is(Syntax::kTry)) guard.flags |= Def::kTry;
    inside.guard = &guard - &out_.def(0);
    inside.conditions = mix(context.conditions, headers);
    inside.flags &= ~Def::kInTryBody;
    for_each_header(node, [&](const Node& part) {
      if (part.field != Field::kLeft) walker_.walk(part, Use::kHead);
    });

    std::uint64_t branch = 0;
    for_each_part(
        node, [&](const Node& part, const Node& owner) { header_targets(part, owner, inside); },
        [&](const Node& block, const Node& owner) {
          Context under = inside;
          under.conditions = mix(inside.conditions, ++branch);
          under.flags |= flags_of_branch(owner);
          for (const Node& child : block.children()) statement(child, under);
        });
  }

  void header_targets(const Node& part, const Node& owner, const Context& context) {
    const auto bind = [&](const Node& target, const Node* value) {
      std::vector<const Node*> names;
      for_each_target(target, [&](const Node& place) {
        if (place.size == 1) names.push_back(&place);
      });
      variables(names, target, value, Def::kAlias, context);
    };
    if (part.field == Field::kLeft) bind(part, owner.child(Field::kRight));
    for (const Node* node = &part; node != part.after(); ++node) {
      if (node->is(Syntax::kAsTarget)) bind(*node, nullptr);
      const bool captures = owner.is(Syntax::kCaseClause) && node->is(Syntax::kDottedName) &&
                            node->size == 2 && tree_.source().text[node->end] != '(';
      if (captures) bind(*node->nth(0), nullptr);
    }
    walrus_targets(part, context);
  }

  [[nodiscard]] std::uint32_t flags_of_branch(const Node& owner) const {
    if (owner.is(Syntax::kTry)) return Def::kInTryBody;
    if (!owner.is(Syntax::kIf)) return 0;
    const Node& condition = without_parentheses(*owner.child(Field::kCondition));
    if (last_part(dotted_name(tree_, condition), '.') == "TYPE_CHECKING") return Def::kTypingOnly;
    const bool is_main = condition.is(Syntax::kComparison) &&
                         tree_.text(condition).starts_with("__name__ ==") &&
                         text_of(tree_, *condition.nth(1)).value == "__main__";
    return is_main ? Def::kMainOnly : 0U;
  }

  const Tree& tree_;
  FactsBuilder& out_;
  UseWalker walker_;
  std::set<std::string_view> bound_;
  bool postponed_annotations_ = false;
};

}  // namespace

void add_definitions(const Tree& tree, FactsBuilder& out) { Splitter(tree, out).module(); }

}  // namespace gk
