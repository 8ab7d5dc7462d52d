#include "impact/seeds.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "impact/import_changes.hpp"
#include "rules/decorators.hpp"
#include "sources/facts_cache.hpp"

namespace gk {
namespace {

class Planter {
 public:
  explicit Planter(Analysis& analysis)
      : analysis_(analysis), wiring_(analysis.wiring), program_(analysis.program) {}

  void plant(Seed& seed) {
    target_ = seed.target;
    const record::Change& change = seed.change;
    if (!change.file.empty())
      seed.file = analysis_.files.find(analysis_.workspace.from_record_path(change.file));
    if (change.kind == "data" || change.kind == "source") return plant_file(seed);
    const std::vector<SymbolId> symbols = symbols_called(analysis_, change.symbol, change.file);
    if (symbols.empty()) {
      throw Error(concat("the project has no symbol '", change.symbol, "'"),
                  "write module.path:Qualified.name, or a module's path alone");
    }
    for (const SymbolId id : symbols) {
      seed.module = program_.symbol(id).module;
      if (change.part != "body") plant_doctest(id);
      if (change.part == "docstring") {
        plant_docstring(id);
      } else if (change.part == "body") {
        from(wiring_.body(id));
      } else if (change.status == "moved") {
        from(top_level(seed.module));
        if (std::ranges::count(analysis_.effects, id, &Effect::registrant) != 0)
          from(Wiring::symbol(id, Level::kShape));
      } else {
        plant_symbol(id, change.status, change.part == "signature" ? Level::kUse : Level::kShape);
      }
      const bool imports =
          program_.symbol(id).is(DefKind::kImport) || program_.symbol(id).is(DefKind::kStar);
      if (imports && !program_.module(seed.module).is_merged) {
        imports_.push_back({id, target_, change.status == "moved"});
      }
    }
  }

  void finish() { wire_import_changes(analysis_, imports_); }

 private:
  void from(NodeId node, Rule rule = Rule::kPart) { wiring_.edge({node}, target_, rule); }
  [[nodiscard]] NodeId top_level(ModuleId module) const {
    return wiring_.module(module, Aspect::kTopLevel);
  }

  void plant_file(Seed& seed) {
    if (seed.file == kNone) {
      throw Error(concat("the project has no file '", seed.change.file, "'"),
                  "give its path from the root in `file`");
    }
    from(analysis_.files.node(seed.file, Access::kMaybe));
    const std::string_view path = analysis_.files.entries()[seed.file].path;
    // A lazy loader may read a package's names from its stub.
    if (const ModuleId package =
            path.ends_with("/__init__.pyi") ? program_.find_module(folder_of(path)) : kNone;
        package != kNone) {
      const SymbolId hook = program_.find_global(package, program_.find_name("__getattr__"));
      if (hook != kNone && program_.symbol(hook).is(DefKind::kVariable))
        from(Wiring::symbol(hook, Level::kShape), Rule::kFile);
    }
    seed.module = is_python(path) ? program_.find_module(path) : kNone;
    if (seed.module == kNone || !wiring_.is_exercised(Power::kReadsSource)) return;
    const NodeId reads = wiring_.power(Power::kReadsSource);
    wiring_.gate({wiring_.module(seed.module, Aspect::kEscaped)}, reads, target_, Rule::kSource);
    for (const Definition& definition : program_.definitions_in(seed.module)) {
      const bool is_object =
          definition.def->kind == DefKind::kFunction || definition.def->kind == DefKind::kClass;
      if (is_object)
        wiring_.gate({wiring_.by_name(definition.symbol)}, reads, target_, Rule::kSource);
    }
  }

  void plant_doctest(SymbolId id) {
    const SymbolId doctest =
        program_.find_doctest(program_.symbol(id).module, program_.qualname(id));
    if (doctest != kNone) from(Wiring::symbol(doctest, Level::kShape));
  }

  void plant_docstring(SymbolId id) {
    const Symbol& symbol = program_.symbol(id);
    const NodeId reads = wiring_.power(Power::kReadsDocstrings);
    const NodeId owner = symbol.is(DefKind::kModule)
                             ? wiring_.module(symbol.module, Aspect::kImported)
                             : Wiring::symbol(id, Level::kShape);
    wiring_.gate({owner}, reads, target_, Rule::kDocstring);
    wiring_.gate({top_level(symbol.module)}, reads, target_, Rule::kDocstring);
    // Outside code makes help texts and schemas of them.
    for (const Definition& definition : program_.definitions(id)) {
      if (decorators_of(wiring_, definition).kind != DecoratorKind::kPlain ||
          is_decorated_by_object(wiring_, definition)) {
        from(owner, Rule::kDocstring);
      }
    }
    if (symbol.is(DefKind::kModule) || program_.module(symbol.module).is_test_file) return;
    from(Wiring::symbol(id, symbol.is(DefKind::kClass) ? Level::kInner : Level::kFull),
         Rule::kDocstring);
  }

  // Outside packages, two test modules of one name are one entry in sys.modules.
  void plant_namesakes(ModuleId added) {
    const Module& own = program_.module(added);
    const std::string_view name = cut(base_name(own.path), '.').first;
    if (own.is_in_package || !own.is_test_code || name == "conftest") return;
    for (const ModuleId other : program_.modules_named(name)) {
      if (other == added || program_.module(other).is_in_package) continue;
      from(top_level(other));
      if (program_.module(other).is_test_file) continue;
      for (const Definition& definition : program_.definitions_in(other)) {
        from(Wiring::symbol(definition.symbol, Level::kShape), Rule::kImport);
      }
    }
  }

  void plant_symbol(SymbolId id, const std::string& status, Level level) {
    const Symbol& symbol = program_.symbol(id);
    from(Wiring::symbol(id, level));
    // A bare record asks who uses the symbol, and says nothing of an edit.
    if (status.empty() && !symbol.is(DefKind::kModule)) return;
    if (symbol.is(DefKind::kModule)) {
      from(wiring_.module(symbol.module, Aspect::kPresence));
      if (status == "added") plant_namesakes(symbol.module);
      if (status == "added" || status == "deleted") return from(top_level(symbol.module));
      for (const Definition& definition : program_.definitions_in(symbol.module))
        from(Wiring::symbol(definition.symbol, Level::kShape));
    }
    // Its class's bases or decorators may object to a member.
    const bool is_inspected = symbol.parent != kNone &&
                              !(*program_.definitions(symbol.parent)).uses().empty() &&
                              !program_.module(symbol.module).is_test_file;
    if (program_.has(id, Def::kEvaluates) || status == "deleted" || is_inspected ||
        symbol.is(DefKind::kModule) || program_.name(id) == "__all__" ||
        program_.name(id) == "__slots__") {
      from(top_level(symbol.module));
    }
  }

  Analysis& analysis_;
  Wiring& wiring_;
  const Program& program_;
  NodeId target_ = kNoNode;
  std::vector<ImportChange> imports_;
};

}  // namespace

std::vector<SymbolId> symbols_called(const Analysis& analysis, std::string_view symbol,
                                     std::string_view file) {
  const Program& program = analysis.program;
  // A file's name may hold a colon; a qualified name cannot.
  const bool has_name = contains(symbol, ':');
  const std::string_view module = has_name ? without_last_part(symbol, ':') : symbol;
  std::vector<SymbolId> found;
  for (const ModuleId id : modules_called(analysis.wiring, file.empty() ? module : file)) {
    const bool is_whole = !has_name || program.module_name(id) == symbol;
    found.push_back(is_whole ? program.module(id).self
                             : program.find_qualified(id, last_part(symbol, ':')));
  }
  std::erase(found, kNone);
  return found;
}

std::vector<Seed> plant_seeds(Analysis& analysis, const Stream& stream) {
  std::vector<Seed> seeds;
  for (record::Change& change : stream.all<record::Change>()) {
    if (change.kind == "data" && change.file.empty()) change.file = change.symbol;
    seeds.push_back({std::move(change)});
  }
  for (const EditedFile& file : analysis.program.edited()) {
    if (!is_python(file.path) || analysis.workspace.settings().ignores(file.path)) continue;
    const std::string path = analysis.workspace.to_record_path(file.path);
    seeds.push_back({{.symbol = path, .kind = "source", .file = path}});
  }
  for (Seed& seed : seeds) seed.target = analysis.wiring.graph.add_nodes(1);
  Planter planter(analysis);
  for (Seed& seed : seeds) planter.plant(seed);
  planter.finish();
  return seeds;
}

}  // namespace gk
