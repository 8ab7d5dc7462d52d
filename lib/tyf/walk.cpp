#include "tyf/walk.hpp"

#include <map>

#include "base/text.hpp"
#include "facts/names.hpp"
#include "tyf/tyf.hpp"

namespace gk {
namespace {

bool renames(const Program& program, const Definition& import) {
  const std::string_view imported = last_part(import.text(import.uses().front()), ':');
  return imported != program.name(import.symbol);
}

class Walk {
 public:
  Walk(Wiring& wiring, ReferenceSource& source)
      : wiring_(wiring), program_(wiring.program), source_(source) {}

  void from(const std::vector<SymbolId>& changed) {
    const Settings& settings = wiring_.workspace.settings();
    for (const SymbolId id : changed) visit(id, id);
    for (std::int64_t depth = 1; !frontier_.empty(); ++depth) {
      if (depth > settings.max_depth) throw past("max_depth", "max-depth", settings.max_depth);
      if (std::cmp_greater(meanings_.size(), settings.max_symbols)) {
        throw past("max_symbols", "max-symbols", settings.max_symbols);
      }
      const std::vector<SymbolId> level = std::exchange(frontier_, {});
      const std::vector<Referrers> answers = source_.referrers(level);
      for (std::size_t i = 0; i < level.size(); ++i) follow(meanings_.at(level[i]), answers[i]);
    }
    draw();
  }

 private:
  static TyfFailure past(const char* reason, std::string_view setting, std::int64_t limit) {
    return {reason,
            concat("the references of the change go past ", setting, " = ", std::to_string(limit)),
            concat("raise ", setting, ", or use --references index")};
  }

  // `meaning` differs from `id` for an import that renames it.
  void visit(SymbolId id, SymbolId meaning) {
    const Symbol& symbol = program_.symbol(id);
    // A dunder is not named where it runs, but its class is.
    if (symbol.parent != kNone && is_dunder(program_.name(id))) {
      return visit(symbol.parent, symbol.parent);
    }
    const bool is_test = program_.module(symbol.module).is_test_file &&
                         wiring_.workspace.pytest().is_test_function_name(program_.name(id));
    if (symbol.exists && symbol.is_bound_by_name() && !is_test &&
        meanings_.emplace(id, meaning).second) {
      frontier_.push_back(id);
    }
  }

  void follow(SymbolId target, const Referrers& referrers) {
    if (referrers.withholds_production || referrers.withholds_tests) {
      throw TyfFailure("tyf_unavailable",
                       concat("tyf withheld references to ", program_.full_name(target)),
                       "use --references index");
    }
    for (const Reference& reference : referrers.listed) {
      const Definition& owner = *reference.owner;
      if (owner.def->kind != DefKind::kImport) {
        lines_.emplace(std::pair(owner.symbol, target), reference.line);
        visit(owner.symbol, owner.symbol);
      } else if (renames(program_, owner)) {
        visit(owner.symbol, target);
      }
    }
  }

  // An edge that is there already knows how much of its target is needed, so it is taken over.
  void draw() {
    auto missing = lines_;
    for (Edge& edge : wiring_.graph.edges) {
      const auto rule = static_cast<Rule>(edge.label);
      if (rule != Rule::kName && rule != Rule::kType) continue;
      const std::pair ends(wiring_.symbol_at(edge.from).value_or(kNone),
                           wiring_.symbol_at(edge.to).value_or(kNone));
      if (!lines_.contains(ends)) continue;
      edge.label = static_cast<std::uint8_t>(Rule::kTypeChecker);
      missing.erase(ends);
    }
    for (const auto& [ends, line] : missing) {
      const Symbol& owner = program_.symbol(ends.first);
      const Level level = owner.is_only(DefKind::kFunction) ? Level::kInner : Level::kUse;
      wiring_.edge({Wiring::symbol(ends.first, level), line}, wiring_.by_name(ends.second),
                   Rule::kTypeChecker);
    }
  }

  Wiring& wiring_;
  const Program& program_;
  ReferenceSource& source_;
  std::vector<SymbolId> frontier_;
  std::map<SymbolId, SymbolId> meanings_;                         // of every symbol visited
  std::map<std::pair<SymbolId, SymbolId>, std::uint32_t> lines_;  // by owner and target
};

}  // namespace

std::optional<record::Verdict> wire_referrers(Wiring& wiring, ReferenceSource& source,
                                              const std::vector<SymbolId>& changed) {
  try {
    Walk(wiring, source).from(changed);
    return std::nullopt;
  } catch (const TyfFailure& failure) {
    return record::Verdict{
        .reason = failure.reason, .detail = failure.what(), .hint = failure.hint()};
  }
}

}  // namespace gk
