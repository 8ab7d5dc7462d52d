// What each definition names. An import alone is no use.
#include <algorithm>

#include "audit/uses.hpp"
#include "base/text.hpp"
#include "facts/names.hpp"

namespace gk {
namespace {

bool reads_any_attribute(const Definition& definition) {
  return definition.def->kind != DefKind::kDoctest &&
         std::ranges::any_of(definition.uses(),
                             [](const Use& use) { return use.is(Power::kReadsAnyAttribute); });
}

// For the `globals()` of globals()[f"on_{event}"], "on_*"; for any other use of it, "".
std::string_view pattern_of_key(const Definition& definition, const Use& power) {
  const auto uses = definition.uses();
  for (const Use& next : uses.subspan(&power - uses.data() + 1)) {
    if (next.is_reference() && definition.text(next) == "globals") continue;
    const bool is_key = next.kind == UseKind::kPattern && next.line == power.line &&
                        is_name_pattern(definition.text(next));
    return is_key ? definition.text(next) : "";
  }
  return "";
}

class Code {
 public:
  Code(Liveness& graph, const Instances& instances)
      : graph_(graph),
        program_(graph.program),
        resolver_(graph.wiring.resolver),
        instances_(instances) {}

  void use() {
    for (ModuleId id = 0; id < program_.modules().size(); ++id) {
      module_ = id;
      const auto definitions = program_.definitions_in(id);
      reads_any_attribute_ =
          !graph_.is_test_code(id) && std::ranges::any_of(definitions, reads_any_attribute);
      for (const Definition& definition : definitions) use_definition(definition);
      use_as_object(id);
    }
  }

 private:
  void use_as_object(ModuleId id) {
    const NodeId handled = graph_.module(id, Part::kHandled);
    const NodeId whole = graph_.module(id, Part::kWhole);
    graph_.edge({graph_.root_of(id)}, graph_.module(id, Part::kTop));
    graph_.edge({whole}, handled);
    // What no statement imports is loaded by its path or a computed name, if at all.
    if (graph_.wiring.imports.is_orphan(id)) graph_.edge({graph_.root(Life::kProduction)}, handled);
    if (graph_.is_test_code(id)) return;
    for (const ModuleId source : resolver_.starred(id)) {
      if (graph_.is_listed(program_.module(source).self).has_value()) continue;
      graph_.edge({handled}, graph_.module(source, Part::kHandled));
    }
    for (const SymbolId global : program_.globals(id)) {
      if (!program_.symbol(global).is_bound_by_name()) continue;
      for (const Target& target : resolver_.resolve_binding(global)) {
        const NodeId name = graph_.attribute(program_.symbol(global).name);
        if (target.kind == Target::kModule) {
          graph_.gate({name}, handled, graph_.module(target.id, Part::kHandled));
        }
        if (target.kind != Target::kSymbol) continue;
        graph_.gate({name}, handled, Liveness::symbol(target.id));
        graph_.hand_over({whole}, target.id);
        if (graph_.is_class(target.id)) {
          graph_.gate({name}, handled, graph_.family(target.id, Facet::kAtLarge));
        }
      }
    }
  }

  void use_definition(const Definition& definition) {
    const Def& def = *definition.def;
    const NodeId own = Liveness::symbol(definition.symbol);
    if (def.kind == DefKind::kStar) return;
    if (def.kind == DefKind::kImport) return use_import(definition);
    // Only functions and classes are audited, so all else stays.
    const bool is_audited = def.kind == DefKind::kFunction || def.kind == DefKind::kClass;
    const bool is_kept =
        def.parent == kNone && (!is_audited || is_dunder(program_.name(definition.symbol)));
    if (def.kind == DefKind::kDoctest) {
      graph_.edge({graph_.root(Life::kTests)}, own);
    } else if (is_kept || graph_.is_test_code(module_)) {
      graph_.edge({graph_.root_of(module_)}, own);
    }
    // A decorator or a call in a header or a class's body runs even if that definition is dead.
    const bool runs = std::ranges::any_of(definition.uses(), [](const Use& use) {
      return use.has(Use::kHead) && use.has(Use::kCalled | Use::kDecorator | Use::kMetaclass);
    });
    claims_ = instances_.of(definition);
    in_doctest_ = def.kind == DefKind::kDoctest;
    for (const Use& use : definition.uses()) {
      const bool at_import = runs && !use.has(Use::kAnnotation | Use::kBase) &&
                             (use.has(Use::kHead) || def.kind != DefKind::kFunction);
      use_one(definition, use, {at_import ? graph_.module(module_, Part::kTop) : own, use.line});
    }
  }

  // Nothing reaches the binding, but a finding lists it, as it must go too.
  void use_import(const Definition& definition) {
    const Use& use = definition.uses().front();
    for (const Target& target : resolver_.resolve(definition, use)) {
      if (target.kind != Target::kSymbol) continue;
      graph_.edge({Liveness::symbol(definition.symbol), use.line}, Liveness::symbol(target.id),
                  Rule::kImport);
    }
  }

  void use_one(const Definition& definition, const Use& use, Site from) {
    if (use.is(Power::kReadsOwnGlobals) && !in_doctest_) return use_globals(definition, use, from);
    if (use.is(Power::kEvaluatesText)) {
      graph_.edge(from, graph_.module(module_, Part::kHandled), Rule::kReflection);
    }
    if (use.kind == UseKind::kPower) return;
    const std::string_view text = definition.text(use);
    if (definition.unit->facts.is_opaque()) return use_namesakes(graph_, from, text);
    switch (use.kind) {
      case UseKind::kGlobal:
      case UseKind::kImported:
        return use_reference(definition, use, from);
      case UseKind::kSelf:
        return use_self(program_.symbol(definition.symbol).parent, use, text, from);
      case UseKind::kAttribute:
        return use_attribute(text, from);
      case UseKind::kString:
        if (program_.name(definition.symbol) != "__all__") use_string(use, text, from);
        return;
      case UseKind::kPattern:
        return use_pattern(graph_, from, text, use.flags);
      default:
        return;
    }
  }

  void use_globals(const Definition& definition, const Use& use, Site from) {
    const std::string_view pattern = pattern_of_key(definition, use);
    if (pattern.empty())
      return graph_.edge(from, graph_.module(module_, Part::kWhole), Rule::kReflection);
    resolver_.for_each_binding(module_, [&](SymbolId global, Targets targets) {
      if (glob_match(pattern, program_.name(global)))
        use_targets(targets, 0, from, Rule::kReflection);
    });
  }

  void use_string(const Use& use, std::string_view text, Site from) {
    if (use.has(Use::kEnvironmentName) || (use.has(Use::kInPhrase) && is_identifier(text))) return;
    const Voice voice = graph_.is_test_code(module_) ? Voice::kTests : Voice::kProduction;
    use_words(graph_, from, module_, text, voice);
    if (!is_identifier(text)) return;
    // name.startswith("on_")
    if (text.ends_with('_') && !is_private(text)) use_pattern(graph_, from, concat(text, "*"), 0);
    if (program_.find_global(module_, program_.find_name(text)) != kNone) {
      use_targets(resolver_.lookup(module_, text), 0, from, Rule::kString);
    }
    if (!use.has(Use::kModuleName | Use::kSetting) || program_.modules_named(text).at == kNone) {
      return;
    }
    for (const ModuleId id : resolver_.find_modules(module_, text)) {
      use_named_module(graph_, from, id, voice);
    }
  }

  void use_self(SymbolId owner, const Use& use, std::string_view name, Site from) {
    if (owner == kNone) return graph_.to_attributes(from, name, Rule::kAttribute);
    if (name == "*") {
      return graph_.edge(from, graph_.family(owner, Facet::kReflected), Rule::kReflection);
    }
    const NodeId spelled = graph_.member_name(owner, name);
    graph_.edge(from, spelled, Rule::kAttribute);
    // A mixin may be joined to the class that has the method at run time.
    if (graph_.wiring.hierarchy.is_porous(owner) || (spelled == kNoNode && use.has(Use::kCalled))) {
      graph_.to_attributes(from, name, Rule::kAttribute);
    }
  }

  // The class whose instance a call of this name gives; kNone if that is not certain.
  SymbolId class_made_by(ModuleId module, std::string_view maker) {
    const Targets targets = resolver_.resolve_global(module, maker);
    SymbolId found = kNone;
    for (const Target& target : targets) {
      if (target.kind >= Target::kViaSymbol) continue;
      if (found != kNone || target.kind != Target::kSymbol || !target.rest.empty() ||
          !program_.symbol(target.id).is_only(DefKind::kClass)) {
        return kNone;
      }
      found = target.id;
    }
    const Hierarchy& hierarchy = graph_.wiring.hierarchy;
    if (found == kNone || hierarchy.is_porous(found)) return kNone;
    return hierarchy.inherited(found, "__new__").empty() ? found : kNone;
  }

  // Returns whether the class itself accounts for the name.
  bool use_member(SymbolId owner, std::string_view name, Site from) {
    const NodeId spelled = owner == kNone ? kNoNode : graph_.member_name(owner, name);
    graph_.edge(from, spelled, Rule::kAttribute);
    return spelled != kNoNode && !graph_.wiring.hierarchy.is_porous(owner);
  }

  void use_attribute(std::string_view name, Site from) {
    const std::vector<std::string_view> makers = claims_.makers_of(name);
    bool is_known = !makers.empty();
    for (const std::string_view maker : makers) {
      is_known &= use_member(class_made_by(module_, maker), name, from);
    }
    if (!is_known) graph_.to_attributes(from, name, Rule::kAttribute);
  }

  void use_reference(const Definition& definition, const Use& use, Site from) {
    const std::string_view text = definition.text(use);
    const Rule rule = use.has(Use::kAnnotation) ? Rule::kType : Rule::kName;
    if (const auto sibling = resolver_.resolve_sibling(definition, use)) {
      if (sibling->id != definition.symbol) use_targets({&*sibling, 1}, use.flags, from, rule);
      // @size.setter
      if (resolver_.lookup(module_, cut(text, '.').first).empty()) return;
    }
    // Whether the instances that this use makes, if any, stay where we see them.
    const bool stays = (use.has(Use::kBase) && definition.def->kind == DefKind::kClass) ||
                       (use.has(Use::kCalled) && claims_.confines(text));
    use_targets(resolver_.resolve(definition, use), use.flags, from, rule, stays);
  }

  void use_targets(Targets targets, std::uint32_t flags, Site from, Rule rule, bool stays = false) {
    for (const Target& target : targets) {
      if (target.kind == Target::kSymbol) {
        use_symbol(target, flags, from, rule, stays);
      } else if (target.kind == Target::kModule) {
        const bool is_given =
            (flags & (Use::kReflected | Use::kArgument)) != 0 && !graph_.is_test_code(module_);
        graph_.edge(from, graph_.module(target.id, is_given ? Part::kWhole : Part::kHandled), rule);
      } else if (target.kind == Target::kMissing && in_doctest_) {
        // An example binds names of its own, and may get more from `doctest_namespace`.
        use_words(graph_, from, module_, target.rest, Voice::kTests);
      } else if (target.kind == Target::kMissing) {
        use_namesakes(graph_, from, target.rest);
      } else if (target.kind == Target::kOutside) {
        // A library's object may hold one of ours: current_app.mailer.send
        graph_.to_attributes(from, target.rest, Rule::kAttribute);
      }
    }
  }

  void use_symbol(const Target& target, std::uint32_t flags, Site from, Rule rule, bool stays) {
    const SymbolId id = target.id;
    const auto [first, rest] = cut(target.rest, '.');
    graph_.edge(from, Liveness::symbol(id), rule);
    const bool is_reflected = (flags & Use::kReflected) != 0 || reads_any_attribute_;
    if (program_.symbol(id).is(DefKind::kVariable)) {
      return use_variable(target, flags, from, is_reflected);
    }
    if (!graph_.is_class(id)) return graph_.to_attributes(from, target.rest, Rule::kAttribute);
    if (is_reflected && !stays)
      graph_.edge(from, Liveness::symbol(id, Facet::kOpen), Rule::kReflection);
    const bool is_member = use_member(id, first, from);
    if (!is_member && !stays) graph_.edge(from, graph_.family(id, Facet::kAtLarge), rule);
    if (is_member) {
      // Outer.Inner()
      for (const SymbolId member : graph_.wiring.hierarchy.inherited(id, first)) {
        if (graph_.is_class(member))
          use_symbol({Target::kSymbol, member, rest}, flags, from, rule, /*stays=*/false);
      }
    }
    graph_.to_attributes(from, is_member ? rest : target.rest, Rule::kAttribute);
  }

  // After `cart = Cart()` at the top of a module, `cart.total` is Cart's unless `cart` is rebound.
  void use_variable(const Target& target, std::uint32_t flags, Site from, bool is_reflected) {
    const auto [first, rest] = cut(target.rest, '.');
    const NodeId rebound = Liveness::symbol(target.id, Facet::kOpen);
    if (first.empty() && (flags & Use::kAssigned) != 0) graph_.edge(from, rebound, Rule::kName);
    const Definition& value = *program_.definitions(target.id);
    const std::string_view maker = value.next == kNone ? instances_.of(value).maker() : "";
    const SymbolId made = maker.empty() ? kNone : class_made_by(value.module(), maker);
    if (is_reflected) {
      for (const Use& use : value.uses()) {
        if (!use.is_reference()) continue;
        for (const Target& held : resolver_.resolve(value, use)) {
          if (held.kind == Target::kSymbol) graph_.hand_over(from, held.id, Rule::kReflection);
        }
      }
    }
    if (!use_member(made, first, from)) {
      return graph_.to_attributes(from, target.rest, Rule::kAttribute);
    }
    graph_.gate(from, rebound, graph_.attribute(program_.find_name(first)), Rule::kAttribute);
    graph_.to_attributes(from, rest, Rule::kAttribute);
  }

  Liveness& graph_;
  const Program& program_;
  Resolver& resolver_;
  const Instances& instances_;
  // Of the module and the definition being read.
  ModuleId module_ = kNone;
  bool reads_any_attribute_ = false;
  bool in_doctest_ = false;
  Instances::Claims claims_;
};

}  // namespace

void use_code(Liveness& graph, const Instances& instances) { Code(graph, instances).use(); }

}  // namespace gk
