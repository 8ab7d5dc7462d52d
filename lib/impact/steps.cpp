#include "impact/steps.hpp"

namespace gk {
namespace {

// The same for all the nodes of one symbol, module or file; kNoNode for those between.
NodeId identity(const Analysis& analysis, NodeId node) {
  if (const auto id = analysis.wiring.symbol_at(node)) return Wiring::symbol(*id, Level::kShape);
  if (const auto id = analysis.wiring.module_at(node))
    return analysis.wiring.module(*id, Aspect::kPresence);
  if (const auto id = analysis.files.entry_at(node))
    return analysis.files.node(*id, Access::kMaybe);
  return kNoNode;
}

}  // namespace

std::vector<Hop> hops_of(const Analysis& analysis, const Path& path) {
  std::vector<Hop> hops;
  Hop next;
  NodeId reached = kNoNode;
  const auto arrive = [&](NodeId node) {
    next.node = identity(analysis, node);
    if (next.node == kNoNode) return;
    if (hops.empty() || hops.back().node != next.node) hops.push_back(next);
    next = {};
  };
  for (const EdgeId id : path) {
    const Edge& edge = analysis.wiring.graph.edges[id];
    // A route may go on from the top level of a module that an import runs.
    if (edge.from != reached) {
      next.rule = Rule::kImport;
      arrive(edge.from);
      next = {};
    }
    // A gate says least: the rule before it tells how the name came to be used.
    const auto rule = static_cast<Rule>(edge.label);
    if (rule != Rule::kPart &&
        (rule != Rule::kMember || next.rule == Rule::kAttribute || next.rule == Rule::kPart))
      next.rule = rule;
    if (next.line == 0) next.line = edge.line;
    arrive(reached = edge.to);
  }
  if (next.rule != Rule::kPart) hops.push_back(next);
  return hops;
}

std::string name_of(const Analysis& analysis, NodeId node) {
  if (const auto id = analysis.wiring.symbol_at(node)) return analysis.program.full_name(*id);
  if (const auto id = analysis.wiring.module_at(node)) return analysis.program.module_name(*id);
  return analysis.workspace.to_record_path(
      analysis.files.entries()[*analysis.files.entry_at(node)].path);
}

Place place_of(const Analysis& analysis, NodeId node) {
  std::string name = name_of(analysis, node);
  if (const auto id = analysis.wiring.symbol_at(node)) {
    return {std::move(name), analysis.record_path(analysis.program.symbol(*id).module),
            analysis.program.line(*id)};
  }
  const auto module = analysis.wiring.module_at(node);
  return {name, module ? analysis.record_path(*module) : name, 1};
}

}  // namespace gk
