#include "link/program.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "change/file_kinds.hpp"
#include "facts/merge.hpp"
#include "sources/facts_cache.hpp"

namespace gk {
namespace {

enum class Scope : std::uint8_t { kModule, kClass, kUnbound };

std::uint64_t key_of(Scope scope, std::uint32_t owner, NameId name) {
  return mix(static_cast<std::uint64_t>(scope), (std::uint64_t{owner} << 32U) | name);
}

std::string_view import_name(const Module& module) {
  const std::string_view name = base_name(module.is_package ? module.folder : module.path);
  return module.is_package ? name : name.substr(0, name.size() - 3);
}

bool is_test_file(const PytestConfig& pytest, std::string_view path) {
  return pytest.is_test_file_name(path) && pytest.visits(path);
}

// Tests are analysed wherever they are: source-dirs names the code under test.
bool is_analysed(const Workspace& workspace, std::string_view path) {
  return is_python(path) &&
         (workspace.settings().analyses(path) || is_test_file(workspace.pytest(), path) ||
          is_conftest(path) || !test_folder_of(path).empty());
}

// A test's way to a change may lead through code outside source-dirs, so what may be imported from
// there is read too.
std::vector<const SnapshotFile*> take_imported(const std::vector<Facts>& importers,
                                               std::vector<const SnapshotFile*>& outside) {
  if (outside.empty()) return {};
  IdMap names;
  for (const Facts& facts : importers) {
    for (const Use& use : facts.all_uses()) {
      if (use.kind != UseKind::kLoad) continue;
      const auto [dotted, name] = cut(facts.text(use), ':');
      for (const std::string_view part : split(dotted, '.')) names.insert(hash64(part), 0);
      names.insert(hash64(name), 0);
    }
  }
  std::vector<const SnapshotFile*> taken;
  std::erase_if(outside, [&](const SnapshotFile* file) {
    const std::string_view stem = without_last_part(base_name(file->path), '.');
    if (names.find(hash64(stem == "__init__" ? base_name(folder_of(file->path)) : stem)) == kNone)
      return false;
    taken.push_back(file);
    return true;
  });
  return taken;
}

}  // namespace

std::string_view registry_key(const Definition& definition, const Use& use) {
  if (use.kind == UseKind::kString && use.has(Use::kHead) && use.has(Use::kFirst) &&
      use.has(Use::kArgument))
    return definition.text(use);
  if (use.kind != UseKind::kOption) return "";
  const auto [option, value] = cut(definition.text(use), '=');
  return option == "name" ? value : "";
}

Program::Program(Workspace& workspace, std::vector<EditedFile> edited, Versions versions)
    : layout_(workspace), edited_(std::move(edited)) {
  add_files(workspace);
  add_old_files(workspace, versions);
  describe_modules(workspace.pytest());
  std::size_t defs = 0;
  for (Unit& unit : units_) {
    unit.first_definition = defs;
    defs += unit.facts.defs().size();
  }
  definitions_.reserve(defs);
  symbols_.reserve(defs + modules_.size());
  scoped_.reserve(modules_.size());
  for (const Module& module : modules_)
    scoped_.emplace_back(module.has_file() ? units_[module.first_unit].facts.defs().size() : 0);
  name_ids_ = IdMap(defs / 8);
  for (const Unit& unit : units_) add_symbols(unit);
  bind_submodules();
  list_members();
}

void Program::add_files(Workspace& workspace) {
  std::vector<const SnapshotFile*> files;
  std::vector<const SnapshotFile*> outside;
  for (const SnapshotFile& file : workspace.snapshot().files()) {
    if (is_python(file.path))
      (is_analysed(workspace, file.path) ? files : outside).push_back(&file);
  }
  while (!files.empty()) {
    const std::vector<Facts> facts = load_facts(workspace, files);
    for (std::size_t i = 0; i < files.size(); ++i) {
      const ModuleId id = add_module(files[i]->path, /*is_folder=*/false);
      modules_[id].exists = true;
      modules_[id].first_unit = units_.size();
      units_.push_back({facts[i], id});
    }
    files = take_imported(facts, outside);
  }
}

void Program::add_old_files(Workspace& workspace, Versions versions) {
  std::vector<std::string> wanted;
  std::vector<ModuleId> owners;
  for (const EditedFile& file : edited_) {
    if (!is_analysed(workspace, file.path) || (file.old.empty() && find_module(file.path) == kNone))
      continue;
    const ModuleId id = add_module(file.path, /*is_folder=*/false);
    modules_[id].is_edited = true;
    if (file.old.empty()) continue;
    wanted.push_back(file.old);
    owners.push_back(id);
  }
  const auto old = load_old_facts(workspace, wanted);
  for (std::size_t i = 0; i < old.size(); ++i) {
    if (!old[i]) continue;
    Module& module = modules_[owners[i]];
    module.is_merged =
        versions == Versions::kMerged && module.exists && merge(units_[module.first_unit], *old[i]);
    module.is_edited = !module.is_merged;
    if (module.is_edited) units_.push_back({.facts = *old[i], .module = owners[i], .is_old = true});
  }
}

bool Program::merge(Unit& unit, const Facts& old) {
  if (unit.facts.outline() != old.outline() || old.is_opaque()) return false;
  if (auto merged = merge_inner_uses(unit.facts, old))
    unit.facts = Facts(merged_facts_.emplace_back(std::move(*merged)));
  return true;
}

void Program::describe_modules(const PytestConfig& pytest) {
  std::ranges::stable_sort(units_, {}, &Unit::module);
  for (std::size_t i = 0; i < units_.size(); ++i) {
    Module& module = modules_[units_[i].module];
    if (module.end_unit == 0) module.first_unit = i;
    module.end_unit = i + 1;
    module.is_opaque |= units_[i].facts.is_opaque();
    module.is_test_file = module.exists && is_test_file(pytest, module.path);
    module.is_test_code = pytest.is_test_file_name(module.path) || is_conftest(module.path) ||
                          !test_folder_of(module.path).empty();
  }
}

// A folder and its __init__.py are one module.
ModuleId Program::add_module(std::string_view path, bool is_folder) {
  return paths_.find_or(hash64(path), [&] {
    if (!is_folder && base_name(path) == "__init__.py") {
      const ModuleId id = add_module(folder_of(path), /*is_folder=*/true);
      modules_[id].path = path;
      return id;
    }
    const ModuleId parent = path.empty() ? kNone : add_module(folder_of(path), /*is_folder=*/true);
    modules_.push_back({.path = path,
                        .folder = is_folder ? path : folder_of(path),
                        .parent = parent,
                        .is_package = is_folder});
    return static_cast<ModuleId>(modules_.size() - 1);
  });
}

NameId Program::add_name(std::string_view name) {
  const auto [id, is_new] = name_ids_.insert(hash64(name), names_.size());
  if (is_new) {
    names_.push_back(name);
    name_ends_.push_back(name.empty() ? std::pair('\0', '\0')
                                      : std::pair(name.front(), name.back()));
    first_named_.push_back(kNone);
  }
  return id;
}

SymbolId Program::add_symbol(ModuleId module, SymbolId parent, std::string_view name,
                             bool is_bound) {
  const NameId name_id = add_name(name);
  const std::uint64_t key =
      parent != kNone ? key_of(Scope::kClass, parent, name_id)
                      : key_of(is_bound ? Scope::kModule : Scope::kUnbound, module, name_id);
  const auto [id, is_new] = scoped_[module].insert(key, symbols_.size());
  if (is_new) {
    symbols_.push_back({.name = name_id, .module = module, .parent = parent});
    if (parent == kNone && is_bound)
      symbols_[id].next_named = std::exchange(first_named_[name_id], id);
  }
  return id;
}

void Program::add_symbols(const Unit& unit) {
  for (const Def& def : unit.facts.defs()) {
    const SymbolId parent =
        def.parent == kNone ? kNone : definitions_[unit.first_definition + def.parent].symbol;
    const SymbolId id =
        add_symbol(unit.module, parent, unit.facts.name(def), def.kind != DefKind::kDoctest);
    symbols_[id].kinds |= 1U << static_cast<int>(def.kind);
    symbols_[id].exists |= !unit.is_old;
    if (def.kind == DefKind::kModule) modules_[unit.module].self = id;
    definitions_.push_back({&def, &unit, id});
    if (!def.has(Def::kEvaluates) ||
        (def.kind != DefKind::kFunction && def.kind != DefKind::kClass) ||
        modules_[unit.module].is_test_file)
      continue;
    for (const Use& use : unit.facts.outline_uses(def)) {
      const std::string_view key = registry_key(definitions_.back(), use);
      if (!key.empty()) add_name(key);
    }
  }
}

void Program::bind_submodules() {
  for (ModuleId id = 0; id < modules_.size(); ++id) {
    if (modules_[id].parent == kNone) continue;
    const Module& parent = modules_[modules_[id].parent];
    // pytest puts a test's own folder on the path, unless that is a package.
    modules_[id].is_in_package =
        parent.has_file() || (parent.is_in_package && !modules_[id].is_test_code &&
                              !layout_.is_import_root(parent.folder));
    const SymbolId binding =
        add_symbol(modules_[id].parent, kNone, import_name(modules_[id]), /*is_bound=*/true);
    modules_[id].twin = std::exchange(symbols_[binding].submodule, id);
    const auto [first, is_new] = module_names_.insert(hash64(import_name(modules_[id])), id);
    if (!is_new) modules_[id].next_named = std::exchange(modules_[first].next_named, id);
  }
}

// Backwards, so that each list ends up in the order of the source, new definitions first.
void Program::list_members() {
  for (std::size_t i = definitions_.size(); i-- > 0;) {
    definitions_[i].next = std::exchange(symbols_[definitions_[i].symbol].first_definition, i);
  }
  for (std::size_t id = symbols_.size(); id-- > 0;) {
    Symbol& symbol = symbols_[id];
    SymbolId& first = symbol.parent != kNone ? symbols_[symbol.parent].first_member
                                             : modules_[symbol.module].first_member;
    symbol.next_member = std::exchange(first, id);
  }
}

SymbolId Program::find_global(ModuleId module, NameId name) const {
  return name == kNone ? kNone : scoped_[module].find(key_of(Scope::kModule, module, name));
}

SymbolId Program::find_member(SymbolId owner, NameId name) const {
  return name == kNone ? kNone
                       : scoped_[symbols_[owner].module].find(key_of(Scope::kClass, owner, name));
}

SymbolId Program::find_qualified(ModuleId module, std::string_view qualname) const {
  // A star is named after a dotted module.
  if (qualname.starts_with('<')) return find_global(module, find_name(qualname));
  auto part = cut(qualname, '.');
  SymbolId id = find_global(module, find_name(part.first));
  while (id != kNone && !part.second.empty()) {
    part = cut(part.second, '.');
    id = find_member(id, find_name(part.first));
  }
  return id;
}

SymbolId Program::find_doctest(ModuleId module, std::string_view qualname) const {
  const NameId name = find_name(qualname);
  return name == kNone ? kNone : scoped_[module].find(key_of(Scope::kUnbound, module, name));
}

SymbolId Program::guard_of(const Definition& definition) const {
  const std::uint32_t guard = definition.def->guard;
  return guard == kNone ? kNone : definitions_[definition.unit->first_definition + guard].symbol;
}

std::span<const Definition> Program::definitions_in(ModuleId id) const {
  const Module& module = modules_[id];
  if (!module.has_file()) return {};
  const Unit& last = units_[module.end_unit - 1];
  return {definitions_.data() + units_[module.first_unit].first_definition,
          definitions_.data() + last.first_definition + last.facts.defs().size()};
}

bool Program::has(SymbolId id, std::uint32_t flags) const {
  for (const Definition& definition : definitions(id)) {
    if (definition.def->has(flags)) return true;
  }
  return false;
}

std::uint32_t Program::line(SymbolId id) const {
  const std::uint32_t first = symbols_[id].first_definition;
  return first == kNone ? 1 : definitions_[first].def->line;
}

std::string Program::module_name(ModuleId id) const {
  return layout_.module_name(modules_[id].path);
}

std::string Program::qualname(SymbolId id) const {
  const SymbolId parent = symbols_[id].parent;
  if (symbols_[id].is(DefKind::kDoctest))
    return concat("<doctest>", name(id).empty() ? "" : ".", name(id));
  return parent == kNone ? std::string(name(id)) : concat(qualname(parent), ".", name(id));
}

std::string Program::full_name(SymbolId id) const {
  const std::string own = qualname(id);
  return concat(module_name(symbols_[id].module), own.empty() ? "" : ":", own);
}

}  // namespace gk
