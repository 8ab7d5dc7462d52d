// What pytest's own configuration and command line say about collection.
// Every path is relative to the top of the repository; "" is the top.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/binary.hpp"
#include "base/text.hpp"

namespace gk {

struct PytestRoot;

constexpr bool is_conftest(std::string_view path) { return base_name(path) == "conftest.py"; }

struct PytestConfig {
  std::string file;  // the configuration file in force, or ""
  std::vector<std::string> python_files{"test_*.py", "*_test.py"};
  std::vector<std::string> python_classes{"Test"};
  std::vector<std::string> python_functions{"test"};
  std::vector<std::string> pythonpath;  // with the entries of PYTHONPATH
  std::vector<std::string> usefixtures;
  std::vector<std::string> plugins;  // modules from -p and PYTEST_PLUGINS
  // Every value of the configuration and the command line, split into words, and the value of
  // DJANGO_SETTINGS_MODULE. Plugins name modules and files in them.
  std::vector<std::string> words;
  std::vector<std::string> reports;  // files that a run writes: --junitxml and its kind
  std::string django_settings;
  bool doctest_modules = false;
  std::vector<std::string> doctest_globs{"test*.txt"};
  std::vector<std::string> arguments;  // addopts, PYTEST_ADDOPTS, then those given
  std::vector<std::string> starts;     // where collection starts: testpaths or cwd, and arguments
  std::vector<std::string> norecursedirs{"*.egg", ".*",           "_darcs", "build", "CVS",
                                         "dist",  "node_modules", "venv",   "{arch}"};
  std::vector<std::string> ignored;        // --ignore
  std::vector<std::string> ignored_globs;  // --ignore-glob

  GK_MEMBERS(file, python_files, python_classes, python_functions, pythonpath, usefixtures, plugins,
             words, reports, django_settings, doctest_modules, doctest_globs, arguments, starts,
             norecursedirs, ignored, ignored_globs)

  // `top` and `cwd` are absolute.
  static PytestConfig load(const PytestRoot& root, const std::string& top, const std::string& cwd);

  // Whether a run with no path arguments walks to `path`: testpaths, norecursedirs, --ignore.
  // A path that the user's arguments name counts too.
  [[nodiscard]] bool visits(std::string_view path) const;
  [[nodiscard]] bool is_test_file_name(std::string_view path) const;  // python_files
  [[nodiscard]] bool is_doctest_text(std::string_view path) const;
  [[nodiscard]] bool is_test_class_name(std::string_view name) const;
  [[nodiscard]] bool is_test_function_name(std::string_view name) const;
};

}  // namespace gk
