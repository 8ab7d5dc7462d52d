// Fixtures by name. Lookup starts from the test's own scope, even for a fixture's requests, and
// goes outwards: class, module, each conftest, plugins.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "suite/suite.hpp"

namespace gk {

using ScopeId = std::uint32_t;

// To the imports among `binding`, by which a test or a fixture gets into its scope.
void wire_binding(Wiring& wiring, Site from, Targets binding);

class Fixtures {
 public:
  Fixtures(Wiring& wiring, Suite& suite)
      : wiring_(wiring), program_(wiring.program), suite_(suite) {}

  // `parent` is kNone for the outermost.
  ScopeId add_scope(ScopeId parent);
  void add_module(ScopeId scope, ModuleId module);
  void add_class(ScopeId scope, SymbolId owner);
  void add_autouse(ScopeId scope, std::string_view name) { scopes_[scope].autouse.push_back(name); }

  // Reached by every test in the scope or in one inside it.
  [[nodiscard]] NodeId inside(ScopeId scope) const { return scopes_[scope].inside; }
  // That, and the autouse fixtures of a test that stands directly in the scope.
  NodeId set_up(ScopeId scope);
  // From a test's root to the fixtures that its function asks for.
  void wire_requests(NodeId root, ScopeId scope, SymbolId function,
                     const std::vector<SymbolId>& classes);

  bool is_fixture(SymbolId id) { return !declared(id).names.empty(); }

 private:
  struct Declaration {
    std::vector<std::string_view> names;  // none: it is no fixture
    bool autouse = false;
  };
  struct Provider {
    SymbolId fixture = kNone;
    Targets binding;  // the imports that bring it into the scope
  };
  struct Scope {
    ScopeId parent = kNone;
    NodeId inside = kNoNode;
    NodeId set_up = kNoNode;
    std::vector<ModuleId> modules;
    std::vector<std::string_view> autouse;
  };

  const Declaration& declared(SymbolId id);
  void read_declaration(const Definition& definition, Declaration& out, int depth);
  void provide(ScopeId scope, std::string_view bound, const Provider& provider);
  NodeId request(ScopeId from, ScopeId start, std::string_view name, bool may_be_outside);
  void wire_provider(Site site, const Provider& provider);
  bool wire_undeclared(NodeId request, ScopeId scope, std::string_view name);
  template <class Visit>
  void for_each_parameter(SymbolId function, const Visit& visit) const;

  Wiring& wiring_;
  const Program& program_;
  Suite& suite_;
  std::vector<Scope> scopes_;
  std::unordered_map<SymbolId, Declaration> declarations_;
  std::unordered_map<std::uint64_t, std::vector<Provider>> providers_;  // by scope and name
};

}  // namespace gk
