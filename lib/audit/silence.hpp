// What the project says is meant to stay: by a comment, a setting, or a marked re-export.
#pragma once

#include <string>
#include <unordered_map>

#include "audit/liveness.hpp"

namespace gk {

class Silence {
 public:
  explicit Silence(const Liveness& graph)
      : workspace_(graph.wiring.workspace), program_(graph.program) {}

  // `# gerenuk: ignore` on its name or decorators, or `audit-ignore`.
  bool covers(SymbolId id);
  // `from a import b as b`, or an import under `# noqa`.
  bool is_reexport(const Definition& import);

 private:
  struct File {
    std::string text;
    bool has_marker = false;  // if not, no symbol's lines need finding
  };

  const File& file(ModuleId module);

  const Workspace& workspace_;
  const Program& program_;
  std::unordered_map<ModuleId, File> files_;
};

}  // namespace gk
