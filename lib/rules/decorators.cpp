#include "rules/decorators.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace gk {
namespace {

bool is_heeded_decorator(const Wiring& wiring, const Definition& definition, const Use& use) {
  return use.is_reference() && use.has(Use::kDecorator) &&
         !is_ignored_decorator(wiring, definition.text(use));
}

// "" for a decorator that is the project's own, or that may do anything.
std::string outside_name_of(const Wiring& wiring, const Target& decorator) {
  if (decorator.kind == Target::kOutside) return wiring.resolver.outside_name(decorator);
  if (decorator.kind != Target::kSymbol || !decorator.rest.empty()) return "";
  std::string maker = outside_maker(wiring, decorator.id);
  if (kind_of_decorator(maker) == DecoratorKind::kRegisters || maker == "functools.partial")
    return "";
  return maker;
}

}  // namespace

bool Decorators::any(bool (*test)(std::string_view)) const {
  return std::ranges::any_of(outside, test);
}

bool is_ignored_decorator(const Wiring& wiring, std::string_view spelling) {
  return spelling.ends_with(".setter") || spelling.ends_with(".getter") ||
         spelling.ends_with(".deleter") ||
         std::ranges::any_of(wiring.workspace.settings().ignore_decorators,
                             [&](const std::string& glob) { return glob_match(glob, spelling); });
}

bool is_decorated_by_object(const Wiring& wiring, const Definition& definition) {
  const auto is_method = [](const Target& target) {
    return target.kind == Target::kSymbol && !target.rest.empty();
  };
  return std::ranges::any_of(definition.outline_uses(), [&](const Use& use) {
    if (use.kind == UseKind::kAttribute) return use.has(Use::kHead);
    return is_heeded_decorator(wiring, definition, use) &&
           std::ranges::any_of(wiring.hierarchy.meanings(definition, use), is_method);
  });
}

std::string outside_maker(const Wiring& wiring, SymbolId variable) {
  for (const Definition& definition : wiring.program.definitions(variable)) {
    if (definition.def->kind != DefKind::kVariable) continue;
    for (const Use& use : definition.uses()) {
      if (!use.is_reference() || !use.has(Use::kCalled) || use.has(Use::kNested)) continue;
      for (const Target& target : wiring.hierarchy.meanings(definition, use)) {
        if (target.kind == Target::kOutside) return wiring.resolver.outside_name(target);
      }
      return "";
    }
  }
  return "";
}

bool is_made_with(Wiring& wiring, SymbolId variable, std::string_view method) {
  const Program& program = wiring.program;
  for (const Definition& definition : program.definitions(variable)) {
    if (definition.def->kind != DefKind::kVariable) continue;
    for (const Use& use : definition.uses()) {
      const bool is_made = use.has(Use::kCalled);
      if (!use.is_reference() || (!is_made && !definition.def->has(Def::kAlias))) continue;
      for (const Target& target : wiring.hierarchy.meanings(definition, use)) {
        if (target.kind != Target::kSymbol) continue;
        const bool has_it = is_made ? program.symbol(target.id).is(DefKind::kClass) &&
                                          !wiring.hierarchy.inherited(target.id, method).empty()
                                    : !program.has(target.id, Def::kAlias) &&
                                          is_made_with(wiring, target.id, method);
        if (has_it) return true;
      }
    }
  }
  return false;
}

Decorators decorators_of(const Wiring& wiring, const Definition& definition) {
  Decorators found;
  if (!definition.def->has(Def::kEvaluates)) return found;
  for (const Use& use : definition.outline_uses()) {
    if (!is_heeded_decorator(wiring, definition, use)) continue;
    for (const Target& target : wiring.hierarchy.meanings(definition, use)) {
      std::string name = outside_name_of(wiring, target);
      found.has_own |= name.empty();
      if (name.empty()) continue;
      found.kind = std::max(found.kind, kind_of_decorator(name));
      found.outside.push_back(std::move(name));
    }
  }
  return found;
}

}  // namespace gk
