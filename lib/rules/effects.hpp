// What running a piece of code at import may leave behind, through the functions that it calls.
#pragma once

#include <unordered_map>
#include <vector>

#include "rules/wiring.hpp"

namespace gk {

struct Footprint {
  // A node through which other code sees what was written.
  struct Anchor {
    NodeId node = kNoNode;
    int calls = 0;  // how many calls below the code in question the write is
  };
  static constexpr int kByArgument = -1;  // as `calls`: it is only passed, so perhaps not written
  static constexpr int kNever = 1000;     // as `outside_calls`

  std::vector<Anchor> anchors;
  int outside_calls = kNever;      // as Anchor::calls, for state that is not the project's
  bool may_write_outside = false;  // through an object or a decorator that outside code made
  bool mutates_argument = false;
  bool calls_argument = false;
  bool skips_module = false;  // pytest.skip or importorskip

  [[nodiscard]] bool writes_outside() const { return outside_calls < kNever; }
  [[nodiscard]] bool only_wraps() const {
    return anchors.empty() && !writes_outside() && !may_write_outside && !mutates_argument;
  }
};

// Whether the class's constructor gives each object a value of its own for the attribute.
bool is_made_anew(const Wiring& wiring, SymbolId owner, std::string_view attribute);

class Effects {
 public:
  explicit Effects(Wiring& wiring) : wiring_(wiring), program_(wiring.program) {}

  // Of executing a statement, a variable's value or a guard.
  Footprint of_statement(const Definition& definition);
  // Of applying a function's or class's decorators.
  Footprint of_decorators(const Definition& definition);
  Footprint of_decorator(const Definition& definition, const Use& use);
  Footprint of_call(SymbolId id);
  // Of creating a class: its bases' __init_subclass__ and its metaclasses.
  Footprint of_subclassing(SymbolId id);

 private:
  // Code that applies a decorator also runs the functions nested one level inside it.
  enum class Mode : std::uint8_t { kCall, kDecorate, kMakeDecorator };

  const Footprint& of_callee(SymbolId id, Mode mode);
  Footprint of_instantiating(SymbolId id, Mode mode);
  void add_callee(SymbolId id, Mode mode, Footprint& out);
  void add_decorator(const Definition& definition, const Use& use, Footprint& out);
  void add_function(const Definition& definition, Mode mode, Footprint& out);
  void add_use(const Definition& definition, const Use& use, Mode mode, Footprint& out);
  void add_outside_call(const Definition& definition, const Use& use, std::string_view name,
                        Mode mode, Footprint& out) const;
  void add_own_attribute(const Definition& definition, const Use& use, Mode mode, Footprint& out);
  void add_call(const Target& target, const Use& use, Mode mode, Footprint& out);
  void add_call_of_value(SymbolId variable, std::string_view method, Mode mode, Footprint& out);

  [[nodiscard]] bool is_shadowed(SymbolId owner, SymbolId variable) const;
  [[nodiscard]] bool may_return_shared(const Target& target) const;
  void add_write(const Target& target, bool replaces, int aliases, Footprint& out);
  void add_aliased_writes(const Target& target, int aliases, Footprint& out);
  void add_arguments(const Definition& definition, Footprint& out);

  Wiring& wiring_;
  const Program& program_;
  std::unordered_map<std::uint64_t, Footprint> known_;
  int depth_ = 0;
};

}  // namespace gk
