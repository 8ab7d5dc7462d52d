// [tool.gerenuk.links]: the user says which code reads which files.
#include "base/error.hpp"
#include "base/text.hpp"
#include "rules/rules.hpp"

namespace gk {
namespace {

// The symbols that a reader in [tool.gerenuk.links] stands for.
std::vector<SymbolId> symbols_of_reader(const Wiring& wiring, std::string_view reader) {
  const Program& program = wiring.program;
  const auto [where, qualified] = cut(reader, ':');
  const bool is_node_id = has_substring(reader, "::");
  const std::string qualname = join(split(qualified, is_node_id ? ':' : '.'), ".");
  std::vector<SymbolId> found;
  for (const ModuleId module : modules_called(wiring, where)) {
    if (!qualname.empty()) {
      const SymbolId id = program.find_qualified(module, qualname);
      if (id != kNone) found.push_back(id);
      continue;
    }
    const Module& named = program.module(module);
    for (SymbolId id = 0; id < program.symbols().size(); ++id) {
      const ModuleId home = program.symbol(id).module;
      if (home == module ||
          (named.is_package && is_within(program.module(home).path, named.folder))) {
        found.push_back(id);
      }
    }
  }
  return found;
}

}  // namespace

void wire_links(Wiring& wiring, FileNodes& files) {
  const Program& program = wiring.program;
  for (const FileLink& link : wiring.workspace.settings().links) {
    const NodeId linked = wiring.graph.add_nodes(1);
    for (FileNodes::Id id = 0; id < files.entries().size(); ++id) {
      const FileNodes::Entry& entry = files.entries()[id];
      if (entry.is_folder || !link.covers(entry.path)) continue;
      wiring.edge({linked}, files.use(id, Access::kNamed), Rule::kLink);
      const ModuleId module = program.find_module(entry.path);
      if (module != kNone)
        wiring.edge({linked}, wiring.module(module, Aspect::kWhole), Rule::kLink);
    }
    for (const std::string& reader : link.readers) {
      const std::vector<SymbolId> symbols = symbols_of_reader(wiring, reader);
      for (const SymbolId id : symbols) {
        wiring.edge({Wiring::symbol(id, Level::kShape)}, linked, Rule::kLink);
      }
      if (symbols.empty()) {
        throw Error(
            concat("[tool.gerenuk.links] names '", reader, "', which is not in the project"),
            "write a module, a module:symbol, a test id or the path of a Python file or folder");
      }
    }
  }
}

}  // namespace gk
