// What is registered by a decorator or a base, handed to outside code, or found by its name.
#include <algorithm>

#include "audit/uses.hpp"
#include "base/text.hpp"
#include "base/word_set.hpp"
#include "link/standard_library.hpp"
#include "rules/decorators.hpp"
#include "rules/effects.hpp"

namespace gk {
namespace {

// The files that a tool reads for hooks of its own naming.
bool is_hook_file(const Program& program, ModuleId id) {
  static const WordSet names(
      "conf.py setup.py noxfile.py fabfile.py dodo.py locustfile.py hatch_build.py pdm_build.py "
      "toxfile.py gunicorn.conf.py gunicorn_conf.py gunicorn_config.py");
  const bool is_migration = program.find_global(id, program.find_name("down_revision")) != kNone;
  // A runner such as asv finds its cases by their names.
  const bool is_timed = contains(split(program.module(id).folder, '/'), "benchmarks");
  return is_migration || is_timed || names.has(base_name(program.module(id).path));
}

bool is_hook_name(std::string_view name) {
  static const WordSet names(
      "load_ipython_extension unload_ipython_extension load_jupyter_server_extension "
      "_load_jupyter_server_extension _jupyter_server_extension_points lambda_handler includeme "
      "create_app make_app load_tests");
  return names.has(name) || name.starts_with("pytest_");
}

// Subclassing one of these only describes data.
bool registers_subclasses(std::string_view base) {
  static const WordSet inert("pydantic pydantic_settings typing_extensions msgspec attr attrs");
  return !is_standard(base) && !inert.covers(base);
}

class Callers {
 public:
  explicit Callers(Liveness& graph)
      : graph_(graph),
        program_(graph.program),
        hierarchy_(graph.wiring.hierarchy),
        effects_(graph.wiring),
        outside_{graph.root(Life::kProduction)} {}

  void use() {
    for (const Definition& definition : program_.definitions()) {
      if (graph_.is_test_code(definition.module())) continue;
      for (const Use& use : definition.uses()) {
        lists_subclasses_ |= use.is(Power::kListsSubclasses);
        imports_anything_ |= use.is(Power::kImportsAnything);
      }
    }
    for (const Definition& definition : program_.definitions()) {
      const DefKind kind = definition.def->kind;
      if ((kind == DefKind::kFunction || kind == DefKind::kClass) &&
          !graph_.is_test_code(definition.module())) {
        use_definition(definition);
      }
    }
    use_arguments();
  }

 private:
  void use_definition(const Definition& definition) {
    const SymbolId id = definition.symbol;
    const SymbolId owner = program_.symbol(id).parent;
    if (owner == kNone && is_found_by_name(id)) graph_.hand_over(outside_, id);
    if (graph_.is_class(id) && is_found_by_base(id)) graph_.keep(id, Life::kProduction);
    if (!definition.def->has(Def::kEvaluates)) return;
    const Decorators decorators = decorators_of(graph_.wiring, definition);
    if (decorators.has_own && is_exported_by_decorator(definition)) {
      graph_.edge(outside_, Liveness::symbol(id, Facet::kExposed));
    }
    const Footprint footprint =
        decorators.has_own ? effects_.of_decorators(definition) : Footprint{};
    if (!footprint.anchors.empty() || footprint.calls_argument)
      return graph_.keep(id, Life::kProduction);
    if (footprint.only_wraps() && !is_marked(definition, decorators)) return;
    if (owner == kNone) return graph_.keep(id, Life::kProduction);
    graph_.edge({Liveness::symbol(owner)}, Liveness::symbol(id));
  }

  // An `@export` that adds the name to the `__all__` of whichever module uses it.
  [[nodiscard]] bool is_exported_by_decorator(const Definition& definition) const {
    for (const Use& use : definition.uses()) {
      if (!use.is_reference() || !use.has(Use::kDecorator)) continue;
      for (const Target& target : hierarchy_.meanings(definition, use)) {
        if (target.kind != Target::kSymbol) continue;
        const Definition& decorator = *program_.definitions(target.id);
        const auto spells_all = [&](const Use& inner) {
          return inner.kind != UseKind::kPower && decorator.text(inner) == "__all__";
        };
        if (std::ranges::any_of(decorator.uses(), spells_all)) return true;
      }
    }
    return false;
  }

  // @router.get("/"), @get_app().route("/")
  [[nodiscard]] bool is_marked(const Definition& definition, const Decorators& decorators) const {
    const DecoratorKind harmless =
        definition.def->kind == DefKind::kClass ? DecoratorKind::kInspects : DecoratorKind::kPlain;
    return decorators.kind > harmless ||
           (decorators.has_own && is_decorated_by_object(graph_.wiring, definition)) ||
           decorators.any([](std::string_view name) {
             return name.starts_with("pytest") || name.ends_with(".override");
           });
  }

  [[nodiscard]] bool is_found_by_name(SymbolId id) const {
    const ModuleId module = program_.symbol(id).module;
    if (is_hook_name(program_.name(id))) return true;
    if (!graph_.wiring.imports.is_orphan(module)) return false;
    // As Sphinx and mypy load their extensions.
    const bool is_extension = program_.name(id) == "setup" || program_.name(id) == "plugin";
    return is_extension || is_hook_file(program_, module);
  }

  [[nodiscard]] bool is_found_by_base(SymbolId id) const {
    const std::vector<SymbolId> ancestry = hierarchy_.ancestry(id);
    const bool may_be_plugin =
        imports_anything_ && graph_.wiring.imports.is_orphan(program_.symbol(id).module);
    if (ancestry.size() > 1 && (lists_subclasses_ || may_be_plugin)) return true;
    const NameId hook = program_.find_name("__init_subclass__");
    return std::ranges::any_of(ancestry, [&](SymbolId base) {
      const ClassInfo& info = hierarchy_.info(base);
      return info.has_computed_base || !info.metaclasses.empty() ||
             (base != id && program_.find_member(base, hook) != kNone) ||
             std::ranges::any_of(info.outside_bases, [](std::string_view name) {
               return registers_subclasses(name) || name.ends_with("TestCase");
             });
    });
  }

  // The graph of selection knows which classes are passed to outside code.
  void use_arguments() {
    const Wiring& wiring = graph_.wiring;
    for (const Edge& edge : wiring.graph.edges) {
      if (static_cast<Rule>(edge.label) != Rule::kOpenClass) continue;
      const auto from = wiring.symbol_at(edge.from);
      const auto given = wiring.symbol_at(edge.to);
      if (from && given && edge.to == Wiring::symbol(*given, Level::kInner)) {
        graph_.hand_over({Liveness::symbol(*from), edge.line}, *given, Rule::kOpenClass);
      }
    }
  }

  Liveness& graph_;
  const Program& program_;
  const Hierarchy& hierarchy_;
  Effects effects_;
  Site outside_;
  bool lists_subclasses_ = false;
  bool imports_anything_ = false;
};

}  // namespace

void use_outside_callers(Liveness& graph) { Callers(graph).use(); }

}  // namespace gk
