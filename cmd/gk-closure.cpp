#include "impact/closure.hpp"
#include "stream/stage.hpp"

int main(int argc, char** argv) {
  // It writes the cache as it ends, which the next stage need not wait for.
  std::optional<gk::Workspace> workspace;
  return gk::run_filter(argc, argv, "gk-closure",
                        "Find the tests, fixtures and hooks that changed symbols can reach.",
                        [&](gk::Stream& stream) {
                          gk::add_impacts(workspace.emplace(gk::Workspace::open(stream)), stream);
                        });
}
