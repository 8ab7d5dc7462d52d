// The names that `from m import *` brings, through any chain of stars.
#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "link/resolver.hpp"

namespace gk {

bool Resolver::has_stars(ModuleId module) { return !stars_of(module).own.empty(); }

const std::vector<ModuleId>& Resolver::starred(ModuleId module) { return stars_of(module).modules; }

Resolver::Stars& Resolver::stars_of(ModuleId module) {
  Stars& stars = stars_[module];
  if (std::exchange(stars.known, true)) return stars;
  std::vector<ModuleId> queue{module};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const ModuleId owner = queue[next];
    bool is_watched = program_.module(owner).is_edited;
    for (const Definition& definition : program_.definitions_in(owner)) {
      if (definition.def->kind != DefKind::kStar) continue;
      if (owner == module) stars.own.push_back({definition.symbol, sources_of(definition)});
      is_watched |= definition.def->guard != kNone;
      for (const ModuleId source : sources_of(definition)) {
        if (source != module && star_pairs_.insert(pair_key(module, source), 0).second) {
          queue.push_back(source);
        }
      }
    }
    if (is_watched || exports_of(owner) == Exports::kComputed) stars.watched.push_back(owner);
  }
  stars.modules.assign(queue.begin() + 1, queue.end());
  return stars;
}

std::vector<ModuleId> Resolver::sources_of(const Definition& star) const {
  return find_modules(star.module(), cut(star.text(star.uses().front()), ':').first);
}

bool Resolver::gets_names_of(ModuleId module, ModuleId source) {
  stars_of(module);
  return module == source || star_pairs_.find(pair_key(module, source)) != IdMap::kAbsent;
}

Resolver::Exports Resolver::exports_of(ModuleId module) {
  Exports& exports = stars_[module].exports;
  if (exports != Exports::kNotYetRead) return exports;
  const SymbolId all = program_.find_global(module, program_.find_name("__all__"));
  if (all == kNone) return exports = Exports::kEverything;
  return exports = read_exports(module, all) ? Exports::kListed : Exports::kComputed;
}

// Only a literal __all__, which every version of the file has and nothing else touches.
bool Resolver::read_exports(ModuleId module, SymbolId all) {
  if (program_.has(all, Def::kEvaluates)) return false;
  std::set<const Unit*> versions;
  for (const Definition& definition : program_.definitions(all)) versions.insert(definition.unit);
  if (versions.size() != program_.module(module).end_unit - program_.module(module).first_unit)
    return false;
  for (const Definition& definition : program_.definitions_in(module)) {
    for (const Use& use : definition.outline_uses()) {
      if (use.kind == UseKind::kGlobal && definition.text(use).starts_with("__all__")) return false;
      if (definition.symbol != all) continue;
      if (use.is_reference()) return false;
      if (use.kind != UseKind::kString) continue;
      exports_.insert(pair_key(module, program_.find_name(definition.text(use))), 0);
    }
  }
  for (const Definition& definition : program_.definitions(all)) {
    if (definition.def->guard != kNone) return false;
  }
  return true;
}

// Whether some chain of stars carries the name from `source` to `module`.
bool Resolver::passes_on(ModuleId module, ModuleId source, NameId name,
                         std::vector<ModuleId>& seen) {
  for (const Star& star : stars_of(module).own) {
    for (const ModuleId next : star.sources) {
      if (!gets_names_of(next, source) || contains(seen, next)) continue;
      seen.push_back(next);
      if (exports_of(next) == Exports::kListed &&
          exports_.find(pair_key(next, name)) == IdMap::kAbsent)
        continue;
      if (next == source || passes_on(next, source, name, seen)) return true;
    }
  }
  return false;
}
void Resolver::add_starred(ModuleId module, NameId name, std::vector<Target>& out) {
  const Stars& stars = stars_of(module);
  for (const ModuleId owner : stars.watched) add_star_markers(owner, kNone, out);
  const auto take = [&](SymbolId id) {
    const ModuleId source = program_.symbol(id).module;
    if (std::vector<ModuleId> seen; !passes_on(module, source, name, seen)) return;
    add_binding(id, out);
    for (const ModuleId owner : stars.watched) {
      if (!gets_names_of(owner, source)) continue;
      add_star_markers(owner, source, out);
      const SymbolId all = program_.find_global(owner, program_.find_name("__all__"));
      if (owner != module && all != kNone) add(out, {Target::kViaSymbol, all});
    }
  };
  if (name == kNone) return;
  // Whichever list is likely to be the shorter.
  constexpr std::size_t kFewSources = 8;
  if (stars.modules.size() <= kFewSources) {
    for (const ModuleId source : stars.modules) {
      if (const SymbolId id = program_.find_global(source, name); id != kNone) take(id);
    }
    return;
  }
  for (const SymbolId id : program_.globals_named(name)) {
    const ModuleId source = program_.symbol(id).module;
    if (source != module && gets_names_of(module, source)) take(id);
  }
}

// The stars of `owner` that bring the names of `source`; for kNone, those of outside modules.
void Resolver::add_star_markers(ModuleId owner, ModuleId source, std::vector<Target>& out) {
  for (const auto& [star, direct] : stars_of(owner).own) {
    const bool brings =
        source == kNone
            ? direct.empty()
            : std::ranges::any_of(direct, [&](ModuleId id) { return gets_names_of(id, source); });
    if (brings) add(out, {Target::kViaSymbol, star});
  }
}

}  // namespace gk
