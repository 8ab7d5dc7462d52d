// The names that are local to the function, lambda or comprehension being walked.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "facts/tree.hpp"

namespace gk {

// One name of an import statement.
struct ImportedName {
  std::string_view bound;  // "*" for a star
  std::string target;      // "pkg.mod:name", or "pkg.mod:" for the module
  std::string loaded;      // as `target`, but `import a.b` binds "a:" and loads "a.b:"
  const Node* node = nullptr;
};
std::vector<ImportedName> imported_names(const Tree& tree, const Node& statement);

// "pkg.mod:name" and "a.b" make "pkg.mod:name.a.b".
std::string with_attributes(std::string_view target, std::string_view attributes);

// Calls `visit` on each name, attribute or subscript that an assignment's target stores to.
void for_each_target(const Node& target, const std::function<void(const Node&)>& visit);

struct Local {
  bool is_global = false;  // declared `global`
  bool is_parameter = false;
  bool is_self = false;  // the first parameter of a method
  int assignments = 0;
  const Node* value = nullptr;  // if it has one plain assignment
  std::vector<std::string> imports;
  std::size_t depth = 0;
};

class Scopes {
 public:
  explicit Scopes(const Tree& tree) : tree_(tree) {}

  // `owner` is a function, lambda or comprehension.
  void enter(const Node& owner, bool has_self);
  void leave() { scopes_.pop_back(); }

  // Null for a global or builtin name.
  [[nodiscard]] const Local* find(std::string_view name) const;
  [[nodiscard]] bool is_declared_global(std::string_view name) const;
  [[nodiscard]] std::size_t depth() const { return scopes_.size(); }

 private:
  Local& declare(std::string_view name);
  void declare_targets(const Node& target, const Node* value);
  void declare_parameters(const Node& parameters, bool has_self);
  void declare_bindings(const Node& body);

  const Tree& tree_;
  std::vector<std::unordered_map<std::string_view, Local>> scopes_;
};

// The name of a parameter; null for `*` and `/`.
const Node* parameter_name(const Node& parameter);

}  // namespace gk
