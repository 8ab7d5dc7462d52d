// A file that a test reads may name methods (a template), modules (a configuration) or other files.
#include "base/text.hpp"
#include "rules/rules.hpp"
#include "sources/facts_cache.hpp"

namespace gk {
namespace {

ModuleId nearest_module(const Program& program, std::string_view path) {
  ModuleId id = kNone;
  while (id == kNone && !path.empty()) {
    path = folder_of(path);
    id = program.find_module(path);
  }
  return id;
}

void wire_words(Wiring& wiring, FileNodes& files, FileNodes::Id id, const Facts& facts) {
  const Site from{files.node(id, Access::kRead)};
  const ModuleId module = nearest_module(wiring.program, files.entries()[id].path);
  for (const Use& use : facts.all_uses()) {
    if (use.kind == UseKind::kPower) {
      wiring.edge(from, wiring.exercise(static_cast<Power>(use.text)), Rule::kString);
    } else if (use.kind == UseKind::kString) {
      wire_string(wiring, files, {from, facts.text(use), use.flags, module});
    } else if (use.kind == UseKind::kImported && module != kNone) {
      wire_targets(wiring, from, wiring.resolver.resolve_import(module, facts.text(use)), use.flags,
                   Rule::kName);
    } else if (use.kind == UseKind::kLoad && module != kNone) {
      for (const ModuleId loaded : wiring.resolver.loaded_by(module, facts.text(use))) {
        wiring.edge(from, wiring.module(loaded, Aspect::kLazy), Rule::kImport);
      }
    } else {
      wiring.edges_to_names(from, facts.text(use), Rule::kString);
    }
  }
}

}  // namespace

void wire_data_files(Wiring& wiring, FileNodes& files) {
  for (auto ids = files.take_newly_read(); !ids.empty(); ids = files.take_newly_read()) {
    std::vector<const SnapshotFile*> batch;
    for (const FileNodes::Id id : ids) batch.push_back(files.entries()[id].file);
    const std::vector<Facts> facts = load_facts(wiring.workspace, batch);
    for (std::size_t i = 0; i < ids.size(); ++i) wire_words(wiring, files, ids[i], facts[i]);
  }
}

}  // namespace gk
