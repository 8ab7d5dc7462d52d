#include <unistd.h>

#include "explain/explain.hpp"
#include "explain/prose.hpp"
#include "stream/stage.hpp"

int main(int argc, char** argv) {
  const gk::Usage usage{"gk-why",
                        "Say why a test runs or is skipped, or list the tests that reach a symbol.",
                        {{"format", "human|json", "what to print (default: human)"}},
                        "TEST_OR_SYMBOL",
                        "gk-diff | gk-symbols | gk-why tests/test_cart.py::test_coupon\n"
                        "gk-diff --all | gk-why --format json shop.price:discounted"};
  return gk::run_main(argc, argv, usage, [](const gk::Options& options) {
    if (options.operands().size() != 1) {
      throw gk::Error("name one test or symbol", "try: gerenuk why shop.price:discounted");
    }
    gk::Stream stream = gk::Stream::read(STDIN_FILENO);
    const gk::Explanation answer = gk::explain(stream, options.operands()[0]);
    gk::print(options.value("format") == "json" ? gk::to_json(answer) + '\n'
                                                : gk::prose_of(answer, gk::Painter(STDOUT_FILENO)));
    return 0;
  });
}
