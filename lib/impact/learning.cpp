#include "impact/learning.hpp"

#include "base/text.hpp"
#include "impact/leftovers.hpp"
#include "rules/decorators.hpp"
#include "sources/facts_cache.hpp"

namespace gk {
namespace {

// By the ledger's index; kNone for one that is gone, or is a lambda or a class's body.
std::vector<SymbolId> symbols_of(const Program& program, const Ledger& ledger) {
  std::vector<SymbolId> symbols;
  for (const EnteredFunction& function : ledger.functions()) {
    const ModuleId module = program.find_module(function.path);
    const SymbolId id = module == kNone ? kNone : program.find_qualified(module, function.qualname);
    symbols.push_back(id != kNone && program.symbol(id).is(DefKind::kFunction) ? id : kNone);
  }
  return symbols;
}

// numba and its kind run a function without entering it.
bool may_be_compiled(const Wiring& wiring, SymbolId id) {
  for (const Definition& definition : wiring.program.definitions(id)) {
    if (decorators_of(wiring, definition).any(is_compiler)) return true;
  }
  return false;
}

}  // namespace

void wire_observed_files(Analysis& analysis, const Ledger& ledger) {
  FileNodes& files = analysis.files;
  const auto find = [&](std::uint32_t index) {
    const std::string_view path = ledger.opened_files()[index];
    return files.find(path.ends_with('/') ? path.substr(0, path.size() - 1) : path);
  };
  // We do not know which module read it, so unless the code says, all tests depend on it.
  for (const std::uint32_t index : ledger.outside().files) {
    const FileNodes::Id id = find(index);
    if (id != kNone && !files.entries()[id].is_folder && !is_python(files.entries()[id].path) &&
        analysis.is_named_by_code[id] == 0 && !is_config_file(files.entries()[id].path)) {
      analysis.wiring.edge({analysis.wiring.every_test()}, files.use(id, Access::kMaybe),
                           Rule::kObserved);
    }
  }
  const auto wire = [&](NodeId reader, const Observation& observation, Rule rule) {
    for (const std::uint32_t index : observation.files) {
      const FileNodes::Id id = find(index);
      if (id == kNone) continue;
      const bool is_folder = files.entries()[id].is_folder;
      analysis.wiring.edge({reader}, files.use(id, is_folder ? Access::kMaybe : Access::kNamed),
                           rule);
    }
  };
  for (const Observation& test : ledger.observations())
    wire(observation_node(analysis.wiring, ledger, test), test, Rule::kObserved);
  for (const auto& [function, behind] : ledger.stores())
    wire(stored_node(analysis.wiring, function), behind, Rule::kStore);
}

void wire_observed_bodies(Analysis& analysis, const Ledger& ledger) {
  Wiring& wiring = analysis.wiring;
  const Program& program = analysis.program;
  const std::vector<SymbolId> symbols = symbols_of(program, ledger);
  wire_leftovers(analysis, ledger, symbols);

  const NodeId unmasked = wiring.graph.add_nodes(1);
  // Outside a test, we cannot tell which code started it.
  if (ledger.outside().started_process)
    wiring.edge({wiring.power(Power::kStartsProcess)}, unmasked, Rule::kPart);
  for (const auto& [function, behind] : ledger.stores()) {
    if (behind.started_process) wiring.edge({stored_node(wiring, function)}, unmasked, Rule::kPart);
  }
  for (SymbolId id = 0; id < program.symbols().size(); ++id) {
    if (!program.symbol(id).is(DefKind::kFunction)) continue;
    const NodeId body = wiring.body(id);
    wiring.gate({Wiring::symbol(id, Level::kUse)}, may_be_compiled(wiring, id) ? kNoNode : unmasked,
                body, Rule::kPart);
    wiring.edge({body}, Wiring::symbol(id, Level::kUse), Rule::kPart);
  }
  for (const Observation& observation : ledger.observations()) {
    const Site seen{observation_node(wiring, ledger, observation)};
    if (observation.started_process) wiring.edge(seen, unmasked, Rule::kPart);
    for (const std::uint32_t index : observation.functions) {
      if (symbols[index] == kNone) continue;
      wiring.edge(seen, wiring.body(symbols[index]), Rule::kObserved);
      const SymbolId owner = program.symbol(symbols[index]).parent;
      if (owner != kNone) wiring.edge(seen, Wiring::symbol(owner, Level::kUse), Rule::kObserved);
    }
  }

  const auto attach = [&](NodeId root, std::string_view id) {
    const Observation* observation = ledger.observation(id);
    wiring.edge({root},
                observation != nullptr ? observation_node(wiring, ledger, *observation) : unmasked,
                Rule::kPart);
  };
  for (const TestCase& test : analysis.suite.tests) attach(test.root, analysis.node_id(test));
  for (const TestFile& file : analysis.suite.files)
    attach(file.unlisted, analysis.workspace.to_record_path(file.path));
}

}  // namespace gk
