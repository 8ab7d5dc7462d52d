// Who refers to a symbol: the one question that our own index and a type checker both answer.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "link/program.hpp"
#include "rules/rule.hpp"

namespace gk {

struct Reference {
  std::string_view file;
  std::uint32_t line = 0;
  const Definition* owner = nullptr;  // null outside the analysed Python
  Rule rule = Rule::kName;
};

// A symbol's own definition is never among its references.
struct Referrers {
  std::vector<Reference> listed;
  // The source counted some that it did not list.
  bool withholds_production = false;
  bool withholds_tests = false;
};

class ReferenceSource {
 public:
  virtual ~ReferenceSource() = default;

  // One answer for each symbol, in order.
  virtual std::vector<Referrers> referrers(std::span<const SymbolId> symbols) = 0;
};

// The innermost definition around a line of the file as it is now.
const Definition* owner_at(const Program& program, ModuleId module, std::uint32_t line);

// Whether `id` is `outer`, or a member of it at any depth.
bool is_inside(const Program& program, SymbolId id, SymbolId outer);

// Lines `first` to `last` of a text with LF line ends, counting from 1.
std::string_view lines_of(std::string_view text, std::uint32_t first, std::uint32_t last);

}  // namespace gk
