#include <unistd.h>

#include "doctor/examine.hpp"
#include "doctor/report.hpp"
#include "stream/stage.hpp"

int main(int argc, char** argv) {
  const gk::Usage usage{"gk-doctor",
                        "Check the set-up, and compare our view of the suite with pytest's.",
                        {{"base", "REF", "check this base in place of the default"},
                         {"format", "human|json", "what to print (default: human)"}},
                        "[-- PYTEST_ARGS]",
                        "gerenuk doctor\n"
                        "gerenuk doctor --base origin/main -- --doctest-modules"};
  return gk::run_main(argc, argv, usage, [](const gk::Options& options) {
    const bool as_json = options.value("format") == "json";
    std::vector<gk::Check> checks;
    gk::examine(options.value("base"), options.operands(), [&](const gk::Check& check) {
      checks.push_back(check);
      if (!as_json) gk::print(gk::line_of(check, gk::Painter(STDOUT_FILENO)));
    });
    if (as_json) gk::print(gk::concat("{\"checks\":", gk::to_json(checks), "}\n"));
    return std::ranges::any_of(checks, &gk::Check::is_problem) ? 1 : 0;
  });
}
