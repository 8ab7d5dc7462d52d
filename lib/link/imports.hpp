// Which modules run which: the import graph.
#pragma once

#include <vector>

#include "link/resolver.hpp"

namespace gk {

struct Import {
  ModuleId module = kNone;
  const Definition* by = nullptr;  // an import statement, or the definition that holds one
  std::uint32_t line = 0;
  bool at_import = false;  // not inside a function, a doctest or `if TYPE_CHECKING`
};

class ImportGraph {
 public:
  ImportGraph(const Program& program, const Resolver& resolver);

  // What the statements of a module name. Its own packages are not among them.
  [[nodiscard]] const std::vector<Import>& statements(ModuleId module) const {
    return statements_[module];
  }
  // What importing a module runs directly: its package, and its imports at the top.
  [[nodiscard]] const std::vector<std::vector<ModuleId>>& runs() const { return runs_; }
  // Whether no other module has a statement that imports it or anything inside it.
  [[nodiscard]] bool is_orphan(ModuleId module) const { return !is_imported_[module]; }

  // By module: whether importing `starts` runs it, given those that have run already.
  [[nodiscard]] std::vector<bool> run_by(std::vector<ModuleId> starts,
                                         const std::vector<bool>* done = nullptr) const;

 private:
  std::vector<std::vector<Import>> statements_;
  std::vector<std::vector<ModuleId>> runs_;
  std::vector<bool> is_imported_;
};

}  // namespace gk
