#include "explain/chain.hpp"

#include "impact/steps.hpp"

namespace gk {
namespace {

void append(std::vector<Step>& steps, Place place, Rule rule, std::uint32_t from_line) {
  const bool has_site = from_line != 0 && !steps.empty();
  steps.push_back({std::move(place.name), std::move(place.file), place.line,
                   std::string(code_of(rule)), std::string(phrase_of(rule)),
                   has_site ? steps.back().file : "", has_site ? from_line : 0});
}

}  // namespace

std::vector<Step> chain_of(const Analysis& analysis, const Affected& affected, const Route& route,
                           SymbolId test) {
  std::vector<Step> steps;
  const NodeId own = test == kNone ? kNoNode : Wiring::symbol(test, Level::kShape);
  if (own != kNoNode) append(steps, place_of(analysis, own), Rule::kTest, 0);
  const record::Change& change = route.seed->change;
  const Place changed{change.symbol, change.file, change.line};
  bool is_at_module = false;
  for (const Hop& hop : hops_of(analysis, affected.path_of(route))) {
    const bool is_last = hop.node == kNoNode;
    if (!is_last && hop.node == own && steps.size() == 1) continue;
    append(steps, is_last ? changed : place_of(analysis, hop.node), hop.rule, hop.line);
    is_at_module = !is_last && analysis.wiring.module_at(hop.node).has_value();
  }
  if (steps.empty() || steps.back().symbol != change.symbol) {
    append(steps, changed, is_at_module ? Rule::kAtImport : Rule::kPart, 0);
  }
  return steps;
}

}  // namespace gk
