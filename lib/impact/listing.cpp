#include "impact/listing.hpp"

#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "impact/order.hpp"
#include "impact/stores.hpp"

namespace gk {
namespace {

// A test may rely on what another file's import registers. For each such effect that the run would
// lack, one file that causes it is imported all the same.
void keep_effects(const Analysis& analysis, const Search& search, const std::vector<bool>& will_run,
                  Catalog& catalog) {
  const Suite& suite = analysis.suite;
  const ImportGraph& imports = analysis.wiring.imports;
  std::vector<ModuleId> loads;
  std::vector<NodeId> roots;
  for (std::size_t i = 0; i < suite.files.size(); ++i) {
    if (!will_run[i]) continue;
    loads.insert(loads.end(), suite.files[i].loads.begin(), suite.files[i].loads.end());
    for (auto test = suite.files[i].first_test; test < suite.files[i].end_test; ++test)
      roots.push_back(suite.tests[test].root);
    roots.push_back(suite.files[i].unlisted);
  }
  const std::vector<bool> is_run = imports.run_by(loads);
  std::vector<NodeId> anchors;
  std::vector<ModuleId> owners;
  for (const Effect& effect : analysis.effects) {
    const auto symbol = analysis.wiring.symbol_at(effect.anchor);
    const bool is_private = symbol ? analysis.program.symbol(*symbol).module == effect.module
                                   : analysis.wiring.module_at(effect.anchor) == effect.module;
    if (!analysis.is_loaded[effect.module] || is_run[effect.module] || is_private) continue;
    anchors.push_back(effect.anchor);
    owners.push_back(effect.module);
  }
  if (anchors.empty() || roots.empty()) return;
  const std::vector<bool> is_read = search.reached_together(roots, anchors);
  std::set<ModuleId> needed;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    if (is_read[i]) needed.insert(owners[i]);
  }
  for (std::size_t i = 0; i < suite.files.size() && !needed.empty(); ++i) {
    if (will_run[i]) continue;
    const std::vector<bool> runs = imports.run_by(suite.files[i].loads, &is_run);
    catalog.files[i].always_import =
        std::erase_if(needed, [&](ModuleId id) { return runs[id]; }) != 0;
  }
}

// What the tests may read that is no file of the snapshot.
void list_outside_inputs(const Analysis& analysis, Catalog& catalog) {
  Workspace& workspace = analysis.workspace;
  std::set<std::string_view> variables;
  std::set<std::string> candidates;
  for (const Definition& definition : analysis.program.definitions()) {
    const std::string_view folder = analysis.program.module(definition.module()).folder;
    for (const Use& use : definition.uses()) {
      if (use.kind != UseKind::kString || definition.unit->is_old) continue;
      const std::string_view text = definition.text(use);
      if (use.has(Use::kEnvironmentName)) variables.insert(text);
      if (!contains(base_name(text), '.') || text.starts_with('/')) continue;
      if (!use.has(Use::kPath | Use::kFirst) && !contains(text, '/') &&
          !definition.def->has(Def::kConstant))
        continue;
      for (const std::string_view start : {std::string_view(workspace.root()), folder})
        candidates.insert(resolve_path(start, text));
    }
  }
  catalog.named_variables.assign(variables.begin(), variables.end());
  for (const std::string& path : candidates) {
    if (path.starts_with("..") || analysis.files.find(path) != kNone) continue;
    const auto status = file_status(join_path(workspace.top(), path));
    if (status && status->is_file())
      catalog.named_ignored_files.push_back(workspace.to_record_path(path));
  }
}

void list_stores(Analysis& analysis, Catalog& catalog) {
  const Program& program = analysis.program;
  for (const auto& [id, store] : analysis.stores()) {
    catalog.stores.push_back({std::string(program.module(program.symbol(id).module).path),
                              program.qualname(id), store.first_line, store.last_line});
  }
}

}  // namespace

Catalog list_suite(Analysis& analysis, const Search& search, const Stream& stream,
                   const std::vector<bool>& will_run) {
  Catalog catalog;
  for (const TestFile& file : analysis.suite.files) {
    catalog.files.push_back(
        {.path = analysis.workspace.to_record_path(file.path),
         .module = file.module == kNone ? "" : analysis.program.module_name(file.module)});
  }
  catalog.tests.reserve(analysis.suite.tests.size());
  for (const TestCase& test : analysis.suite.tests) catalog.tests.push_back({test.file, test.name});
  keep_effects(analysis, search, will_run, catalog);
  if (analysis.workspace.settings().order == "foundations")
    place_files(analysis, search.flow(), will_run, catalog);
  if (stream.begin().mode != "changed") return catalog;
  list_outside_inputs(analysis, catalog);
  if (analysis.workspace.settings().learn) list_stores(analysis, catalog);
  return catalog;
}

CatalogSupport list_users(const Analysis& analysis, const Search& search, SymbolId support) {
  const Wiring& wiring = analysis.wiring;
  const std::vector<bool> leads =
      search.leading_to(Wiring::symbol(support, Level::kUse), [&](const Edge& edge) {
        const auto from = wiring.symbol_at(edge.from);
        const auto rule = static_cast<Rule>(edge.label);
        return from ? *from == support
                    : rule == Rule::kPart || rule == Rule::kFixture || rule == Rule::kHook;
      });
  CatalogSupport found{analysis.program.full_name(support),
                       analysis.record_path(analysis.program.symbol(support).module)};
  for (std::uint32_t i = 0; i < analysis.suite.tests.size(); ++i) {
    if (leads[analysis.suite.tests[i].root]) found.users.push_back(i);
  }
  return found;
}

}  // namespace gk
