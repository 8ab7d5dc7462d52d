#include "impact/stores.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "facts/vocabulary.hpp"
#include "rules/decorators.hpp"
#include "rules/effects.hpp"

namespace gk {
namespace {

// From a guard, through methods of `self`, to the one that stores.
constexpr int kMaxCallsToFill = 3;

// cache.get_or_set(key, build)
bool hands_work_to_cache(const Definition& definition, const Use& use) {
  const bool is_method =
      use.kind == UseKind::kAttribute || (use.is_reference() && use.has(Use::kCalled));
  return is_method && last_part(definition.text(use), '.').starts_with("get_or_");
}

bool has_memo(const Program& program, SymbolId id) {
  return program.has(id, Def::kMemo) || program.any_use(id, [](const Definition&, const Use& use) {
    return use.kind == UseKind::kKept;
  });
}

// Where a result is kept, from narrowest to widest.
enum class Cache : std::uint8_t { kNone, kPerObject, kShared };

class Finder {
 public:
  explicit Finder(Wiring& wiring)
      : wiring_(wiring),
        program_(wiring.program),
        methods_(program_.names().size(), [&](const auto& put) {
          for (const SymbolId owner : wiring.hierarchy.classes()) {
            for (const SymbolId id : program_.members(owner)) put(program_.symbol(id).name, id);
          }
        }) {
    for (const Definition& definition : program_.definitions()) {
      for (const Use& use : definition.uses()) {
        if (hands_work_to_cache(definition, use)) add_cached_by_call(definition);
        if (!use.is_reference()) continue;
        if (use.has(Use::kDecorator)) {
          if (definition.def->kind == DefKind::kClass && is_cache(definition, use))
            add_cached(definition.symbol);
        } else if (use.has(Use::kCalled) &&
                   (is_cache(definition, use) || is_kept_defaultdict(definition, use))) {
          add_cached_by_call(definition);
          break;
        }
      }
    }
  }

  std::optional<Store> of(SymbolId function) {
    const Cache around = cache_around(function);
    if (around != Cache::kNone && has_wrapper_inside_cache(function))
      return Store{.is_wrapped = true};
    if (around == Cache::kShared || is_fallback(function) ||
        (writes_global(function) && !is_run_by_pytest(function)))
      return Store{};
    const Cache inside = memo_in(function);
    if (around == Cache::kNone && inside == Cache::kNone) return std::nullopt;
    Store store{.is_entered = around == Cache::kNone, .is_per_object = inside != Cache::kShared};
    if (store.is_entered) narrow_to_skippable(function, store);
    return store;
  }

 private:
  void narrow_to_skippable(SymbolId function, Store& store) const {
    std::swap(store.first_line, store.last_line);
    for (const Definition& definition : program_.definitions(function)) {
      for (const Use& use : definition.uses()) {
        if (use.kind != UseKind::kSkippable || definition.unit->is_old) continue;
        store.first_line = std::min(store.first_line, use.line);
        store.last_line = std::max(store.last_line, use.line);
      }
    }
  }

  // A test enters itself and its class's set-up, or is charged with them.
  [[nodiscard]] bool is_run_by_pytest(SymbolId function) const {
    const std::string_view name = program_.name(function);
    return program_.module(program_.symbol(function).module).is_test_file &&
           (wiring_.workspace.pytest().is_test_function_name(name) || name == "setup_class" ||
            name == "setUpClass");
  }

  // Python calls these only until they have stored what was asked for. So does `from m import x`.
  [[nodiscard]] bool is_fallback(SymbolId function) const {
    const std::string_view name = program_.name(function);
    if (name != "__missing__" && name != "__getattr__" && name != "__get__") return false;
    const auto writes = [](const Definition&, const Use& use) {
      return use.has(Use::kMutated) || use.is(Power::kSetsAnyAttribute);
    };
    return name == "__missing__" || program_.symbol(function).parent == kNone ||
           program_.has(function, Def::kMutatesParameter) || program_.any_use(function, writes);
  }

  bool has_wrapper_inside_cache(SymbolId function) {
    bool is_inside = false;
    return program_.any_use(function, [&](const Definition& definition, const Use& use) {
      if (!use.is_reference() || !use.has(Use::kDecorator)) return false;
      const auto is_own = [](const Target& target) { return target.kind == Target::kSymbol; };
      const bool wraps =
          is_inside && std::ranges::any_of(wiring_.hierarchy.meanings(definition, use), is_own);
      is_inside |= is_cache(definition, use);
      return wraps;
    });
  }

  // `rate = functools.cache(parse)`, `defaultdict(make)`, or a cache around a lambda or a nested
  // function.
  void add_cached_by_call(const Definition& definition) {
    const SymbolId owner = program_.symbol(definition.symbol).parent;
    for (const Use& use : definition.uses()) {
      if (use.has(Use::kNested)) add_cached(definition.symbol);
      if (use.kind == UseKind::kSelf && !use.has(Use::kCalled)) {
        for (const SymbolId id : wiring_.hierarchy.inherited(owner, definition.text(use)))
          add_cached(id);
      }
      const bool is_in_lambda = definition.def->kind != DefKind::kFunction && use.has(Use::kNested);
      const NameId method = is_in_lambda && use.kind == UseKind::kAttribute
                                ? program_.find_name(definition.text(use))
                                : kNone;
      if (method != kNone) cached_by_call_.insert(methods_[method].begin(), methods_[method].end());
      if (!use.is_reference() ||
          (!is_in_lambda && (!use.has(Use::kArgument) || use.has(Use::kCalled))))
        continue;
      for (const Target& target : wiring_.hierarchy.meanings(definition, use)) {
        if (target.kind == Target::kSymbol) add_cached(target.id);
      }
    }
  }

  // A defaultdict keeps what its factory makes. One that a plain function builds is seldom kept.
  bool is_kept_defaultdict(const Definition& definition, const Use& call) {
    return last_part(definition.text(call), '.') == "defaultdict" &&
           (definition.def->kind != DefKind::kFunction ||
            program_.name(definition.symbol) == "__init__" ||
            cache_around(definition.symbol) != Cache::kNone);
  }

  void add_cached(SymbolId id) {
    cached_by_call_.insert(id);
    if (!program_.symbol(id).is(DefKind::kClass)) return;
    for (const std::string_view name : {"__new__", "__init__", "__post_init__"}) {
      for (const SymbolId method : wiring_.hierarchy.inherited(id, name))
        cached_by_call_.insert(method);
    }
  }

  bool is_cache(const Definition& definition, const Use& use) {
    if (!use.has(Use::kHead)) {
      const std::string_view name = last_part(definition.text(use), '.');
      return name == "lru_cache" || name == "cache" || name == "cached" || name.starts_with("memo");
    }
    const auto stores = [&](const Target& target) {
      if (target.kind == Target::kOutside)
        return is_cache_decorator(wiring_.resolver.outside_name(target));
      return target.kind == Target::kSymbol && decorator_stores(target.id);
    };
    return is_cache_decorator(definition.text(use)) ||
           std::ranges::any_of(wiring_.hierarchy.meanings(definition, use), stores);
  }

  bool decorator_stores(SymbolId decorator) {
    if (!program_.symbol(decorator).is(DefKind::kClass))
      return has_memo(program_, decorator) || writes_global(decorator, Use::kNested);
    return !wiring_.hierarchy.inherited(decorator, "__get__").empty() ||
           std::ranges::any_of(wiring_.hierarchy.inherited(decorator, "__call__"),
                               [&](SymbolId call) { return has_memo(program_, call); });
  }

  Cache cache_around(SymbolId function) {
    if (cached_by_call_.contains(function)) return Cache::kShared;
    Cache widest = Cache::kNone;
    for (const Definition& definition : program_.definitions(function)) {
      for (const Use& use : definition.uses()) {
        if (!use.is_reference() || !use.has(Use::kDecorator) || !is_cache(definition, use))
          continue;
        const bool is_property = definition.def->parent != kNone &&
                                 last_part(definition.text(use), '.') == "cached_property";
        widest = std::max(widest, is_property ? Cache::kPerObject : Cache::kShared);
      }
    }
    return widest;
  }

  Cache memo_in(SymbolId function) {
    if (program_.has(function, Def::kMemo)) return Cache::kShared;
    const SymbolId owner = program_.symbol(function).parent;
    Cache widest = Cache::kNone;
    for (const Definition& definition : program_.definitions(function)) {
      for (const Use& use : definition.uses()) {
        if (use.kind != UseKind::kKept && use.kind != UseKind::kGuarded) continue;
        const std::string_view place = definition.text(use);
        if (use.kind == UseKind::kGuarded && !fills(function, place, kMaxCallsToFill)) continue;
        const bool is_shared = !use.has(Use::kAssigned) && !is_made_anew(wiring_, owner, place);
        widest = std::max(widest, is_shared ? Cache::kShared : Cache::kPerObject);
      }
    }
    return widest;
  }

  // Whether some method that this one calls on `self` stores the attribute.
  bool fills(SymbolId method, std::string_view attribute, int calls) {
    const Hierarchy& hierarchy = wiring_.hierarchy;
    const SymbolId family = hierarchy.family(program_.symbol(method).parent);
    const auto stores = [&](const Definition& definition, const Use& use) {
      return use.kind == UseKind::kSelf && use.has(Use::kMutated) &&
             definition.text(use) == attribute;
    };
    return program_.any_use(method, [&](const Definition& definition, const Use& use) {
      if (use.kind != UseKind::kSelf || !use.has(Use::kCalled)) return false;
      const NameId name = program_.find_name(definition.text(use));
      return name != kNone && std::ranges::any_of(methods_[name], [&](SymbolId callee) {
               return callee != method &&
                      hierarchy.family(program_.symbol(callee).parent) == family &&
                      (program_.any_use(callee, stores) ||
                       (calls > 1 && fills(callee, attribute, calls - 1)));
             });
    });
  }

  bool writes_global(SymbolId function, std::uint32_t where = 0) {
    return program_.any_use(function, [&](const Definition& definition, const Use& use) {
      if (use.has(Use::kHead) || (use.flags & where) != where) return false;
      // To change what `super().name()` returns is no write to the class.
      if (use.kind == UseKind::kSelf)
        return use.has(Use::kOnClass) && use.has(Use::kMutated) &&
               definition.text(use) != program_.name(function);
      if (!use.is_reference()) return false;
      const bool calls_mutator =
          use.has(Use::kCalled) && is_container_mutator(last_part(definition.text(use), '.'));
      const auto is_written = [&](const Target& target) {
        return target.kind == Target::kSymbol &&
               (use.has(Use::kStored) || program_.has(target.id, Def::kContainer));
      };
      return (use.has(Use::kMutated) || calls_mutator) &&
             std::ranges::any_of(wiring_.resolver.resolve(definition, use), is_written);
    });
  }

  Wiring& wiring_;
  const Program& program_;
  std::set<SymbolId> cached_by_call_;
  const Grouped<SymbolId> methods_;  // by name
};

}  // namespace

Stores find_stores(Wiring& wiring) {
  Finder finder(wiring);
  Stores stores;
  for (SymbolId id = 0; id < wiring.program.symbols().size(); ++id) {
    if (!wiring.program.symbol(id).is(DefKind::kFunction)) continue;
    if (const auto store = finder.of(id)) stores.emplace_hint(stores.end(), id, *store);
  }
  return stores;
}

}  // namespace gk
