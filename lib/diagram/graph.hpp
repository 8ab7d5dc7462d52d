// The job of gk-graph.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/workspace.hpp"
#include "stream/stream.hpp"

namespace gk {

struct GraphQuery {
  std::string format;                // as --format names it
  std::vector<std::string> modules;  // the focus; none for the whole project
  std::size_t distance = 1;
  std::vector<std::string> omitted;  // "tests", or kinds of import
  bool cycles = false;
  std::size_t max_nodes = 0;  // 0 for no limit, like `top`
  std::size_t top = 0;

  [[nodiscard]] bool wants_picture() const { return format == "dot" || format == "mermaid"; }
  [[nodiscard]] bool wants_records() const { return format == "json" || format == "ndjson"; }
};

// Each returns its answer as text or as a picture, or, if records are wanted, adds them to the
// stream instead.
std::string show_imports(Workspace& workspace, const GraphQuery& query, Stream& stream);
std::string show_hubs(Workspace& workspace, const GraphQuery& query, Stream& stream);

}  // namespace gk
