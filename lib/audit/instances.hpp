// Where the instances that a function or statement makes can go, as far as its own text shows.
// This tells `Cart().total` from `Invoice.total`. Every claim covers all the spellings of a name
// in that text, so a use that we do not understand only withdraws it.
#pragma once

#include <string_view>
#include <vector>

#include "link/program.hpp"

namespace gk {

class Instances {
 public:
  // Reads these modules. Of any other it claims nothing.
  Instances(Workspace& workspace, const Program& program, const std::vector<ModuleId>& modules);

  class Claims {
   public:
    // Each `maker` is a call whose result only has its attributes read.
    [[nodiscard]] bool confines(std::string_view maker) const;
    // The method does no more than that with `self`.
    [[nodiscard]] bool confines_self() const;
    // What made the objects that `.attribute` is read from; none unless all are known.
    [[nodiscard]] std::vector<std::string_view> makers_of(std::string_view attribute) const;
    // For `name = Maker(...)`; else "".
    [[nodiscard]] std::string_view maker() const;

   private:
    friend Instances;
    Facts facts_;
    std::span<const Use> uses_;
  };
  [[nodiscard]] Claims of(const Definition& definition) const;

 private:
  std::vector<Facts> facts_;  // by module
};

}  // namespace gk
