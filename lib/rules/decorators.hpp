#pragma once

#include <string>
#include <vector>

#include "rules/known.hpp"
#include "rules/wiring.hpp"

namespace gk {

// What a definition's decorators are.
struct Decorators {
  std::vector<std::string> outside;            // by dotted name
  bool has_own = false;                        // one is the project's
  DecoratorKind kind = DecoratorKind::kPlain;  // the most that the outside ones may do

  [[nodiscard]] bool any(bool (*test)(std::string_view)) const;
  [[nodiscard]] bool are_plain() const { return !has_own && kind == DecoratorKind::kPlain; }
  [[nodiscard]] bool may_register() const { return has_own || kind == DecoratorKind::kRegisters; }
};

Decorators decorators_of(const Wiring& wiring, const Definition& definition);

// @app.get("/"), @cli.command()
bool is_decorated_by_object(const Wiring& wiring, const Definition& definition);

// Whether a decorator is `@x.setter`, or one that the settings call harmless.
bool is_ignored_decorator(const Wiring& wiring, std::string_view spelling);

// For `slow = pytest.mark.skipif(...)`, the outside name that the variable is made by; else "".
std::string outside_maker(const Wiring& wiring, SymbolId variable);

// For `size = Field()`, whether the project's class Field has the method.
bool is_made_with(Wiring& wiring, SymbolId variable, std::string_view method);

}  // namespace gk
