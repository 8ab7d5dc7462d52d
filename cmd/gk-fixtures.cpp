#include "impact/closure.hpp"
#include "stream/stage.hpp"

int main(int argc, char** argv) {
  return gk::run_filter(argc, argv, "gk-fixtures", "Turn impacts into pytest's node ids.",
                        [](gk::Stream& stream) {
                          gk::Workspace workspace = gk::Workspace::open(stream);
                          gk::add_tests(workspace, stream);
                        });
}
