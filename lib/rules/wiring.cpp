#include "rules/wiring.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

// Address space only: growing by copying would double the peak.
constexpr std::size_t kEdgesPerDefinition = 24;

// Finding a module changes nothing in the resolver.
std::shared_ptr<const Wiring::Links> link(const Program& program, Resolver& resolver) {
  const auto links = std::make_shared<Wiring::Links>();
  parallel_for(2, 1, [&](std::size_t part) {
    if (part == 0) links->hierarchy.emplace(program, resolver);
    if (part == 1) links->imports.emplace(program, resolver);
  });
  return links;
}

}  // namespace

Wiring::Wiring(Workspace& space, const Program& linked)
    : workspace(space), program(linked), resolver(linked), links(link(linked, resolver)) {
  graph.add_nodes(program.symbols().size() * static_cast<std::size_t>(Level::kCount));
  modules_ = graph.add_nodes(program.modules().size() * static_cast<std::size_t>(Aspect::kCount));
  names_ = graph.add_nodes(program.names().size());
  mentions_ = graph.add_nodes(program.names().size());
  powers_ = graph.add_nodes(static_cast<std::size_t>(Power::kCount));
  every_test_ = graph.add_nodes(2);
  graph.edges.reserve(program.definitions().size() * kEdgesPerDefinition);
}

Wiring::Wiring(const Wiring& whole)
    : workspace(whole.workspace),
      program(whole.program),
      resolver(whole.program),
      links(whole.links),
      notes(whole.notes),
      modules_(whole.modules_),
      names_(whole.names_),
      mentions_(whole.mentions_),
      powers_(whole.powers_),
      every_test_(whole.every_test_) {
  graph.edges.reserve(program.definitions().size() * kEdgesPerDefinition);
}

std::shared_ptr<Wiring> Wiring::lane() const { return std::shared_ptr<Wiring>(new Wiring(*this)); }

NodeId Wiring::by_name(SymbolId id) const {
  const Symbol& own = program.symbol(id);
  const bool is_method =
      own.parent != kNone && own.is(DefKind::kFunction) && !own.is(DefKind::kVariable);
  return symbol(id, is_method ? Level::kUse : Level::kFull);
}

NodeId Wiring::extra(std::uint64_t key) {
  return notes.extras.find_or(key, [&] { return graph.add_nodes(1); });
}

NodeId Wiring::add_lazy_nodes(std::size_t count) {
  const NodeId first = graph.add_nodes(count);
  notes.is_wired.resize(graph.nodes - modules_);
  return first;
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
