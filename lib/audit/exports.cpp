// Other projects use what `__all__` lists, and what a package or a module of imports offers.
#include <algorithm>

#include "audit/uses.hpp"
#include "base/text.hpp"
#include "facts/names.hpp"

namespace gk {
namespace {

class Exports {
 public:
  explicit Exports(const Liveness& graph)
      : graph_(graph),
        program_(graph.program),
        resolver_(graph.wiring.resolver),
        is_exported_(program_.symbols().size()),
        is_offered_(program_.modules().size()) {}

  std::vector<bool> find() {
    for (ModuleId id = 0; id < program_.modules().size(); ++id) {
      if (!graph_.is_test_code(id)) add_module(id);
    }
    return std::move(is_exported_);
  }

 private:
  void add_module(ModuleId id) {
    const bool is_front =
        program_.module(id).is_package ||
        std::ranges::none_of(program_.definitions_in(id), [](const Definition& definition) {
          return definition.def->kind == DefKind::kFunction ||
                 definition.def->kind == DefKind::kClass;
        });
    for (const SymbolId global : program_.globals(id)) {
      const bool is_listed = graph_.is_listed(global) == true;
      if (is_listed || (is_front && program_.symbol(global).is(DefKind::kImport))) {
        add_binding(global, is_listed);
      }
    }
    if (program_.module(id).is_package) {
      add_public(id);
      add_lazy_names(id);
    }
    if (!is_front && !graph_.is_listed(program_.module(id).self).has_value()) return;
    for (const ModuleId source : resolver_.starred(id)) add_public(source);
  }

  // What `from module import *` gives, beyond what its `__all__` lists.
  void add_public(ModuleId id) {
    if (is_offered_[id]) return;
    is_offered_[id] = true;
    for (const SymbolId global : program_.globals(id)) {
      if (program_.symbol(global).is_bound_by_name() && !is_private(program_.name(global)) &&
          !graph_.is_listed(global).has_value()) {
        add_binding(global, /*with_modules=*/false);
      }
    }
  }

  // A package may only spell what it offers, and import that on demand.
  void add_lazy_names(ModuleId id) {
    for (const Definition& definition : program_.definitions_in(id)) {
      if (definition.def->kind != DefKind::kVariable || definition.def->parent != kNone) continue;
      for (const Use& use : definition.uses()) {
        const NameId name =
            use.kind == UseKind::kString ? program_.find_name(definition.text(use)) : kNone;
        if (name == kNone || !resolver_.lookup(id, definition.text(use)).empty()) continue;
        for (const SymbolId global : program_.globals_named(name)) {
          const Module& home = program_.module(program_.symbol(global).module);
          if (is_within(home.path, program_.module(id).folder)) is_exported_[global] = true;
        }
      }
    }
  }

  // A module is imported for its effects as often as for its names, unless it is listed.
  void add_binding(SymbolId binding, bool with_modules) {
    for (const Target& target : resolver_.resolve_binding(binding)) {
      if (target.kind == Target::kSymbol) is_exported_[target.id] = true;
      if (target.kind == Target::kModule && with_modules) add_public(target.id);
    }
  }

  const Liveness& graph_;
  const Program& program_;
  Resolver& resolver_;
  std::vector<bool> is_exported_;
  std::vector<bool> is_offered_;
};

// A caller may be handed an instance of any class that exposed code makes or is annotated with.
void expose_results(Liveness& graph, const Definition& definition) {
  for (const Use& use : definition.uses()) {
    if (!use.is_reference() || use.has(Use::kWeak)) continue;
    for (const Target& target : graph.wiring.resolver.resolve(definition, use)) {
      if (target.kind == Target::kSymbol && graph.is_class(target.id)) {
        graph.edge({Liveness::symbol(definition.symbol, Facet::kExposed)},
                   Liveness::symbol(target.id, Facet::kExposed));
      }
    }
  }
}

void expose_members(Liveness& graph, SymbolId id) {
  const Site exposed{Liveness::symbol(id, Facet::kExposed)};
  graph.edge(exposed, graph.family(id, Facet::kAtLarge));
  for (const SymbolId member : graph.program.members(id)) {
    const std::string_view name = graph.program.name(member);
    if (is_private(name) && !is_dunder(name)) continue;
    graph.edge(exposed, Liveness::symbol(member, Facet::kExposed));
    graph.edge(exposed, graph.member_name(id, name));
  }
}

}  // namespace

std::vector<bool> find_exports(const Liveness& graph) { return Exports(graph).find(); }

void use_exports(Liveness& graph, const std::vector<bool>& is_exported) {
  for (SymbolId id = 0; id < is_exported.size(); ++id) {
    if (graph.is_test_code(graph.program.symbol(id).module)) continue;
    const NodeId exposed = Liveness::symbol(id, Facet::kExposed);
    if (is_exported[id]) graph.edge({graph.root(Life::kProduction)}, exposed);
    graph.edge({exposed}, Liveness::symbol(id));
    if (graph.is_class(id)) expose_members(graph, id);
    for (const Definition& definition : graph.program.definitions(id)) {
      expose_results(graph, definition);
    }
  }
}

}  // namespace gk
