#include "impact/analysis.hpp"

#include <future>

#include "base/text.hpp"
#include "impact/learning.hpp"

namespace gk {
namespace {

std::vector<EditedFile> edited_files(const Workspace& workspace, const Stream& stream) {
  std::vector<EditedFile> edited;
  for (record::File& file : stream.all<record::File>()) {
    edited.push_back({workspace.from_record_path(file.path), std::move(file.old)});
  }
  return edited;
}

}  // namespace

Analysis::Analysis(Workspace& space, const Stream& stream, const Ledger* ledger, Purpose purpose)
    : workspace(space),
      program(space, edited_files(space, stream),
              purpose == Purpose::kAudit ? Versions::kApart : Versions::kMerged),
      wiring(space, program),
      files(wiring),
      kept_(*this) {
  if (purpose == Purpose::kSelect && kept_.restore()) {
    is_loaded = wiring.imports.run_by(loads());
  } else {
    wire_project();
    if (purpose != Purpose::kAudit) sort_edges(wiring.graph);
    if (purpose == Purpose::kSelect) kept_.replace();
  }
  if (ledger == nullptr) {
    wire_bodies(wiring);
    return;
  }
  const std::size_t first_observed = wiring.graph.edges.size();
  wire_observed_files(*this, *ledger);
  wire_data_files(wiring, files);
  wire_module_objects(wiring, first_observed);
  wire_observed_bodies(*this, *ledger);
}

// All that rests on the project alone.
void Analysis::wire_project() {
  const std::vector<EntryPoint> entry_points = wire_entry_points(wiring);
  wire_members(wiring);
  wiring.notes.first_on_demand = wiring.graph.nodes;
  // The names in functions' bodies are half of the work, and no other rule needs their edges.
  auto names = std::async([lane = wiring.lane()] {
    wire_names_in_bodies(*lane);
    return std::move(lane->graph.edges);
  });
  wire_references(wiring, files);
  effects = wire_registries(wiring);
  wire_links(wiring, files);
  suite = wire_suite(wiring, files, entry_points);
  wire_shared_state();
  if (workspace.settings().granularity == "module") wire_whole_modules();
  wire_imports(wiring);
  for (FileNodes::Id id = 0; id < files.entries().size(); ++id)
    is_named_by_code.push_back(files.is_used(id, Access::kNamed) ? 1 : 0);
  wire_data_files(wiring, files);
  const std::vector<Edge> edges = names.get();
  wiring.graph.edges.insert(wiring.graph.edges.end(), edges.begin(), edges.end());
  wire_module_objects(wiring, 0);
}

// All tests run in one process, after all their files have been imported.
void Analysis::wire_shared_state() {
  is_loaded = wiring.imports.run_by(loads());
  for (const Effect& effect : effects) {
    if (effect.anchor == wiring.every_test() && is_loaded[effect.module]) {
      wiring.edge({effect.anchor}, Wiring::symbol(effect.registrant, Level::kFull),
                  Rule::kSharedState);
    }
  }
}

// The coarse graph: to import a module, anywhere in a file, is to use all of it.
void Analysis::wire_whole_modules() {
  for (ModuleId id = 0; id < program.modules().size(); ++id) {
    const Site imported{wiring.module(id, Aspect::kImported)};
    for (const Definition& definition : program.definitions_in(id)) {
      const bool is_function = definition.def->kind == DefKind::kFunction;
      wiring.edge(imported, Wiring::symbol(definition.symbol, Level::kFull),
                  Rule::kModuleGranularity);
      wiring.edge(imported,
                  Wiring::symbol(definition.symbol, is_function ? Level::kInner : Level::kShape),
                  Rule::kModuleGranularity);
    }
  }
}

std::vector<NodeId> Analysis::roots() const {
  std::vector<NodeId> nodes;
  nodes.reserve(suite.tests.size() + suite.files.size());
  for (const TestCase& test : suite.tests) nodes.push_back(test.root);
  for (const TestFile& file : suite.files) nodes.push_back(file.unlisted);
  return nodes;
}

std::vector<ModuleId> Analysis::loads() const {
  std::vector<ModuleId> modules;
  for (const TestFile& file : suite.files)
    modules.insert(modules.end(), file.loads.begin(), file.loads.end());
  return modules;
}

const Stores& Analysis::stores() {
  if (!stores_) stores_ = find_stores(wiring);
  return *stores_;
}

std::string Analysis::node_id(const TestCase& test) const {
  return concat(workspace.to_record_path(suite.files[test.file].path), "::", test.name);
}

std::string Analysis::record_path(ModuleId module) const {
  return workspace.to_record_path(program.module(module).path);
}

}  // namespace gk
