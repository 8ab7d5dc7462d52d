// What each definition uses, and which of its levels the use belongs to.
#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "rules/decorators.hpp"
#include "rules/rules.hpp"

namespace gk {
namespace {

NodeId node(SymbolId id, Level level) { return Wiring::symbol(id, level); }

// No inspection: an inner use gives edges from its own function's body, and no others.
std::span<const Use> uses_to_wire(const Definition& definition) {
  return definition.unit->facts.uses(*definition.def);
}

// A use that needs neither files nor a new node.
bool is_name_in_body(const Definition& definition, const Use& use) {
  const bool is_name = use.is_reference() || use.kind == UseKind::kSelf ||
                       use.kind == UseKind::kAttribute || use.kind == UseKind::kPassed;
  return is_name && definition.def->kind == DefKind::kFunction &&
         !use.has(Use::kHead | Use::kKeyed);
}

class References {
 public:
  explicit References(Wiring& wiring, FileNodes* files = nullptr)
      : wiring_(wiring), program_(wiring.program), files_(files) {
    const NameId reduce = program_.find_name("__reduce__");
    for (const Symbol& symbol : program_.symbols()) {
      if (symbol.name == reduce) reducing_.insert(symbol.module);
    }
  }

  void wire_names_in_bodies() {
    for (const Definition& definition : program_.definitions()) {
      if (definition.def->kind == DefKind::kFunction) wire_names_in_body(definition);
    }
  }

  void wire_function(SymbolId id) {
    for (const Definition& definition : program_.definitions(id)) wire_definition(definition);
    for (const Definition& definition : program_.definitions(id)) wire_names_in_body(definition);
  }

  void wire() {
    for (SymbolId id = 0; id < program_.symbols().size(); ++id) wire_levels(id);
    for (const Definition& definition : program_.definitions()) {
      if (definition.def->kind != DefKind::kDoctest) wire_definition(definition);
    }
    if (!wiring_.is_exercised(Power::kRunsDoctests) && !wiring_.workspace.pytest().doctest_modules)
      return;
    for (const Definition& definition : program_.definitions()) {
      if (definition.def->kind != DefKind::kDoctest) continue;
      wire_definition(definition);
      wiring_.gate({wiring_.module(definition.module(), Aspect::kEscaped)},
                   wiring_.power(Power::kRunsDoctests), node(definition.symbol, Level::kUse),
                   Rule::kDocstring);
    }
  }

 private:
  void wire_names_in_body(const Definition& definition) {
    const NodeId body = wiring_.body(definition.symbol);
    const std::uint32_t added = is_restorer(definition) ? Use::kStored : 0U;
    for (const Use& use : uses_to_wire(definition)) {
      if (is_name_in_body(definition, use)) wire_use(definition, use, body, added);
    }
  }

  void wire_levels(SymbolId id) {
    const Symbol& symbol = program_.symbol(id);
    if (symbol.is_only(DefKind::kImport) || symbol.kinds == 0) return;
    wiring_.edge({node(id, Level::kFull)}, node(id, Level::kUse), Rule::kPart);
    wiring_.edge({node(id, Level::kUse)}, node(id, Level::kShape), Rule::kPart);
    if (symbol.is_only(DefKind::kVariable))
      wiring_.edge({node(id, Level::kInner)}, node(id, Level::kUse), Rule::kPart);
  }

  void wire_definition(const Definition& definition) {
    const Def& def = *definition.def;
    const SymbolId id = definition.symbol;
    if (const SymbolId guard = program_.guard_of(definition); guard != kNone) {
      wiring_.edge({node(id, Level::kShape)}, node(guard, Level::kUse), Rule::kCondition);
      // Whether the handlers run depends on all that is tried.
      if (def.has(Def::kInTryBody) && def.kind != DefKind::kFunction) {
        const bool is_import = def.kind == DefKind::kImport || def.kind == DefKind::kClass;
        wiring_.edge({node(guard, Level::kUse)}, node(id, is_import ? Level::kShape : Level::kUse),
                     Rule::kCondition);
      }
    }
    if (def.kind == DefKind::kImport || def.kind == DefKind::kStar) {
      if (def.guard != kNone)
        wire_use(definition, definition.uses()[0], node(id, Level::kShape), Use::kWeak);
      return;
    }
    const bool calls = std::ranges::any_of(definition.outline_uses(), [](const Use& use) {
      return use.has(Use::kHead) && use.has(Use::kCalled | Use::kDecorator | Use::kMetaclass);
    });
    if (def.kind == DefKind::kFunction) wire_inspection(definition);
    if (def.kind == DefKind::kVariable && calls)
      wiring_.edge({node(id, Level::kShape)}, node(id, Level::kUse), Rule::kPart);
    for (const Use& use : uses_to_wire(definition)) {
      if (is_name_in_body(definition, use)) continue;
      wire_own_use(definition, use, calls);
      if (!use.has(Use::kHead) || !definition.runs_at_import() || (!calls && !use.is_reference()))
        continue;
      // Without a call, the statement can only fail for want of a name or a value.
      const NodeId top = wiring_.module(definition.module(), Aspect::kTopLevel);
      if (use.kind != UseKind::kLoad)
        wire_use(definition, use, top, calls && !use.has(Use::kBase) ? 0U : Use::kWeak);
    }
    if (def.kind == DefKind::kClass && definition.runs_at_import()) {
      wiring_.edge({wiring_.module(definition.module(), Aspect::kTopLevel), def.line},
                   node(id, Level::kShape), Rule::kAtImport);
    }
  }

  // A private function that only __reduce__ names. What it looks up in a registry is the object
  // that was pickled, which the test had already.
  [[nodiscard]] bool is_restorer(const Definition& function) const {
    const std::string_view name = program_.name(function.symbol);
    if (function.def->parent != kNone || !reducing_.contains(function.module()) ||
        !name.starts_with('_'))
      return false;
    const auto module = program_.definitions_in(function.module());
    const auto reduces = [&](const Definition& other) {
      return program_.name(other.symbol).starts_with("__reduce");
    };
    const auto names_it = [&](const Definition& other) {
      return std::ranges::any_of(other.uses(), [&](const Use& use) {
        return use.kind == UseKind::kGlobal && other.text(use) == name;
      });
    };
    return std::ranges::any_of(module, names_it) &&
           std::ranges::all_of(
               module, [&](const Definition& other) { return reduces(other) || !names_it(other); });
  }

  // A framework that is given a function builds the types that its annotations name.
  void wire_inspection(const Definition& definition) {
    const auto uses = definition.outline_uses();
    if (std::ranges::none_of(
            uses, [](const Use& use) { return use.has(Use::kAnnotation) && use.has(Use::kHead); }))
      return;
    const bool is_plain = decorators_of(wiring_, definition).kind == DecoratorKind::kPlain;
    wiring_.gate({node(definition.symbol, Level::kUse)},
                 is_plain ? wiring_.power(Power::kReadsAnnotations) : kNoNode,
                 node(definition.symbol, Level::kFull), Rule::kPart);
  }

  void wire_own_use(const Definition& definition, const Use& use, bool calls) {
    const SymbolId id = definition.symbol;
    const bool is_type = use.is_reference() && use.has(Use::kAnnotation);
    switch (definition.def->kind) {
      case DefKind::kFunction:
        wire_use(definition, use,
                 use.has(Use::kHead)
                     ? node(id, use.line < definition.def->line ? Level::kShape : Level::kUse)
                     : wiring_.body(id));
        if (is_type && use.has(Use::kHead))
          wire_use(definition, use, node(id, Level::kFull), 0, Use::kAnnotation);
        return;
      case DefKind::kClass:
        // A base that is a class has its edges already, which do not count as naming it.
        if (use.is_reference() && use.has(Use::kBase) && !use.has(Use::kCalled) &&
            !wiring_.hierarchy.info(id).has_computed_base) {
          return wire_use(definition, use, node(id, Level::kShape), Use::kWeak);
        }
        return wire_use(definition, use, node(id, Level::kShape));
      case DefKind::kVariable:
        // A star depends on the list, but uses none of the names in it.
        if (use.kind == UseKind::kString && program_.name(id) == "__all__")
          return wire_use(definition, use, node(id, Level::kFull));
        wire_use(definition, use, node(id, Level::kUse));
        if (!calls && use.is_reference())
          wire_use(definition, use, node(id, Level::kShape), Use::kWeak);
        return;
      default:
        return wire_use(definition, use, node(id, Level::kUse));
    }
  }

  void wire_use(const Definition& definition, const Use& use, NodeId source,
                std::uint32_t added = 0, std::uint32_t dropped = 0) {
    const Site from{use.has(Use::kForDoctests) ? wiring_.doctest_namespace() : source, use.line};
    const std::uint32_t flags = (use.flags | added) & ~dropped;
    if (use.kind == UseKind::kPower)
      return wire_power(definition, static_cast<Power>(use.text), from);
    const std::string_view text = definition.text(use);
    switch (use.kind) {
      case UseKind::kGlobal:
      case UseKind::kImported:
        return wire_reference(definition, use, from, flags);
      case UseKind::kLoad:
        for (const ModuleId module : wiring_.resolver.loaded_by(definition.module(), text)) {
          wiring_.edge(from, wiring_.module(module, Aspect::kLazy), Rule::kImport);
        }
        return;
      case UseKind::kSelf:
        return wire_self(definition, use, from);
      case UseKind::kPassed:
        return wire_passed(wiring_, from, definition.module(), text);
      case UseKind::kAttribute:
        return wiring_.edges_to_names(from, text, Rule::kAttribute);
      case UseKind::kString:
        return wire_string(wiring_, *files_, {from, text, flags, definition.module(), &definition});
      case UseKind::kPattern:
        return wire_pattern(wiring_, *files_,
                            {from, text, flags, definition.module(), &definition});
      default:
        return;
    }
  }

  void wire_reference(const Definition& definition, const Use& use, Site from,
                      std::uint32_t flags) {
    const std::string_view text = definition.text(use);
    // `if key in REGISTRY: raise` just before storing it.
    if (use.has(Use::kSearched) &&
        std::ranges::any_of(definition.outline_uses(), [&](const Use& other) {
          return other.text == use.text && other.kind == use.kind && other.has(Use::kStored);
        })) {
      flags |= Use::kStored;
    }
    const Rule rule = (flags & kAsType) != 0 ? Rule::kType : Rule::kName;
    if (const auto sibling = wiring_.resolver.resolve_sibling(definition, use)) {
      wire_targets(wiring_, from, {&*sibling, 1}, flags, rule);
    }
    const Targets targets = wiring_.resolver.resolve(definition, use);
    wire_targets(wiring_, from, targets, flags, rule);
    // An outside base may call whatever a local class inherits from a project's mixin.
    if (use.has(Use::kLocalBase) && has_outside_local_base(definition))
      wire_targets(wiring_, from, targets, Use::kReflected, rule);
    if (cut(text, '.').first == "__path__")
      wiring_.edge(from, wiring_.module(definition.module(), Aspect::kTree), Rule::kReflection);
  }

  bool has_outside_local_base(const Definition& definition) {
    return std::ranges::any_of(definition.outline_uses(), [&](const Use& use) {
      return use.is_reference() && use.has(Use::kLocalBase) &&
             std::ranges::any_of(
                 wiring_.resolver.resolve(definition, use), [&](const Target& target) {
                   return target.kind == Target::kOutside &&
                          kind_of_base(wiring_.resolver.outside_name(target)) != BaseKind::kPlain;
                 });
    });
  }

  void wire_self(const Definition& definition, const Use& use, Site from) {
    const SymbolId owner = program_.symbol(definition.symbol).parent;
    const std::string_view name = definition.text(use);
    if (use.has(Use::kStored) && !use.has(Use::kAssigned)) {
      const auto members = wiring_.hierarchy.inherited(owner, name);
      if (members.size() == 1 && program_.has(members[0], Def::kContainer)) {
        return wiring_.edge(from, node(members[0], Level::kUse), Rule::kAttribute);
      }
    }
    const NodeId spelled = member_name(wiring_, owner, name);
    if (spelled != kNoNode)
      wiring_.edge(from, spelled, name == "*" ? Rule::kReflection : Rule::kAttribute);
  }

  void wire_power(const Definition& definition, Power power, Site from) {
    const ModuleId module = definition.module();

    if (power == Power::kReadsOwnGlobals || power == Power::kEvaluatesText) {
      const Aspect aspect = power == Power::kReadsOwnGlobals ? Aspect::kWhole : Aspect::kEscaped;
      return wiring_.edge(from, wiring_.module(module, aspect), Rule::kReflection);
    }
    if (power == Power::kUsesOwnFolder) return wire_own_folder(wiring_, *files_, from, module);
    wiring_.edge(from, wiring_.exercise(power), Rule::kReflection);
  }

  Wiring& wiring_;
  const Program& program_;
  FileNodes* files_;             // null on a lane
  std::set<ModuleId> reducing_;  // those with a __reduce__
};

}  // namespace

void wire_names_in_bodies(Wiring& wiring) { References(wiring).wire_names_in_bodies(); }

void wire_references(Wiring& wiring, FileNodes& files) { References(wiring, &files).wire(); }

void wire_functions(Wiring& wiring, FileNodes& files, std::span<const SymbolId> functions) {
  References references(wiring, &files);
  for (const SymbolId id : functions) references.wire_function(id);
}

void wire_bodies(Wiring& wiring) {
  for (SymbolId id = 0; id < wiring.program.symbols().size(); ++id) {
    if (wiring.program.symbol(id).is(DefKind::kFunction)) {
      wiring.edge({node(id, Level::kUse)}, wiring.body(id), Rule::kPart);
    }
  }
}

}  // namespace gk
