// Walks the code of one definition and records what it uses. Nested functions and classes are part
// of the definition around them. uses.cpp follows the grammar; idioms.cpp holds the calls and
// strings that reach things by other means than a name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "facts/builder.hpp"
#include "facts/literals.hpp"
#include "facts/scopes.hpp"
#include "facts/tree.hpp"

namespace gk {

class UseWalker {
 public:
  UseWalker(const Tree& tree, FactsBuilder& out) : tree_(tree), out_(out), scopes_(tree) {}

  // `flags` are Use::Flag. Most apply to this expression only; see kInherited.
  void walk(const Node& node, std::uint32_t flags);
  void store(const Node& target, std::uint32_t flags);
  void decorators(const Node& decorated, std::uint32_t flags);
  void function(const Node& node, std::uint32_t flags, bool has_self);
  void bases(const Node& node, std::uint32_t flags);

  // Names that functions create with `global`.
  [[nodiscard]] const std::vector<std::string_view>& assigned_globals() const { return globals_; }

 private:
  static constexpr std::uint32_t kInherited = Use::kHead | Use::kNested | Use::kDeeplyNested |
                                              Use::kWeak | Use::kAnnotation | Use::kQuotedType |
                                              Use::kForDoctests;
  static constexpr std::uint32_t kPlace = Use::kHead | Use::kNested | Use::kDeeplyNested;
  static constexpr std::uint32_t kRoles = Use::kPath | Use::kModuleName | Use::kFixtureName |
                                          Use::kAttributeName | Use::kEnvironmentName |
                                          Use::kLabel | Use::kSetting | Use::kFirst;

  void children(const Node& node, std::uint32_t flags);
  void name(std::string_view dotted, const Node& node, std::uint32_t flags);
  void follow_alias(const Node& value, std::uint32_t flags);
  void attributes(std::string_view dotted, const Node& node, std::uint32_t flags);
  void attribute(const Node& node, std::uint32_t flags);
  void subscript(const Node& node, std::uint32_t flags);
  void sequence(const Node& node, std::uint32_t flags);
  void assignment(const Node& node, std::uint32_t flags);
  void comparison(const Node& node, std::uint32_t flags);
  void comprehension(const Node& node, std::uint32_t flags);
  void call(const Node& node, std::uint32_t flags);
  void arguments(const Node& node, std::uint32_t flags);
  void local_import(const Node& node, std::uint32_t flags);
  void local_class(const Node& node, std::uint32_t flags);
  void add(UseKind kind, std::string_view text, std::uint32_t flags, const Node& node);
  void add(Power power, std::uint32_t flags, const Node& node);
  [[nodiscard]] const Local* local(const Node& node) const;
  [[nodiscard]] bool is_self(const Node& node) const;
  [[nodiscard]] bool passes_local(const Node& arguments) const;

  // In idioms.cpp.
  void passed(const Node& call, const Node& given, std::uint32_t flags);
  void add_passed(const Node& call, std::string_view argument, const Node& given,
                  std::uint32_t flags);
  [[nodiscard]] std::string global_spelling(const Node& node) const;
  bool idiom(const Node& call, std::uint32_t flags);
  bool reflection(const Node& call, std::string_view function, std::uint32_t flags);
  void named_attribute(const Node& call, bool sets, std::uint32_t flags);
  void reflect_on(const Node& object, bool may_be_anything, std::uint32_t flags);
  void dynamic_import(const Node& call, std::uint32_t flags);
  void pytest_options(const Node& call, std::string_view function, std::uint32_t flags);
  bool computed_string(const Node& node, std::uint32_t flags);
  void string(const Node& node, std::uint32_t flags);
  void add_text(const Text& text, const Node& node, std::uint32_t flags);
  void path(const std::vector<const Node*>& parts, std::uint32_t flags);
  bool divided_path(const Node& node, std::uint32_t flags);
  [[nodiscard]] const Node& value_of(const Node& node) const;
  [[nodiscard]] bool is_forwarded_name(const Node& node) const;

  const Tree& tree_;
  FactsBuilder& out_;
  Scopes scopes_;
  std::vector<std::string_view> globals_;
  std::string_view function_name_;  // of the innermost function
  std::size_t function_depth_ = 0;  // its depth among the scopes
  int aliases_followed_ = 0;
};

}  // namespace gk
