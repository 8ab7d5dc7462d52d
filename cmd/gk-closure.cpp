#include "impact/closure.hpp"
#include "stream/stage.hpp"

int main(int argc, char** argv) {
  return gk::run_filter(argc, argv, "gk-closure",
                        "Find the tests, fixtures and hooks that changed symbols can reach.",
                        [](gk::Stream& stream) {
                          gk::Workspace workspace = gk::Workspace::open(stream);
                          gk::add_impacts(workspace, stream);
                        });
}
