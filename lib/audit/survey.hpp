// How alive each symbol of one program is, and the findings that follow.
#pragma once

#include <functional>
#include <vector>

#include "audit/finding.hpp"
#include "audit/liveness.hpp"
#include "audit/silence.hpp"
#include "impact/analysis.hpp"

namespace gk {

struct AuditOptions {
  bool with_private = false;
  bool with_public = false;  // being exported or documented is no use
};

class Survey {
 public:
  // The uses in the earlier versions of the stream's files count too.
  Survey(Workspace& workspace, const Stream& stream, AuditOptions options);

  [[nodiscard]] const Analysis& analysis() const { return analysis_; }
  [[nodiscard]] bool is_audited(SymbolId id) const;
  [[nodiscard]] Life life(SymbolId id) const;
  // Among the symbols that `is_wanted` takes, by file and line.
  std::vector<record::Finding> findings(const std::function<bool(SymbolId)>& is_wanted);

 private:
  void wire();
  void keep_what_is_marked();
  void consult(ReferenceSource& source, const std::function<bool(SymbolId)>& is_wanted);
  [[nodiscard]] bool is_definition(SymbolId id) const;
  [[nodiscard]] std::vector<SymbolId> suspects(
      const std::function<bool(SymbolId)>& is_wanted) const;
  [[nodiscard]] std::optional<record::Finding> judge(SymbolId id,
                                                     std::vector<Reference> references) const;
  [[nodiscard]] bool is_in_tests(const Reference& reference) const;

  AuditOptions options_;
  Analysis analysis_;
  const Program& program_;
  Liveness graph_;
  Silence silence_;
  std::vector<SymbolId> unused_fixtures_;
};

}  // namespace gk
