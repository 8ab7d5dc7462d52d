// The families of rules. Each turns facts into edges, and has one file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/packaging.hpp"
#include "rules/file_nodes.hpp"
#include "rules/wiring.hpp"

namespace gk {

// Where a string, a pattern or a snippet of code stands.
struct Mention {
  Site site;
  std::string_view text;
  std::uint32_t flags = 0;  // Use::Flag
  ModuleId module = kNone;  // for a data file, that of the nearest folder with Python in it
  const Definition* definition = nullptr;  // null in a data file
};

// Importing `module` registers `registrant` in `anchor`, or changes it.
struct Effect {
  ModuleId module = kNone;
  NodeId anchor = kNoNode;
  SymbolId registrant = kNone;
};

// members.cpp: which members of a class a test reaches. First, as it makes the nodes for `self.x`.
void wire_members(Wiring& wiring);
// The node for `self.name` in a class's family, or else for that name on any object.
NodeId member_name(const Wiring& wiring, SymbolId owner, std::string_view name);

// references.cpp: what each definition uses. The first is safe on a lane, the second does the rest.
void wire_names_in_bodies(Wiring& wiring);
void wire_references(Wiring& wiring, FileNodes& files);
// Both, for these functions alone.
void wire_functions(Wiring& wiring, FileNodes& files, std::span<const SymbolId> functions);

// Calling a function runs its body. Learning replaces this rule.
void wire_bodies(Wiring& wiring);

// targets.cpp: to what a name resolved to. `flags` are those of its use.
inline constexpr std::uint32_t kAsType = Use::kWeak | Use::kAnnotation;
void wire_targets(Wiring& wiring, Site from, Targets targets, std::uint32_t flags, Rule rule);

// outside_calls.cpp: outside code may use any member of an object that it is given.
void wire_passed(Wiring& wiring, Site from, ModuleId module, std::string_view text);

// strings.cpp: the names, modules, commands and files that strings spell.
void wire_string(Wiring& wiring, FileNodes& files, const Mention& mention);
void wire_pattern(Wiring& wiring, FileNodes& files, const Mention& mention);

// entry_points.cpp: gives a meaning to the names of commands and plugins. Before any string.
std::vector<EntryPoint> wire_entry_points(Wiring& wiring);

// paths.cpp: the files that a string or a glob names.
void wire_path(Wiring& wiring, FileNodes& files, const Mention& mention);
void wire_glob(Wiring& wiring, FileNodes& files, const Mention& mention);
// Code that uses __file__ may read what lies beside it.
void wire_own_folder(Wiring& wiring, FileNodes& files, Site from, ModuleId module);

// links.cpp: what the setting [tool.gerenuk.links] declares.
void wire_links(Wiring& wiring, FileNodes& files);

// data.cpp: what the data files that are read name in turn.
void wire_data_files(Wiring& wiring, FileNodes& files);

// registries.cpp: what importing a module leaves behind.
std::vector<Effect> wire_registries(Wiring& wiring);

// modules.cpp: what importing a module does.
void wire_imports(Wiring& wiring);
// Last: the modules that the edges from `first_edge` on use as objects.
void wire_module_objects(Wiring& wiring, std::size_t first_edge);

// The modules or symbol that a user's "pkg.mod", "pkg.mod:Class.name" or path means.
std::vector<ModuleId> modules_called(const Wiring& wiring, std::string_view name);

}  // namespace gk
