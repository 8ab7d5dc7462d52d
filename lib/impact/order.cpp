#include "impact/order.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "reach/components.hpp"
#include "reach/flow.hpp"

namespace gk {
namespace {

// By module: the length of the longest chain of imports below it, then its cycle.
std::vector<std::uint64_t> module_ranks(const ImportGraph& imports) {
  const auto& runs = imports.runs();
  const std::vector<std::uint32_t> cycles = components(runs);
  std::vector<ModuleId> order(runs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](ModuleId id) { return cycles[id]; });
  std::vector<std::uint64_t> depths(runs.size(), 1);
  for (const ModuleId id : order) {
    for (const ModuleId below : runs[id]) {
      if (cycles[below] != cycles[id])
        depths[cycles[id]] = std::max(depths[cycles[id]], depths[cycles[below]] + 1);
    }
  }
  std::vector<std::uint64_t> ranks;
  for (const std::uint32_t cycle : cycles) ranks.push_back(depths[cycle] << 32U | cycle);
  return ranks;
}

struct Extent {
  std::uint64_t rank = 0;
  std::uint32_t symbols = 0;
  ModuleId highest = kNone;
  std::uint32_t file = 0;

  void add(const Extent& more) {
    symbols += more.symbols;
    if (std::tie(more.rank, more.highest) <= std::tie(rank, highest)) return;
    rank = more.rank;
    highest = more.highest;
  }
};

}  // namespace

void place_files(const Analysis& analysis, const Flow& flow, const std::vector<bool>& wanted,
                 Catalog& catalog) {
  const Suite& suite = analysis.suite;
  std::vector<Extent> extents;
  std::vector<std::vector<NodeId>> roots;
  for (std::uint32_t i = 0; i < suite.files.size(); ++i) {
    if (!wanted[i]) continue;
    extents.push_back({.file = i});
    roots.push_back({suite.files[i].unlisted});
    for (auto test = suite.files[i].first_test; test < suite.files[i].end_test; ++test)
      roots.back().push_back(suite.tests[test].root);
  }
  if (extents.size() < 2) return;
  const std::vector<std::uint64_t> ranks = module_ranks(analysis.wiring.imports);
  flow.spread_groups(roots, [&](const Block& block) {
    // Most symbols are reached by just the same files, so they are counted in groups.
    std::map<decltype(Bits::words), Extent> groups;
    for (std::size_t i = 0; i < block.nodes.size(); ++i) {
      const auto id = analysis.wiring.symbol_at(block.nodes[i]);
      if (!id || block.nodes[i] != Wiring::symbol(*id, Level::kUse)) continue;
      const ModuleId module = analysis.program.symbol(*id).module;
      if (!analysis.program.module(module).is_test_code)
        groups[block.bits[i].words].add({ranks[module], 1, module});
    }
    for (const auto& group : groups) {
      Bits{group.first}.for_each(
          [&](std::size_t bit) { extents[block.first_root + bit].add(group.second); });
    }
  });
  std::ranges::sort(extents, {}, [](const Extent& extent) {
    return std::tie(extent.rank, extent.symbols, extent.file);
  });
  for (std::size_t place = 0; place < extents.size(); ++place) {
    CatalogFile& file = catalog.files[extents[place].file];
    file.place = place + 1;
    file.symbols_reached = extents[place].symbols;
    if (extents[place].highest != kNone)
      file.highest_module = analysis.program.module_name(extents[place].highest);
  }
}

}  // namespace gk
