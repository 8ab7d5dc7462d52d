#include <doctest/doctest.h>

#include <random>

#include "base/error.hpp"
#include "config/packaging.hpp"
#include "config/pytest_arguments.hpp"
#include "config/pytest_config.hpp"
#include "config/pytest_root.hpp"
#include "config/settings.hpp"
#include "scratch.hpp"

namespace gk {
namespace {

using Words = std::vector<std::string>;

PytestConfig load(const Scratch& top, const Words& arguments = {}, const std::string& cwd = "") {
  const std::string folder = cwd.empty() ? top.folder() : top.path(cwd);
  return PytestConfig::load(find_pytest_root(folder, arguments), top.folder(), folder);
}

Words described(const std::vector<EntryPoint>& points) {
  Words lines;
  for (const EntryPoint& point : points) {
    lines.push_back(concat(point.group, " ", point.name, " ", point.target));
  }
  return lines;
}

}  // namespace

TEST_CASE("shell_split follows shlex") {
  CHECK(shell_split(R"( -k 'a b'  "c\"d\e" f\ g '' )") ==
        Words{"-k", "a b", R"(c"d\e)", "f g", ""});
}

TEST_CASE("an ini file with a BOM, CRLF, comments and continued lines is read") {
  const Scratch top;
  top.write(
      "tox.ini",
      "\xEF\xBB\xBF[pytest] ; note\r\npython_files =\r\n  check_*.py\r\n# no\r\n  it/*.py\r\n"
      "python_classes: Check *Suite\r\naddopts = -pshop.plugin -p no:x --doctest-modules\r\n");
  const PytestConfig config = load(top);
  CHECK(config.file == "tox.ini");
  CHECK(config.is_test_file_name("a/check_b.py"));
  CHECK(config.is_test_file_name("it/deep/c.py"));
  CHECK_FALSE(config.is_test_file_name("test_a.py"));
  CHECK(config.is_test_class_name("CheckIt"));
  CHECK(config.is_test_class_name("BigSuite"));
  CHECK(config.is_test_function_name("testing"));
  CHECK(config.plugins == Words{"shop.plugin"});
  CHECK(config.doctest_modules);
  CHECK_FALSE(load(top, {"-o", "addopts="}).doctest_modules);
}

TEST_CASE("a lone CR ends a line, as it does for pytest") {
  const Scratch top;
  top.write("pytest.ini", "# note\r[pytest]\rpython_files =\r  check_*.py\r");
  CHECK(load(top).is_test_file_name("check_a.py"));
  CHECK(parse_config("a.toml", "# note\ra = 'b'\r").find({"a"})->text == "b");
}

TEST_CASE("a Cyrillic letter is no blank in TOML") {
  CHECK(parse_config("a.toml", "a = \"\"\"\\\n  ыx\"\"\"").find({"a"})->text == "ыx");
  CHECK_THROWS_AS(parse_config("a.toml", "ы"), Error);
}

TEST_CASE("collection starts at testpaths, and stops at what is shut out") {
  const Scratch top;
  top.write("api/pytest.ini", "[pytest]\ntestpaths = t* .hidden\npythonpath = src ../lib\n");
  for (const char* file : {"tests/a.py", ".hidden/a.py", "other/a.py"}) {
    top.write(join_path("api", file), "");
  }
  const PytestConfig config = load(top, {"--ignore=tests/old", "--ignore-glob", "*_win.py"}, "api");
  CHECK(config.pythonpath.at(0) == "api/src");
  CHECK(config.pythonpath.at(1) == "lib");
  CHECK(config.visits("api/tests/deep/test_a.py"));
  CHECK(config.visits("api/.hidden/test_a.py"));
  CHECK_FALSE(config.visits("api/other/test_a.py"));
  CHECK_FALSE(config.visits("api/tests/build/test_a.py"));
  CHECK_FALSE(config.visits("api/tests/old/test_a.py"));
  CHECK_FALSE(config.visits("api/tests/test_win.py"));
  CHECK(load(top, {}, "api/other").visits("api/other/test_a.py"));
  const PytestConfig named = load(top, {"other/a.py::test_x"}, "api");
  CHECK((named.visits("api/other/a.py") && named.is_test_file_name("api/other/a.py")));
}

TEST_CASE("testpaths that match nothing leave the whole folder") {
  const Scratch top;
  top.write("pyproject.toml", "[tool.pytest]\ntestpaths = ['gone*']\n");
  CHECK(load(top).visits("any/test_a.py"));
}

TEST_CASE("modules named inside values are among the words") {
  const Scratch top;
  top.write("pytest.ini", "[pytest]\nfilterwarnings = error::shop.Old\naddopts = --ds=site.test\n");
  CHECK(contains(load(top).words, "shop.Old"));
  CHECK(contains(load(top).words, "site.test"));
}

TEST_CASE("settings are relative to their file, and rut's source_dirs are a fallback") {
  const Scratch top;
  top.write("api/pyproject.toml",
            "[tool.rut]\nsource_dirs = ['src']\n[tool.gerenuk]\n"
            "ignore-paths = ['docs/', '**/*.svg']\nlinks = {'../data/*' = ['shop:load']}\n");
  const Settings settings = Settings::load(top.folder(), top.path("api/tests"));
  CHECK(settings.ignores("api/docs/a/b.py"));
  CHECK(settings.ignores("api/logo.svg"));
  CHECK_FALSE(settings.ignores("api/docs2/b.py"));
  CHECK_FALSE(settings.ignores("logo.svg"));
  CHECK(settings.links.at(0).glob == "data/*");
  CHECK(settings.analyses("api/src/a.py"));
  CHECK_FALSE(settings.analyses("api/a.py"));
}

TEST_CASE("entry points come from PEP 621, poetry and setup.cfg") {
  CHECK(described(entry_points("a/pyproject.toml",
                               "[project.scripts]\nx = 'a.cli:main [extra]'\n"
                               "[project.entry-points.pytest11]\ny = 'a.plugin'\n"
                               "[tool.poetry.scripts]\nz = {reference = 'a:z'}\n")) ==
        Words{"console_scripts x a.cli:main", "console_scripts z a:z", "pytest11 y a.plugin"});
  CHECK(described(entry_points("setup.cfg", "[options.entry_points]\ngui_scripts =\n x = a:b\n")) ==
        Words{"console_scripts x a:b"});
}

TEST_CASE("only what can change a test's outcome is relevant") {
  const std::string start = "[project]\nname = 'a'\n";
  const auto part = [&](const char* more) {
    return test_relevant_part("pyproject.toml", start + more);
  };
  CHECK(part("description = 'b' # c\n[tool.ruff.lint]\nselect = ['E']\n") == part(""));
  CHECK(part("dependencies = ['b']\n") != part(""));
  CHECK(part("[tool.pytest.ini_options]\n") != part(""));
  CHECK(part("[tool.unknown]\nx = 1\n") != part("[tool.unknown]\nx = '1'\n"));
  CHECK(part("x = [['a'], 'b']\n") != part("x = [['a', 'b']]\n"));
  CHECK_FALSE(part("[broken"));
  CHECK(test_relevant_part("setup.cfg", "[flake8]\nx = 1\n[mypy-a.*]\ny = 2\n") == "");
}

TEST_CASE("random text is read or refused, as TOML and as ini") {
  const Words pieces{"[",  "]", "a", "=", "\n", " ", ".",   "'",
                     "\"", "{", "}", ",", "1",  "#", "\xFF"};
  std::mt19937 random(3);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (auto n = random() % 12; n > 0; --n) text += pieces[random() % pieces.size()];
    REQUIRE_NOTHROW(test_relevant_part("pyproject.toml", text));
    REQUIRE_NOTHROW(test_relevant_part("tox.ini", text));
  }
  std::string deep;
  for (int part = 0; part < 200'000; ++part) deep += "a.";
  CHECK_FALSE(test_relevant_part("pyproject.toml", deep + "a = 1"));
}

}  // namespace gk
