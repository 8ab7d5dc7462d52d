#include "change/changes.hpp"
#include "stream/stage.hpp"

int main(int argc, char** argv) {
  return gk::run_filter(argc, argv, "gk-symbols", "Turn changed files into changed symbols.",
                        [](gk::Stream& stream) {
                          gk::Workspace workspace = gk::Workspace::open(stream);
                          gk::add_changes(workspace, stream);
                        });
}
