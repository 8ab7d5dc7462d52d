// ini and TOML files, what we take from them, and pytest's command line.
#include "config/packaging.hpp"
#include "config/pytest_arguments.hpp"
#include "config/pytest_config.hpp"
#include "config/pytest_root.hpp"
#include "config/settings.hpp"
#include "fuzz.hpp"

namespace gk {

void fuzz(std::string_view input) {
  for (const char* path : {"setup.cfg", "tox.ini", "pyproject.toml"}) {
    entry_points(path, input);
    test_relevant_part(path, input);
  }
  setting_matches(input.substr(0, 64), "src/shop/data/prices.csv");

  // An @file argument would read whatever the input names.
  if (input.find('@') != std::string_view::npos) return;
  const std::string top = "/no such folder";
  PytestArguments::parse(shell_split(input), top);
  for (const ConfigValue& section : parse_config("pytest.ini", input).items) {
    const auto config = PytestConfig::load({top, top + "/pytest.ini", section, {}}, top, top);
    static_cast<void>(config.visits("tests/test_price.py") &&
                      config.is_test_file_name("tests/test_price.py") &&
                      config.is_test_function_name("test_net"));
  }
}

}  // namespace gk
