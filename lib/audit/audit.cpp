#include "audit/audit.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "config/pytest_root.hpp"
#include "impact/seeds.hpp"
#include "sources/facts_cache.hpp"

namespace gk {
namespace {

std::string existing(const std::string& path) {
  if (const auto found = real_path(path)) return *found;
  throw Error(concat("there is no file or folder '", path, "'"));
}

Audit run(Survey& survey, const std::function<bool(ModuleId)>& has_module,
          const std::function<bool(SymbolId)>& has_symbol) {
  const Analysis& analysis = survey.analysis();
  const Program& program = analysis.program;
  Audit audit;
  std::vector<bool> is_taken(program.modules().size());
  for (ModuleId id = 0; id < is_taken.size(); ++id) {
    is_taken[id] = program.module(id).exists && has_module(id);
    if (!is_taken[id]) continue;
    const Facts& facts = program.definitions_in(id).front().unit->facts;
    if (!facts.is_opaque()) {
      ++audit.files;
      continue;
    }
    audit.unaudited.push_back(
        {analysis.record_path(id), facts.problem_line(), std::string(facts.problem())});
  }
  const auto is_here = [&](SymbolId id) { return is_taken[program.symbol(id).module]; };
  for (SymbolId id = 0; id < program.symbols().size(); ++id) {
    audit.symbols += is_here(id) && survey.is_audited(id) ? 1 : 0;
  }
  audit.findings = survey.findings([&](SymbolId id) { return is_here(id) && has_symbol(id); });
  return audit;
}

// Relative to the top.
std::string audited_path(const Workspace& workspace, const Program& program,
                         const std::string& given) {
  const auto path = path_within(workspace.top(), existing(given));
  if (!path) {
    throw Error(concat("'", given, "' is outside the project in ", workspace.top()),
                "audit one project at a time");
  }
  const ModuleId id = program.find_module(*path);
  if (id == kNone) {
    if (!is_python(*path) && !is_folder(given))
      throw Error(concat("'", given, "' is not a Python file"));
    throw Error(concat("'", given, "' holds no Python that is analysed"),
                "files that git ignores, or that lie outside source-dirs, are left out");
  }
  if (is_python(*path) && program.module(id).is_opaque) {
    const Facts& facts = program.definitions_in(id).front().unit->facts;
    throw Error(concat(given, ":", std::to_string(facts.problem_line()), ": ", facts.problem()),
                "a file that does not parse cannot be audited");
  }
  return *path;
}

bool is_added(const Program& program, SymbolId id) {
  for (const Definition& definition : program.definitions(id)) {
    if (definition.unit->is_old) return false;
  }
  return program.module(program.symbol(id).module).is_edited;
}

// Those of bare `change` records, which name no earlier version.
std::vector<SymbolId> asked_symbols(const Analysis& analysis, const Stream& stream) {
  std::vector<SymbolId> asked;
  if (stream.has<record::File>()) return asked;
  for (const record::Change& change : stream.all<record::Change>()) {
    const std::vector<SymbolId> found = symbols_called(analysis, change.symbol, change.file);
    if (found.empty() && change.status != "deleted") {
      throw Error(concat("the project has no symbol '", change.symbol, "'"),
                  "write module.path:Qualified.name, or a module's path alone");
    }
    asked.insert(asked.end(), found.begin(), found.end());
  }
  return asked;
}

}  // namespace

std::string project_folder(const std::vector<std::string>& paths) {
  std::vector<std::string> real;
  for (const std::string& path : paths) real.push_back(existing(path));
  const std::string here = current_folder();
  const PytestRoot root = find_pytest_root(here, real);
  if (real.empty() || path_within(here, real[0]) || path_within(real[0], here) ||
      !root.file.empty() || is_file(root.folder + "/setup.py")) {
    return root.folder;
  }
  // Elsewhere, and with no configuration: the folder that its package is imported from.
  std::string folder = is_folder(real[0]) ? real[0] : parent_folder(real[0]);
  while (is_file(folder + "/__init__.py")) folder = parent_folder(folder);
  return folder;
}

Audit audit_paths(Workspace& workspace, const std::vector<std::string>& paths,
                  AuditOptions options) {
  Survey survey(workspace, Stream(), options);
  const Program& program = survey.analysis().program;
  std::vector<std::string> scope;
  for (const std::string& path : paths) scope.push_back(audited_path(workspace, program, path));
  if (paths.empty()) scope.push_back(workspace.root());
  const auto has_module = [&](ModuleId id) {
    return std::ranges::any_of(
        scope, [&](const std::string& path) { return is_within(program.module(id).path, path); });
  };
  return run(survey, has_module, [](SymbolId) { return true; });
}

Audit audit_change(Workspace& workspace, const Stream& stream, AuditOptions options) {
  if (stream.begin().mode == "all") return audit_paths(workspace, {}, options);
  for (const record::Verdict& verdict : stream.all<record::Verdict>()) {
    // After any other verdict the files are still listed.
    if (verdict.reason == "parse_errors" || !stream.has<record::File>()) {
      throw Error(concat("cannot tell what changed: ",
                         verdict.detail.empty() ? verdict.reason : verdict.detail),
                  verdict.hint);
    }
  }
  Survey now(workspace, Stream(), options);
  // With the uses of both versions, whatever is more alive has lost a use to the change.
  const Survey both(workspace, stream, options);
  const Program& program = now.analysis().program;
  const Program& merged = both.analysis().program;

  const std::vector<SymbolId> asked = asked_symbols(now.analysis(), stream);
  const auto has_symbol = [&](SymbolId id) {
    const Module& module = program.module(program.symbol(id).module);
    const SymbolId twin =
        merged.find_qualified(merged.find_module(module.path), program.qualname(id));
    const auto holds = [&](SymbolId outer) {
      return outer == module.self || is_inside(program, id, outer);
    };
    return std::ranges::any_of(asked, holds) || is_added(merged, twin) ||
           both.life(twin) > now.life(id);
  };
  const auto has_module = [](ModuleId) { return true; };
  return run(now, has_module, has_symbol);
}

}  // namespace gk
