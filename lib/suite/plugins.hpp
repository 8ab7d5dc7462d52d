// Conftests and plugins: the scopes around test files, and their hooks.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "suite/fixtures.hpp"

namespace gk {

class Plugins {
 public:
  Plugins(Wiring& wiring, FileNodes& files, Suite& suite, Fixtures& fixtures,
          const std::vector<EntryPoint>& entry_points);

  struct Folder {
    ScopeId scope = kNone;
    std::vector<ModuleId> loads;             // the plugins, and the conftests down to it
    std::vector<std::string> ignored_globs;  // by collect_ignore, whatever happens at run time
  };
  const Folder& folder(std::string_view path);

  // What pytest looks for in a test module or in a package's __init__.py.
  void wire_module_hooks(ScopeId scope, ModuleId module);

 private:
  void add_plugin(ModuleId module);
  void add_listed_plugins(ModuleId module);
  void wire_hooks(ScopeId scope, ModuleId module);
  void wire_hook(NodeId from, Targets targets);
  void wire_ignore_list(ScopeId scope, ModuleId module, Targets list);
  void wire_configuration(FileNodes& files);
  void add_ignored(ModuleId conftest, Folder& folder) const;

  Wiring& wiring_;
  const Program& program_;
  Suite& suite_;
  Fixtures& fixtures_;
  Folder outermost_;
  std::unordered_map<std::string_view, Folder> folders_;
};

}  // namespace gk
