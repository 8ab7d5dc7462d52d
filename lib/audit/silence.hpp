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
  std::string_view lines(ModuleId module, std::uint32_t first, std::uint32_t last);

  const Workspace& workspace_;
  const Program& program_;
  std::unordered_map<ModuleId, std::string> texts_;
};

}  // namespace gk
