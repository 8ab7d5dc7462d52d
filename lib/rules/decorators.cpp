#include "rules/decorators.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace gk {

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
  return std::ranges::any_of(definition.uses(), [&](const Use& use) {
    if (use.kind == UseKind::kAttribute) return use.has(Use::kHead);
    return use.is_reference() && use.has(Use::kDecorator) &&
           !is_ignored_decorator(wiring, definition.text(use)) &&
           std::ranges::any_of(wiring.hierarchy.meanings(definition, use),
                               [](const Target& target) {
                                 return target.kind == Target::kSymbol && !target.rest.empty();
                               });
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

Decorators decorators_of(const Wiring& wiring, const Definition& definition) {
  Decorators found;
  if (!definition.def->has(Def::kEvaluates)) return found;
  for (const Use& use : definition.uses()) {
    if (!use.has(Use::kHead) && use.kind != UseKind::kOption && use.kind != UseKind::kParameter &&
        !use.has(Use::kNested)) {
      break;
    }
    if (!use.is_reference() || !use.has(Use::kDecorator) ||
        is_ignored_decorator(wiring, definition.text(use))) {
      continue;
    }
    for (const Target& target : wiring.hierarchy.meanings(definition, use)) {
      std::string name =
          target.kind == Target::kOutside ? wiring.resolver.outside_name(target) : "";
      if (target.kind == Target::kSymbol && target.rest.empty()) {
        name = outside_maker(wiring, target.id);
        if (kind_of_decorator(name) == DecoratorKind::kRegisters || name == "functools.partial")
          name.clear();
      }
      found.has_own |= name.empty();
      if (name.empty()) continue;
      found.kind = std::max(found.kind, kind_of_decorator(name));
      found.outside.push_back(std::move(name));
    }
  }
  return found;
}

}  // namespace gk
