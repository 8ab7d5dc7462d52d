// What a name means: through a module's bindings, imports, re-exports and stars.
// Where a name could mean several things, it means all of them.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "link/program.hpp"

namespace gk {

struct Target {
  enum Kind : std::uint8_t {
    kSymbol,
    kModule,
    kOutside,  // a builtin, or something installed; `id` is for Resolver::outside_name
    kMissing,  // module `id` binds no such name, unless it does so at run time
    // On the way to those. They are kept only where the change or a condition can alter them.
    kViaSymbol,  // an import, a star or __all__
    kViaModule,
  };

  Kind kind = kSymbol;
  std::uint32_t id = kNone;
  std::string_view rest;  // the attributes that follow it

  bool operator==(const Target&) const = default;
  [[nodiscard]] bool is(const Program& program, DefKind what) const {
    return kind == kSymbol && program.symbol(id).is(what);
  }
};

using Targets = std::span<const Target>;

// Every answer is kept, and lasts as long as the resolver.
class Resolver {
 public:
  explicit Resolver(const Program& program);

  // Of a kGlobal or kImported use.
  Targets resolve(const Definition& definition, const Use& use);
  // In a class body, a name may also be an earlier member: `size = length`.
  [[nodiscard]] std::optional<Target> resolve_sibling(const Definition& definition,
                                                      const Use& use) const;
  // Of a name or a dotted chain in a module's global scope.
  Targets resolve_global(ModuleId module, std::string_view dotted);
  // Of "pkg.mod.name" or "pkg.mod:name" in a string.
  std::vector<Target> resolve_text(ModuleId from, std::string_view text);
  // Of the text of a kImported use.
  std::vector<Target> resolve_import(ModuleId from, std::string_view text);
  // Of a name that the module binds; empty if it does not.
  Targets lookup(ModuleId module, std::string_view name);
  // Of a module-level symbol, which may be an import.
  Targets resolve_binding(SymbolId binding);

  // Calls `visit(symbol, targets)` for each name of a module, those that stars bring included.
  template <class Visit>
  void for_each_binding(ModuleId module, const Visit& visit) {
    for (const SymbolId id : program_.globals(module)) {
      if (program_.symbol(id).is_bound_by_name()) visit(id, resolve_binding(id));
    }
    IdMap seen;
    for (const ModuleId source : starred(module)) {
      for (const SymbolId id : program_.globals(source)) {
        const Symbol& symbol = program_.symbol(id);
        if (symbol.is_bound_by_name() && program_.find_global(module, symbol.name) == kNone &&
            seen.insert(mix(0, symbol.name), 0).second) {
          visit(id, lookup(module, program_.name(id)));
        }
      }
    }
  }

  // The modules that "..pkg.mod" may be, seen from `from`.
  std::vector<ModuleId> find_modules(ModuleId from, std::string_view dotted) const;
  // Those that a kLoad use runs directly.
  std::vector<ModuleId> loaded_by(ModuleId from, std::string_view text) const;
  // Every module whose names `module` gets by stars, directly or not.
  const std::vector<ModuleId>& starred(ModuleId module);

  // "functools.wraps", "builtins.len"
  [[nodiscard]] std::string outside_name(const Target& target) const;
  [[nodiscard]] std::string_view outside_root(const Target& target) const {
    return outside_[target.id];
  }

 private:
  struct Star {
    SymbolId symbol = kNone;
    std::vector<ModuleId> sources;
  };
  enum class Exports : std::uint8_t { kNotYetRead, kEverything, kListed, kComputed };  // by __all__
  struct Stars {
    bool known = false;
    std::vector<Star> own;
    Exports exports = Exports::kNotYetRead;
    std::vector<ModuleId> modules;
    std::vector<ModuleId> watched;  // those of them, and the owner, whose stars may change
  };

  static void add(std::vector<Target>& out, const Target& target) {
    if (!contains(out, target)) out.push_back(target);
  }
  static std::uint64_t pair_key(std::uint32_t first, std::uint32_t second) {
    return mix(0, (std::uint64_t{first} << 32U) | second);
  }

  [[nodiscard]] std::vector<ModuleId> top_level(ModuleId from, std::string_view name) const;
  void add_submodules(ModuleId package, std::string_view name, std::vector<ModuleId>& out) const;
  void add_binding(SymbolId binding, std::vector<Target>& out);
  void add_starred(ModuleId module, NameId name, std::vector<Target>& out);
  void add_star_markers(ModuleId owner, ModuleId source, std::vector<Target>& out);
  void add_imported(ModuleId from, std::string_view text, std::vector<Target>& out);
  void add_attributes(Targets owners, std::string_view dotted, std::vector<Target>& out);
  void add_lazy_names(ModuleId package, std::string_view dotted, std::vector<Target>& out);
  Stars& stars_of(ModuleId module);
  bool has_stars(ModuleId module);
  [[nodiscard]] std::vector<ModuleId> sources_of(const Definition& star) const;
  Exports exports_of(ModuleId module);
  bool read_exports(ModuleId module, SymbolId all);
  bool passes_on(ModuleId module, ModuleId source, NameId name, std::vector<ModuleId>& seen);
  [[nodiscard]] bool gets_names_of(ModuleId module, ModuleId source);
  // `from . import x` in __init__.py asks for the name that it binds.
  [[nodiscard]] bool is_in_cycle() const { return lowest_cycle_ != SIZE_MAX; }
  Target outside(std::string_view name, std::string_view rest);
  Targets keep(const std::vector<Target>& targets);

  const Program& program_;
  std::vector<Stars> stars_;
  IdMap star_pairs_;
  IdMap exports_;  // module and name
  IdMap lookups_;
  std::vector<Targets> answers_;     // first one for each symbol
  std::vector<std::uint32_t> open_;  // the lookups being worked out, outermost first
  std::size_t lowest_cycle_ = SIZE_MAX;
  std::vector<std::uint32_t> by_string_;  // the answer for each string of each unit
  IdMap string_starts_;
  const Unit* unit_ = nullptr;  // the one last asked about, and where its strings start
  std::size_t first_string_ = 0;
  std::deque<std::vector<Target>> storage_;
  std::vector<std::string_view> outside_;
  IdMap outside_ids_;
};

}  // namespace gk
