#include "diagram/hubs.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <tuple>

#include "diagram/import_map.hpp"
#include "reach/flow.hpp"
#include "stream/meter.hpp"

namespace gk {
namespace {

struct Tally {
  std::vector<std::size_t> by_symbol;
  std::vector<std::size_t> by_module;  // the tests that reach any of it
};

std::size_t count(const Bits& bits) {
  std::size_t total = 0;
  for (const std::uint64_t word : bits.words) total += std::popcount(word);
  return total;
}

Tally count_tests(const Analysis& analysis) {
  const Program& program = analysis.program;
  Tally tally{std::vector<std::size_t>(program.symbols().size()),
              std::vector<std::size_t>(program.modules().size())};
  std::vector<NodeId> roots;
  for (const TestCase& test : analysis.suite.tests) roots.push_back(test.root);
  std::mutex mutex;
  Meter meter("following", roots.size(), "test");
  Flow(analysis.wiring.graph).spread(roots, [&](const Block& block) {
    for (std::size_t root = 0; root < block.roots; ++root) meter.tick();
    std::vector<Bits> modules(program.modules().size());
    const std::lock_guard lock(mutex);
    for (std::size_t i = 0; i < block.nodes.size(); ++i) {
      const auto id = analysis.wiring.symbol_at(block.nodes[i]);
      if (!id) continue;
      // The usual change to a function is one to its body.
      const Level level =
          program.symbol(*id).is_only(DefKind::kFunction) ? Level::kInner : Level::kShape;
      if (block.nodes[i] != Wiring::symbol(*id, level)) continue;
      tally.by_symbol[*id] += count(block.bits[i]);
      modules[program.symbol(*id).module] |= block.bits[i];
    }
    for (ModuleId id = 0; id < modules.size(); ++id) tally.by_module[id] += count(modules[id]);
  });
  return tally;
}

double share_of(std::size_t part, std::size_t whole) {
  constexpr double kSteps = 10000;
  return whole == 0 ? 0 : std::round(kSteps * part / whole) / kSteps;
}

bool ranks_before(const record::Hub& left, const record::Hub& right) {
  return std::tie(right.tests, right.mean_share, left.symbol, left.file) <
         std::tie(left.tests, left.mean_share, right.symbol, right.file);
}

void rank(std::vector<record::Hub>& hubs, std::size_t top) {
  const std::size_t kept = top == 0 ? hubs.size() : std::min(top, hubs.size());
  std::partial_sort(hubs.begin(), hubs.begin() + kept, hubs.end(), ranks_before);
  hubs.resize(kept);
}

// The first definition of a function, a class or a variable.
bool is_ranked(const Program& program, const Definition& definition) {
  const DefKind kind = definition.def->kind;
  return &*program.definitions(definition.symbol) == &definition &&
         (kind == DefKind::kFunction || kind == DefKind::kClass || kind == DefKind::kVariable);
}

}  // namespace

Hubs rank_hubs(const Analysis& analysis, const std::vector<ModuleId>& focus, std::size_t top) {
  const Program& program = analysis.program;
  const Tally tally = count_tests(analysis);
  Hubs hubs{analysis.suite.tests.size()};
  for (ModuleId id = 0; id < program.modules().size(); ++id) {
    const Module& module = program.module(id);
    const bool is_wanted = focus.empty() ? !module.is_test_code : is_inside(program, id, focus);
    if (!module.exists || !is_wanted) continue;
    const std::string file = analysis.record_path(id);
    const std::size_t first = hubs.symbols.size();
    std::size_t sum = 0;
    for (const Definition& definition : program.definitions_in(id)) {
      if (!is_ranked(program, definition)) continue;
      const SymbolId symbol = definition.symbol;
      const std::size_t tests = tally.by_symbol[symbol];
      sum += tests;
      hubs.symbols.push_back({program.full_name(symbol), "symbol", file, definition.def->line,
                              tests, share_of(tests, hubs.known_tests)});
    }
    const std::string name = program.module_name(id);
    hubs.modules.push_back({name.empty() ? file : name, "module", file, 1, tally.by_module[id],
                            share_of(tally.by_module[id], hubs.known_tests),
                            share_of(sum, hubs.known_tests * (hubs.symbols.size() - first))});
  }
  rank(hubs.modules, top);
  rank(hubs.symbols, top);
  return hubs;
}

}  // namespace gk
