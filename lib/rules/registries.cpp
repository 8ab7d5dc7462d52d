// What runs at import hangs on what it writes to: a handler on its registry, `STEPS.append(1)` on
// STEPS. Where no such place is found, it hangs on importing its module.
#include <algorithm>

#include "base/text.hpp"
#include "rules/effects.hpp"
#include "rules/rules.hpp"

namespace gk {
namespace {

// A value that is computed for its own sake fills caches on the way, which are not its doing.
constexpr int kMaxCallsOfValue = 2;
constexpr int kMaxOutsideCallsOfValue = 1;

// By module: whether collection imports it, so that its effects are there for every test.
std::vector<bool> imported_by_collection(const Wiring& wiring) {
  const PytestConfig& pytest = wiring.workspace.pytest();
  std::vector<ModuleId> collected;
  for (ModuleId id = 0; id < wiring.program.modules().size(); ++id) {
    const Module& module = wiring.program.module(id);
    const bool is_wanted =
        is_conftest(module.path) || (module.has_file() && pytest.doctest_modules);
    if (module.is_test_file || (is_wanted && pytest.visits(module.path))) collected.push_back(id);
  }
  return wiring.imports.run_by(std::move(collected));
}

class Registries {
 public:
  explicit Registries(Wiring& wiring)
      : wiring_(wiring),
        program_(wiring.program),
        effects_(wiring),
        is_collected_(imported_by_collection(wiring)) {}

  std::vector<Effect> wire() {
    for (const Definition& definition : program_.definitions()) {
      if (!definition.runs_at_import() || !definition.def->has(Def::kEvaluates)) continue;
      switch (definition.def->kind) {
        case DefKind::kClass:
          hang(definition, effects_.of_subclassing(definition.symbol));
          [[fallthrough]];
        case DefKind::kFunction:
          decorated(definition);
          break;
        case DefKind::kStatement:
          statement(definition);
          break;
        case DefKind::kVariable:
        case DefKind::kGuard:
          value(definition);
          break;
        default:
          break;
      }
    }
    return std::move(found_);
  }

 private:
  void decorated(const Definition& definition) {
    Footprint footprint = effects_.of_decorators(definition);
    if (footprint.calls_argument) {
      wiring_.edge({wiring_.module(definition.module(), Aspect::kTopLevel), definition.def->line},
                   Wiring::symbol(definition.symbol, Level::kUse), Rule::kAtImport);
      hang(definition, effects_.of_call(definition.symbol));
    }
    // A decorated test is run by pytest, not through whatever its decorator keeps.
    if (is_named_as_test(definition)) return;
    // A method's outside decorator goes with the class, as the rule for members has it.
    footprint.may_write_outside &= definition.def->parent == kNone;
    hang(definition, footprint);
  }

  [[nodiscard]] bool is_named_as_test(const Definition& definition) const {
    const PytestConfig& pytest = wiring_.workspace.pytest();
    const std::string_view name = program_.name(definition.symbol);
    return program_.module(definition.module()).is_test_file &&
           (pytest.is_test_function_name(name) || pytest.is_test_class_name(name));
  }

  void statement(const Definition& definition) {
    const Footprint footprint = effects_.of_statement(definition);
    hang(definition, footprint);
    if (footprint.writes_outside()) add(definition, wiring_.every_test(), Rule::kSharedState);
    const bool is_placed = std::ranges::any_of(footprint.anchors, [&](const auto& anchor) {
      return anchor.calls != Footprint::kByArgument || footprint.mutates_argument;
    });
    const bool calls = std::ranges::any_of(definition.uses(), [](const Use& use) {
      return use.has(Use::kDiscarded) && use.has(Use::kCalled);
    });
    if (!is_placed && calls && definition.def->parent == kNone)
      add(definition, imported(definition), Rule::kImportEffect);
  }

  void value(const Definition& definition) {
    Footprint footprint = effects_.of_statement(definition);
    std::erase_if(footprint.anchors, [&](const auto& anchor) {
      return anchor.calls > kMaxCallsOfValue || wiring_.symbol_at(anchor.node) == definition.symbol;
    });
    if (footprint.outside_calls > kMaxOutsideCallsOfValue)
      footprint.outside_calls = Footprint::kNever;
    hang(definition, footprint);
  }

  [[nodiscard]] NodeId imported(const Definition& definition) const {
    return wiring_.module(definition.module(), Aspect::kImported);
  }

  void hang(const Definition& definition, const Footprint& footprint) {
    for (const auto& anchor : footprint.anchors) add(definition, anchor.node, Rule::kRegistry);
    if (footprint.writes_outside() || footprint.may_write_outside || footprint.skips_module) {
      add(definition, imported(definition), Rule::kImportEffect);
    }
  }

  void add(const Definition& definition, NodeId anchor, Rule rule) {
    const SymbolId id = definition.symbol;
    found_.push_back({definition.module(), anchor, id});
    // Every test shares the process only if some test imports the module; the suite knows that.
    if (anchor == wiring_.every_test()) return;
    const NodeId whole = Wiring::symbol(id, Level::kFull);
    const bool is_certain = is_collected_[definition.module()] || anchor == imported(definition);
    const NodeId condition = is_certain ? kNoNode : imported(definition);
    wiring_.gate({anchor}, condition, whole, rule);
    if (const SymbolId owner = program_.symbol(id).parent; owner != kNone) {
      wiring_.gate({anchor}, condition, Wiring::symbol(owner, Level::kUse), rule);
    }

    const auto registry = wiring_.symbol_at(anchor);
    if (!registry || anchor != Wiring::symbol(*registry, Level::kFull) ||
        !program_.symbol(*registry).is(DefKind::kVariable)) {
      return;
    }
    const bool is_named =
        definition.def->kind == DefKind::kFunction || definition.def->kind == DefKind::kClass;
    wiring_.gate({Wiring::symbol(*registry, Level::kInner)}, condition,
                 is_named ? Wiring::symbol(id, Level::kShape) : whole, rule);
    const NodeId keyed = wiring_.find_extra(key_of(Extra::kKeyed, *registry));
    if (keyed == kNoNode) return;
    if (is_named && !program_.module(definition.module()).is_test_file)
      return add_under_keys(definition, keyed);
    wiring_.edge({keyed}, whole, rule);
  }

  // Under its own name, and any that the decorator which stores it is given.
  void add_under_keys(const Definition& definition, NodeId keyed) {
    const NodeId whole = Wiring::symbol(definition.symbol, Level::kFull);
    wiring_.gate({wiring_.name(program_.symbol(definition.symbol).name)}, keyed, whole,
                 Rule::kRegistry);
    const Use* decorator = nullptr;
    for (const Use& use : definition.outline_uses()) {
      if (use.is_reference() && use.has(Use::kDecorator)) decorator = &use;
      const std::string_view key = registry_key(definition, use);
      const bool is_computed =
          use.has(Use::kHead) && use.has(Use::kFirst) && use.kind != UseKind::kString;
      if (key.empty() && !is_computed) continue;
      const bool is_for_other_decorator =
          use.kind != UseKind::kOption && decorator != nullptr &&
          effects_.of_decorator(definition, *decorator).anchors.empty();
      if (is_for_other_decorator) continue;
      if (is_computed || contains(key, '*')) return wiring_.edge({keyed}, whole, Rule::kRegistry);
      wiring_.gate({wiring_.name(program_.find_name(key))}, keyed, whole, Rule::kRegistry);
    }
  }

  Wiring& wiring_;
  const Program& program_;
  Effects effects_;
  std::vector<bool> is_collected_;  // by module
  std::vector<Effect> found_;
};

}  // namespace

std::vector<Effect> wire_registries(Wiring& wiring) { return Registries(wiring).wire(); }

}  // namespace gk
