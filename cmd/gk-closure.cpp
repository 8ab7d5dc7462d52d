#include "impact/closure.hpp"
#include "stream/stage.hpp"

int main(int argc, char** argv) {
  // It outlives the output, since the next stage need not wait for the graph to be kept.
  std::optional<gk::Workspace> workspace;
  return gk::run_filter(argc, argv, "gk-closure",
                        "Find the tests, fixtures and hooks that changed symbols can reach.",
                        [&](gk::Stream& stream) {
                          gk::add_impacts(workspace.emplace(gk::Workspace::open(stream)), stream);
                          workspace->store().flush();  // before gk-select adds to it
                        });
}
