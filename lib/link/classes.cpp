#include "link/classes.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"

namespace gk {
namespace {

constexpr int kMaxAliases = 8;

}  // namespace

Hierarchy::Hierarchy(const Program& program, Resolver& resolver)
    : program_(program), resolver_(resolver), indexes_(program.symbols().size(), kNone) {
  for (SymbolId id = 0; id < program.symbols().size(); ++id) {
    if (!program.symbol(id).is(DefKind::kClass)) continue;
    indexes_[id] = classes_.size();
    classes_.push_back(id);
  }
  infos_.resize(classes_.size());
  families_.resize(classes_.size());
  std::iota(families_.begin(), families_.end(), 0);
  for (const Definition& definition : program.definitions()) {
    if (definition.def->kind == DefKind::kClass)
      add_bases(definition, infos_[indexes_[definition.symbol]]);
    join_local_bases(definition);
  }
  for (const SymbolId id : classes_) {
    for (const SymbolId base : info(id).bases) join(id, base);
    for (const SymbolId metaclass : info(id).metaclasses) join(id, metaclass);
  }
  is_porous_.resize(classes_.size());
  for (std::uint32_t index = 0; index < families_.size(); ++index) {
    families_[index] = find(index);
    if (infos_[index].has_computed_base ||
        program.find_member(classes_[index], program.find_name("__getattr__")) != kNone) {
      is_porous_[families_[index]] = true;
    }
  }
}

std::vector<Target> Hierarchy::meanings(const Definition& definition, const Use& use,
                                        int depth) const {
  std::vector<Target> found;
  const Targets direct = resolver_.resolve(definition, use);
  std::vector<Target> targets(direct.begin(), direct.end());
  if (const auto sibling = resolver_.resolve_sibling(definition, use);
      sibling && sibling->id != definition.symbol) {
    std::erase_if(targets, [](const Target& target) { return target.kind != Target::kSymbol; });
    targets.push_back(*sibling);
  }
  for (Target target : targets) {
    if (target.kind >= Target::kMissing) continue;
    while (target.kind == Target::kSymbol && !target.rest.empty()) {
      const auto [name, rest] = cut(target.rest, '.');
      const SymbolId member = program_.find_member(target.id, program_.find_name(name));
      if (member == kNone) break;
      target = {Target::kSymbol, member, rest};
    }
    const bool is_alias = target.kind == Target::kSymbol && target.rest.empty() &&
                          depth < kMaxAliases && program_.has(target.id, Def::kAlias);
    if (!is_alias || program_.symbol(target.id).is(DefKind::kClass)) found.push_back(target);
    if (!is_alias) continue;
    for (const Definition& alias : program_.definitions(target.id)) {
      for (const Use& value : alias.uses()) {
        if (!value.is_reference() || value.has(Use::kAnnotation) || !alias.def->has(Def::kAlias))
          continue;
        for (const Target& meaning : meanings(alias, value, depth + 1)) {
          if (!contains(found, meaning)) found.push_back(meaning);
        }
      }
    }
  }
  return found;
}

void Hierarchy::add_bases(const Definition& definition, ClassInfo& info) const {
  for (const Use& use : definition.outline_uses()) {
    if (!use.is_reference() || !use.has(Use::kBase | Use::kMetaclass)) continue;
    const std::vector<Target> targets = meanings(definition, use);
    info.has_computed_base |= targets.empty();
    for (const Target& target : targets) {
      const bool is_class =
          target.is(program_, DefKind::kClass) && target.rest.empty() && !use.has(Use::kCalled);
      if (target.kind == Target::kOutside) {
        info.outside_bases.push_back(resolver_.outside_name(target));
      } else if (!is_class) {
        info.has_computed_base = true;
      } else if (target.id != definition.symbol) {
        (use.has(Use::kBase) ? info.bases : info.metaclasses).push_back(target.id);
      }
    }
  }
}

// A class inside a function may mix two families.
void Hierarchy::join_local_bases(const Definition& definition) {
  SymbolId previous = kNone;
  for (const Use& use : definition.outline_uses()) {
    if (!use.has(Use::kLocalBase) || !use.is_reference()) continue;
    for (const Target& target : meanings(definition, use)) {
      if (target.kind != Target::kSymbol || indexes_[target.id] == kNone) continue;
      if (previous != kNone) join(previous, target.id);
      previous = target.id;
    }
  }
}

std::uint32_t Hierarchy::find(std::uint32_t index) {
  while (families_[index] != index) index = families_[index] = families_[families_[index]];
  return index;
}

void Hierarchy::join(SymbolId first, SymbolId second) {
  const std::uint32_t root = find(indexes_[second]);
  families_[find(indexes_[first])] = root;
}

std::vector<SymbolId> Hierarchy::ancestry(SymbolId id) const {
  std::vector<SymbolId> order{id};
  while (info(order.back()).bases.size() == 1 && order.size() <= classes_.size())
    order.push_back(info(order.back()).bases[0]);
  if (info(order.back()).bases.empty()) return order;

  // Reverse postorder, visiting the last base first, is Python's order for all but odd diamonds.
  order.clear();
  IdMap seen;
  seen.insert(mix(0, id), 0);
  std::vector<std::pair<SymbolId, std::size_t>> stack{{id, info(id).bases.size()}};
  while (!stack.empty()) {
    auto& [current, left] = stack.back();
    if (left == 0) {
      order.push_back(current);
      stack.pop_back();
    } else if (const SymbolId base = info(current).bases[--left];
               seen.insert(mix(0, base), 0).second) {
      stack.emplace_back(base, info(base).bases.size());
    }
  }
  std::ranges::reverse(order);
  return order;
}

std::vector<SymbolId> Hierarchy::inherited(SymbolId id, std::string_view name) const {
  std::vector<SymbolId> members;
  const NameId name_id = program_.find_name(name);
  if (name_id == kNone) return members;
  for (const SymbolId owner : ancestry(id)) {
    const SymbolId member = program_.find_member(owner, name_id);
    if (member != kNone) members.push_back(member);
  }
  return members;
}

}  // namespace gk
