#include "impact/stores.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "facts/vocabulary.hpp"
#include "rules/decorators.hpp"

namespace gk {
namespace {

// Whether code may run along the edge, as opposed to handing an object over for later.
bool is_call(const Wiring& wiring, const Edge& edge) {
  const auto rule = static_cast<Rule>(edge.label);
  const auto to = wiring.symbol_at(edge.to);
  if (rule == Rule::kImplicit) return !to || wiring.program.name(*to) != "__call__";
  return rule != Rule::kOpenClass && rule != Rule::kImport && rule != Rule::kType &&
         (rule != Rule::kWholeModule || !to || wiring.program.symbol(*to).is(DefKind::kFunction));
}

class Stores {
 public:
  Stores(Wiring& wiring, const Ledger& ledger, const std::vector<SymbolId>& symbols)
      : wiring_(wiring),
        program_(wiring.program),
        symbols_(symbols),
        successors_(wiring.graph.nodes,
                    [&](const auto& put) {
                      for (const Edge& edge : wiring.graph.edges) {
                        if (is_call(wiring, edge)) put(edge.from, edge.to);
                      }
                    }),
        witnesses_(symbols.size(),
                   [&](const auto& put) {
                     for (const Observation& observation : ledger.observations()) {
                       for (const std::uint32_t function : observation.functions)
                         put(function, &observation);
                     }
                   }),
        by_name_(program_.names().size(),
                 [&](const auto& put) {
                   for (std::uint32_t index = 0; index < symbols.size(); ++index) {
                     if (symbols[index] != kNone) put(program_.symbol(symbols[index]).name, index);
                   }
                 }),
        visited_(wiring.graph.nodes, kNone),
        seen_with_(program_.symbols().size(), kNone) {}

  void wire() {
    find_cached_by_call();
    find_long_lived();
    for (std::uint32_t index = 0; index < symbols_.size(); ++index) {
      const SymbolId id = symbols_[index];
      if (id == kNone || witnesses_[index].empty() || is_fixture(id) || is_per_object(id)) continue;
      const bool is_skipped = cached_by_call_.contains(id) || is_cached(id) || writes_global(id);
      if (!is_skipped && !is_memo(id)) continue;
      // A cache that hits is never entered; a hand-written memo always is.
      const NodeId reached = Wiring::symbol(id, is_skipped ? Level::kUse : Level::kInner);
      wiring_.edge({reached}, behind(index), Rule::kPart);
      if (program_.has(id, Def::kCallsParameter)) wire_callbacks(id);
    }
  }

 private:
  // Its own users enter a fixture, or are charged with it.
  bool is_fixture(SymbolId id) {
    return decorators_of(wiring_, *program_.definitions(id)).any([](std::string_view name) {
      return name.ends_with("fixture");
    });
  }

  // A method that stores only on its object, where no such object outlives a test.
  bool is_per_object(SymbolId id) {
    const SymbolId owner = program_.symbol(id).parent;
    if (owner == kNone || long_lived_[Wiring::symbol(owner, Level::kUse)] || writes_global(id) ||
        cached_by_call_.contains(id))
      return false;
    const Definition& definition = *program_.definitions(id);
    return std::ranges::none_of(definition.uses(), [&](const Use& use) {
      const bool is_shared =
          use.kind == UseKind::kSelf && use.has(Use::kMutated) && !use.has(Use::kAssigned) &&
          std::ranges::any_of(
              wiring_.hierarchy.inherited(owner, definition.text(use)),
              [&](SymbolId member) { return program_.has(member, Def::kContainer); });
      return is_shared ||
             (use.is_reference() && use.has(Use::kDecorator) &&
              !definition.text(use).ends_with("property") && is_cache(definition, use));
    });
  }

  // The objects that a global, a cache or shared set-up may hold, and those that they make.
  void find_long_lived() {
    std::vector<NodeId> stack;
    for (const Definition& definition : program_.definitions()) {
      const SymbolId id = definition.symbol;
      const std::string_view name = program_.name(id);
      const bool is_function = definition.def->kind == DefKind::kFunction;
      const bool is_kept = std::ranges::any_of(definition.uses(), [&](const Use& use) {
        return is_function ? use.kind == UseKind::kOption && definition.text(use) == "scope"
                           : use.has(Use::kCalled) && use.has(Use::kHead);
      });
      const bool sets_up = name == "setup_class" || name == "setUpClass" ||
                           name == "setup_module" || name == "setUpModule" ||
                           name == "setUpTestData";
      const bool stores =
          is_function && !is_fixture(id) &&
          (writes_global(id) || (program_.symbol(id).parent == kNone && is_cached(id)));
      if (is_kept || sets_up || stores) stack.push_back(Wiring::symbol(id, Level::kUse));
    }
    long_lived_.resize(visited_.size());
    const Grouped<NodeId> named(visited_.size(), [&](const auto& put) {
      for (const Edge& edge : wiring_.graph.edges) {
        const auto rule = static_cast<Rule>(edge.label);
        const auto to = wiring_.symbol_at(edge.to);
        const bool builds = rule == Rule::kImplicit && to && program_.name(*to).ends_with("init__");
        if (rule == Rule::kName || rule == Rule::kBase || builds || (rule == Rule::kPart && to))
          put(edge.from, edge.to);
      }
    });
    while (!stack.empty()) {
      const NodeId node = stack.back();
      stack.pop_back();
      if (long_lived_[node]) continue;
      long_lived_[node] = true;
      stack.insert(stack.end(), named[node].begin(), named[node].end());
      const auto id = wiring_.symbol_at(node);
      if (id && node == Wiring::symbol(*id, Level::kUse) &&
          program_.symbol(*id).is(DefKind::kFunction))
        stack.push_back(wiring_.body(*id));
    }
  }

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
        if (std::ranges::any_of(
                wiring_.resolver.resolve(definition, use), [&](const Target& target) {
                  return target.kind == Target::kSymbol &&
                         (use.has(Use::kStored) || program_.has(target.id, Def::kContainer));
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
          // cls() makes an object without naming its class.
          const SymbolId owner = program_.symbol(*id).parent;
          if (owner != kNone && program_.has(*id, Def::kCallsParameter))
            stack.push_back(Wiring::symbol(owner, Level::kUse));
        }
      }
      stack.insert(stack.end(), successors_[node].begin(), successors_[node].end());
    }
    return stored;
  }

  // cache.get_or_compute(key, build): what is behind the store is whatever its callers hand it,
  // by name or inside a closure.
  void wire_callbacks(SymbolId store) {
    const std::string_view name = program_.name(store);
    for (const Definition& caller : program_.definitions()) {
      const auto calls_store = [&](const Use& use) {
        return use.kind != UseKind::kPower &&
               last_part(last_part(caller.text(use), ':'), '.') == name;
      };
      if (std::ranges::none_of(caller.uses(), calls_store)) continue;
      for (const Use& use : caller.uses()) {
        if (use.kind == UseKind::kPower || (use.has(Use::kCalled) && !use.has(Use::kNested)))
          continue;
        const bool may_name =
            use.is_reference() || use.kind == UseKind::kSelf || use.kind == UseKind::kAttribute;
        const NameId handed =
            may_name ? program_.find_name(last_part(last_part(caller.text(use), ':'), '.')) : kNone;
        if (handed == kNone) continue;
        for (const std::uint32_t index : by_name_[handed]) {
          wiring_.gate({Wiring::symbol(caller.symbol, Level::kUse)},
                       Wiring::symbol(symbols_[index], Level::kUse), behind(index), Rule::kPart);
        }
      }
    }
  }

  std::set<SymbolId> cached_by_call_;
  std::vector<bool> long_lived_;  // by node
  Wiring& wiring_;
  const Program& program_;
  const std::vector<SymbolId>& symbols_;
  const Grouped<NodeId> successors_;             // with every gate open
  const Grouped<const Observation*> witnesses_;  // by function: the records that entered it
  const Grouped<std::uint32_t> by_name_;         // the functions of each name
  std::vector<std::uint32_t> visited_;           // by node: the last function searched behind
  std::vector<std::uint32_t> seen_with_;         // by symbol, likewise
};

}  // namespace

void wire_stores(Wiring& wiring, const Ledger& ledger, const std::vector<SymbolId>& symbols) {
  Stores(wiring, ledger, symbols).wire();
}

}  // namespace gk
