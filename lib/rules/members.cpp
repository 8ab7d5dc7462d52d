// A member is reached when its class is in use AND its name is: a gate. Some members go with their
// class alone, because Python or outside code uses them without the project naming them.
#include <algorithm>

#include "base/text.hpp"
#include "base/word_set.hpp"
#include "facts/names.hpp"
#include "link/standard_library.hpp"
#include "rules/decorators.hpp"
#include "rules/effects.hpp"
#include "rules/rules.hpp"

namespace gk {
namespace {

struct Traits {
  bool is_open = false;
  bool has_fields = false;
  bool is_container = false;
  bool is_protocol = false;
  bool is_test_case = false;
  bool may_register_subclasses = false;
};

// Python calls these only for code that pickles or copies.
bool is_for_copying(std::string_view member) {
  static const WordSet names(
      "__reduce__ __reduce_ex__ __getstate__ __setstate__ __getnewargs__ __getnewargs_ex__ "
      "__copy__ __deepcopy__");
  return names.has(member);
}

bool shapes_class(std::string_view member) {
  static const WordSet names(
      "__init_subclass__ __subclasshook__ __class_getitem__ __match_args__ __slots__");
  return names.has(member);
}

bool is_unittest_hook(std::string_view member) {
  static const WordSet names(
      "run debug id shortDescription doCleanups addCleanup skipTest fail subTest maxDiff "
      "longMessage failureException");
  return names.has(member) || member.starts_with("assert");
}

class Members {
 public:
  explicit Members(Wiring& wiring)
      : wiring_(wiring),
        program_(wiring.program),
        effects_(wiring),
        own_(program_.symbols().size()) {}

  void wire() {
    for (const SymbolId id : wiring_.hierarchy.classes()) own_[id] = own_traits(id);
    for (const SymbolId id : wiring_.hierarchy.classes()) wire_class(id);
  }

 private:
  static NodeId node(SymbolId id, Level level) { return Wiring::symbol(id, level); }

  [[nodiscard]] bool has_member(SymbolId id, std::string_view name) const {
    return program_.find_member(id, program_.find_name(name)) != kNone;
  }

  // It extends `type` or ABCMeta alone, and has no __new__ to be handed the members.
  [[nodiscard]] bool is_plain_metaclass(SymbolId id) const {
    const std::vector<std::string>& bases = wiring_.hierarchy.info(id).outside_bases;
    return bases.size() == 1 && kind_of_base(bases[0]) == BaseKind::kPlain &&
           !has_member(id, "__new__");
  }

  Traits own_traits(SymbolId id) {
    const ClassInfo& info = wiring_.hierarchy.info(id);
    Traits traits;
    traits.is_open = info.has_computed_base;
    // A metaclass or __init_subclass__ sees every attribute. Its code says what it does to methods.
    traits.has_fields = !info.metaclasses.empty() || has_member(id, "__init_subclass__");
    for (const std::string& base : info.outside_bases) {
      const BaseKind kind = kind_of_base(base);
      traits.is_open |= kind == BaseKind::kOpen;
      traits.has_fields |= kind == BaseKind::kFields;
      traits.is_container |= kind == BaseKind::kContainer;
      traits.is_protocol |= kind == BaseKind::kProtocol;
      traits.is_test_case |= kind == BaseKind::kTestCase;
      traits.may_register_subclasses |= kind == BaseKind::kOpen && !is_standard(base);
    }
    for (const SymbolId metaclass : info.metaclasses)
      traits.is_open |= !is_plain_metaclass(metaclass);
    for (const Definition& definition : program_.definitions(id)) {
      const Decorators decorators = decorators_of(wiring_, definition);
      traits.is_open |= !decorators.are_plain();
      traits.has_fields |= decorators.any(makes_fields);
    }
    return traits;
  }

  void wire_class(SymbolId id) {
    Traits traits = own_[id];
    const NodeId live = node(id, Level::kUse);
    const Site site{live, program_.line(id)};
    const std::vector<SymbolId> ancestry = wiring_.hierarchy.ancestry(id);
    for (const SymbolId base : ancestry) {
      traits.is_open |= own_[base].is_open;
      traits.has_fields |= own_[base].has_fields;
      traits.is_container |= own_[base].is_container;
      traits.is_test_case |= own_[base].is_test_case;
      // Base.metadata knows every model below Base.
      if (base != id && own_[base].may_register_subclasses &&
          !program_.module(program_.symbol(id).module).is_test_file) {
        wiring_.edge({node(base, Level::kFull)}, live, Rule::kRegistry);
      }
    }
    for (const SymbolId base : wiring_.hierarchy.info(id).bases) wire_base(id, base, site.line);
    if (traits.is_open) wiring_.edge({live}, node(id, Level::kInner), Rule::kPart);
    wiring_.edge({node(id, Level::kInner)}, live, Rule::kPart);

    for (const SymbolId member : program_.members(id)) wire_member(id, member, traits);
    // A mixin's members serve the outside base of the class that mixes it in.
    if (!traits.is_container && !traits.has_fields) return;
    for (const SymbolId base : ancestry) {
      if (base == id || (own_[base].is_container && !traits.has_fields)) continue;
      for (const SymbolId member : program_.members(base)) {
        if (goes_with_class(member, traits))
          wiring_.edge({live}, wiring_.by_name(member), Rule::kImplicit);
      }
    }
  }

  void wire_base(SymbolId id, SymbolId base, std::uint32_t line) {
    for (const Level level : {Level::kShape, Level::kUse, Level::kInner}) {
      wiring_.edge({node(id, level), line}, node(base, level), Rule::kBase);
    }
    wiring_.gate({node(base, Level::kShape)}, wiring_.power(Power::kListsSubclasses),
                 node(id, Level::kUse), Rule::kReflection);
  }

  [[nodiscard]] bool goes_with_class(SymbolId member, const Traits& traits) const {
    const std::string_view name = program_.name(member);
    return (traits.has_fields && !program_.symbol(member).is(DefKind::kFunction)) ||
           (traits.is_container && is_container_method(name)) ||
           (traits.is_test_case && is_unittest_hook(name));
  }

  // Whether a decorator may mark the method for other code to find. On the way, an abstract
  // method's header is tied to its class.
  bool is_marked(SymbolId member) {
    bool marked = false;
    for (const Definition& definition : program_.definitions(member)) {
      const Decorators decorators = decorators_of(wiring_, definition);
      if (decorators.any(makes_abstract)) {
        wiring_.edge({node(program_.symbol(member).parent, Level::kUse)},
                     node(member, Level::kShape), Rule::kImplicit);
      }
      marked |= decorators.kind != DecoratorKind::kPlain ||
                (decorators.has_own && !effects_.of_decorators(definition).only_wraps());
    }
    return marked;
  }

  // unittest goes by "test", whatever python_functions says. A base may lie in any test code.
  [[nodiscard]] bool is_test_method(SymbolId member) const {
    const Symbol& symbol = program_.symbol(member);
    const std::string_view name = program_.name(member);
    return program_.module(symbol.module).is_test_code && symbol.is(DefKind::kFunction) &&
           (name.starts_with("test") || wiring_.workspace.pytest().is_test_function_name(name));
  }

  // By Python, pytest or an outside base, without the project naming it.
  bool is_used_unnamed(SymbolId member, const Traits& traits) {
    const std::string_view name = program_.name(member);
    if (is_dunder(name) || is_duck_typed(name) || name.starts_with("pytest_")) return true;
    if (goes_with_class(member, traits) || is_made_with(wiring_, member, "__set_name__"))
      return true;
    return program_.symbol(member).is(DefKind::kFunction) && is_marked(member);
  }

  void wire_member(SymbolId id, SymbolId member, const Traits& traits) {
    const Symbol& symbol = program_.symbol(member);
    const std::string_view name = program_.name(member);
    const NodeId live = node(id, Level::kUse);
    const NodeId used = wiring_.by_name(member);
    if (symbol.is(DefKind::kStatement) || symbol.is(DefKind::kGuard) || shapes_class(name)) {
      wiring_.edge({node(id, Level::kShape)}, used, Rule::kImplicit);
    }
    if (own_[id].is_protocol)
      wiring_.edge({node(id, Level::kShape)}, node(member, Level::kShape), Rule::kImplicit);

    const NodeId spelled = family_name(id, symbol.name);
    wiring_.gate({spelled}, live, used, Rule::kMember);
    // Tests do not use one another, whatever their class's bases may do.
    if (is_test_method(member)) return;
    wiring_.edge({node(id, Level::kInner)}, node(member, Level::kFull), Rule::kOpenClass);
    wiring_.edge({wiring_.extra(key_of(Extra::kAnyInFamily, wiring_.hierarchy.family(id)))},
                 spelled, Rule::kReflection);
    if (program_.has(member, Def::kField)) {
      wire_field(live, member, traits.has_fields || traits.is_open);
    }
    if (symbol.is(DefKind::kVariable))
      wiring_.edge({wiring_.power(Power::kReadsAnyField)}, spelled, Rule::kReflection);
    if (program_.has(member, Def::kSetter)) {
      wiring_.edge({wiring_.power(Power::kSetsAnyAttribute)}, spelled, Rule::kReflection);
    }
    if (is_for_copying(name)) {
      wiring_.gate({live}, wiring_.power(Power::kCopies), used, Rule::kImplicit);
    } else if (is_used_unnamed(member, traits)) {
      wiring_.edge({live}, used, Rule::kImplicit);
    }
  }

  // What reads a field's annotation may build an object of that type.
  void wire_field(NodeId live, SymbolId member, bool is_read) {
    const NodeId read = wiring_.graph.add_nodes(1);
    wiring_.gate({live}, is_read ? kNoNode : wiring_.power(Power::kReadsAnnotations), read,
                 Rule::kPart);
    wiring_.edge({read}, wiring_.by_name(member), Rule::kImplicit);
    for (const Definition& definition : program_.definitions(member)) {
      for (const Use& use : definition.uses()) {
        if (!use.is_reference() || !use.has(Use::kAnnotation)) continue;
        const std::vector<Target> types = wiring_.hierarchy.meanings(definition, use);
        wire_targets(wiring_, {read, use.line}, types, 0, Rule::kType);
        wire_targets(wiring_, {read, use.line}, wiring_.resolver.resolve(definition, use), 0,
                     Rule::kType);
      }
    }
  }

  NodeId family_name(SymbolId id, NameId name) {
    const std::uint64_t key = key_of(Extra::kFamilyName, wiring_.hierarchy.family(id), name);
    if (wiring_.find_extra(key) == kNoNode) {
      wiring_.edge({wiring_.name(name)}, wiring_.extra(key), Rule::kPart);
      wiring_.edge({wiring_.mention(name)}, wiring_.extra(key), Rule::kPart);
    }
    return wiring_.extra(key);
  }

  Wiring& wiring_;
  const Program& program_;
  Effects effects_;
  std::vector<Traits> own_;  // by symbol
};

}  // namespace

void wire_members(Wiring& wiring) { Members(wiring).wire(); }

NodeId member_name(const Wiring& wiring, SymbolId owner, std::string_view name) {
  const SymbolId family = wiring.hierarchy.family(owner);
  if (name == "*") return wiring.find_extra(key_of(Extra::kAnyInFamily, family));
  const NameId id = wiring.program.find_name(name);
  if (id == kNone) return kNoNode;
  // A proxy passes the name on, and a computed base may be any class.
  if (wiring.hierarchy.is_porous(owner)) return wiring.name(id);
  return wiring.find_extra(key_of(Extra::kFamilyName, family, id));
}

}  // namespace gk
