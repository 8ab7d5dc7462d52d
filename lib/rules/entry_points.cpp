// The commands and plugins that packaging files declare: their names become words that lead to
// code.
#include "base/text.hpp"
#include "config/packaging.hpp"
#include "rules/rules.hpp"

namespace gk {

std::vector<EntryPoint> wire_entry_points(Wiring& wiring) {
  std::vector<EntryPoint> all;
  if (wiring.program.modules().empty()) return all;
  for (const SnapshotFile& file : wiring.workspace.snapshot().files()) {
    if (!may_have_entry_points(file.path)) continue;
    const std::string content = wiring.workspace.read_checked(file);
    for (EntryPoint& entry : entry_points(file.path, content)) {
      const Site start{wiring.graph.add_nodes(1)};
      wire_targets(wiring, start, wiring.resolver.resolve_text(0, entry.target), Use::kReflected,
                   Rule::kEntryPoint);
      for (const ModuleId id : wiring.resolver.find_modules(0, cut(entry.target, ':').first)) {
        wiring.edge(start, wiring.module(id, Aspect::kLazy), Rule::kEntryPoint);
      }
      const bool is_command = entry.group == "console_scripts";
      wiring.gate({wiring.extra(key_of(Extra::kWord, hash64(entry.name)))},
                  is_command ? wiring.power(Power::kStartsProcess) : kNoNode, start.node,
                  Rule::kPart);
      wiring.edge({wiring.extra(key_of(Extra::kWord, hash64(entry.group)))}, start.node,
                  Rule::kPart);
      all.push_back(std::move(entry));
    }
  }
  return all;
}

}  // namespace gk
