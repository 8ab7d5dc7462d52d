// The job of gk-graph.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/workspace.hpp"
#include "stream/stream.hpp"

namespace gk {

struct GraphQuery {
  std::string format;                // "dot", "mermaid", or anything else for text
  std::vector<std::string> modules;  // the focus; none for the whole project
  std::size_t distance = 1;
  std::vector<std::string> omitted;  // "tests", or kinds of import
  bool cycles = false;
  std::size_t max_nodes = 0;  // 0 for no limit, like `top`
  std::size_t top = 0;
};

// Each adds its records to the stream, and returns the same answer as text or as a picture.
std::string show_imports(Workspace& workspace, const GraphQuery& query, Stream& stream);
std::string show_hubs(Workspace& workspace, const GraphQuery& query, Stream& stream);

}  // namespace gk
