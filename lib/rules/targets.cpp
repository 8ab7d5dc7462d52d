// From what a name resolved to, and how it is used, to the level of it that is needed.
#include "base/text.hpp"
#include "facts/vocabulary.hpp"
#include "link/standard_library.hpp"
#include "rules/rules.hpp"

namespace gk {
namespace {

NodeId node(SymbolId id, Level level) { return Wiring::symbol(id, level); }

// Storing into a plain container reads none of what else is in it.
bool only_stores(const Program& program, SymbolId id, std::string_view method,
                 std::uint32_t flags) {
  const bool stores = (flags & Use::kStored) != 0 ||
                      ((flags & Use::kDiscarded) != 0 && is_container_mutator(method));
  return stores && program.has(id, Def::kContainer);
}

void wire_instances(Wiring& wiring, Site from, SymbolId variable) {
  for (const Definition& definition : wiring.program.definitions(variable)) {
    for (const Use& use : definition.uses()) {
      if (!use.is_reference() || use.has(kAsType)) continue;
      for (const Target& target : wiring.resolver.resolve(definition, use)) {
        if (target.kind == Target::kModule)
          wiring.edge(from, wiring.module(target.id, Aspect::kWhole), Rule::kReflection);
        if (target.is(wiring.program, DefKind::kClass)) {
          wiring.edge(from, node(target.id, Level::kInner), Rule::kReflection);
        }
      }
    }
  }
}

void wire_class(Wiring& wiring, Site from, const Target& target, std::uint32_t flags, Rule rule) {
  const auto [first, rest] = cut(target.rest, '.');
  const SymbolId member = wiring.program.find_member(target.id, wiring.program.find_name(first));
  const bool as_type = (flags & kAsType) != 0;
  if (as_type || (member != kNone && only_stores(wiring.program, member, rest, flags))) {
    wiring.edge(from, node(target.id, Level::kShape), rule);
    if (member != kNone)
      wiring.edge(from, node(member, as_type ? Level::kShape : Level::kUse), rule);
    if (first.empty() || (member != kNone && (rest.empty() || !as_type))) return;
  }
  // Base.metadata, which an outside base provides, may know the subclasses.
  const bool is_foreign = !first.empty() && wiring.hierarchy.inherited(target.id, first).empty();
  wiring.edge(from, node(target.id, is_foreign ? Level::kFull : Level::kUse), rule);
  if ((flags & Use::kReflected) != 0 || first == "__dict__") {
    wiring.edge(from, node(target.id, Level::kInner), Rule::kReflection);
  }
  if (first.empty()) return;
  const NodeId spelled = member_name(wiring, target.id, first);
  if (spelled != kNoNode) wiring.edge(from, spelled, Rule::kAttribute);
  wiring.edges_to_names(from, rest, Rule::kAttribute);
}

NodeId variable_node(Wiring& wiring, const Target& target, std::uint32_t flags) {
  const Program& program = wiring.program;
  if (target.rest.empty() && (flags & (kAsType | Use::kAssigned)) != 0)
    return node(target.id, Level::kShape);
  if (only_stores(program, target.id, target.rest, flags) || (flags & Use::kDecorator) != 0) {
    return node(target.id, Level::kUse);
  }
  if (!target.rest.empty() || !program.has(target.id, Def::kContainer))
    return node(target.id, Level::kFull);
  if ((flags & Use::kKeyed) != 0) {
    const NodeId keyed = wiring.extra(key_of(Extra::kKeyed, target.id));
    wiring.edge({keyed}, node(target.id, Level::kUse), Rule::kPart);
    return keyed;
  }
  return node(target.id, (flags & Use::kSearched) != 0 ? Level::kInner : Level::kFull);
}

void wire_symbol(Wiring& wiring, Site from, const Target& target, std::uint32_t flags, Rule rule) {
  const Symbol& symbol = wiring.program.symbol(target.id);
  if (symbol.is(DefKind::kClass)) {
    wire_class(wiring, from, target, flags, rule);
    if (!symbol.is(DefKind::kVariable) && !symbol.is(DefKind::kFunction)) return;
  }
  if (symbol.is(DefKind::kVariable)) {
    wiring.edge(from, variable_node(wiring, target, flags), rule);
    if ((flags & Use::kReflected) != 0) wire_instances(wiring, from, target.id);
  } else if ((flags & kAsType) != 0 && symbol.is(DefKind::kFunction)) {
    wiring.edge(from, node(target.id, Level::kShape), rule);
  } else {
    const bool is_called = (flags & (Use::kCalled | Use::kDecorator)) != 0;
    wiring.edge(from, node(target.id, is_called ? Level::kUse : Level::kFull), rule);
  }
  wiring.edges_to_names(from, target.rest, Rule::kAttribute);
}

}  // namespace

void wire_targets(Wiring& wiring, Site from, Targets targets, std::uint32_t flags, Rule rule) {
  for (const Target& target : targets) {
    switch (target.kind) {
      case Target::kSymbol:
        wire_symbol(wiring, from, target, flags, rule);
        break;
      case Target::kModule:
        if ((flags & (kAsType | Use::kCalled | Use::kDecorator | Use::kMutated)) == 0) {
          const bool is_handed_over = (flags & (Use::kReflected | Use::kArgument)) != 0;
          wiring.edge(from,
                      wiring.module(target.id, is_handed_over ? Aspect::kWhole : Aspect::kEscaped),
                      rule);
        }
        break;
      case Target::kOutside: {
        // A library's object may hold one of ours: current_app.extensions, settings.BACKEND.
        const std::string_view root = wiring.resolver.outside_root(target);
        if (target.rest.empty() || !contains(root, ':') || is_standard(root)) break;
        wiring.edges_to_names(from,
                              root.ends_with(':') ? cut(target.rest, '.').second : target.rest,
                              Rule::kAttribute);
        break;
      }
      case Target::kMissing:
        if (target.rest.starts_with("__path__"))
          wiring.edge(from, wiring.module(target.id, Aspect::kTree), Rule::kReflection);
        if (target.rest.starts_with("__dict__"))
          wiring.edge(from, wiring.module(target.id, Aspect::kWhole), Rule::kReflection);
        wiring.edges_to_names(from, target.rest, Rule::kAttribute);
        wiring.edge(from, wiring.module(target.id, Aspect::kUnlisted), Rule::kAttribute);
        [[fallthrough]];
      case Target::kViaModule:
        wiring.edge(from, wiring.module(target.id, Aspect::kPresence), Rule::kImport);
        break;
      case Target::kViaSymbol: {
        const bool is_list = wiring.program.symbol(target.id).is(DefKind::kVariable);
        wiring.edge(from, node(target.id, is_list ? Level::kInner : Level::kShape), Rule::kImport);
        break;
      }
    }
  }
}

}  // namespace gk
