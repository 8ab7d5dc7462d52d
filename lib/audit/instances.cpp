// The claims are kept as facts: a definition for each function or statement, and a use for each.
#include "audit/instances.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "facts/builder.hpp"
#include "facts/literals.hpp"
#include "facts/names.hpp"
#include "facts/runs.hpp"
#include "facts/scopes.hpp"

namespace gk {
namespace {

constexpr UseKind kConfined = UseKind::kGlobal;     // "Maker"
constexpr UseKind kConfinedSelf = UseKind::kSelf;   // ""
constexpr UseKind kReceiver = UseKind::kAttribute;  // "attribute Maker"
constexpr UseKind kWholeValue = UseKind::kOption;   // "Maker"

constexpr std::size_t kFilesPerThread = 4;

class Reader {
 public:
  Reader(const Tree& tree, FactsBuilder& out) : tree_(tree), out_(out), scopes_(tree) {}

  void statement(const Node& node) {
    start(node, node);
    const Node& value = *node.nth(0);
    if (const std::string maker = maker_of(&value); !maker.empty()) ++confined_[maker];
    if (value.is(Syntax::kAssignment) && value.nth(0)->is(Syntax::kIdentifier)) {
      const std::string maker = maker_of(value.child(Field::kRight));
      if (!maker.empty()) out_.add_use(kWholeValue, maker, 0, 0);
    }
    finish(node);
  }

  void function(const Node& whole, const Node& node) {
    start(whole, *node.child(Field::kName));
    scopes_.enter(node, /*has_self=*/false);
    finish(*node.child(Field::kBody));
    const Node* first = node.child(Field::kParameters)->nth(0);
    const Node* self = first == nullptr ? nullptr : parameter_name(*first);
    if (self == nullptr || words_.contains("staticmethod") || is_confined(tree_.text(*self))) {
      out_.add_use(kConfinedSelf, "", 0, 0);
    }
  }

 private:
  struct Receivers {
    int count = 0;
    std::set<std::string> makers;
  };

  void start(const Node& whole, const Node& name) {
    out_.add_def(DefKind::kStatement, "");
    out_.current().line = tree_.line(name);
    out_.current().column = name.start - tree_.source().line_starts[tree_.line(name) - 1];
    for_each_run(tree_.text(whole), is_name_part,
                 [&](std::string_view word, std::size_t) { ++words_[word]; });
  }

  [[nodiscard]] std::string maker_of(const Node* value) const {
    if (value == nullptr || !value->is(Syntax::kCall)) return "";
    std::string maker = dotted_name(tree_, *value->nth(0));
    return scopes_.find(cut(maker, '.').first) == nullptr ? maker : "";
  }

  [[nodiscard]] std::string maker_of_local(std::string_view name) const {
    const Local* local = scopes_.find(name);
    return local == nullptr || !local->imports.empty() ? "" : maker_of(local->value);
  }

  // It is spelled once to bind it, and otherwise only before a dot.
  bool is_confined(std::string_view local) { return words_[local] == 1 + before_dot_[local]; }

  void finish(const Node& body) {
    std::vector<const Node*> attributes;
    bool may_shadow = false;
    for (const Node* node = &body; node != body.after(); ++node) {
      may_shadow |= node->is(Syntax::kFunction) || node->is(Syntax::kLambda) ||
                    node->is(Syntax::kClass) || node->is(Syntax::kComprehension);
      if (!node->is(Syntax::kAttribute) || tree_.text(*node->nth(1)) == "__class__") continue;
      attributes.push_back(node);
      if (node->nth(0)->is(Syntax::kIdentifier)) ++before_dot_[tree_.text(*node->nth(0))];
    }
    std::map<std::string_view, Receivers> receivers;
    std::set<std::string_view> locals;
    for (const Node* node : attributes) {
      const Node& object = *node->nth(0);
      const std::string_view local = object.is(Syntax::kIdentifier) ? tree_.text(object) : "";
      const std::string maker = local.empty() ? maker_of(&object) : maker_of_local(local);
      const bool stays = local.empty() || is_confined(local);
      if (maker.empty() || (may_shadow && !stays)) continue;
      if (stays && (local.empty() || locals.insert(local).second)) ++confined_[maker];
      Receivers& known = receivers[tree_.text(*node->nth(1))];
      ++known.count;
      known.makers.insert(maker);
    }
    for (const auto& [maker, count] : confined_) {
      if (count == words_[last_part(maker, '.')]) out_.add_use(kConfined, maker, 0, 0);
    }
    for (const auto& [attribute, known] : receivers) {
      if (known.count != words_[attribute]) continue;
      for (const std::string& maker : known.makers) {
        out_.add_use(kReceiver, concat(attribute, " ", maker), 0, 0);
      }
    }
  }

  const Tree& tree_;
  FactsBuilder& out_;
  Scopes scopes_;
  std::map<std::string, int> confined_;
  std::unordered_map<std::string_view, int> words_;
  std::unordered_map<std::string_view, int> before_dot_;
};

std::string extract_claims(std::string_view bytes) {
  FactsBuilder out;
  try {
    const Tree tree(bytes);
    for (const Node* node = &tree.root(); node != tree.root().after(); ++node) {
      const Node& inner = node->is(Syntax::kDecorated) ? *node->child(Field::kDefinition) : *node;
      if (inner.is(Syntax::kFunction)) {
        Reader(tree, out).function(*node, inner);
      } else if (inner.is(Syntax::kExpressionStatement)) {
        Reader(tree, out).statement(inner);
      } else {
        continue;
      }
      node = node->after() - 1;
    }
  } catch (const Unreadable&) {  // NOLINT(bugprone-empty-catch): nothing is claimed of it
  }
  return out.finish();
}

}  // namespace

Instances::Instances(Workspace& workspace, const Program& program,
                     const std::vector<ModuleId>& modules)
    : facts_(program.modules().size()) {
  const Snapshot& snapshot = workspace.snapshot();
  BlobStore& store = workspace.store();
  parallel_for(modules.size(), kFilesPerThread, [&](std::size_t i) {
    const SnapshotFile* file = snapshot.find(program.module(modules[i]).path);
    if (file == nullptr) return;
    const Digest key{file->content.high, hash64("instances", file->content.low)};
    auto blob = store.find(key);
    if (!blob) {
      const std::string bytes = workspace.read(file->path).value_or("");
      if (digest(bytes) != file->content) return;
      blob = store.add(key, extract_claims(bytes));
    }
    facts_[modules[i]] = Facts(*blob);
  });
}

Instances::Claims Instances::of(const Definition& definition) const {
  Claims claims;
  claims.facts_ = facts_[definition.module()];
  const auto place = [](const Def& def) { return std::pair(def.line, def.column); };
  const auto defs = claims.facts_.defs();
  const auto found = std::ranges::lower_bound(defs, place(*definition.def), {}, place);
  if (!definition.unit->is_old && found != defs.end() && place(*found) == place(*definition.def)) {
    claims.uses_ = claims.facts_.uses(*found);
  }
  return claims;
}

bool Instances::Claims::confines(std::string_view maker) const {
  return std::ranges::any_of(
      uses_, [&](const Use& use) { return use.kind == kConfined && facts_.text(use) == maker; });
}

bool Instances::Claims::confines_self() const {
  return std::ranges::find(uses_, kConfinedSelf, &Use::kind) != uses_.end();
}

std::vector<std::string_view> Instances::Claims::makers_of(std::string_view attribute) const {
  std::vector<std::string_view> makers;
  for (const Use& use : uses_) {
    const auto [name, maker] = cut(facts_.text(use), ' ');
    if (use.kind == kReceiver && name == attribute) makers.push_back(maker);
  }
  return makers;
}

std::string_view Instances::Claims::maker() const {
  const auto found = std::ranges::find(uses_, kWholeValue, &Use::kind);
  return found == uses_.end() ? "" : facts_.text(*found);
}

}  // namespace gk
