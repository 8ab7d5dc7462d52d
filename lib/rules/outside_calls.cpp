// A class, or a new instance of one, that is passed to outside code may have any method called.
#include <algorithm>

#include "base/text.hpp"
#include "rules/known.hpp"
#include "rules/rules.hpp"

namespace gk {
namespace {

std::vector<Target> resolve(Wiring& wiring, ModuleId module, std::string_view spelling) {
  if (contains(spelling, ':')) return wiring.resolver.resolve_import(module, spelling);
  const Targets targets = wiring.resolver.resolve_global(module, spelling);
  return {targets.begin(), targets.end()};
}

// A method that no class of the project has is an outside object's.
bool is_outside_method(const Wiring& wiring, std::string_view method) {
  return wiring.program.find_name(method) == kNone && !leaves_members_alone(concat(".", method));
}

bool is_outside_function(Wiring& wiring, ModuleId module, std::string_view callee) {
  return !callee.starts_with('.') &&
         std::ranges::any_of(resolve(wiring, module, callee), [&](const Target& target) {
           return target.kind == Target::kOutside &&
                  !leaves_members_alone(wiring.resolver.outside_name(target));
         });
}

bool is_outside(Wiring& wiring, ModuleId module, std::string_view callee) {
  if (callee.starts_with('.') && !contains(callee, ':'))
    return is_outside_method(wiring, callee.substr(1));
  return is_outside_function(wiring, module, callee) ||
         std::ranges::any_of(resolve(wiring, module, callee), [&](const Target& target) {
           return target.kind == Target::kSymbol && !target.rest.empty() &&
                  is_outside_method(wiring, last_part(target.rest, '.'));
         });
}

}  // namespace

void wire_passed(Wiring& wiring, Site from, ModuleId module, std::string_view text) {
  const auto [callee, argument] = cut(text, ' ');
  // XMLParser(target=self)
  if (argument == "self") {
    const auto method = wiring.symbol_at(from.node);
    const SymbolId owner = method ? wiring.program.symbol(*method).parent : kNone;
    if (owner != kNone && is_outside_function(wiring, module, callee)) {
      wiring.edge(from, Wiring::symbol(owner, Level::kInner), Rule::kOpenClass);
    }
    return;
  }
  for (const Target& target : resolve(wiring, module, argument)) {
    if (target.is(wiring.program, DefKind::kClass) && target.rest.empty() &&
        is_outside(wiring, module, callee)) {
      wiring.edge(from, Wiring::symbol(target.id, Level::kInner), Rule::kOpenClass);
    }
  }
}

}  // namespace gk
