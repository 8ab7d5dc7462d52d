#include "impact/import_changes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "link/standard_library.hpp"

namespace gk {
namespace {

class ImportChanges {
 public:
  ImportChanges(Analysis& analysis, const std::vector<ImportChange>& changes)
      : analysis_(analysis), wiring_(analysis.wiring), program_(analysis.program) {
    for (const ImportChange& change : changes) {
      if (change.is_moved) moved_.insert(change.binding);
      stable_.try_emplace(program_.symbol(change.binding).module);
    }
    for (auto& [module, runs] : stable_) runs = stable_runs(module);
    always_ = run_either_way(analysis.loads());
  }

  void wire(const ImportChange& change) {
    const ModuleId module = program_.symbol(change.binding).module;
    wire_outside(change, module);
    // It may now run before a statement that prepares the process for it.
    for (const Effect& effect : analysis_.effects) {
      if (effect.module == module && effect.anchor == wiring_.every_test() &&
          (change.is_moved || loads_own_code_before(change.binding, effect.registrant))) {
        wiring_.edge({Wiring::symbol(effect.registrant, Level::kShape)}, change.target,
                     Rule::kSharedState);
      }
    }
    std::vector<ModuleId> loads;
    for (const Import& import : wiring_.imports.statements(module)) {
      if (import.at_import && import.by->symbol == change.binding &&
          !contains(stable_.at(module), import.module)) {
        loads.push_back(import.module);
      }
    }
    if (loads.empty()) return;
    // What a test file or a new module imports, the rest of the suite has mostly imported anyway.
    const Module& importer = program_.module(module);
    const bool has_both_versions = importer.end_unit - importer.first_unit == 2;
    if (module != local_module_)
      local_ = importer.is_test_file || !has_both_versions ? always_ : run_either_way({module});
    local_module_ = module;
    const std::vector<bool> is_run = wiring_.imports.run_by(loads, &local_);
    for (const Effect& effect : analysis_.effects) {
      if (is_run[effect.module])
        wiring_.edge({Wiring::symbol(effect.registrant, Level::kShape)}, change.target,
                     Rule::kImportEffect);
    }
    // Other code may have relied on it for `package.submodule`.
    for (const ModuleId loaded : loads) {
      if (!is_run[loaded] || !importer.is_package ||
          !is_within(program_.module(loaded).path, importer.folder) || change.is_moved)
        continue;
      for (const Definition& definition : program_.definitions_in(loaded)) {
        wiring_.edge({Wiring::symbol(definition.symbol, Level::kShape)}, change.target,
                     Rule::kImport);
      }
    }
  }

 private:
  // What the module runs in both versions, at the same point.
  [[nodiscard]] std::vector<ModuleId> stable_runs(ModuleId module) const {
    std::set<ModuleId> before;
    std::vector<ModuleId> runs;
    const auto counts = [&](const Import& import) {
      return import.at_import && !moved_.contains(import.by->symbol);
    };
    for (const Import& import : wiring_.imports.statements(module)) {
      if (counts(import) && import.by->unit->is_old) before.insert(import.module);
    }
    for (const Import& import : wiring_.imports.statements(module)) {
      if (counts(import) && !import.by->unit->is_old && before.contains(import.module))
        runs.push_back(import.module);
    }
    if (program_.module(module).parent != kNone) runs.push_back(program_.module(module).parent);
    return runs;
  }

  [[nodiscard]] std::vector<bool> run_either_way(std::vector<ModuleId> stack) const {
    std::vector<bool> seen(program_.modules().size());
    while (!stack.empty()) {
      const ModuleId module = stack.back();
      stack.pop_back();
      if (seen[module]) continue;
      seen[module] = true;
      const auto edited = stable_.find(module);
      const std::vector<ModuleId>& runs =
          edited != stable_.end() ? edited->second : wiring_.imports.runs()[module];
      stack.insert(stack.end(), runs.begin(), runs.end());
    }
    return seen;
  }

  [[nodiscard]] bool loads_own_code_before(SymbolId binding, SymbolId statement) const {
    const ModuleId module = program_.symbol(binding).module;
    return std::ranges::any_of(wiring_.imports.statements(module), [&](const Import& import) {
      return import.by->symbol == binding && import.line < program_.line(statement) &&
             !contains(stable_.at(module), import.module);
    });
  }

  void wire_outside(const ImportChange& change, ModuleId module) {
    std::set<std::string_view> before;
    std::set<std::string_view> after;
    for (const Definition& definition : program_.definitions(change.binding)) {
      if (definition.def->kind == DefKind::kImport)
        (definition.unit->is_old ? before : after)
            .insert(definition.text(definition.uses().back()));
    }
    // Without `import a.b`, `a` may have no `b`.
    if (!std::ranges::includes(after, before))
      wiring_.edge({Wiring::symbol(change.binding, Level::kShape)}, change.target, Rule::kPart);
    if (before == after || is_used(module, program_.name(change.binding))) return;
    // An installed module that is imported and never used is there for its effects.
    after.merge(before);
    if (std::ranges::any_of(after, [&](std::string_view load) {
          return load.ends_with(':') && !is_standard(load) && !load.starts_with("pytest") &&
                 wiring_.resolver.loaded_by(module, load).empty();
        })) {
      wiring_.edge({wiring_.module(module, Aspect::kImported)}, change.target, Rule::kImportEffect);
    }
  }

  [[nodiscard]] bool is_used(ModuleId module, std::string_view name) const {
    return std::ranges::any_of(program_.definitions_in(module), [&](const Definition& definition) {
      return std::ranges::any_of(definition.uses(), [&](const Use& use) {
        return use.kind == UseKind::kGlobal && cut(definition.text(use), '.').first == name;
      });
    });
  }

  Analysis& analysis_;
  Wiring& wiring_;
  const Program& program_;
  std::set<SymbolId> moved_;
  std::map<ModuleId, std::vector<ModuleId>> stable_;  // for each module whose imports changed
  std::vector<bool> always_;
  ModuleId local_module_ = kNone;
  std::vector<bool> local_;  // what that module runs with or without the change
};

}  // namespace

void wire_import_changes(Analysis& analysis, const std::vector<ImportChange>& changes) {
  if (changes.empty()) return;
  ImportChanges wiring(analysis, changes);
  for (const ImportChange& change : changes) wiring.wire(change);
}

}  // namespace gk
