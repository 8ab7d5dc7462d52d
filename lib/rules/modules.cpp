// Imports, and modules that are used as objects.
#include "base/text.hpp"
#include "rules/rules.hpp"

namespace gk {
namespace {

class Modules {
 public:
  explicit Modules(Wiring& wiring) : wiring_(wiring), program_(wiring.program) {}

  void wire_imports() {
    for (ModuleId id = 0; id < program_.modules().size(); ++id) wire_import(id);
  }

  void wire_objects(std::size_t first_edge) {
    // Each edge that this adds is looked at in turn.
    for (std::size_t next = first_edge; next < wiring_.graph.edges.size(); ++next) {
      const Edge edge = wiring_.graph.edges[next];
      if (edge.to == wiring_.power(Power::kReadsAnyAttribute) && wiring_.starts_wiring(edge.to))
        wire_any_attribute();
      const auto id = wiring_.module_at(edge.to);
      if (!id || !wiring_.starts_wiring(edge.to)) continue;
      if (edge.to == at(*id, Aspect::kEscaped)) wire_escaped(*id);
      if (edge.to == at(*id, Aspect::kWhole)) wire_whole(*id);
      if (edge.to == at(*id, Aspect::kTree)) wire_tree(*id);
    }
  }

 private:
  [[nodiscard]] NodeId at(ModuleId id, Aspect aspect) const { return wiring_.module(id, aspect); }

  void wire_import(ModuleId id) {
    const Module& module = program_.module(id);
    wiring_.edge({at(id, Aspect::kLazy)}, at(id, Aspect::kImported), Rule::kPart);
    for (const ModuleId other : wiring_.imports.runs()[id]) {
      wiring_.edge({at(id, Aspect::kImported)}, at(other, Aspect::kImported), Rule::kImport);
    }
    if (module.is_opaque)
      wiring_.edge({at(id, Aspect::kImported)}, Wiring::symbol(module.self, Level::kUse),
                   Rule::kImportEffect);
    // No statement imports it, so a computed import may be what it is there for.
    if (module.has_file() && wiring_.imports.is_orphan(id) && !module.is_test_code &&
        module.is_in_package && base_name(module.path) != "__main__.py") {
      wiring_.edge({wiring_.power(Power::kImportsAnything)}, at(id, Aspect::kWhole),
                   Rule::kReflection);
    }
  }

  void wire_any_attribute() {
    for (NameId name = 0; name < program_.names().size(); ++name) {
      if (program_.names()[name].starts_with("test")) continue;
      wiring_.edge({wiring_.power(Power::kReadsAnyAttribute)}, wiring_.name(name), Rule::kPart);
    }
  }

  void wire_escaped(ModuleId id) {
    const NodeId escaped = at(id, Aspect::kEscaped);
    wiring_.edge({escaped}, at(id, Aspect::kUnlisted), Rule::kPart);
    wiring_.edge({escaped}, at(id, Aspect::kPresence), Rule::kPart);
    wiring_.resolver.for_each_binding(id, [&](SymbolId global, Targets targets) {
      const NodeId found = wiring_.graph.add_nodes(1);
      if (program_.name(global) == "__getattr__") wiring_.edge({escaped}, found, Rule::kImplicit);
      wiring_.gate({wiring_.name(program_.symbol(global).name)}, escaped, found, Rule::kPart);
      wire_targets(wiring_, {found}, targets, 0, Rule::kAttribute);
    });
  }

  void wire_whole(ModuleId id) {
    const Site whole{at(id, Aspect::kWhole)};
    for (const Aspect aspect : {Aspect::kLazy, Aspect::kEscaped})
      wiring_.edge(whole, at(id, aspect), Rule::kPart);
    for (const SymbolId global : program_.globals(id)) {
      const Symbol& symbol = program_.symbol(global);
      if (symbol.kinds == 0 || symbol.is(DefKind::kDoctest)) continue;
      wiring_.edge(
          whole,
          Wiring::symbol(global, symbol.is_only(DefKind::kImport) ? Level::kShape : Level::kFull),
          Rule::kWholeModule);
      if (symbol.is(DefKind::kClass))
        wiring_.edge(whole, Wiring::symbol(global, Level::kInner), Rule::kWholeModule);
    }
    // What it imports is its to hand over too, but a module that it imports is not.
    wiring_.resolver.for_each_binding(id, [&](SymbolId global, Targets targets) {
      const bool is_submodule = program_.symbol(global).submodule != kNone;
      if (program_.symbol(global).module == id && !program_.symbol(global).is(DefKind::kImport))
        return;
      for (const Target& target : targets) {
        if (target.kind != Target::kModule || is_submodule)
          wire_targets(wiring_, whole, {&target, 1}, 0, Rule::kWholeModule);
      }
    });
    for (const Import& import : wiring_.imports.statements(id)) {
      if (import.by->def->has(Def::kMainOnly))
        wiring_.edge(whole, at(import.module, Aspect::kLazy), Rule::kImport);
    }
  }

  void wire_tree(ModuleId id) {
    const Site tree{at(id, Aspect::kTree)};
    wiring_.edge(tree, at(id, Aspect::kWhole), Rule::kPart);
    for (const SymbolId global : program_.globals(id)) {
      for (ModuleId below = program_.symbol(global).submodule; below != kNone;
           below = program_.module(below).twin) {
        const Module& module = program_.module(below);
        const bool is_suite = module.is_test_file || is_conftest(module.path) ||
                              (module.is_test_code && !program_.module(id).is_test_code);
        if (!is_suite) wiring_.edge(tree, at(below, Aspect::kTree), Rule::kWholeModule);
      }
    }
  }

  Wiring& wiring_;
  const Program& program_;
};

}  // namespace

void wire_imports(Wiring& wiring) { Modules(wiring).wire_imports(); }

void wire_module_objects(Wiring& wiring, std::size_t first_edge) {
  Modules(wiring).wire_objects(first_edge);
}

std::vector<ModuleId> modules_called(const Wiring& wiring, std::string_view name) {
  const Program& program = wiring.program;
  if (const ModuleId id = program.find_module(wiring.workspace.from_record_path(name));
      id != kNone && !name.empty())
    return {id};
  std::vector<ModuleId> exact;
  std::vector<ModuleId> by_suffix;
  for (const ModuleId id : program.modules_named(last_part(name, '.'))) {
    const std::string own = program.module_name(id);
    if (own == name) exact.push_back(id);
    if (own.ends_with(concat(".", name))) by_suffix.push_back(id);
  }
  return exact.empty() ? by_suffix : exact;
}

}  // namespace gk
