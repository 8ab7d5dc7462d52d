#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/id_map.hpp"
#include "facts/facts.hpp"

namespace gk {

// Gathers a file's facts. Uses go to the definition that was added last, each distinct one once.
class FactsBuilder {
 public:
  std::uint32_t add_def(DefKind kind, std::string_view name);
  std::uint32_t copy_def(Def def, std::string_view name);  // without its uses
  Def& def(std::uint32_t index) { return defs_[index]; }
  Def& current() { return defs_.back(); }
  [[nodiscard]] std::string_view name(const Def& def) const { return string(def.name); }

  void add_use(UseKind kind, std::string_view text, std::uint32_t flags, std::uint32_t line);
  void add_power(Power power, std::uint32_t flags, std::uint32_t line);
  void set_problem(std::string_view problem, std::uint32_t line);

  [[nodiscard]] std::string finish();

 private:
  std::uint32_t intern(std::string_view text);
  void add(const Use& use);
  [[nodiscard]] std::string_view string(std::uint32_t index) const;
  [[nodiscard]] std::uint64_t hash_of(const Use& use) const;
  void split_uses(Def& def);
  void add_to_outline(const Def& def);

  FactsHeader header_;
  std::vector<Def> defs_;
  std::vector<Use> uses_;
  std::vector<std::uint32_t> offsets_{0};
  std::vector<std::uint64_t> hashes_;  // by string
  std::string bytes_;
  IdMap strings_{256};
  IdMap seen_{1024};
};

}  // namespace gk
