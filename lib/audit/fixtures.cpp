// The suite resolves what each test asks for. Where it can only say "any fixture", because of a
// computed name or tests that it cannot list, we go by the names that the code spells.
#include "audit/fixtures.hpp"

#include <algorithm>
#include <mutex>

#include "base/text.hpp"
#include "facts/names.hpp"
#include "reach/flow.hpp"

namespace gk {
namespace {

// Whether the name stands whole after a bracket or a comma.
bool may_be_parameter(const std::string& text, std::string_view name) {
  for (auto at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    const std::string_view before = trim(std::string_view(text).substr(0, at));
    const bool is_in_list = before.ends_with('(') || before.ends_with(',');
    if (is_in_list && !is_name_part(text[at + name.size()])) return true;
  }
  return false;
}

class Requests {
 public:
  Requests(const Analysis& analysis, const Liveness& graph)
      : analysis_(analysis), wiring_(analysis.wiring), program_(analysis.program), graph_(graph) {}

  std::vector<SymbolId> unused() {
    for (SymbolId id = 0; id < program_.symbols().size(); ++id) {
      const Symbol& symbol = program_.symbol(id);
      if (analysis_.suite.supports[id] == Support::kFixture && symbol.exists &&
          graph_.is_test_code(symbol.module)) {
        unused_.push_back(id);
      }
    }
    if (unused_.empty()) return {};
    drop_requested();
    if (!unused_.empty()) drop_spelled();
    return std::move(unused_);
  }

 private:
  // A plugin's fixture, which the graph reaches through no symbol, may still ask for any of ours.
  void drop_requested() {
    const NodeId any = wiring_.power(Power::kRequestsAnyFixture);
    std::vector<EdgeId> edges;
    for (EdgeId id = 0; id < wiring_.graph.edges.size(); ++id) {
      const Edge& edge = wiring_.graph.edges[id];
      const auto rule = static_cast<Rule>(edge.label);
      const bool in_code = wiring_.symbol_at(edge.from) || wiring_.module_at(edge.from);
      if ((rule == Rule::kPart || rule == Rule::kFixture) && !(edge.to == any && in_code)) {
        edges.push_back(id);
      }
    }
    std::vector<std::vector<NodeId>> files;
    for (const TestFile& file : analysis_.suite.files) {
      files.emplace_back();
      for (std::uint32_t test = file.first_test; test < file.end_test; ++test) {
        files.back().push_back(analysis_.suite.tests[test].root);
      }
    }
    std::mutex lock;
    Flow(wiring_.graph, edges).spread_groups(files, [&](const Block& block) {
      const std::lock_guard guard(lock);
      std::erase_if(unused_,
                    [&](SymbolId id) { return block.at(Wiring::symbol(id, Level::kUse)).any(); });
    });
  }

  void drop_spelled() {
    std::vector<bool> is_resolved(program_.symbols().size());
    for (const TestCase& test : analysis_.suite.tests) {
      if (test.symbol != kNone) is_resolved[test.symbol] = true;
    }
    for (const Definition& definition : program_.definitions()) {
      if (std::ranges::binary_search(unused_, definition.symbol)) continue;
      add_names(definition, is_resolved[definition.symbol]);
    }
    add_unlisted();
    // A fixture that is kept by its name may ask for others.
    const auto keep = [&](SymbolId id) {
      if (!is_spelled(id)) return false;
      for (const Definition& each : program_.definitions(id))
        add_names(each, /*is_resolved=*/false);
      return true;
    };
    for (bool again = true; again;) again = std::erase_if(unused_, keep) != 0;
  }

  void add_names(const Definition& definition, bool is_resolved) {
    const std::string_view name = program_.name(definition.symbol);
    const bool in_tests = graph_.is_test_code(definition.module());
    // A test that pytest does not collect here, or one that a decorator makes.
    const bool may_request = in_tests && (!is_resolved || definition.unit->is_old) &&
                             (wiring_.workspace.pytest().is_test_function_name(name) ||
                              definition.def->has(Def::kEvaluates));
    for (const Use& use : definition.uses()) {
      if (use.kind == UseKind::kPower || (!in_tests && !use.has(Use::kFixtureName))) continue;
      const std::string_view text = definition.text(use);
      if (use.kind == UseKind::kPattern && use.has(Use::kFixtureName)) patterns_.push_back(text);
      if (use.kind == UseKind::kString || (use.kind == UseKind::kParameter && may_request) ||
          (use.kind == UseKind::kGlobal && definition.unit->facts.is_opaque())) {
        names_.insert(hash64(text), 0);
      }
      // lazy_fixture(cart), fixture_ref(cart)
      if (!use.is_reference() || definition.def->kind == DefKind::kImport) continue;
      for (const Target& target : graph_.wiring.resolver.resolve(definition, use)) {
        if (target.kind == Target::kSymbol) named_.insert(mix(0, target.id), 0);
      }
    }
  }

  // Facts do not hold the parameters of a nested function, which a file may make a test of.
  void add_unlisted() {
    IdMap starts;
    for (const Edge& edge : wiring_.graph.edges) {
      if (static_cast<Rule>(edge.label) == Rule::kTest) starts.insert(mix(0, edge.from), 0);
    }
    for (const TestFile& file : analysis_.suite.files) {
      if (starts.find(mix(0, file.unlisted)) == IdMap::kAbsent) continue;
      const std::string text = wiring_.workspace.read(file.path).value_or("");
      for (const SymbolId id : unused_) {
        const std::string_view name = program_.name(id);
        if (may_be_parameter(text, name)) names_.insert(hash64(name), 0);
      }
    }
  }

  [[nodiscard]] bool is_spelled(SymbolId id) const {
    std::string_view name = program_.name(id);
    for (const Definition& definition : program_.definitions(id)) {
      for (const Use& use : definition.uses()) {
        if (use.kind != UseKind::kOption) continue;
        const auto [option, value] = cut(definition.text(use), '=');
        if (option == "autouse") return true;
        if (option == "name") name = value;
      }
    }
    return named_.find(mix(0, id)) != IdMap::kAbsent ||
           names_.find(hash64(name)) != IdMap::kAbsent ||
           std::ranges::any_of(patterns_,
                               [&](std::string_view glob) { return glob_match(glob, name); });
  }

  const Analysis& analysis_;
  const Wiring& wiring_;
  const Program& program_;
  const Liveness& graph_;
  std::vector<SymbolId> unused_;  // sorted
  IdMap names_;
  IdMap named_;  // symbols
  std::vector<std::string_view> patterns_;
};

}  // namespace

std::vector<SymbolId> unused_fixtures(const Analysis& analysis, const Liveness& graph) {
  return Requests(analysis, graph).unused();
}

}  // namespace gk
