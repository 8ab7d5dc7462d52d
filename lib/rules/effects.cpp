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

bool is_constant(const Program& program, const Target& target) {
  return target.kind == Target::kSymbol && program.has(target.id, Def::kConstant);
}

// A statement may change a class that it passes on. A value that is made from one does not.
bool is_mutable_argument(const Program& program, const Definition& caller, const Target& given) {
  if (given.kind != Target::kSymbol) return false;
  if (given.is(program, DefKind::kFunction) || is_constant(program, given)) return false;
  return caller.def->kind != DefKind::kVariable || !given.is(program, DefKind::kClass);
}

// Whether calling `method` of an object, or with "" the object itself, may store something in it.
bool may_store(const Symbol& object, std::string_view method, const Use& call) {
  if (call.has(Use::kDecorator | Use::kDiscarded) || is_container_mutator(method)) return true;
  return !method.empty() && call.has(Use::kHead | Use::kPassesLocal) && !object.is(DefKind::kClass);
}

// `slow = pytest.mark.skipif(...)` keeps nothing of what it decorates.
bool keeps_nothing(const Wiring& wiring, SymbolId object, std::string_view method) {
  const std::string maker = outside_maker(wiring, object);
  if (maker.starts_with("pytest.")) return true;
  // Plain as decorators, but what they make may stand for anything: partial(register, kind).
  if (maker.starts_with("functools.") || maker.starts_with("builtins.")) return false;
  return method.empty() && kind_of_decorator(maker) != DecoratorKind::kRegisters;
}

}  // namespace

bool is_made_anew(const Wiring& wiring, SymbolId owner, std::string_view attribute) {
  bool is_assigned = false;
  for (const SymbolId constructor : wiring.hierarchy.inherited(owner, "__init__")) {
    for (const Definition& definition : wiring.program.definitions(constructor)) {
      for (const Use& use : definition.uses()) {
        if (use.kind == UseKind::kGiven && definition.text(use) == attribute) return false;
        is_assigned |= use.kind == UseKind::kSelf && use.has(Use::kAssigned) &&
                       !use.has(Use::kOnClass) && definition.text(use) == attribute;
      }
    }
  }
  return is_assigned;
}

Footprint Effects::of_statement(const Definition& definition) {
  Footprint out;
  for (const Use& use : definition.uses()) {
    if (use.has(Use::kHead)) add_use(definition, use, Mode::kCall, out);
  }
  if (definition.def->kind == DefKind::kStatement || out.mutates_argument) {
    add_arguments(definition, out);
  }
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
  for (const Use& use : definition.outline_uses()) {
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
  for (const Use& use : definition.outline_uses()) {
    const bool is_passed = use.has(Use::kArgument) && use.has(Use::kHead) && !use.has(Use::kCalled);
    if (!use.is_reference() || !is_passed) continue;
    for (const Target& target : wiring_.hierarchy.meanings(definition, use)) {
      if (!is_mutable_argument(program_, definition, target)) continue;
      Footprint own;
      add_write(target, /*replaces=*/false, 0, own);
      for (const auto& anchor : own.anchors) add_anchor(out, anchor.node, Footprint::kByArgument);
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
  if (program_.symbol(id).is(DefKind::kClass)) out = of_instantiating(id, mode);
  for (const Definition& definition : program_.definitions(id)) {
    if (definition.def->kind == DefKind::kFunction) add_function(definition, mode, out);
  }
  --depth_;
  return out;
}

Footprint Effects::of_instantiating(SymbolId id, Mode mode) {
  const std::vector<SymbolId> makers = wiring_.hierarchy.inherited(id, "__new__");
  std::vector<SymbolId> methods = wiring_.hierarchy.inherited(id, "__init__");
  methods.insert(methods.end(), makers.begin(), makers.end());
  // In `@Factory(...)` the instance is what gets applied, unless __new__ returns something else.
  if (mode == Mode::kMakeDecorator && makers.empty()) {
    for (const SymbolId call : wiring_.hierarchy.inherited(id, "__call__")) methods.push_back(call);
  }
  Footprint out;
  const Mode own_mode = mode == Mode::kCall ? mode : Mode::kDecorate;
  for (const SymbolId method : methods) add_callee(method, own_mode, out);
  // Calling the class and running its methods count as one call.
  for (auto& anchor : out.anchors) --anchor.calls;
  if (out.writes_outside()) --out.outside_calls;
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
      continue;
    }
    if (!use.is_reference()) continue;
    // A decorator that also works with arguments does its work in a nested function.
    if (use.has(Use::kMutated) || is_container_mutator(last_part(definition.text(use), '.'))) {
      Footprint nested;
      add_use(definition, use, mode, nested);
      for (const auto& anchor : nested.anchors) add_anchor(out, anchor.node);
    }
  }
}

void Effects::add_use(const Definition& definition, const Use& use, Mode mode, Footprint& out) {
  if (use.is(Power::kReadsOwnGlobals)) {
    add_anchor(out, wiring_.module(definition.module(), Aspect::kUnlisted));
  }
  if (use.kind == UseKind::kSelf) add_own_attribute(definition, use, mode, out);
  const bool is_called = use.has(Use::kCalled);
  // A factory may return another function, to be applied in its place.
  const bool may_run = is_called || (mode == Mode::kMakeDecorator && !use.has(kAsType));
  if (!use.is_reference() || (!may_run && !use.has(Use::kMutated))) return;
  const Targets direct = wiring_.resolver.resolve(definition, use);
  // A class body that fills its own attribute goes with the class.
  if (use.has(Use::kMutated) && !wiring_.resolver.resolve_sibling(definition, use)) {
    for (const Target& target : direct) {
      if (!is_called || may_return_shared(target))
        add_write(target, use.has(Use::kAssigned), 0, out);
    }
  }
  if (!may_run) return;
  for (const Target& target : wiring_.hierarchy.meanings(definition, use)) {
    if (!is_called) {
      if (target.rest.empty() && target.is(program_, DefKind::kFunction)) {
        add_call(target, use, mode, out);
      }
    } else if (target.kind == Target::kSymbol) {
      add_call(target, use, use.has(Use::kDiscarded) ? Mode::kCall : mode, out);
    } else if (target.kind == Target::kOutside) {
      add_outside_call(definition, use, wiring_.resolver.outside_name(target), mode, out);
    }
  }
}

void Effects::add_outside_call(const Definition& definition, const Use& use, std::string_view name,
                               Mode mode, Footprint& out) const {
  if (name == "builtins.exec") {
    add_anchor(out, wiring_.module(definition.module(), Aspect::kUnlisted));
  } else if (name == "pytest.skip" || name == "pytest.importorskip") {
    out.skips_module = true;
  } else if (use.has(Use::kDiscarded) && !has_no_effect(name)) {
    if (mode == Mode::kCall) out.outside_calls = 0;
    out.may_write_outside |= mode != Mode::kCall && use.has(Use::kPassesLocal);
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
    if (!program_.symbol(member).is(DefKind::kVariable) || program_.has(member, Def::kNoValue))
      continue;
    if (use.has(Use::kOnClass) || !is_shadowed(owner, member))
      add_anchor(out, Wiring::symbol(member, Level::kFull));
  }
  if (members.empty() && use.has(Use::kOnClass)) {
    const NodeId spelled = member_name(wiring_, owner, name);
    add_anchor(out, spelled != kNoNode ? spelled : Wiring::symbol(owner, Level::kUse));
  }
}

// Whether `self.name` is the object's own, though its class has a variable of that name. To read
// through a descriptor with no __get__ is to read the object's dict.
bool Effects::is_shadowed(SymbolId owner, SymbolId variable) const {
  if (is_made_with(wiring_, variable, "__set__") && !is_made_with(wiring_, variable, "__get__"))
    return true;
  return !program_.has(variable, Def::kContainer) &&
         is_made_anew(wiring_, owner, program_.name(variable));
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
  if (may_store(symbol, method, use) && !keeps_nothing(wiring_, target.id, method)) {
    const Target object{Target::kSymbol, target.id, without_last_part(target.rest, '.')};
    add_write(object, /*replaces=*/false, 0, out);
  }
  add_call_of_value(target.id, method, mode, out);
}

// After `app = App()`, `app.route(...)` runs App.route. After `deco = make()`, `deco(...)` runs
// what `make` returned.
void Effects::add_call_of_value(SymbolId variable, std::string_view method, Mode mode,
                                Footprint& out) {
  if (depth_ > kMaxCalls) return;
  const std::string_view called = method.empty() ? "__call__" : method;
  for (const Definition& definition : program_.definitions(variable)) {
    if (definition.def->kind != DefKind::kVariable) continue;
    for (const Use& use : definition.uses()) {
      if (!use.is_reference() || !use.has(Use::kHead) || use.has(Use::kAnnotation)) continue;
      for (const Target& maker : wiring_.resolver.resolve(definition, use)) {
        if (!maker.rest.empty()) continue;
        if (maker.is(program_, DefKind::kClass)) {
          for (const SymbolId member : wiring_.hierarchy.inherited(maker.id, called)) {
            add_callee(member, mode, out);
          }
        } else if (method.empty() && maker.is(program_, DefKind::kFunction)) {
          add_callee(maker.id, Mode::kMakeDecorator, out);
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
        if (used.is(program_, DefKind::kVariable) && !is_constant(program_, used)) return true;
        if (used.kind == Target::kSymbol && use.has(Use::kAssigned)) return true;
      }
    }
  }
  return false;
}

void Effects::add_write(const Target& target, bool replaces, int aliases, Footprint& out) {
  if (target.kind == Target::kOutside) {
    const bool is_imported = contains(wiring_.resolver.outside_root(target), ':');
    if (aliases == 0 && is_imported) out.outside_calls = 0;
  }
  if (target.kind == Target::kMissing || target.kind == Target::kModule) {
    add_anchor(out, wiring_.module(target.id, Aspect::kUnlisted));
  }
  if (target.kind != Target::kSymbol) return;
  const Symbol& symbol = program_.symbol(target.id);
  if (symbol.is(DefKind::kClass)) {
    const auto members = wiring_.hierarchy.inherited(target.id, cut(target.rest, '.').first);
    const bool into_member = !replaces && !members.empty();
    const NodeId shape = Wiring::symbol(target.id, Level::kShape);
    return add_anchor(out, into_member ? wiring_.by_name(members[0]) : shape);
  }
  const bool rebinds = replaces && target.rest.empty();
  const Level level = symbol.is(DefKind::kVariable) ? Level::kFull : Level::kUse;
  add_anchor(out, Wiring::symbol(target.id, rebinds ? Level::kShape : level));
  if (rebinds || aliases > kMaxAliases) return;

  // `log = logging.getLogger()` is outside state under a name of ours.
  const std::string maker = outside_maker(wiring_, target.id);
  const bool is_from_function = !maker.empty() && is_lower(last_part(maker, '.').front());
  out.may_write_outside |=
      is_from_function && depth_ == 0 && !program_.has(target.id, Def::kContainer);
  add_aliased_writes(target, aliases, out);
}

// `for cls in (A, B): cls.x = 1` and `get_registry().add(x)` write to what they stand for.
void Effects::add_aliased_writes(const Target& target, int aliases, Footprint& out) {
  for (const Definition& definition : program_.definitions(target.id)) {
    const bool is_getter = definition.def->kind == DefKind::kFunction && target.rest.empty();
    if (!definition.def->has(Def::kAlias) && !is_getter && aliases == 0) continue;
    for (const Use& use : definition.uses()) {
      if (!use.is_reference() || use.has(kAsType | Use::kCalled)) continue;
      for (const Target& other : wiring_.resolver.resolve(definition, use)) {
        if (is_constant(program_, other)) continue;
        if (other.is(program_, DefKind::kVariable) ||
            (!is_getter && other.kind != Target::kMissing)) {
          add_write(other, /*replaces=*/false, is_getter ? kMaxAliases + 1 : aliases + 1, out);
        }
      }
    }
  }
}

}  // namespace gk
