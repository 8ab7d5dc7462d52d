// References from the type checker ty, through tyf (ty-find).
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "base/error.hpp"
#include "tyf/references.hpp"

namespace gk {

// tyf gave no complete answer. `reason` is the code of the verdict that follows from that.
struct TyfFailure : Error {
  TyfFailure(const char* code, const std::string& cause, std::string hint)
      : Error(cause, std::move(hint)), reason(code) {}

  const char* reason;
};

// In GERENUK_TYF, on PATH or in .venv. Throws TyfFailure if the first names no executable.
std::optional<std::string> find_tyf(const Workspace& workspace);

class Tyf : public ReferenceSource {
 public:
  // Starts the clock of `budget-ms`. tyf itself is not needed before the first question.
  Tyf(const Workspace& workspace, const Program& program);

  // Throws TyfFailure.
  std::vector<Referrers> referrers(std::span<const SymbolId> symbols) override;

 private:
  void start();
  std::string run(std::vector<std::string> arguments, std::string input = "");
  [[nodiscard]] std::string position_of(SymbolId id) const;

  const Workspace& workspace_;
  const Program& program_;
  std::string root_;
  std::string executable_;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace gk
