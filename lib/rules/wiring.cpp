#include "rules/wiring.hpp"

#include "base/text.hpp"

namespace gk {

Wiring::Wiring(Workspace& space, const Program& linked)
    : workspace(space),
      program(linked),
      resolver(linked),
      imports(linked, resolver),
      hierarchy(linked, resolver),
      extras_(linked.symbols().size() / 2) {
  graph.add_nodes(program.symbols().size() * static_cast<std::size_t>(Level::kCount));
  modules_ = graph.add_nodes(program.modules().size() * static_cast<std::size_t>(Aspect::kCount));
  names_ = graph.add_nodes(program.names().size());
  mentions_ = graph.add_nodes(program.names().size());
  powers_ = graph.add_nodes(static_cast<std::size_t>(Power::kCount));
  every_test_ = graph.add_nodes(2);
  // Address space only: growing by copying would double the peak.
  constexpr std::size_t kEdgesPerDefinition = 24;
  graph.edges.reserve(program.definitions().size() * kEdgesPerDefinition);
}

NodeId Wiring::by_name(SymbolId id) const {
  const Symbol& own = program.symbol(id);
  const bool is_method =
      own.parent != kNone && own.is(DefKind::kFunction) && !own.is(DefKind::kVariable);
  return symbol(id, is_method ? Level::kUse : Level::kFull);
}

NodeId Wiring::extra(std::uint64_t key) {
  return extras_.find_or(key, [&] { return graph.add_nodes(1); });
}

void Wiring::edges_to_names(Site from, std::string_view dotted, Rule rule) {
  for (auto part = cut(dotted, '.'); !part.first.empty(); part = cut(part.second, '.')) {
    const NameId id = program.find_name(part.first);
    if (id != kNone) edge(from, name(id), rule);
    // _Vault__digest
    const auto mangled =
        part.first.starts_with('_') ? part.first.find("__", 2) : std::string_view::npos;
    if (mangled < part.first.size() - 2) edges_to_names(from, part.first.substr(mangled), rule);
  }
}

}  // namespace gk
