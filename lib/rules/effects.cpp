#include "rules/effects.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "facts/names.hpp"
#include "facts/vocabulary.hpp"
#include "rules/decorators.hpp"
#include "rules/rules.hpp"

namespace gk {
namespace {

constexpr int kMaxCalls = 12;
constexpr int kMaxAliases = 3;

void add_anchor(Footprint& out, NodeId node, int calls = 0) {
  if (node == kNoNode) return;
  const auto found = std::ranges::find(out.anchors, node, &Footprint::Anchor::node);
  if (found == out.anchors.end()) {
    out.anchors.push_back({node, calls});
  } else {
    found->calls = std::min(found->calls, calls);
  }
}

}  // namespace

Footprint Effects::of_statement(const Definition& definition) {
  Footprint out;
  for (const Use& use : definition.uses()) {
    if (use.has(Use::kHead)) add_use(definition, use, Mode::kCall, out);
  }
  if (definition.def->kind == DefKind::kStatement || out.mutates_argument)
    add_arguments(definition, out);
  return out;
}

void Effects::add_decorator(const Definition& definition, const Use& use, Footprint& out) {
  if (is_ignored_decorator(wiring_, definition.text(use))) return;
  const Mode mode = use.has(Use::kCalled) ? Mode::kMakeDecorator : Mode::kDecorate;
  for (const Target& target : wiring_.hierarchy.meanings(definition, use)) {
    if (target.kind == Target::kOutside) {
      out.may_write_outside |=
          kind_of_decorator(wiring_.resolver.outside_name(target)) == DecoratorKind::kRegisters;
    } else if (target.kind == Target::kSymbol) {
      add_call(target, use, mode, out);
    }
  }
}

Footprint Effects::of_decorator(const Definition& definition, const Use& use) {
  Footprint out;
  add_decorator(definition, use, out);
  return out;
}

Footprint Effects::of_decorators(const Definition& definition) {
  Footprint out;
  for (const Use& use : definition.uses()) {
    if (use.is_reference() && use.has(Use::kDecorator)) add_decorator(definition, use, out);
  }
  if (out.mutates_argument || out.may_write_outside) add_arguments(definition, out);
  return out;
}

Footprint Effects::of_call(SymbolId id) {
  Footprint out;
  add_callee(id, Mode::kCall, out);
  return out;
}

Footprint Effects::of_subclassing(SymbolId id) {
  Footprint out;
  for (const SymbolId hook : wiring_.hierarchy.inherited(id, "__init_subclass__")) {
    if (program_.symbol(hook).parent != id) add_callee(hook, Mode::kCall, out);
  }
  for (const SymbolId base : wiring_.hierarchy.ancestry(id)) {
    for (const SymbolId metaclass : wiring_.hierarchy.info(base).metaclasses) {
      add_callee(metaclass, Mode::kCall, out);
    }
  }
  return out;
}

// register(REGISTRY, handler) may change any mutable object that it is given.
void Effects::add_arguments(const Definition& definition, Footprint& out) {
  for (const Use& use : definition.uses()) {
    if (!use.is_reference() || !use.has(Use::kArgument) || !use.has(Use::kHead) ||
        use.has(Use::kCalled))
      continue;
    for (const Target& target : wiring_.hierarchy.meanings(definition, use)) {
      if (target.kind == Target::kSymbol && !program_.symbol(target.id).is(DefKind::kFunction) &&
          !program_.has(target.id, Def::kConstant) &&
          (definition.def->kind != DefKind::kVariable ||
           !program_.symbol(target.id).is(DefKind::kClass))) {
        Footprint own;
        add_write(target, /*replaces=*/false, 0, own);
        for (const auto& anchor : own.anchors) add_anchor(out, anchor.node, Footprint::kByArgument);
      }
    }
  }
}

void Effects::add_callee(SymbolId id, Mode mode, Footprint& out) {
  if (depth_ > kMaxCalls) return;
  const Footprint& callee = of_callee(id, mode);
  if (&callee == &out) return;
  for (const auto& anchor : callee.anchors) add_anchor(out, anchor.node, anchor.calls + 1);
  out.outside_calls = std::min(out.outside_calls, callee.outside_calls + 1);
  out.may_write_outside |= callee.may_write_outside;
  out.mutates_argument |= callee.mutates_argument;
  out.skips_module |= callee.skips_module;
  // What a callee's own callees call is their argument, not ours.
  if (depth_ == 0 || program_.symbol(id).parent != kNone)
    out.calls_argument |= callee.calls_argument;
}

const Footprint& Effects::of_callee(SymbolId id, Mode mode) {
  const auto [found, is_new] = known_.try_emplace(std::uint64_t{id} << 2U | static_cast<int>(mode));
  Footprint& out = found->second;
  if (!is_new) return out;
  ++depth_;
  if (program_.symbol(id).is(DefKind::kClass)) {
    const std::vector<SymbolId> makers = wiring_.hierarchy.inherited(id, "__new__");
    std::vector<SymbolId> methods = wiring_.hierarchy.inherited(id, "__init__");
    methods.insert(methods.end(), makers.begin(), makers.end());
    // In `@Factory(...)` the instance is what gets applied, unless __new__ returns something else.
    if (mode == Mode::kMakeDecorator && makers.empty()) {
      for (const SymbolId call : wiring_.hierarchy.inherited(id, "__call__"))
        methods.push_back(call);
    }
    Footprint own;
    for (const SymbolId method : methods)
      add_callee(method, mode == Mode::kCall ? mode : Mode::kDecorate, own);
    for (auto& anchor : own.anchors) --anchor.calls;
    if (own.writes_outside()) --own.outside_calls;
    out = std::move(own);
  }
  for (const Definition& definition : program_.definitions(id)) {
    if (definition.def->kind == DefKind::kFunction) add_function(definition, mode, out);
  }
  --depth_;
  return out;
}

void Effects::add_function(const Definition& definition, Mode mode, Footprint& out) {
  out.mutates_argument |= definition.def->has(Def::kMutatesParameter);
  out.calls_argument |= definition.def->has(Def::kCallsParameter);
  for (const Use& use : definition.uses()) {
    const bool runs_later =
        use.has(mode == Mode::kMakeDecorator ? Use::kDeeplyNested : Use::kNested);
    if (use.has(Use::kHead | Use::kDeeplyNested) || (runs_later && mode == Mode::kCall)) continue;
    if (!runs_later) {
      add_use(definition, use, mode, out);
    } else if (use.is_reference() && (use.has(Use::kMutated) ||
                                      is_container_mutator(last_part(definition.text(use), '.')))) {
      // A decorator that also works with arguments does its work in a nested function.
      Footprint nested;
      add_use(definition, use, mode, nested);
      for (const auto& anchor : nested.anchors) add_anchor(out, anchor.node);
    }
  }
}

void Effects::add_use(const Definition& definition, const Use& use, Mode mode, Footprint& out) {
  if (use.is(Power::kReadsOwnGlobals))
    add_anchor(out, wiring_.module(definition.module(), Aspect::kUnlisted));
  if (use.kind == UseKind::kSelf) add_own_attribute(definition, use, mode, out);
  // A factory may return another function, to be applied in its place.
  const bool may_run = use.has(Use::kCalled) ||
                       (mode == Mode::kMakeDecorator && !use.has(Use::kWeak | Use::kAnnotation));
  if (!use.is_reference() || (!may_run && !use.has(Use::kMutated))) return;
  const Targets direct = wiring_.resolver.resolve(definition, use);
  // A class body that fills its own attribute goes with the class.
  if (use.has(Use::kMutated) && !wiring_.resolver.resolve_sibling(definition, use)) {
    for (const Target& target : direct) {
      if (!use.has(Use::kCalled) || may_return_shared(target))
        add_write(target, use.has(Use::kAssigned), 0, out);
    }
  }
  if (!may_run) return;
  for (const Target& target : wiring_.hierarchy.meanings(definition, use)) {
    if (target.kind == Target::kSymbol &&
        (use.has(Use::kCalled) ||
         (target.rest.empty() && program_.symbol(target.id).is(DefKind::kFunction)))) {
      add_call(target, use, use.has(Use::kCalled) && use.has(Use::kDiscarded) ? Mode::kCall : mode,
               out);
    }
    if (target.kind != Target::kOutside || !use.has(Use::kCalled)) continue;
    const std::string name = wiring_.resolver.outside_name(target);
    if (name == "builtins.exec") {
      add_anchor(out, wiring_.module(definition.module(), Aspect::kUnlisted));
    } else if (name == "pytest.skip" || name == "pytest.importorskip") {
      out.skips_module = true;
    } else if (use.has(Use::kDiscarded) && !has_no_effect(name)) {
      if (mode == Mode::kCall) out.outside_calls = 0;
      out.may_write_outside |= mode != Mode::kCall && use.has(Use::kPassesLocal);
    }
  }
}

// `cls.known[key] = cls` writes what other code reads as `.known`.
void Effects::add_own_attribute(const Definition& definition, const Use& use, Mode mode,
                                Footprint& out) {
  const SymbolId owner = program_.symbol(definition.symbol).parent;
  if (owner == kNone) return;
  const std::string_view name = definition.text(use);
  const std::vector<SymbolId> members = wiring_.hierarchy.inherited(owner, name);
  if (use.has(Use::kCalled)) {
    for (const SymbolId member : members) add_callee(member, mode, out);
  }
  if (!use.has(Use::kMutated) || use.has(Use::kAssigned)) return;
  for (const SymbolId member : members) {
    if (program_.symbol(member).is(DefKind::kVariable) && !program_.has(member, Def::kNoValue)) {
      add_anchor(out, Wiring::symbol(member, Level::kFull));
    }
  }
  if (members.empty() && use.has(Use::kOnClass)) {
    const NodeId spelled = member_name(wiring_, owner, name);
    add_anchor(out, spelled != kNoNode ? spelled : Wiring::symbol(owner, Level::kUse));
  }
}

void Effects::add_call(const Target& target, const Use& use, Mode mode, Footprint& out) {
  const Symbol& symbol = program_.symbol(target.id);
  const std::string_view method = last_part(target.rest, '.');
  if (target.rest.empty() && !symbol.is(DefKind::kVariable)) {
    // Registry.add(x) may assign to `cls`.
    if (symbol.parent != kNone && use.has(Use::kHead) && use.has(Use::kDiscarded)) {
      add_anchor(out, Wiring::symbol(symbol.parent, Level::kShape));
    }
    return add_callee(target.id, mode, out);
  }
  if (symbol.is(DefKind::kClass)) {
    for (const SymbolId member : wiring_.hierarchy.inherited(target.id, target.rest))
      add_callee(member, mode, out);
  }
  // @router.get("/") is no read.
  const bool is_applied = use.has(Use::kDecorator) || (use.has(Use::kDiscarded) && method == "get");
  if ((only_reads(method) && !is_applied) || program_.has(target.id, Def::kConstant)) return;
  // A method of an object that the project keeps, or the object itself as a decorator.
  const bool may_store =
      use.has(Use::kDecorator | Use::kDiscarded) || is_container_mutator(method) ||
      (!method.empty() && use.has(Use::kHead | Use::kPassesLocal) && !symbol.is(DefKind::kClass));
  // `slow = pytest.mark.skipif(...)` keeps nothing of what it decorates.
  const std::string maker_name = may_store ? outside_maker(wiring_, target.id) : "";
  const bool is_inert =
      maker_name.starts_with("pytest.") ||
      (method.empty() && kind_of_decorator(maker_name) != DecoratorKind::kRegisters &&
       !maker_name.starts_with("functools.") && !maker_name.starts_with("builtins."));
  if (may_store && !is_inert) {
    add_write({Target::kSymbol, target.id, without_last_part(target.rest, '.')}, false, 0, out);
  }
  for (const Definition& definition : program_.definitions(target.id)) {
    if (definition.def->kind != DefKind::kVariable || depth_ > kMaxCalls) continue;
    for (const Use& maker : definition.uses()) {
      if (!maker.is_reference() || !maker.has(Use::kHead) || maker.has(Use::kAnnotation)) continue;
      for (const Target& made : wiring_.resolver.resolve(definition, maker)) {
        if (made.kind != Target::kSymbol || !made.rest.empty()) continue;
        if (program_.symbol(made.id).is(DefKind::kClass)) {
          for (const SymbolId member :
               wiring_.hierarchy.inherited(made.id, method.empty() ? "__call__" : method)) {
            add_callee(member, mode, out);
          }
        } else if (method.empty() && program_.symbol(made.id).is(DefKind::kFunction)) {
          add_callee(made.id, Mode::kMakeDecorator, out);
        }
      }
    }
  }
}

// Changing what a call returns matters only if that is not a new object.
bool Effects::may_return_shared(const Target& target) const {
  if (target.kind != Target::kSymbol || !target.rest.empty()) return true;
  for (const Definition& definition : program_.definitions(target.id)) {
    if (definition.def->kind != DefKind::kFunction) continue;
    if (decorators_of(wiring_, definition).any(is_cache_decorator)) return true;
    for (const Use& use : definition.uses()) {
      if (!use.is_reference() || use.has(Use::kHead)) continue;
      for (const Target& used : wiring_.resolver.resolve(definition, use)) {
        if (used.kind == Target::kSymbol && program_.symbol(used.id).is(DefKind::kVariable) &&
            !program_.has(used.id, Def::kConstant))
          return true;
        if (used.kind == Target::kSymbol && use.has(Use::kAssigned)) return true;
      }
    }
  }
  return false;
}

void Effects::add_write(const Target& target, bool replaces, int aliases, Footprint& out) {
  if (target.kind == Target::kOutside) {
    const std::string_view root = wiring_.resolver.outside_root(target);
    if (aliases == 0 && contains(root, ':')) out.outside_calls = 0;
  }
  if (target.kind == Target::kMissing || target.kind == Target::kModule) {
    add_anchor(out, wiring_.module(target.id, Aspect::kUnlisted));
  }
  if (target.kind != Target::kSymbol) return;
  const Symbol& symbol = program_.symbol(target.id);
  if (symbol.is(DefKind::kClass)) {
    const auto members = wiring_.hierarchy.inherited(target.id, cut(target.rest, '.').first);
    const bool into_member = !replaces && !members.empty();
    return add_anchor(
        out, into_member ? wiring_.by_name(members[0]) : Wiring::symbol(target.id, Level::kShape));
  }
  const bool rebinds = replaces && target.rest.empty();
  Level level = symbol.is(DefKind::kVariable) ? Level::kFull : Level::kUse;
  add_anchor(out, Wiring::symbol(target.id, rebinds ? Level::kShape : level));
  if (rebinds || aliases > kMaxAliases) return;

  // `log = logging.getLogger()` is outside state under a name of ours.
  const std::string maker = outside_maker(wiring_, target.id);
  out.may_write_outside |= !maker.empty() && !program_.has(target.id, Def::kContainer) &&
                           is_lower(last_part(maker, '.').front()) && depth_ == 0;
  // `for cls in (A, B): cls.x = 1` and `get_registry().add(x)` write to what they stand for.
  for (const Definition& definition : program_.definitions(target.id)) {
    const bool is_getter = definition.def->kind == DefKind::kFunction && target.rest.empty();
    if (!definition.def->has(Def::kAlias) && !is_getter && aliases == 0) continue;
    for (const Use& use : definition.uses()) {
      if (!use.is_reference() || use.has(Use::kAnnotation | Use::kWeak | Use::kCalled)) continue;
      for (const Target& other : wiring_.resolver.resolve(definition, use)) {
        const bool is_variable =
            other.kind == Target::kSymbol && program_.symbol(other.id).is(DefKind::kVariable);
        if (other.kind == Target::kSymbol && program_.has(other.id, Def::kConstant)) continue;
        if (is_variable || (!is_getter && other.kind != Target::kMissing)) {
          add_write(other, false, is_getter ? kMaxAliases + 1 : aliases + 1, out);
        }
      }
    }
  }
}

}  // namespace gk
