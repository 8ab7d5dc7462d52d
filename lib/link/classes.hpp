// Inheritance. A family is a set of classes joined by it, so `self` in a method of one is always
// an instance of some class in its family.
#pragma once

#include <string>
#include <vector>

#include "link/resolver.hpp"

namespace gk {

struct ClassInfo {
  std::vector<SymbolId> bases;
  std::vector<SymbolId> metaclasses;
  std::vector<std::string> outside_bases;  // outside metaclasses too
  bool has_computed_base = false;          // class A(make_base())
};

class Hierarchy {
 public:
  Hierarchy(const Program& program, Resolver& resolver);

  [[nodiscard]] const std::vector<SymbolId>& classes() const { return classes_; }
  [[nodiscard]] const ClassInfo& info(SymbolId id) const { return infos_[indexes_[id]]; }
  // One of the family's classes stands for it.
  [[nodiscard]] SymbolId family(SymbolId id) const { return classes_[families_[indexes_[id]]]; }
  // Whether `self.name` may lead out of the family: it has a proxy or a computed base.
  [[nodiscard]] bool is_porous(SymbolId id) const { return is_porous_[families_[indexes_[id]]]; }
  // The class, then its bases, each before its own.
  [[nodiscard]] std::vector<SymbolId> ancestry(SymbolId id) const;
  // Each ancestor's member of that name.
  [[nodiscard]] std::vector<SymbolId> inherited(SymbolId id, std::string_view name) const;

  // What a use means, with `Base = Other` and nested classes seen through.
  std::vector<Target> meanings(const Definition& definition, const Use& use, int depth = 0) const;

 private:
  void add_bases(const Definition& definition, ClassInfo& info) const;
  void join_local_bases(const Definition& definition);
  std::uint32_t find(std::uint32_t index);
  void join(SymbolId first, SymbolId second);

  const Program& program_;
  Resolver& resolver_;
  std::vector<SymbolId> classes_;
  std::vector<std::uint32_t> indexes_;  // by symbol
  std::vector<ClassInfo> infos_;
  std::vector<std::uint32_t> families_;
  std::vector<bool> is_porous_;
};

}  // namespace gk
