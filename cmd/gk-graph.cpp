#include "diagram/graph.hpp"
#include "stream/stage.hpp"
#include "stream/terminal.hpp"

namespace gk {
namespace {

constexpr std::int64_t kReadableNodes = 30;
constexpr std::int64_t kHubsShown = 15;

Usage usage() {
  return {"gk-graph",
          "Show which modules import which: all of them, or those around each MODULE.",
          {{"format", "human|text|ndjson|json|dot|mermaid", "what to print (default: human)"},
           {"distance", "N", "follow N imports from and to MODULE (default: 1)"},
           {"omit", "tests|conditional|local|typing", "leave these out; may be repeated"},
           {"max-nodes", "N", "simplify a picture of more boxes (default: 30; 0: never)"},
           {"cycles", "", "list the cycles, and the imports that close them"},
           {"hubs", "", "rank modules and symbols by the tests that a change selects"},
           {"top", "N", "with --hubs, the first N of each (default: 15; 0: all)"}},
          "[MODULE...]",
          "gerenuk graph --format dot | dot -Tsvg >imports.svg\n"
          "gerenuk graph shop.cart --format mermaid\n"
          "gerenuk graph --cycles --omit local"};
}

int graph(const Options& options) {
  const GraphQuery query{
      .format = options.value("format").value_or("human"),
      .modules = options.operands(),
      .distance = static_cast<std::size_t>(options.number("distance").value_or(1)),
      .omitted = options.values("omit"),
      .cycles = options.has("cycles"),
      .max_nodes = static_cast<std::size_t>(options.number("max-nodes").value_or(kReadableNodes)),
      .top = static_cast<std::size_t>(options.number("top").value_or(kHubsShown))};
  if (options.has("hubs") && (query.cycles || query.wants_picture())) {
    throw Error(concat("--hubs cannot be used with ",
                       query.cycles ? "--cycles" : "--format " + query.format));
  }
  Stream stream;
  Workspace workspace = Workspace::open(stream);
  record::Begin begin;
  workspace.describe(begin);
  stream.set_begin(std::move(begin));
  const std::string text = options.has("hubs") ? show_hubs(workspace, query, stream)
                                               : show_imports(workspace, query, stream);
  workspace.store().flush();  // a closed pipe ends the process at once
  if (query.wants_records()) {
    write_stream(stream, options);
  } else {
    print(text);
  }
  return 0;
}

}  // namespace
}  // namespace gk

int main(int argc, char** argv) { return gk::run_main(argc, argv, gk::usage(), gk::graph); }
