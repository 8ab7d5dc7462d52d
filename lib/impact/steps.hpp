// A path through the graph, as the symbols and files that a person would recognise.
#pragma once

#include <string>
#include <vector>

#include "impact/analysis.hpp"
#include "reach/search.hpp"

namespace gk {

// Arriving at one symbol, module or file.
struct Hop {
  NodeId node = kNoNode;
  Rule rule = Rule::kPart;
  std::uint32_t line = 0;  // of the reference, in the file of the hop before
};

// The last one's rule tells how the change itself is reached, where that is news.
std::vector<Hop> hops_of(const Analysis& analysis, const Path& path);

struct Place {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
};
Place place_of(const Analysis& analysis, NodeId node);
std::string name_of(const Analysis& analysis, NodeId node);

}  // namespace gk
