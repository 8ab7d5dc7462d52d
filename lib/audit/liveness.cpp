#include "audit/liveness.hpp"

#include <algorithm>
#include <array>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "change/file_kinds.hpp"
#include "reach/flow.hpp"
#include "rules/name_pattern.hpp"
#include "sources/facts_cache.hpp"

namespace gk {
namespace {

// `testpaths` may name the code as well. A folder of tests imports, and is not imported.
bool holds_only_tests(const Wiring& wiring, std::string_view folder) {
  const Program& program = wiring.program;
  bool imports_outside = false;
  for (ModuleId id = 0; id < program.modules().size(); ++id) {
    const bool is_inside = is_within(program.module(id).path, folder);
    for (const Import& import : wiring.imports.statements(id)) {
      if (is_inside == is_within(program.module(import.module).path, folder)) continue;
      if (!is_inside) return false;
      imports_outside = true;
    }
  }
  return imports_outside;
}

bool is_computed(const Use& use) {
  return use.kind == UseKind::kAttribute || use.kind == UseKind::kPattern ||
         use.kind == UseKind::kPower || (use.is_reference() && use.has(Use::kCalled));
}

}  // namespace

Liveness::Liveness(Wiring& selection) : wiring(selection), program(selection.program) {
  graph_.add_nodes(program.symbols().size() * static_cast<std::size_t>(Facet::kCount));
  modules_ = graph_.add_nodes(program.modules().size() * static_cast<std::size_t>(Part::kCount));
  names_ = graph_.add_nodes(2 * program.names().size());
  roots_ = graph_.add_nodes(2);
  graph_.edges.reserve(wiring.graph.edges.size());

  const Workspace& workspace = wiring.workspace;
  for (const std::string& folder : workspace.pytest().starts) {
    if (!is_within(workspace.root(), folder) && holds_only_tests(wiring, folder)) {
      test_folders_.push_back(folder);
    }
  }
  for (const Module& each : program.modules()) is_test_code_.push_back(is_test_path(each.path));
  read_lists();
  for (NameId name = 0; name < program.names().size(); ++name) {
    sole_globals_.push_back(find_sole_global(name));
  }
}

SymbolId Liveness::find_sole_global(NameId name) const {
  SymbolId found = kNone;
  for (const SymbolId id : program.globals_named(name)) {
    const Symbol& global = program.symbol(id);
    const bool is_code = global.is(DefKind::kFunction) || global.is(DefKind::kClass);
    if (is_code && !is_test_code(global.module) && std::exchange(found, id) != kNone) return kNone;
  }
  return found;
}

// The folders above the root say nothing about the project in it. `testpaths` may name the manual,
// for its doctests.
bool Liveness::is_test_path(std::string_view path) const {
  if (wiring.workspace.pytest().is_test_file_name(path) || is_conftest(path) ||
      base_name(path) == "tests.py") {
    return true;
  }
  const std::string own = path_within(wiring.workspace.root(), path).value_or(std::string(path));
  const auto holds = [&](std::string_view folder) { return is_within(path, folder); };
  return !test_folder_of(own).empty() ||
         (is_python(path) && std::ranges::any_of(test_folders_, holds));
}

void Liveness::read_lists() {
  has_list_.resize(program.modules().size());
  const NameId name = program.find_name("__all__");
  if (name == kNone) return;
  for (const SymbolId list : program.globals_named(name)) {
    const ModuleId owner = program.symbol(list).module;
    has_list_[owner] = program.symbol(list).is_only(DefKind::kVariable);
    for (const Definition& definition : program.definitions(list)) {
      for (const Use& use : definition.uses()) {
        if (is_computed(use)) has_list_[owner] = false;
        if (use.kind == UseKind::kString) listed_.insert(hash64(definition.text(use), owner), 0);
      }
    }
  }
}

std::optional<bool> Liveness::is_listed(SymbolId id) const {
  if (id == kNone) return std::nullopt;  // the `self` of a package with no __init__.py
  const ModuleId owner = program.symbol(id).module;
  if (listed_.find(hash64(program.name(id), owner)) != IdMap::kAbsent) return true;
  return has_list_[owner] ? std::optional(false) : std::nullopt;
}

NodeId Liveness::add_member_name(SymbolId owner, NameId name) {
  return member_names_.find_or(mix(mix(0, wiring.hierarchy.family(owner)), name), [&] {
    const NodeId node = graph_.add_nodes(1);
    gate({attribute(name)}, family(owner, Facet::kAtLarge), node);
    edge({family(owner, Facet::kReflected)}, node);
    return node;
  });
}

NodeId Liveness::member_name(SymbolId owner, std::string_view name) const {
  return member_names_.find(mix(mix(0, wiring.hierarchy.family(owner)), program.find_name(name)));
}

NodeId Liveness::add_file(std::string_view path) {
  files_.emplace_back(graph_.add_nodes(1), path);
  edge({root(is_test_path(path) ? Life::kTests : Life::kProduction)}, files_.back().first);
  return files_.back().first;
}

void Liveness::gate(Site from, NodeId also, NodeId to, Rule rule) {
  if (to != kNoNode)
    graph_.add_edge(from.node, also, to, from.line, static_cast<std::uint8_t>(rule));
}

void Liveness::to_attributes(Site from, std::string_view dotted, Rule rule) {
  for (auto part = cut(dotted, '.'); !part.first.empty(); part = cut(part.second, '.')) {
    const NameId name = program.find_name(part.first);
    if (name != kNone) edge(from, attribute(name), rule);
  }
}

void Liveness::to_fitting_attributes(Site from, std::string_view pattern) {
  const auto [entry, is_new] = fitting_.try_emplace(hash64(pattern));
  std::vector<NameId>& names = entry->second;
  if (is_new) for_each_name_fitting(program, pattern, [&](NameId name) { names.push_back(name); });
  for (const NameId name : names) edge(from, attribute(name), Rule::kReflection);
}

void Liveness::hand_over(Site from, SymbolId id, Rule rule) {
  edge(from, symbol(id), rule);
  if (is_class(id)) edge(from, symbol(id, Facet::kOpen), rule);
}

void Liveness::keep(SymbolId id, Life life) {
  if (is_class(id)) edge({root(life)}, family(id, Facet::kAtLarge));
  for (; id != kNone; id = program.symbol(id).parent) edge({root(life)}, symbol(id));
}

void Liveness::settle() {
  const Flow flow(graph_);
  in_production_ = flow.reached_together(std::array{root(Life::kProduction)});
  in_use_ = flow.reached_together(std::array{root(Life::kProduction), root(Life::kTests)});
}

Life Liveness::life(SymbolId id) const {
  if (in_production_[symbol(id)]) return Life::kProduction;
  return in_use_[symbol(id)] ? Life::kTests : Life::kDead;
}

std::optional<Reference> Liveness::reference_of(const Edge& edge) const {
  const auto rule = static_cast<Rule>(edge.label);
  if (rule == Rule::kPart) return std::nullopt;
  if (edge.from >= names_) {
    const auto file = std::ranges::lower_bound(files_, edge.from, {},
                                               [](const auto& entry) { return entry.first; });
    return Reference{file->second, 0, nullptr, rule};
  }
  if (edge.from >= modules_) {
    const ModuleId id = (edge.from - modules_) / static_cast<NodeId>(Part::kCount);
    return Reference{program.module(id).path, edge.line, owner_at(program, id, edge.line), rule};
  }
  const Definition& owner = *program.definitions(edge.from / static_cast<NodeId>(Facet::kCount));
  return Reference{program.module(owner.module()).path, edge.line, &owner, rule};
}

// Backwards through the nodes that stand for names, as far as the code that spells them.
std::vector<Referrers> Liveness::referrers(std::span<const SymbolId> symbols) {
  std::vector<Referrers> answers(symbols.size());
  if (symbols.empty()) return answers;
  const Grouped<const Edge*> into(graph_.nodes, [&](const auto& put) {
    for (const Edge& edge : graph_.edges) put(edge.to, &edge);
  });
  const auto is_code = [&](NodeId node) {
    return node < modules_ && node % static_cast<NodeId>(Facet::kCount) == 0;
  };
  std::vector<SymbolId> seen_for(graph_.nodes, kNone);
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    std::vector<NodeId> queue{symbol(symbols[i])};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const Edge* edge : into[queue[next]]) {
        if (edge->is_gate() && !is_code(edge->also) && !in_use_[edge->also]) continue;
        if (const auto reference = reference_of(*edge)) {
          const Definition* owner = reference->owner;
          if (owner == nullptr || !is_inside(program, owner->symbol, symbols[i])) {
            answers[i].listed.push_back(*reference);
          }
        } else if (!is_code(edge->from) &&
                   std::exchange(seen_for[edge->from], symbols[i]) != symbols[i]) {
          queue.push_back(edge->from);
        }
      }
    }
  }
  return answers;
}

}  // namespace gk
