// What differs between two versions of a Python file, by fingerprints rather than lines.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "facts/facts.hpp"

namespace gk {

struct Difference {
  std::string qualname;  // "" for the module itself
  std::string kind;      // as in record::Change
  std::string status;
  std::string part;
  std::uint32_t line = 0;
};

// In the order of the new file, deletions last. Empty if the edit is inert.
std::vector<Difference> compare(const Facts& before, const Facts& after);

}  // namespace gk
