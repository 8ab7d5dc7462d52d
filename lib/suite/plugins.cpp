#include "suite/plugins.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/word_set.hpp"
#include "facts/names.hpp"

namespace gk {
namespace {

// pytest calls these only on the conftests above a test, and every other hook on all of them.
bool is_local_hook(std::string_view name) {
  static const WordSet names(
      "pytest_runtest_setup pytest_runtest_call pytest_runtest_teardown pytest_runtest_makereport "
      "pytest_generate_tests pytest_pyfunc_call pytest_pycollect_makeitem pytest_collect_file "
      "pytest_pycollect_makemodule pytest_ignore_collect pytest_itemcollected collect_ignore "
      "collect_ignore_glob");
  return names.has(name);
}

bool is_ignore_list(std::string_view name) { return name.starts_with("collect_ignore"); }

}  // namespace

Plugins::Plugins(Wiring& wiring, FileNodes& files, Suite& suite, Fixtures& fixtures,
                 const std::vector<EntryPoint>& entry_points)
    : wiring_(wiring), program_(wiring.program), suite_(suite), fixtures_(fixtures) {
  const PytestConfig& pytest = wiring.workspace.pytest();
  outermost_.scope = fixtures_.add_scope(kNone);
  for (const std::string& name : pytest.usefixtures) fixtures_.add_autouse(outermost_.scope, name);
  if (program_.modules().empty()) return;

  std::vector<std::string_view> names(pytest.plugins.begin(), pytest.plugins.end());
  for (const EntryPoint& entry : entry_points) {
    if (entry.group == "pytest11") names.push_back(cut(entry.target, ':').first);
  }
  for (const std::string_view name : names) {
    for (const ModuleId module : wiring.resolver.find_modules(0, name)) add_plugin(module);
  }
  for (ModuleId id = 0; id < program_.modules().size(); ++id) {
    if (program_.module(id).is_test_file || is_conftest(program_.module(id).path)) {
      add_listed_plugins(id);
    }
  }
  wire_configuration(files);
  // A conftest with no test below it is loaded all the same.
  for (const Module& module : program_.modules()) {
    if (is_conftest(module.path) && pytest.visits(module.path)) folder(module.folder);
  }
}

void Plugins::add_plugin(ModuleId module) {
  if (contains(outermost_.loads, module)) return;
  outermost_.loads.push_back(module);
  fixtures_.add_module(outermost_.scope, module);
  wire_hooks(outermost_.scope, module);
  add_listed_plugins(module);
}

void Plugins::add_listed_plugins(ModuleId module) {
  const SymbolId list = program_.find_global(module, program_.find_name("pytest_plugins"));
  if (list == kNone) return;
  // Its shape only: naming a plugin is no use of the fixtures in it.
  wiring_.edge({wiring_.every_test()}, Wiring::symbol(list, Level::kShape), Rule::kConfiguration);
  for (const Definition& definition : program_.definitions(list)) {
    for (const Use& use : definition.uses()) {
      if (use.kind == UseKind::kString) {
        for (const ModuleId id : wiring_.resolver.find_modules(module, definition.text(use)))
          add_plugin(id);
      }
      // A list that is computed, from a glob for one, may hold any module with a fixture in it.
      if (use.kind != UseKind::kPattern && !use.has(Use::kCalled)) continue;
      for (ModuleId id = 0; id < program_.modules().size(); ++id) {
        const Module& other = program_.module(id);
        if (other.is_test_code && !other.is_test_file && !is_conftest(other.path)) add_plugin(id);
      }
    }
  }
}

void Plugins::wire_hook(NodeId from, Targets targets) {
  wire_targets(wiring_, {from}, targets, Use::kCalled, Rule::kHook);
  for (const Target& target : targets) {
    if (target.kind == Target::kSymbol && suite_.supports[target.id] == Support::kNeither)
      suite_.supports[target.id] = Support::kHook;
  }
}

void Plugins::wire_hooks(ScopeId scope, ModuleId module) {
  wiring_.edge({fixtures_.inside(scope)}, wiring_.module(module, Aspect::kImported), Rule::kImport);
  wiring_.resolver.for_each_binding(module, [&](SymbolId binding, Targets targets) {
    const std::string_view name = program_.name(binding);
    if (name == "pytest_plugins" || (!name.starts_with("pytest_") && !is_local_hook(name))) return;
    if (is_ignore_list(name)) return wire_ignore_list(scope, module, targets);
    suite_.collects_other_files |= name == "pytest_collect_file";
    wire_hook(is_local_hook(name) ? fixtures_.inside(scope) : wiring_.every_test(), targets);
  });
}

// What decides the list, but not the files in it: they are named to be left alone.
void Plugins::wire_ignore_list(ScopeId scope, ModuleId module, Targets list) {
  const Site inside{fixtures_.inside(scope)};
  wire_targets(wiring_, inside, list, Use::kWeak, Rule::kHook);
  for (const Definition& definition : program_.definitions_in(module)) {
    const auto uses = definition.uses();
    const auto is_list = [&](const Use& use) {
      return use.kind == UseKind::kGlobal && is_ignore_list(definition.text(use));
    };
    if (definition.def->kind == DefKind::kVariable || std::ranges::none_of(uses, is_list)) continue;
    const bool is_statement = definition.def->kind == DefKind::kStatement;
    wiring_.edge(inside,
                 Wiring::symbol(definition.symbol, is_statement ? Level::kShape : Level::kUse),
                 Rule::kHook);
    for (const Use& use : uses) {
      if (!use.is_reference() || is_ignore_list(definition.text(use))) continue;
      wire_targets(wiring_, inside, wiring_.resolver.resolve(definition, use),
                   use.has(Use::kCalled) ? use.flags : Use::kWeak, Rule::kHook);
    }
  }
}

void Plugins::wire_module_hooks(ScopeId scope, ModuleId module) {
  static const std::vector<std::string_view> names = split(
      "setup_module teardown_module setUpModule tearDownModule setup_function teardown_function "
      "setup teardown pytestmark pytest_generate_tests __test__",
      ' ');
  for (const std::string_view name : names) {
    const Targets targets = wiring_.resolver.lookup(module, name);
    if (!targets.empty()) wire_hook(fixtures_.inside(scope), targets);
  }
}

// DJANGO_SETTINGS_MODULE, a warning's class, a plugin's configuration file.
void Plugins::wire_configuration(FileNodes& files) {
  const Site every{wiring_.every_test()};
  const PytestConfig& pytest = wiring_.workspace.pytest();
  for (const std::string& word : pytest.words) {
    const FileNodes::Id file = files.find(wiring_.workspace.from_record_path(word));
    const bool is_data = file != kNone && !files.entries()[file].is_folder &&
                         !word.ends_with(".py") &&
                         !pytest.is_doctest_text(files.entries()[file].path);
    if (is_data) wiring_.edge(every, files.use(file, Access::kNamed), Rule::kConfiguration);
    if (!is_dotted_name(word) || word.starts_with('.')) continue;
    // Other modules are named to be measured or collected, not run.
    const bool is_settings = has_substring(word, "settings") || word == pytest.django_settings;
    for (const Target& target : wiring_.resolver.resolve_text(0, word)) {
      if (target.kind == Target::kSymbol || (target.kind == Target::kModule && is_settings)) {
        wire_targets(wiring_, every, {&target, 1}, Use::kReflected, Rule::kConfiguration);
      }
    }
  }
}

void Plugins::add_ignored(ModuleId conftest, Folder& folder) const {
  for (const std::string_view name : {"collect_ignore", "collect_ignore_glob"}) {
    const SymbolId list = program_.find_global(conftest, program_.find_name(name));
    if (list == kNone) continue;
    for (const Definition& definition : program_.definitions(list)) {
      const bool is_certain =
          definition.def->guard == kNone && !definition.def->has(Def::kEvaluates);
      if (definition.unit->is_old || !is_certain) continue;
      for (const Use& use : definition.uses()) {
        if (use.kind == UseKind::kPower || use.has(Use::kInPhrase)) continue;
        folder.ignored_globs.push_back(
            resolve_path(program_.module(conftest).folder, definition.text(use)));
      }
    }
  }
}

const Plugins::Folder& Plugins::folder(std::string_view path) {
  if (const auto found = folders_.find(path); found != folders_.end()) return found->second;
  Folder own = path.empty() ? outermost_ : folder(folder_of(path));
  const ModuleId conftest = program_.find_module(join_path(path, "conftest.py"));
  const ModuleId package = program_.find_module(join_path(path, "__init__.py"));
  if (conftest != kNone || package != kNone) own.scope = fixtures_.add_scope(own.scope);
  if (package != kNone) wire_module_hooks(own.scope, package);
  if (conftest != kNone) {
    own.loads.push_back(conftest);
    fixtures_.add_module(own.scope, conftest);
    wire_hooks(own.scope, conftest);
    add_ignored(conftest, own);
  }
  return folders_[path] = std::move(own);
}

}  // namespace gk
