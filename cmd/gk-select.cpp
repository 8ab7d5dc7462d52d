#include <unistd.h>

#include "base/text.hpp"
#include "plan/select.hpp"
#include "stream/stage.hpp"

namespace {

// The wrapper's error for an unknown command: sh has no way to find the nearest one.
int refuse_command(char** argv) {
  return gk::run_main(1, argv, {"gerenuk"}, [&](const gk::Options&) -> int {
    const std::string guess = gk::did_you_mean(
        argv[2], {"run", "changed-symbols", "impacted-tests", "why", "graph", "audit", "doctor"});
    throw gk::Error(gk::concat("unknown command '", argv[2], "'"),
                    guess.empty()
                        ? "pytest's arguments go after '--'; gerenuk --help lists the commands"
                        : guess);
  });
}

}  // namespace

int main(int argc, char** argv) {
  // The stages of a pipeline start together, so our own time is the whole pipeline's.
  const auto started = std::chrono::steady_clock::now();
  if (argc == 3 && std::string_view(argv[1]) == "--no-such-command") return refuse_command(argv);
  const gk::Usage usage{
      "gk-select",
      "Decides what pytest runs and in which order, from the records on stdin.",
      {{"format", "ndjson|human|json|ids|sh", "what to print (default: ndjson)"},
       {"dry-run", "", "leave the state of --changed as it is"},
       {"v,verbose", "", "with human and sh, show the order and why each test runs"}},
      "",
      "gk-diff | gk-symbols | gk-closure | gk-fixtures | gk-select --format human -v\n"
      "argv=$(gk-select --format sh <saved.ndjson) && eval \"$argv\""};
  return gk::run_main(argc, argv, usage, [&](const gk::Options& options) {
    gk::Stream stream = gk::Stream::read(STDIN_FILENO);
    gk::select_and_print(stream, {options.value("format").value_or("ndjson"),
                                  options.has("dry-run"), options.has("verbose"), started});
    return 0;
  });
}
