#include "facts/memos.hpp"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "base/text.hpp"
#include "base/word_set.hpp"
#include "facts/literals.hpp"
#include "facts/scopes.hpp"
#include "facts/shapes.hpp"

namespace gk {
namespace {

// found = cache.get(key), where cache = self._cache
constexpr int kMaxLocalsFollowed = 2;
// A larger value is no lookup, and reading it for each guard would be quadratic.
constexpr std::uint32_t kMaxLookupNodes = 200;

bool adds_items(std::string_view method) {
  static const WordSet setters(
      "append appendleft add extend insert update setdefault register __setitem__ set setex "
      "set_many put store save write_text write_bytes");
  return setters.has(method);
}

// Whether any of the nodes, which are in the order of the source, lies in the range.
bool any_between(const std::vector<const Node*>& nodes, const Node* first, const Node* end) {
  const auto found = std::ranges::lower_bound(nodes, first);
  return found != nodes.end() && *found < end;
}

class Memos {
 public:
  Memos(const Tree& tree, const Node& function, FactsBuilder& out)
      : tree_(tree), body_(*function.child(Field::kBody)), out_(out) {
    for (const Node& parameter : function.child(Field::kParameters)->children()) {
      const Node* name = parameter_name(parameter);
      if (name == nullptr) continue;
      if (tree.text(*name) == "self" && out.current().parent != kNone) self_ = tree.text(*name);
      // The dict of **options is made for this call.
      if (tree.text(parameter).starts_with('*')) locals_[tree.text(*name)].is_bound = true;
      const Node* value = parameter.child(Field::kValue);
      if (value != nullptr && (shape_of_value(tree, *value) & Def::kContainer) != 0)
        locals_[tree.text(*name)].outlives_call = true;
    }
    is_constructor_ = tree.text(*function.child(Field::kName)) == "__init__";
  }

  void add() {
    for (const Node& node : subtree(body_)) survey(node);
    if (places_.empty() && own_calls_.empty()) return;
    for (const Node* guard : guards_) judge(*guard);
    if (skipped_end_ == nullptr) return;
    out_.add_use(UseKind::kSkippable, "", Use::kFirst, tree_.line(*skipped_start_));
    out_.add_use(UseKind::kSkippable, "", 0, tree_.source().line_at((skipped_end_ - 1)->end));
  }

 private:
  struct Place {
    const Node* last_store = nullptr;
    std::string_view attribute;  // of `self`; empty for any other place
    bool is_replaced = false;    // not filled item by item
  };
  struct Name {
    const Node* value = nullptr;  // its first
    bool is_bound = false;  // by the function itself: it is no global, and not as it was given
    bool outlives_call = false;
  };

  [[nodiscard]] bool is_self(const Node& node) const {
    return node.is(Syntax::kIdentifier) && tree_.text(node) == self_;
  }

  [[nodiscard]] bool is_short_circuit(const Node& node) const {
    if (!node.is(Syntax::kOther) || node.size < 4) return false;
    const Node* second = (&node + 1)->after();
    return second != node.after() && second->is(Syntax::kToken) && tree_.text(*second) == "or";
  }

  void survey(const Node& node) {
    switch (node.kind) {
      case Syntax::kWith:
        if (!has_substring(tree_.text(*node.nth(0)), "suppress(")) return;
        [[fallthrough]];
      case Syntax::kIf:
      case Syntax::kMatch:
      case Syntax::kWhile:
      case Syntax::kTry:
      case Syntax::kConditional:
        return guards_.push_back(&node);
      case Syntax::kReturn:
      case Syntax::kPass:
        if (tree_.text(node) != "pass") exits_.push_back(&node);
        return;
      case Syntax::kFunction:
        closure_end_ = std::max(closure_end_, node.after());
        return;
      case Syntax::kAssignment:
      case Syntax::kFor:
      case Syntax::kNamedExpression:
        return assignment(node);
      case Syntax::kTypeAlias:
        // `type(self).table = build()` parses as one.
        for (const Node& part : subtree(*node.nth(0))) {
          if (part.is(Syntax::kIdentifier) && !is_self(part)) places_[tree_.text(part)] = {&node};
        }
        return;
      case Syntax::kCall:
        return call(node);
      case Syntax::kOther:
        return other(node);
      default:
        return;
    }
  }

  void other(const Node& node) {
    if (is_short_circuit(node)) guards_.push_back(&node);
    if (node.size < 2 || !(&node + 1)->is(Syntax::kToken)) return;
    const std::string_view keyword = tree_.text(*(&node + 1));
    if (keyword == "raise") raise_end_ = node.after();
    if (keyword != "nonlocal") return;
    for (const Node& name : node.children()) places_[tree_.text(name)] = {body_.after() - 1};
  }

  void assignment(const Node& node) {
    const Node* value = node.is(Syntax::kNamedExpression) ? node.nth(1) : node.child(Field::kRight);
    if (value == nullptr) return;
    for_each_target(*node.nth(0), [&](const Node& target) {
      if (target.is(Syntax::kIdentifier)) {
        Name& name = locals_[tree_.text(target)];
        name.is_bound = true;
        // A new collection is no lookup, and no alias.
        if (name.value == nullptr && !value->is(Syntax::kComprehension) &&
            value->size <= kMaxLookupNodes)
          name.value = value;
        return;
      }
      // A property or an operator may do the work.
      if (value->is(Syntax::kAttribute) || value->is(Syntax::kBinaryOperator) ||
          value->is(Syntax::kSubscript) || value->is(Syntax::kComprehension))
        work_.push_back(&node);
      store(target, node, target.is(Syntax::kAttribute));
      if (is_constructor_ && target.is(Syntax::kAttribute) && may_be_shared(*value))
        out_.add_use(UseKind::kGiven, tree_.text(*target.nth(1)), 0, tree_.line(node));
    });
  }

  [[nodiscard]] bool may_be_shared(const Node& value) const {
    return (shape_of_value(tree_, value) & Def::kAlias) != 0 || is_short_circuit(value);
  }

  void call(const Node& node) {
    if (&node < raise_end_) return;
    work_.push_back(&node);
    const Node& function = *node.nth(0);
    const std::string_view name = called_name(tree_, node);
    const Node* attribute = has_substring(name, "setattr") ? argument(tree_, node, 1) : nullptr;
    if (attribute != nullptr) {
      const std::string_view text = key_of(*attribute);
      places_[text] = {&node, is_own_argument(node) ? text : "", true};
    }
    if (!function.is(Syntax::kAttribute)) return;
    if (is_self(*function.nth(0))) own_calls_.push_back(&node);
    if (adds_items(name)) store(*function.nth(0), node, /*replaces=*/false);
  }

  // The text of a literal, or else of the expression.
  [[nodiscard]] std::string_view key_of(const Node& node) const {
    return tree_.text(node.is(Syntax::kString) ? *node.nth(1) : node);
  }

  void store(const Node& target, const Node& at, bool replaces) {
    const Node* place = &target;
    while (place->is(Syntax::kSubscript)) {
      const Node& owner = *place->nth(0);
      if (owner.is(Syntax::kAttribute) && tree_.text(*owner.nth(1)) == "__dict__") {
        const std::string_view key = key_of(*place->nth(1));
        places_[key] = {&at, is_self(*owner.nth(0)) ? key : "", true};
      }
      place = &owner;
    }
    if (place->is(Syntax::kAttribute)) {
      places_[tree_.text(*place->nth(1))] = {&at, own_attribute(*place), replaces};
    } else if (is_self(*place)) {
      places_[self_] = {&at, self_, true};
    } else if (place->is(Syntax::kIdentifier)) {
      store_by_name(tree_.text(*place), at);
    }
  }

  [[nodiscard]] std::string_view own_attribute(const Node& attribute) const {
    return is_self(*attribute.nth(0)) ? tree_.text(*attribute.nth(1)) : "";
  }

  // A plain name outlives a call as a global or a parameter, in a closure, or as an alias.
  void store_by_name(std::string_view name, const Node& at) {
    const Name& local = locals_[name];
    if (!local.is_bound || local.outlives_call || &at < closure_end_) {
      places_[name] = {&at};
      return;
    }
    const Node* source = local.value;
    while (source != nullptr && !source->is(Syntax::kAttribute)) {
      const bool is_lookup =
          source->is(Syntax::kCall) && source->nth(0)->is(Syntax::kAttribute) &&
          (called_name(tree_, *source) == "setdefault" || called_name(tree_, *source) == "get");
      if (source->is(Syntax::kCall) && called_name(tree_, *source) == "getattr") {
        places_[name] = {&at};
        return;
      }
      source = is_lookup ? source->nth(0)->nth(0)
                         : (source->is(Syntax::kSubscript) ? source->nth(0) : nullptr);
    }
    if (source != nullptr) places_[name] = {&at, own_attribute(*source)};
  }

  template <class Visit>
  void for_each_condition(const Node& guard, const Visit& visit) const {
    if (guard.is(Syntax::kTry) || guard.is(Syntax::kWith)) return visit(*guard.child(Field::kBody));
    visit(*guard.nth(guard.is(Syntax::kConditional) ? 1 : 0));
    for (const Node& part : guard.children()) {
      const Node* condition = part.is(Syntax::kClause) ? part.child(Field::kCondition) : nullptr;
      if (condition != nullptr) visit(*condition);
    }
  }

  void judge(const Node& guard) {
    const Node* end = any_between(exits_, &guard, guard.after()) ? body_.after() : guard.after();
    for_each_condition(guard, [&](const Node& condition) {
      const Node* start = guard.is(Syntax::kConditional) ? &guard : condition.after();
      if (!any_between(work_, start, end)) return;
      if (!reads_place(condition, guard, any_between(own_calls_, start, end), kMaxLocalsFollowed))
        return;
      skipped_start_ = std::min(skipped_start_, start);
      if (skipped_end_ == nullptr || skipped_end_ < end) skipped_end_ = end;
    });
  }

  // If the guard decides whether a method is called, that method may store any attribute.
  bool reads_place(const Node& expression, const Node& guard, bool calls_own, int locals) {
    bool reads = false;
    for (const Node& node : subtree(expression)) {
      const std::string_view attribute = calls_own ? attribute_read_by(node) : "";
      if (!attribute.empty()) out_.add_use(UseKind::kGuarded, attribute, 0, tree_.line(node));
      reads |= !attribute.empty();
      if (!node.is(Syntax::kIdentifier) && !node.is(Syntax::kStringContent)) continue;
      const auto place = places_.find(tree_.text(node));
      if (place != places_.end()) reads |= add_place(place->second, guard);
      const auto local = locals > 0 ? locals_.find(tree_.text(node)) : locals_.end();
      if (local != locals_.end() && local->second.value != nullptr && local->second.value < &node)
        reads |= reads_place(*local->second.value, guard, calls_own, locals - 1);
    }
    return reads;
  }

  // self.name, or hasattr(self, "name")
  [[nodiscard]] std::string_view attribute_read_by(const Node& node) const {
    if (node.is(Syntax::kAttribute)) return own_attribute(node);
    const Node* name = node.is(Syntax::kCall) ? argument(tree_, node, 1) : nullptr;
    return name != nullptr && is_string(*name) && is_own_argument(node) ? key_of(*name) : "";
  }

  [[nodiscard]] bool is_own_argument(const Node& call) const {
    const Node* first = argument(tree_, call, 0);
    return first != nullptr && is_self(*first);
  }

  bool add_place(const Place& place, const Node& guard) {
    // The store may be around its guard, as in `self._x = self._x or build()`.
    const bool is_tried = guard.is(Syntax::kTry) || guard.is(Syntax::kWith);
    if (place.last_store->after() <= (is_tried ? guard.child(Field::kBody)->after() : &guard))
      return false;
    if (place.attribute.empty()) {
      out_.current().flags |= Def::kMemo;
    } else if (!is_constructor_) {
      out_.add_use(UseKind::kKept, place.attribute, place.is_replaced ? Use::kAssigned : 0U,
                   tree_.line(guard));
    }
    return true;
  }

  const Tree& tree_;
  const Node& body_;
  FactsBuilder& out_;
  std::string_view self_;
  bool is_constructor_ = false;
  const Node* closure_end_ = &body_;
  const Node* raise_end_ = &body_;
  const Node* skipped_start_ = body_.after();
  const Node* skipped_end_ = nullptr;
  // Each in the order of the source.
  std::vector<const Node*> guards_;
  std::vector<const Node*> exits_;  // return, break and continue
  std::vector<const Node*> work_;
  std::vector<const Node*> own_calls_;
  std::unordered_map<std::string_view, Place> places_;  // by the name that a guard would spell
  std::unordered_map<std::string_view, Name> locals_;
};

}  // namespace

void add_memos(const Tree& tree, const Node& function, FactsBuilder& out) {
  Memos(tree, function, out).add();
}

}  // namespace gk
