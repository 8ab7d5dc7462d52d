#include "link/imports.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"

namespace gk {

ImportGraph::ImportGraph(const Program& program, const Resolver& resolver)
    : statements_(program.modules().size()),
      runs_(program.modules().size()),
      is_imported_(program.modules().size()) {
  parallel_for(statements_.size(), 256, [&](std::size_t id) {
    if (program.module(id).parent != kNone) runs_[id].push_back(program.module(id).parent);
    for (const Definition& definition : program.definitions_in(id)) {
      for (const Use& use : definition.outline_uses()) {
        if (use.kind != UseKind::kLoad) continue;
        // Source code in a string is run by whoever uses the string.
        const bool at_import =
            use.has(Use::kHead) && !use.has(Use::kInString) && definition.runs_at_import();
        for (const ModuleId module : resolver.loaded_by(id, definition.text(use))) {
          statements_[id].push_back({module, &definition, use.line, at_import});
          if (at_import) runs_[id].push_back(module);
        }
      }
    }
    sort_distinct(runs_[id]);
  });
  for (ModuleId id = 0; id < statements_.size(); ++id) {
    for (const Import& import : statements_[id]) {
      for (ModuleId at = import.module; at != kNone && at != id; at = program.module(at).parent) {
        is_imported_[at] = true;
      }
    }
  }
}

std::vector<bool> ImportGraph::run_by(std::vector<ModuleId> starts,
                                      const std::vector<bool>* done) const {
  std::vector<bool> seen(runs_.size());
  while (!starts.empty()) {
    const ModuleId module = starts.back();
    starts.pop_back();
    if (seen[module] || (done != nullptr && (*done)[module])) continue;
    seen[module] = true;
    starts.insert(starts.end(), runs_[module].begin(), runs_[module].end());
  }
  return seen;
}

}  // namespace gk
