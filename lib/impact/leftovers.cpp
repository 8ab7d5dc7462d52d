#include "impact/leftovers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "rules/decorators.hpp"

namespace gk {
namespace {

using Functions = std::vector<std::uint32_t>;  // indexes into the ledger's

class Leftovers {
 public:
  Leftovers(Wiring& wiring, const Ledger& ledger, const std::vector<SymbolId>& symbols)
      : wiring_(wiring),
        program_(wiring.program),
        ledger_(ledger),
        symbols_(symbols),
        indexes_(program_.symbols().size(), kNone),
        witnesses_(symbols.size(), [&](const auto& put) {
          const auto add = [&](const Observation& record) {
            for (const std::uint32_t function : record.functions) put(function, &record.functions);
          };
          add(ledger.outside());
          for (const auto& [path, import] : ledger.imports()) add(import);
          std::ranges::for_each(ledger.observations(), add);
        }) {
    for (std::uint32_t index = 0; index < symbols.size(); ++index) {
      const SymbolId id = symbols[index];
      if (id == kNone) continue;
      indexes_[id] = index;
      if (program_.has(id, Def::kAsync)) coroutines_.emplace(program_.name(id), id);
    }
    for (const SymbolId id : wiring.hierarchy.classes()) {
      const Decorators decorators = decorators_of(wiring, *program_.definitions(id));
      if (decorators.any(makes_fields) || decorators.kind == DecoratorKind::kInspects)
        decorated_families_.insert(wiring.hierarchy.family(id));
    }
  }

  void wire(const Stores& stores) {
    lift_all(kNoNode, ledger_.outside());
    for (const auto& [path, import] : ledger_.imports()) wire_import(path, import);
    for (const Observation& test : ledger_.observations()) {
      const NodeId seen = observation_node(wiring_, ledger_, test);
      for (const std::uint32_t index : test.shared) hold(seen, index);
      lift(seen, test.inherited, Rule::kStore);
    }
    for (std::uint32_t index = 0; index < symbols_.size(); ++index) {
      const auto store = stores.find(symbols_[index]);
      if (store != stores.end()) wire_store(index, store->second);
    }
  }

 private:
  // For whoever reaches `source`; with none, for all.
  void lift(NodeId source, const Functions& functions, Rule rule) {
    for (const std::uint32_t index : functions) {
      const SymbolId id = symbols_[index];
      if (id == kNone) continue;
      const NodeId called = Wiring::symbol(id, Level::kUse);
      wiring_.gate({called}, source, wiring_.body(id), rule);
      hold(source == kNoNode ? wiring_.every_test() : source, index);
    }
  }

  void lift_all(NodeId source, const Observation& record) {
    lift(source, record.functions, Rule::kPart);
    lift(source, record.inherited, Rule::kStore);
  }

  // If the function is a constructor, whoever reaches `source` may have an object that it made.
  void hold(NodeId source, std::uint32_t index) {
    const SymbolId id = symbols_[index];
    if (id == kNone || program_.name(id) != "__init__") return;
    const SymbolId owner = program_.symbol(id).parent;
    if (owner != kNone && !is_metaclass(owner)) wiring_.edge({source}, held(owner), Rule::kPart);
  }

  NodeId held(SymbolId owner) {
    return wiring_.extra(key_of(Extra::kHeld, wiring_.hierarchy.family(owner)));
  }

  [[nodiscard]] bool is_metaclass(SymbolId id) const {
    return std::ranges::any_of(wiring_.hierarchy.ancestry(id), [&](SymbolId base) {
      return contains(wiring_.hierarchy.info(base).outside_bases, "builtins.type");
    });
  }

  // Whether each object of the class enters a constructor of the project's, so that we see it made.
  bool shows_its_making(SymbolId owner) {
    const Hierarchy& hierarchy = wiring_.hierarchy;
    if (hierarchy.inherited(owner, "__init__").empty() || is_metaclass(owner)) return false;
    // A dataclass below it has a constructor of its own making.
    return !decorated_families_.contains(hierarchy.family(owner));
  }

  // What an import computed is kept by the definitions that it evaluated.
  void wire_import(std::string_view path, const Observation& import) {
    const ModuleId module = program_.find_module(path);
    if (module == kNone) return lift_all(kNoNode, import);
    const NodeId ran = wiring_.graph.add_nodes(1);
    wiring_.edge({wiring_.module(module, Aspect::kTopLevel)}, ran, Rule::kPart);
    for (const Definition& definition : program_.definitions_in(module)) {
      if (definition.def->has(Def::kEvaluates) && definition.def->kind != DefKind::kImport)
        wiring_.edge({Wiring::symbol(definition.symbol, Level::kShape)}, ran, Rule::kPart);
    }
    lift_all(ran, import);
  }

  void wire_store(std::uint32_t index, const Store& store) {
    const SymbolId id = symbols_[index];
    const SymbolId owner = program_.symbol(id).parent;
    const NodeId stored = stored_node(wiring_, index);
    wiring_.gate({store.is_entered ? wiring_.body(id) : Wiring::symbol(id, Level::kUse)},
                 store.is_per_object && shows_its_making(owner) ? held(owner) : kNoNode, stored,
                 Rule::kPart);
    const auto behind = ledger_.stores().find(index);
    std::vector<bool> is_seen = seen_with(index);
    // A store that was not known to be one when it ran has no record.
    if (behind == ledger_.stores().end() || store.is_wrapped)
      return lift(stored, listed(is_seen), Rule::kStore);
    lift(stored, add_named_callees(index, store, behind->second.functions, std::move(is_seen)),
         Rule::kStore);
    lift(stored, behind->second.inherited, Rule::kStore);
  }

  // By function: whether some record holds both it and the store.
  [[nodiscard]] std::vector<bool> seen_with(std::uint32_t store) const {
    std::vector<bool> is_seen(symbols_.size());
    for (const Functions* record : witnesses_[store]) {
      for (const std::uint32_t index : *record) is_seen[index] = true;
    }
    return is_seen;
  }

  static Functions listed(const std::vector<bool>& is_seen) {
    Functions found;
    for (std::uint32_t index = 0; index < is_seen.size(); ++index) {
      if (is_seen[index]) found.push_back(index);
    }
    return found;
  }

  // The record of a busy store lacks a function that each test had called before the store did.
  Functions add_named_callees(std::uint32_t index, const Store& store, Functions behind,
                              std::vector<bool> is_seen) {
    for (const std::uint32_t known : behind) is_seen[known] = false;
    const auto add = [&](SymbolId id) {
      if (indexes_[id] == kNone || !is_seen[indexes_[id]]) return;
      is_seen[indexes_[id]] = false;
      behind.push_back(indexes_[id]);
    };
    for_each_named_callee(symbols_[index], store, add);
    for_each_coroutine(symbols_[index], add);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t next = 0; next < behind.size(); ++next) {
      if (symbols_[behind[next]] != kNone) for_each_named_callee(symbols_[behind[next]], {}, add);
    }
    return behind;
  }

  // self._task = create_task(self.api.load()) runs when the store has returned.
  template <class Visit>
  void for_each_coroutine(SymbolId store, const Visit& visit) const {
    for (const Definition& definition : program_.definitions(store)) {
      for (const Use& use : definition.uses()) {
        if (use.kind != UseKind::kAttribute) continue;
        const auto [first, end] = coroutines_.equal_range(definition.text(use));
        for (auto at = first; at != end; ++at) visit(at->second);
      }
    }
  }

  template <class Visit>
  void for_each_named_callee(SymbolId caller, const Store& lines, const Visit& visit) {
    const auto visit_members = [&](SymbolId owner, std::string_view name) {
      std::ranges::for_each(wiring_.hierarchy.inherited(owner, name), visit);
    };
    for (const Definition& definition : program_.definitions(caller)) {
      for (const Use& use : definition.uses()) {
        if (use.has(Use::kHead | Use::kNested) || use.line < lines.first_line ||
            use.line > lines.last_line)
          continue;
        if (use.kind == UseKind::kSelf)
          visit_members(program_.symbol(caller).parent, definition.text(use));
        if (!use.is_reference() || !use.has(Use::kCalled)) continue;
        for (const Target& target : wiring_.hierarchy.meanings(definition, use)) {
          if (target.kind != Target::kSymbol) continue;
          visit(target.id);
          if (program_.symbol(target.id).is(DefKind::kClass)) visit_members(target.id, "__init__");
        }
      }
    }
  }

  Wiring& wiring_;
  const Program& program_;
  const Ledger& ledger_;
  const std::vector<SymbolId>& symbols_;
  std::vector<std::uint32_t> indexes_;         // by symbol
  const Grouped<const Functions*> witnesses_;  // by function: the records that hold it
  std::multimap<std::string_view, SymbolId> coroutines_;
  std::set<SymbolId> decorated_families_;
};

}  // namespace

NodeId observation_node(Wiring& wiring, const Ledger& ledger, const Observation& observation) {
  return wiring.extra(key_of(Extra::kObservation, &observation - ledger.observations().data()));
}

NodeId stored_node(Wiring& wiring, std::uint32_t function) {
  return wiring.extra(key_of(Extra::kStored, function));
}

void wire_leftovers(Analysis& analysis, const Ledger& ledger,
                    const std::vector<SymbolId>& symbols) {
  Leftovers(analysis.wiring, ledger, symbols).wire(analysis.stores());
}

}  // namespace gk
