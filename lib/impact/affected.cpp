#include "impact/affected.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "change/file_kinds.hpp"

namespace gk {

Affected::Affected(Analysis& analysis, const Stream& stream)
    : seeds(plant_seeds(analysis, stream)),
      tests(analysis.suite.tests.size()),
      files(analysis.suite.files.size()),
      analysis_(analysis),
      is_placed_(seeds.size()) {
  search_.emplace(analysis.wiring.graph);
  place_data();
  std::vector<NodeId> targets;
  for (const Seed& seed : seeds) targets.push_back(seed.target);
  find_failing_imports(targets);
  find_lazy_importers();
  if (analysis.workspace.settings().granularity == "module") widen_to_files();
}

const Seed* Affected::seed_at_end(const Path& path) const {
  return path.empty() ? nullptr
                      : &seeds[analysis_.wiring.graph.edges[path.back()].to - seeds[0].target];
}

Path Affected::path_of(const Route& route) const {
  Path path = route.path;
  if (route.imported != kNone)
    path.insert(path.end(), at_import_[route.imported].begin(), at_import_[route.imported].end());
  return path;
}

void Affected::place_data() {
  std::vector<const Seed*> data;
  std::vector<NodeId> named;
  for (const Seed& seed : seeds) {
    if (seed.change.kind != "data") continue;
    data.push_back(&seed);
    named.push_back(analysis_.files.node(seed.file, Access::kNamed));
  }
  if (data.empty()) return;
  std::vector<NodeId> roots = analysis_.roots();
  for (ModuleId id = 0; id < analysis_.is_loaded.size(); ++id) {
    if (analysis_.is_loaded[id]) roots.push_back(analysis_.wiring.module(id, Aspect::kTopLevel));
  }
  const std::vector<bool> is_named = search_->reached_together(roots, named);
  const std::size_t edges = analysis_.wiring.graph.edges.size();
  for (std::size_t i = 0; i < data.size(); ++i) {
    const bool is_linked =
        analysis_.workspace.settings().is_linked(analysis_.files.entries()[data[i]->file].path);
    is_placed_[data[i] - seeds.data()] = is_named[i] || is_linked || place_in_test_folder(*data[i]);
  }
  if (analysis_.wiring.graph.edges.size() != edges) search_.emplace(analysis_.wiring.graph);
}

// Snapshots and cassettes: a plugin finds them by the test's own path.
bool Affected::place_in_test_folder(const Seed& seed) {
  const std::string_view path = analysis_.files.entries()[seed.file].path;
  std::string_view outermost = test_folder_of(path);
  if (outermost.empty()) return false;
  if (base_name(outermost) == "__snapshots__") outermost = folder_of(outermost);
  const Suite& suite = analysis_.suite;
  for (std::string_view folder = folder_of(path);; folder = folder_of(folder)) {
    bool found = false;
    for (const TestFile& file : suite.files) {
      if (!is_within(file.path, folder)) continue;
      found = true;
      analysis_.wiring.edge({file.unlisted}, seed.target, Rule::kTestFolder);
      for (std::uint32_t test = file.first_test; test < file.end_test; ++test) {
        analysis_.wiring.edge({suite.tests[test].root}, seed.target, Rule::kTestFolder);
      }
    }
    if (found || folder == outermost) return found;
  }
}

// By module: one of `failing` that importing it runs, or kNone.
std::vector<ModuleId> Affected::nearest(const std::vector<ModuleId>& failing) const {
  const auto& runs = analysis_.wiring.imports.runs();
  const Grouped<ModuleId> importers(runs.size(), [&](const auto& put) {
    for (ModuleId id = 0; id < runs.size(); ++id) {
      for (const ModuleId other : runs[id]) put(other, id);
    }
  });
  std::vector<ModuleId> found(runs.size(), kNone);
  std::vector<ModuleId> queue = failing;
  for (const ModuleId id : failing) found[id] = id;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const ModuleId importer : importers[queue[next]]) {
      if (found[importer] != kNone) continue;
      found[importer] = found[queue[next]];
      queue.push_back(importer);
    }
  }
  return found;
}

// One search serves the tests, the files' unlisted tests, and the top level of every module.
void Affected::find_failing_imports(const std::vector<NodeId>& targets) {
  std::vector<NodeId> roots = analysis_.roots();
  const std::size_t modules = analysis_.program.modules().size();
  for (ModuleId id = 0; id < modules; ++id)
    roots.push_back(analysis_.wiring.module(id, Aspect::kTopLevel));
  std::vector<Path> paths = search_->paths(roots, targets);
  auto path = paths.begin();
  for (std::vector<Route>* routes : {&tests, &files}) {
    for (Route& route : *routes) {
      route.seed = seed_at_end(*path);
      route.path = std::move(*path++);
    }
  }
  at_import_.assign(std::make_move_iterator(path), std::make_move_iterator(paths.end()));
  for (ModuleId id = 0; id < modules; ++id) {
    if (!at_import_[id].empty()) failing_.push_back(id);
  }
  if (failing_.empty()) return;
  const std::vector<ModuleId> found = nearest(failing_);
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const ModuleId load : analysis_.suite.files[i].loads) {
      if (!files[i] && found[load] != kNone)
        files[i] = {{}, found[load], seed_at_end(at_import_[found[load]])};
    }
  }
}

// An import inside a function fails the test that runs it. If the test's own file imports the
// module too, collection shows that already.
void Affected::find_lazy_importers() {
  if (failing_.empty()) return;
  follow_lazily(failing_, /*in_collected_files=*/false);
  const ImportGraph& imports = analysis_.wiring.imports;
  std::vector<ModuleId> partly_seen;
  constexpr std::size_t kMaxChecked = 64;
  for (const ModuleId id : failing_) {
    if (imports.is_orphan(id) && analysis_.program.module(id).is_test_file) continue;
    if (failing_.size() <= kMaxChecked) {
      const std::vector<ModuleId> found = nearest({id});
      const auto misses = [&](const TestFile& file) {
        return files[&file - analysis_.suite.files.data()] &&
               std::ranges::none_of(file.loads,
                                    [&](ModuleId load) { return found[load] != kNone; });
      };
      if (std::ranges::none_of(analysis_.suite.files, misses)) continue;
    }
    partly_seen.push_back(id);
  }
  if (!partly_seen.empty()) follow_lazily(partly_seen, /*in_collected_files=*/true);
}

void Affected::follow_lazily(const std::vector<ModuleId>& failing, bool in_collected_files) {
  const Wiring& wiring = analysis_.wiring;
  const std::vector<ModuleId> found = nearest(failing);
  std::vector<NodeId> targets;
  for (ModuleId id = 0; id < found.size(); ++id) {
    const NodeId lazy = wiring.module(id, Aspect::kLazy);
    if (found[id] != kNone && !search_->edges_into(lazy).empty()) targets.push_back(lazy);
  }
  std::vector<NodeId> roots;
  std::vector<Route*> routes;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const TestFile& file = analysis_.suite.files[i];
    if (static_cast<bool>(files[i]) != in_collected_files) continue;
    for (std::uint32_t test = file.first_test; test < file.end_test; ++test) {
      if (tests[test]) continue;
      roots.push_back(analysis_.suite.tests[test].root);
      routes.push_back(&tests[test]);
    }
    if (in_collected_files) continue;
    roots.push_back(file.unlisted);
    routes.push_back(&files[i]);
  }
  if (targets.empty() || roots.empty()) return;
  std::vector<Path> paths = search_->paths(roots, targets);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (paths[i].empty()) continue;
    const ModuleId module = found[*wiring.module_at(wiring.graph.edges[paths[i].back()].to)];
    *routes[i] = {std::move(paths[i]), module, seed_at_end(at_import_[module])};
  }
}

void Affected::widen_to_files() {
  for (std::size_t i = 0; i < files.size(); ++i) {
    const TestFile& file = analysis_.suite.files[i];
    const std::span own(tests.data() + file.first_test, tests.data() + file.end_test);
    const auto first =
        std::ranges::find_if(own, [](const Route& route) { return static_cast<bool>(route); });
    const Route shared = first != own.end() ? *first : files[i];
    for (Route& route : own) {
      if (!route) route = shared;
    }
  }
}

}  // namespace gk
