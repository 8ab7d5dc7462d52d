#include "impact/stores.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "facts/vocabulary.hpp"
#include "rules/decorators.hpp"

namespace gk {
namespace {

class Stores {
 public:
  Stores(Wiring& wiring, const Ledger& ledger, const std::vector<SymbolId>& symbols)
      : wiring_(wiring),
        program_(wiring.program),
        symbols_(symbols),
        successors_(wiring.graph.nodes,
                    [&](const auto& put) {
                      for (const Edge& edge : wiring.graph.edges) put(edge.from, edge.to);
                    }),
        witnesses_(symbols.size(),
                   [&](const auto& put) {
                     for (const Observation& observation : ledger.observations()) {
                       for (const std::uint32_t function : observation.functions)
                         put(function, &observation);
                     }
                   }),
        visited_(wiring.graph.nodes, kNone),
        seen_with_(program_.symbols().size(), kNone) {}

  void wire() {
    find_cached_by_call();
    for (std::uint32_t index = 0; index < symbols_.size(); ++index) {
      const SymbolId id = symbols_[index];
      if (id == kNone || witnesses_[index].empty()) continue;
      const bool is_skipped = cached_by_call_.contains(id) || is_cached(id) || writes_global(id);
      if (!is_skipped && !is_memo(id)) continue;
      // A cache that hits is never entered; a hand-written memo always is.
      const NodeId reached = Wiring::symbol(id, is_skipped ? Level::kUse : Level::kInner);
      wiring_.edge({reached}, behind(index), Rule::kPart);
      if (program_.has(id, Def::kCallsParameter)) wire_callbacks(index, reached);
    }
  }

 private:
  // A constructor stores on an object that is new.
  [[nodiscard]] bool is_memo(SymbolId id) const {
    const std::string_view name = program_.name(id);
    return program_.has(id, Def::kMemo) && name != "__init__" && !is_test(id);
  }

  [[nodiscard]] bool is_test(SymbolId id) const {
    return program_.module(program_.symbol(id).module).is_test_file &&
           wiring_.workspace.pytest().is_test_function_name(program_.name(id));
  }

  // `rate = functools.cache(parse)`, or a cache around a nested function.
  void find_cached_by_call() {
    for (const Definition& definition : program_.definitions()) {
      if (std::ranges::none_of(definition.uses(), [&](const Use& use) {
            return use.is_reference() && use.has(Use::kCalled) && !use.has(Use::kDecorator) &&
                   is_cache(definition, use);
          })) {
        continue;
      }
      cached_by_call_.insert(definition.symbol);
      for (const Use& use : definition.uses()) {
        if (use.kind == UseKind::kSelf && !use.has(Use::kCalled)) {
          for (const SymbolId id : wiring_.hierarchy.inherited(
                   program_.symbol(definition.symbol).parent, definition.text(use)))
            cached_by_call_.insert(id);
        }
        if (!use.is_reference() || !use.has(Use::kArgument)) continue;
        for (const Target& target : wiring_.hierarchy.meanings(definition, use)) {
          if (target.kind == Target::kSymbol) cached_by_call_.insert(target.id);
        }
      }
    }
  }

  bool is_cache(const Definition& definition, const Use& use) {
    if (!use.has(Use::kHead)) {
      const std::string_view name = last_part(definition.text(use), '.');
      return name == "lru_cache" || name == "cache" || name == "cached" || name.starts_with("memo");
    }
    return is_cache_decorator(definition.text(use)) ||
           std::ranges::any_of(
               wiring_.hierarchy.meanings(definition, use), [&](const Target& target) {
                 if (target.kind == Target::kOutside)
                   return is_cache_decorator(wiring_.resolver.outside_name(target));
                 return target.kind == Target::kSymbol && decorator_stores(target.id);
               });
  }

  bool is_cached(SymbolId id) {
    for (const Definition& definition : program_.definitions(id)) {
      for (const Use& use : definition.uses()) {
        if (use.is_reference() && use.has(Use::kDecorator) && is_cache(definition, use))
          return true;
      }
    }
    return false;
  }

  bool decorator_stores(SymbolId id) {
    if (!program_.symbol(id).is(DefKind::kClass))
      return program_.has(id, Def::kMemo) || writes_global(id, Use::kNested);
    return !wiring_.hierarchy.inherited(id, "__get__").empty() ||
           std::ranges::any_of(wiring_.hierarchy.inherited(id, "__call__"),
                               [&](SymbolId call) { return program_.has(call, Def::kMemo); });
  }

  bool writes_global(SymbolId id, std::uint32_t where = 0) {
    if (is_test(id)) return false;
    for (const Definition& definition : program_.definitions(id)) {
      for (const Use& use : definition.uses()) {
        if (use.has(Use::kHead) || (use.flags & where) != where) continue;
        if (use.kind == UseKind::kSelf && use.has(Use::kOnClass) && use.has(Use::kMutated))
          return true;
        if (!use.is_reference()) continue;
        const bool calls_mutator =
            use.has(Use::kCalled) && is_container_mutator(last_part(definition.text(use), '.'));
        if (!use.has(Use::kMutated) && !calls_mutator) continue;
        if (std::ranges::any_of(wiring_.resolver.resolve(definition, use),
                                [&](const Target& target) {
                                  return target.kind == Target::kSymbol &&
                                         (use.has(Use::kStored) ||
                                          program_.symbol(target.id).is(DefKind::kVariable));
                                })) {
          return true;
        }
      }
    }
    return false;
  }

  void mark_seen_with(std::uint32_t index) {
    for (const Observation* observation : witnesses_[index]) {
      for (const std::uint32_t function : observation->functions) {
        if (symbols_[function] != kNone) seen_with_[symbols_[function]] = index;
      }
    }
  }

  // A node that leads to the function's body, and to each body that was seen to run behind it.
  NodeId behind(std::uint32_t index) {
    const std::uint64_t key = key_of(Extra::kStored, index);
    if (wiring_.find_extra(key) != kNoNode) return wiring_.find_extra(key);
    const NodeId stored = wiring_.extra(key);
    mark_seen_with(index);
    std::vector<NodeId> stack{Wiring::symbol(symbols_[index], Level::kUse)};
    while (!stack.empty()) {
      const NodeId node = stack.back();
      stack.pop_back();
      if (std::exchange(visited_[node], index) == index) continue;
      if (const auto id = wiring_.symbol_at(node);
          id && program_.symbol(*id).is(DefKind::kFunction)) {
        if (seen_with_[*id] != index) continue;
        if (node == Wiring::symbol(*id, Level::kUse)) {
          stack.push_back(wiring_.body(*id));
          wiring_.edge({stored}, stack.back(), Rule::kStore);
        }
      }
      stack.insert(stack.end(), successors_[node].begin(), successors_[node].end());
    }
    return stored;
  }

  // cache.get_or_compute(key, build): what is behind the store is whatever it was handed.
  void wire_callbacks(std::uint32_t store, NodeId reached) {
    std::vector<std::uint32_t> callbacks;
    for (const Observation* observation : witnesses_[store]) {
      callbacks.insert(callbacks.end(), observation->functions.begin(),
                       observation->functions.end());
    }
    sort_distinct(callbacks);
    for (const std::uint32_t index : callbacks) {
      const SymbolId id = symbols_[index];
      if (id == kNone || is_test(id)) continue;
      wiring_.gate({Wiring::symbol(id, Level::kUse)}, reached, behind(index), Rule::kPart);
    }
  }

  std::set<SymbolId> cached_by_call_;
  Wiring& wiring_;
  const Program& program_;
  const std::vector<SymbolId>& symbols_;
  const Grouped<NodeId> successors_;             // with every gate open
  const Grouped<const Observation*> witnesses_;  // by function: the records that entered it
  std::vector<std::uint32_t> visited_;           // by node: the last function searched behind
  std::vector<std::uint32_t> seen_with_;         // by symbol, likewise
};

}  // namespace

void wire_stores(Wiring& wiring, const Ledger& ledger, const std::vector<SymbolId>& symbols) {
  Stores(wiring, ledger, symbols).wire();
}

}  // namespace gk
