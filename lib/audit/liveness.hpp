// The graph of what keeps what alive: our own index of references.
//
// Selection asks what one test could possibly touch, and may answer "the whole module". Here all
// entry points count together, but a use must come close to naming its symbol.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "rules/wiring.hpp"
#include "tyf/references.hpp"

namespace gk {

enum class Facet : std::uint8_t {
  kUsed,
  kExposed,  // other projects may use it, and the public members of a class
  kOpen,     // any member of the class may be used; a variable may be rebound
  // Of the class that stands for a family.
  kAtLarge,    // its instances get into code that we cannot tie to it
  kReflected,  // getattr(self, name)
  kCount,
};

enum class Part : std::uint8_t {
  kTop,      // what importing the module runs, whichever definition that belongs to
  kHandled,  // the module is an object, so any attribute name may mean one of its own
  kWhole,
  kCount,
};

// In rising order.
enum class Life : std::uint8_t { kDead, kTests, kProduction };

class Liveness : public ReferenceSource {
 public:
  explicit Liveness(Wiring& selection);

  Wiring& wiring;
  const Program& program;

  [[nodiscard]] static NodeId symbol(SymbolId id, Facet facet = Facet::kUsed) {
    return id * static_cast<NodeId>(Facet::kCount) + static_cast<NodeId>(facet);
  }
  [[nodiscard]] NodeId family(SymbolId id, Facet facet) const {
    return symbol(wiring.hierarchy.family(id), facet);
  }
  [[nodiscard]] NodeId module(ModuleId id, Part part) const {
    return modules_ + id * static_cast<NodeId>(Part::kCount) + static_cast<NodeId>(part);
  }
  // `.name` on an object of unknown class.
  [[nodiscard]] NodeId attribute(NameId name) const { return names_ + 2 * name; }
  // The name in a string or a template.
  [[nodiscard]] NodeId word(NameId name) const { return names_ + 2 * name + 1; }
  [[nodiscard]] NodeId root(Life life) const { return roots_ + (life == Life::kTests ? 1 : 0); }
  [[nodiscard]] NodeId root_of(ModuleId id) const {
    return root(is_test_code(id) ? Life::kTests : Life::kProduction);
  }

  // `.name` on an instance of a class's family.
  NodeId add_member_name(SymbolId owner, NameId name);
  [[nodiscard]] NodeId member_name(SymbolId owner, std::string_view name) const;  // or kNoNode
  // A root for a file that is no module of the program.
  NodeId add_file(std::string_view path);

  // With any rule but kPart, an edge from a symbol, a top or a file is a reference.
  void edge(Site from, NodeId to, Rule rule = Rule::kPart) { gate(from, kNoNode, to, rule); }
  void gate(Site from, NodeId also, NodeId to, Rule rule = Rule::kPart);
  void to_attributes(Site from, std::string_view dotted, Rule rule);
  // To each attribute that fits "visit_*" or the like.
  void to_fitting_attributes(Site from, std::string_view pattern);
  // To the symbol, and to every member of a class.
  void hand_over(Site from, SymbolId id, Rule rule = Rule::kPart);
  // It is used from outside, and so are the classes around it.
  void keep(SymbolId id, Life life);

  [[nodiscard]] bool is_test_code(ModuleId id) const { return is_test_code_[id]; }
  [[nodiscard]] bool is_test_path(std::string_view path) const;
  [[nodiscard]] bool is_class(SymbolId id) const { return program.symbol(id).is(DefKind::kClass); }
  // Whether the symbol's module has an `__all__` that lists it; nothing if it has none to read.
  [[nodiscard]] std::optional<bool> is_listed(SymbolId id) const;
  // The only module-level function or class of this name outside test code; else kNone.
  [[nodiscard]] SymbolId sole_global(NameId name) const { return sole_globals_[name]; }

  // Works out what is alive. Until it is called again, the two below go by that.
  void settle();
  [[nodiscard]] Life life(SymbolId id) const;
  std::vector<Referrers> referrers(std::span<const SymbolId> symbols) override;

 private:
  void read_lists();
  [[nodiscard]] SymbolId find_sole_global(NameId name) const;
  [[nodiscard]] std::optional<Reference> reference_of(const Edge& edge) const;

  Graph graph_;
  NodeId modules_;
  NodeId names_;
  NodeId roots_;
  IdMap member_names_;
  std::vector<std::pair<NodeId, std::string_view>> files_;
  std::vector<std::string_view> test_folders_;
  std::vector<bool> is_test_code_;
  std::vector<bool> has_list_;  // by module
  IdMap listed_;
  std::vector<SymbolId> sole_globals_;                              // by name
  std::unordered_map<std::uint64_t, std::vector<NameId>> fitting_;  // by pattern
  std::vector<bool> in_production_;
  std::vector<bool> in_use_;
};

}  // namespace gk
