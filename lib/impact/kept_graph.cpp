#include "impact/kept_graph.hpp"

#include <algorithm>

#include "impact/analysis.hpp"
#include "sources/facts_cache.hpp"

namespace gk {
namespace {

struct Kept {
  std::span<const std::uint64_t> inner_uses;  // by definition
  std::span<const std::uint8_t> is_inspected;
  std::uint32_t nodes = 0;
  Wiring::Notes notes;
  Suite suite;
  std::vector<Effect> effects;
  std::vector<std::uint8_t> is_named_by_code;
  std::span<const Edge> edges;  // last, being most of the bytes

  GK_MEMBERS(inner_uses, is_inspected, nodes, notes, suite, effects, is_named_by_code, edges)
};

Digest key_of(Workspace& workspace, const Program& program) {
  BinaryWriter key;
  key.item(workspace.root());
  key.item(workspace.settings());
  key.item(workspace.pytest());
  for (const SnapshotFile& file : workspace.snapshot().files()) {
    key.item(file.path);
    key.item(is_python(file.path) ? Digest() : file.content);
  }
  for (const EditedFile& file : program.edited()) {
    if (workspace.snapshot().find(file.path) == nullptr) key.item(file.path);
  }
  for (const Unit& unit : program.units()) {
    const Module& module = program.module(unit.module);
    key.item(module.path);
    key.item(module.is_edited);
    key.item(unit.is_old);
    key.item(unit.facts.outline());
  }
  return digest(key.bytes());
}

// Sorted. Nothing if more than their own edges may rest on what changed in them.
std::optional<std::vector<SymbolId>> changed_functions(const Program& program, const Kept& kept) {
  std::vector<SymbolId> changed;
  for (std::size_t i = 0; i < program.definitions().size(); ++i) {
    const Definition& definition = program.definitions()[i];
    if (definition.def->inner == kept.inner_uses[i]) continue;
    if (kept.is_inspected[i] != 0 || !program.symbol(definition.symbol).is_only(DefKind::kFunction))
      return std::nullopt;
    changed.push_back(definition.symbol);
  }
  sort_distinct(changed);
  return changed;
}

std::span<const Edge> edges_from(std::span<const Edge> sorted, NodeId node) {
  return {std::ranges::lower_bound(sorted, node, {}, &Edge::from),
          std::ranges::upper_bound(sorted, node, {}, &Edge::from)};
}

// Such a node exists, or has its edges, only because something leads to it.
bool is_made_on_demand(const Analysis& analysis, NodeId node) {
  const Wiring& wiring = analysis.wiring;
  if (const auto module = wiring.module_at(node))
    return node >= wiring.module(*module, Aspect::kEscaped);
  return node >= wiring.notes.first_on_demand || analysis.files.entry_at(node).has_value();
}

std::vector<Edge> demands(const Analysis& analysis, std::span<const Edge> edges) {
  std::vector<Edge> found(edges.begin(), edges.end());
  std::erase_if(found, [&](const Edge& edge) { return !is_made_on_demand(analysis, edge.to); });
  return found;
}

// With the kept nodes in place, gives the graph its edges.
bool splice(Analysis& analysis, std::span<const Edge> kept, const std::vector<SymbolId>& changed) {
  Graph& graph = analysis.wiring.graph;
  if (!changed.empty()) {
    wire_functions(analysis.wiring, analysis.files, changed);
    sort_edges(graph);
  }
  const std::vector<Edge> fresh = graph.edges;
  graph.edges.clear();
  const Edge* next = kept.data();
  for (const SymbolId id : changed) {
    const auto before = edges_from(kept, analysis.wiring.body(id));
    const auto after = edges_from(fresh, analysis.wiring.body(id));
    if (!std::ranges::equal(demands(analysis, before), demands(analysis, after),
                            &Edge::is_same_link))
      return false;
    graph.edges.insert(graph.edges.end(), next, before.data());
    graph.edges.insert(graph.edges.end(), after.begin(), after.end());
    next = before.data() + before.size();
  }
  graph.edges.insert(graph.edges.end(), next, kept.data() + kept.size());
  return true;
}

}  // namespace

bool KeptGraph::restore() {
  key_ = key_of(analysis_.workspace, analysis_.program);
  if (restore_by_key()) return true;
  if (!file_) return false;
  // The first graph of a key stays, for when the edit that it did not fit is undone.
  key_ = digest(key_.hex());
  return restore_by_key();
}

bool KeptGraph::restore_by_key() {
  file_ = analysis_.workspace.kept_graph(key_);
  auto kept = file_ ? decode<Kept>(file_->bytes) : std::nullopt;
  const auto changed = kept ? changed_functions(analysis_.program, *kept) : std::nullopt;
  if (!changed) return false;

  Wiring& wiring = analysis_.wiring;
  const auto swap_nodes = [&] {
    std::swap(wiring.graph.nodes, kept->nodes);
    std::swap(wiring.notes, kept->notes);
  };
  swap_nodes();
  if (!splice(analysis_, kept->edges, *changed)) {
    swap_nodes();
    wiring.graph.edges.clear();
    analysis_.files.take_newly_read();
    return false;
  }
  analysis_.suite = std::move(kept->suite);
  analysis_.effects = std::move(kept->effects);
  analysis_.is_named_by_code = std::move(kept->is_named_by_code);
  return true;
}

void KeptGraph::replace() {
  file_.reset();
  if (analysis_.workspace.has_drifted()) return;
  std::vector<std::uint64_t> inner_uses;
  std::vector<std::uint8_t> is_inspected;
  for (const Definition& definition : analysis_.program.definitions()) {
    inner_uses.push_back(definition.def->inner);
    is_inspected.push_back(definition.is_inspected ? 1 : 0);
  }
  const Wiring& wiring = analysis_.wiring;
  const Kept kept{
      inner_uses,      is_inspected,      wiring.graph.nodes,         wiring.notes,
      analysis_.suite, analysis_.effects, analysis_.is_named_by_code, wiring.graph.edges};
  analysis_.workspace.keep_graph(key_, encode(kept));
}

}  // namespace gk
