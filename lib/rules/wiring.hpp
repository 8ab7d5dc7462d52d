// The graph being built, and the nodes that every family of rules shares.
// An edge from A to B says: a test that depends on A depends on B.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "link/classes.hpp"
#include "link/imports.hpp"
#include "link/resolver.hpp"
#include "reach/graph.hpp"
#include "rules/rule.hpp"

namespace gk {

// How much of a symbol is needed. kFull implies kUse, and kUse implies kShape.
//
//            function                class                      variable
//   kShape   its def statement       its header                 its value as a type
//   kUse     it is called            it has instances           its own value
//   kFull    outside code has it     its subclasses too all that is registered in it
//   kInner   its body                every member               the keys of what is registered
enum class Level : std::uint8_t { kShape, kUse, kFull, kInner, kCount };

// What is needed of a module.
enum class Aspect : std::uint8_t {
  kPresence,  // that it exists
  kUnlisted,  // the names that it binds at run time
  kImported,  // the effects of importing it
  kTopLevel,  // that its top level runs without error; only collection depends on this
  kLazy,      // it is imported while a test runs
  // These get their edges only once something leads to them.
  kEscaped,  // it is an object, and any attribute name may be applied to it
  kWhole,    // everything in it
  kTree,     // and in the modules below it
  kCount,
};

// An edge's source, and where in that source the reference is.
struct Site {
  NodeId node = kNoNode;
  std::uint32_t line = 0;
};

class Wiring {
 public:
  Wiring(Workspace& space, const Program& linked);

  // For another thread: the same nodes and no edges. It may add no node, and may not ask
  // `hierarchy` what a use means.
  [[nodiscard]] std::shared_ptr<Wiring> lane() const;

  struct Links {
    std::optional<ImportGraph> imports;
    std::optional<Hierarchy> hierarchy;
  };

  Workspace& workspace;
  const Program& program;
  Resolver resolver;
  const std::shared_ptr<const Links> links;
  const ImportGraph& imports = *links->imports;
  const Hierarchy& hierarchy = *links->hierarchy;
  Graph graph;

  // What the rules must remember of the graph so far, to go on with it.
  struct Notes {
    IdMap extras;
    unsigned exercised = 0;
    std::vector<std::uint8_t> is_wired;  // by node, less the symbols', up to the last file's
    NodeId first_on_demand = kNoNode;    // from here on, a node exists only as some use needs it

    GK_MEMBERS(extras, exercised, is_wired, first_on_demand)
  };
  Notes notes;

  [[nodiscard]] static NodeId symbol(SymbolId id, Level level) {
    return id * static_cast<NodeId>(Level::kCount) + static_cast<NodeId>(level);
  }
  [[nodiscard]] NodeId module(ModuleId id, Aspect aspect) const {
    return modules_ + id * static_cast<NodeId>(Aspect::kCount) + static_cast<NodeId>(aspect);
  }
  // Some object's attribute of this name is used.
  [[nodiscard]] NodeId name(NameId id) const { return names_ + id; }
  // That, or a string that is only compared, which may vet a name before getattr gets it.
  [[nodiscard]] NodeId mention(NameId id) const { return mentions_ + id; }
  [[nodiscard]] NodeId power(Power power) const { return powers_ + static_cast<NodeId>(power); }
  // Notes that some code has the power, and returns its node.
  NodeId exercise(Power used) {
    notes.exercised |= 1U << static_cast<unsigned>(used);
    return power(used);
  }
  [[nodiscard]] bool is_exercised(Power used) const {
    return (notes.exercised >> static_cast<unsigned>(used) & 1U) != 0;
  }
  [[nodiscard]] NodeId every_test() const { return every_test_; }
  [[nodiscard]] NodeId doctest_namespace() const { return every_test_ + 1; }

  // Of a function. One that shares its name with a class leaves kInner to the class.
  [[nodiscard]] NodeId body(SymbolId id) const {
    return symbol(id, program.symbol(id).is(DefKind::kClass) ? Level::kUse : Level::kInner);
  }
  // What using a member or global by its name reaches.
  [[nodiscard]] NodeId by_name(SymbolId id) const;

  // Something that few nodes need, made when first asked for. `key` tells one from another.
  NodeId extra(std::uint64_t key);
  [[nodiscard]] NodeId find_extra(std::uint64_t key) const { return notes.extras.find(key); }

  // For the nodes of modules and files that get their edges when something first leads to them.
  [[nodiscard]] bool is_wired(NodeId node) const { return notes.is_wired[node - modules_] != 0; }
  bool starts_wiring(NodeId node) { return std::exchange(notes.is_wired[node - modules_], 1) == 0; }
  NodeId add_lazy_nodes(std::size_t count);

  void edge(Site from, NodeId to, Rule rule) { gate(from, kNoNode, to, rule); }
  void gate(Site from, NodeId also, NodeId to, Rule rule) {
    graph.add_edge(from.node, also, to, from.line, static_cast<std::uint8_t>(rule));
  }
  // To the name of each part of "a.b.c" that some symbol has.
  void edges_to_names(Site from, std::string_view dotted, Rule rule);

  [[nodiscard]] std::optional<SymbolId> symbol_at(NodeId node) const {
    if (node >= modules_) return std::nullopt;
    return node / static_cast<NodeId>(Level::kCount);
  }

  [[nodiscard]] std::optional<ModuleId> module_at(NodeId node) const {
    if (node < modules_ || node >= names_) return std::nullopt;
    return (node - modules_) / static_cast<NodeId>(Aspect::kCount);
  }

 private:
  Wiring(const Wiring& whole);

  NodeId modules_;
  NodeId names_;
  NodeId mentions_;
  NodeId powers_;
  NodeId every_test_;
};

// Keys for Wiring::extra.
enum class Extra : std::uint8_t {
  kFamilyName,   // self.name in a family of classes
  kAnyInFamily,  // getattr(self, name)
  kKeyed,        // registry[name] inside __getattr__
  kFixtureName,  // a fixture that is asked for by a string
  kWord,         // that names an entry point
  kSourcesBelow,
  kGlob,
  kPath,
  kNamePattern,
  kRequest,
  kObservation,
  kStored,  // what a store holds from before the test
  kHeld,    // an object of a family of classes that is older than the test
};

constexpr std::uint64_t key_of(Extra kind, std::uint64_t first, std::uint64_t second = 0) {
  return mix(mix(static_cast<std::uint64_t>(kind), first), second);
}

}  // namespace gk
