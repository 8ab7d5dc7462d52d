#include "suite/fixtures.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/word_set.hpp"
#include "rules/decorators.hpp"

namespace gk {
namespace {

// pytest's own fixtures and those of common plugins, which ask for none of the project's.
bool is_self_contained(std::string_view name) {
  static const WordSet names(
      "self cls request pytestconfig cache monkeypatch tmp_path tmp_path_factory tmpdir "
      "tmpdir_factory capsys capsysbinary capfd capfdbinary capteesys caplog recwarn subtests "
      "record_property record_testsuite_property doctest_namespace pytester testdir mocker "
      "class_mocker module_mocker session_mocker freezer time_machine benchmark snapshot "
      "requests_mock httpx_mock respx_mock worker_id testrun_uid db transactional_db settings rf "
      "mailoutbox django_user_model django_assert_num_queries fs faker");
  return names.has(name);
}

// Plugins' hooks and autouse fixtures, and pytest's own, ask for these, for projects to override.
bool is_requested_by_plugins(std::string_view name) {
  static const std::vector<std::string_view> prefixes = split(
      "django_ event_loop anyio_ celery_ vcr base_url browser_ trio_ faker_ pytestbdd_ tmp_path",
      ' ');
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool names_fixture(std::string_view dotted) { return last_part(dotted, '.').ends_with("fixture"); }

std::uint64_t provider_key(ScopeId scope, std::string_view name) { return hash64(name, scope); }

}  // namespace

void wire_binding(Wiring& wiring, Site from, Targets binding) {
  for (const Target& target : binding) {
    if (target.kind >= Target::kViaSymbol)
      wire_targets(wiring, from, {&target, 1}, 0, Rule::kImport);
  }
}

template <class Visit>
void Fixtures::for_each_parameter(SymbolId function, const Visit& visit) const {
  for (const Definition& definition : program_.definitions(function)) {
    for (const Use& use : definition.outline_uses()) {
      if (use.kind == UseKind::kParameter) visit(definition.text(use));
    }
  }
}

ScopeId Fixtures::add_scope(ScopeId parent) {
  scopes_.push_back({.parent = parent, .inside = wiring_.graph.add_nodes(1)});
  wiring_.edge({scopes_.back().inside}, parent == kNone ? wiring_.every_test() : inside(parent),
               Rule::kPart);
  return scopes_.size() - 1;
}

// `depth` counts the project's own wrappers around pytest.fixture.
void Fixtures::read_declaration(const Definition& definition, Declaration& out, int depth) {
  const bool is_function = definition.def->kind == DefKind::kFunction && depth == 0;
  bool declares = false;
  for (const Use& use : depth == 0 ? definition.outline_uses() : definition.uses()) {
    if (use.kind == UseKind::kOption) {
      const auto [option, value] = cut(definition.text(use), '=');
      out.autouse |= option == "autouse";
      if (option == "name" && depth == 0) out.names.push_back(value);
    }
    const std::uint32_t applied = is_function ? Use::kDecorator : Use::kCalled | Use::kDecorator;
    if (!use.is_reference() || !use.has(applied) || (depth == 0 && !use.has(Use::kHead))) continue;
    for (const Target& target : wiring_.hierarchy.meanings(definition, use)) {
      if (target.kind == Target::kOutside)
        declares |= names_fixture(wiring_.resolver.outside_name(target));
      if (target.kind != Target::kSymbol || depth > 0 || !target.rest.empty()) continue;
      for (const Definition& wrapper : program_.definitions(target.id)) {
        Declaration wrapped;
        read_declaration(wrapper, wrapped, depth + 1);
        declares |= !wrapped.names.empty();
        out.autouse |= wrapped.autouse;
      }
    }
  }
  if (!declares) out.names.clear();
  // "" stands for whatever name it is bound to.
  if (declares && out.names.empty()) out.names.emplace_back();
}

const Fixtures::Declaration& Fixtures::declared(SymbolId id) {
  static const Declaration none;
  const Symbol& symbol = program_.symbol(id);
  if (symbol.is(DefKind::kClass) || !program_.has(id, Def::kEvaluates)) return none;
  const auto [found, is_new] = declarations_.try_emplace(id);
  if (!is_new) return found->second;
  for (const Definition& definition : program_.definitions(id)) {
    Declaration own;
    read_declaration(definition, own, 0);
    found->second.names.insert(found->second.names.end(), own.names.begin(), own.names.end());
    found->second.autouse |= own.autouse;
  }
  return found->second;
}

void Fixtures::wire_provider(Site site, const Provider& provider) {
  wiring_.edge(site, Wiring::symbol(provider.fixture, Level::kUse), Rule::kFixture);
  wire_binding(wiring_, site, provider.binding);
}

void Fixtures::provide(ScopeId scope, std::string_view bound, const Provider& provider) {
  const Declaration& declaration = declared(provider.fixture);
  for (std::string_view name : declaration.names) {
    suite_.supports[provider.fixture] = Support::kFixture;
    // An imported fixture goes by its new name on some versions of pytest, and its own on others.
    if (name.empty()) name = bound;
    providers_[provider_key(scope, name)].push_back(provider);
    if (declaration.autouse || contains(name, '*') || is_requested_by_plugins(name)) {
      add_autouse(scope, name);
    }

    // Asked for by a string, it is any fixture of that name that the test can see.
    const NodeId named = wiring_.graph.add_nodes(1);
    wiring_.gate({wiring_.extra(key_of(Extra::kFixtureName, hash64(name)))}, inside(scope), named,
                 Rule::kPart);
    wiring_.gate({wiring_.power(Power::kRequestsAnyFixture)}, inside(scope), named, Rule::kPart);
    wire_provider({named}, provider);
    for_each_parameter(provider.fixture, [&](std::string_view parameter) {
      wiring_.edge({named}, wiring_.extra(key_of(Extra::kFixtureName, hash64(parameter))),
                   Rule::kPart);
    });
    // pytest.fixture(make) asks for the parameters of a function that we do not see here.
    if (program_.symbol(provider.fixture).is(DefKind::kVariable)) {
      wiring_.edge({Wiring::symbol(provider.fixture, Level::kUse)},
                   wiring_.power(Power::kRequestsAnyFixture), Rule::kFixture);
    }
  }
}

void Fixtures::add_module(ScopeId scope, ModuleId module) {
  scopes_[scope].modules.push_back(module);
  wiring_.resolver.for_each_binding(module, [&](SymbolId binding, Targets targets) {
    for (const Target& target : targets) {
      if (target.kind == Target::kSymbol && target.rest.empty())
        provide(scope, program_.name(binding), {target.id, targets});
    }
  });
  // Fixtures that a statement makes with globals() have no name that we know.
  wiring_.edge({inside(scope)}, wiring_.module(module, Aspect::kUnlisted), Rule::kPart);
  if (program_.module(module).is_opaque) {
    wiring_.edge({inside(scope)}, wiring_.power(Power::kRequestsAnyFixture), Rule::kFixture);
  }
}

void Fixtures::add_class(ScopeId scope, SymbolId owner) {
  for (const SymbolId base : wiring_.hierarchy.ancestry(owner)) {
    for (const SymbolId member : program_.members(base))
      provide(scope, program_.name(member), {member, {}});
  }
}

// Anything made by a call or a decorator that we do not know may be a fixture.
bool Fixtures::wire_undeclared(NodeId request, ScopeId scope, std::string_view name) {
  bool found = false;
  for (const ModuleId module : scopes_[scope].modules) {
    if (program_.find_global(module, program_.find_name(name)) == kNone) continue;
    for (const Target& target : wiring_.resolver.resolve_global(module, name)) {
      const bool may_be = target.kind == Target::kSymbol &&
                          program_.has(target.id, Def::kEvaluates) &&
                          !program_.symbol(target.id).is(DefKind::kClass);
      if (may_be || target.kind == Target::kViaSymbol)
        wire_targets(wiring_, {request}, {&target, 1}, 0, Rule::kFixture);
      found |= may_be;
    }
  }
  return found;
}

// The node for `name`, looked up from `start` outwards for a test in `from`. The two differ where a
// fixture asks for the one that it overrides.
NodeId Fixtures::request(ScopeId from, ScopeId start, std::string_view name, bool may_be_outside) {
  const std::uint64_t key =
      key_of(Extra::kRequest, mix(mix(from, start), may_be_outside ? 1 : 0), hash64(name));
  if (const NodeId known = wiring_.find_extra(key); known != kNoNode) return known;
  const NodeId node = wiring_.extra(key);
  for (ScopeId scope = start; scope != kNone; scope = scopes_[scope].parent) {
    const auto found = providers_.find(provider_key(scope, name));
    if (found == providers_.end()) {
      may_be_outside |= wire_undeclared(node, scope, name);
      continue;
    }
    bool is_certain = false;
    for (const Provider& provider : found->second) {
      wire_provider({node}, provider);
      is_certain |= (*program_.definitions(provider.fixture)).def->guard == kNone;
      for_each_parameter(provider.fixture, [&](std::string_view parameter) {
        const ScopeId next = parameter == name ? scopes_[scope].parent : from;
        wiring_.edge({node}, request(from, next, parameter, /*may_be_outside=*/true), Rule::kPart);
      });
    }
    if (is_certain) return node;
    may_be_outside = false;
  }
  // A plugin's fixture may ask for any of ours, as pytest-flask's `client` does for `app`.
  if (may_be_outside && !is_self_contained(name)) {
    wiring_.edge({node}, wiring_.power(Power::kRequestsAnyFixture), Rule::kFixture);
  }
  return node;
}

NodeId Fixtures::set_up(ScopeId scope) {
  if (scopes_[scope].set_up != kNoNode) return scopes_[scope].set_up;
  const NodeId node = scopes_[scope].set_up = wiring_.graph.add_nodes(1);
  wiring_.edge({node}, inside(scope), Rule::kPart);
  for (ScopeId outer = scope; outer != kNone; outer = scopes_[outer].parent) {
    for (const std::string_view name : scopes_[outer].autouse) {
      wiring_.edge({node}, request(scope, scope, name, /*may_be_outside=*/false), Rule::kPart);
    }
  }
  return node;
}

void Fixtures::wire_requests(NodeId root, ScopeId scope, SymbolId function,
                             const std::vector<SymbolId>& classes) {
  std::vector<std::string_view> given;  // by parametrize
  const auto add_given = [&](SymbolId id) {
    for (const Definition& definition : program_.definitions(id)) {
      for (const Use& use : definition.outline_uses()) {
        if (use.kind != UseKind::kOption) continue;
        const auto [option, name] = cut(definition.text(use), '=');
        if (option == "direct") given.push_back(name);
      }
    }
  };
  add_given(function);
  for (const SymbolId owner : classes) add_given(owner);
  // mock.patch and hypothesis fill in parameters themselves.
  bool is_injected = false;
  for (const Definition& definition : program_.definitions(function)) {
    const Decorators decorators = decorators_of(wiring_, definition);
    is_injected |=
        decorators.any([](std::string_view name) { return !name.starts_with("pytest."); });
  }
  for_each_parameter(function, [&](std::string_view name) {
    if (name != "self" && !contains(given, name))
      wiring_.edge({root}, request(scope, scope, name, !is_injected), Rule::kPart);
  });
}

}  // namespace gk
