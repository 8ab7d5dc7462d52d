// A member is used when its class is, and its name is used on something that may be an instance.
#include <algorithm>

#include "audit/uses.hpp"
#include "base/text.hpp"
#include "facts/names.hpp"
#include "rules/decorators.hpp"

namespace gk {
namespace {

// Whether outside code may call a method of the subclass that the project never names.
bool calls_overrides(std::string_view base) {
  const bool is_exception =
      base.starts_with("builtins.") &&
      (base.ends_with("Error") || base.ends_with("Exception") || base.ends_with("Warning"));
  const BaseKind kind = kind_of_base(base);
  return !is_exception && kind != BaseKind::kPlain && kind != BaseKind::kFields &&
         kind != BaseKind::kProtocol;
}

// By its own bases and decorators, whatever it inherits.
bool opens(const Liveness& graph, SymbolId id) {
  const ClassInfo& info = graph.wiring.hierarchy.info(id);
  bool open = info.has_computed_base || !info.metaclasses.empty() ||
              std::ranges::any_of(info.outside_bases, calls_overrides);
  for (const Definition& definition : graph.program.definitions(id)) {
    open |= decorators_of(graph.wiring, definition).may_register();
  }
  return open;
}

// A wrapper or a descriptor is given the instance.
bool gives_self_away(const Liveness& graph, const Instances& instances, const Definition& member) {
  if (member.def->kind == DefKind::kFunction) {
    return !instances.of(member).confines_self() ||
           !decorators_of(graph.wiring, member).are_plain();
  }
  return std::ranges::any_of(member.uses(), [](const Use& use) {
    return !use.has(Use::kAnnotation) && (use.is_reference() || use.kind == UseKind::kAttribute);
  });
}

// Without it the class could not be instantiated.
bool implements_abstract(const Liveness& graph, SymbolId id, SymbolId member) {
  for (const SymbolId declared : graph.wiring.hierarchy.inherited(id, graph.program.name(member))) {
    if (declared == member) continue;
    for (const Definition& definition : graph.program.definitions(declared)) {
      if (decorators_of(graph.wiring, definition).any(makes_abstract)) return true;
    }
  }
  return false;
}

void use_member(Liveness& graph, const Instances& instances, SymbolId id, SymbolId member) {
  const Symbol& symbol = graph.program.symbol(member);
  const std::string_view name = graph.program.name(member);
  const NodeId live = Liveness::symbol(id);
  const NodeId at_large = graph.family(id, Facet::kAtLarge);
  const NodeId spelled = graph.add_member_name(id, symbol.name);
  graph.gate({spelled}, live, Liveness::symbol(member));
  graph.hand_over({Liveness::symbol(id, Facet::kOpen)}, member);
  if (is_duck_typed(name) || name.starts_with("pytest_")) graph.edge({at_large}, spelled);
  const bool is_audited = symbol.is_only(DefKind::kFunction) || symbol.is_only(DefKind::kClass);
  if (!is_audited || is_sunder(name) || implements_abstract(graph, id, member)) {
    graph.edge({live}, Liveness::symbol(member));
  }
  for (const Definition& definition : graph.program.definitions(member)) {
    if (gives_self_away(graph, instances, definition)) graph.edge({live}, at_large);
  }
}

}  // namespace

void use_members(Liveness& graph, const Instances& instances) {
  const Hierarchy& hierarchy = graph.wiring.hierarchy;
  std::vector<bool> is_opener(graph.program.symbols().size());
  for (const SymbolId id : hierarchy.classes()) is_opener[id] = opens(graph, id);
  for (const SymbolId id : hierarchy.classes()) {
    const Site live{Liveness::symbol(id)};
    const NodeId open = Liveness::symbol(id, Facet::kOpen);
    const NodeId at_large = graph.family(id, Facet::kAtLarge);
    if (std::ranges::any_of(hierarchy.ancestry(id),
                            [&](SymbolId base) { return is_opener[base]; })) {
      graph.edge(live, open);
    }
    // An outside base may make instances itself, as Enum does.
    const bool has_maker = std::ranges::any_of(
        hierarchy.info(id).outside_bases,
        [](std::string_view base) { return kind_of_base(base) != BaseKind::kPlain; });
    if (has_maker || hierarchy.is_porous(id)) graph.edge(live, at_large);
    graph.edge({open}, at_large);
    for (const SymbolId base : hierarchy.info(id).bases) {
      graph.edge({open}, Liveness::symbol(base, Facet::kOpen));
    }
    for (const SymbolId member : graph.program.members(id)) {
      use_member(graph, instances, id, member);
    }
  }
}

}  // namespace gk
