#include <doctest/doctest.h>

#include <random>

#include "base/process.hpp"
#include "plan/launch.hpp"
#include "plan/selection.hpp"

namespace gk {
namespace {

using Words = std::vector<std::string>;

Catalog small_catalog() {
  return {{{"a.py", "a", false, 2},
           {"b.py", "b", false, 1},
           {"c.py"},
           {"d.py", "d", true},
           {"p/__init__.py"}},
          {{0, "one"}, {0, "two"}, {1, "one"}, {2, "one"}, {3, "one"}, {4, "p"}}};
}

Words ids_of(const Selection& selection) {
  Words ids;
  for (const record::Test& test : selection.tests) ids.push_back(test.node_id);
  return ids;
}

}  // namespace

TEST_CASE("a selection subtracts files, and tests in the files that must be imported") {
  const Catalog catalog = small_catalog();
  Stream stream;
  stream.add(record::Test{"a.py::two"});
  stream.add(record::Test{"b.py::one"});
  const Selection selection = select_tests(stream, catalog, {}, true);
  CHECK(ids_of(selection) == Words{"b.py::one", "a.py::two"});
  CHECK(selection.ignore == Words{"c.py"});
  CHECK(selection.deselect == Words{"d.py::one", "p/__init__.py::p", "a.py::one"});
  CHECK(ids_of(select_tests(stream, catalog, {}, false)) == Words{"a.py::two", "b.py::one"});
  CHECK(ids_of(select_tests(stream, catalog, {false, {"a.py::two"}}, true)).front() == "a.py::two");
}

TEST_CASE("the decision is `nothing` only when no record asks for pytest") {
  const Catalog catalog = small_catalog();
  Stream stream;
  Pending pending;
  std::string wanted = "selected";
  SUBCASE("no record") { wanted = "nothing"; }
  SUBCASE("a file to import") { stream.add(record::Collect{"c.py"}); }
  SUBCASE("an untested change") { stream.add(record::Untested{"m:f"}); }
  SUBCASE("unknown tests that have not passed") { pending.unknown_files = true; }
  SUBCASE("a verdict") {
    stream.add(record::Verdict{"no_base"});
    wanted = "run_all";
  }
  CHECK(select_tests(stream, catalog, pending, true).decision.decision == wanted);
}

TEST_CASE("each test is in one shard, and shards are about even") {
  constexpr int kTests = 3000;
  for (const std::uint32_t count : {2U, 3U, 8U}) {
    std::vector<int> sizes(count);
    for (int n = 0; n < kTests; ++n) {
      int holders = 0;
      for (std::uint32_t shard = 1; shard <= count; ++shard) {
        const int held = Shard{shard, count}.holds("t.py::test_" + std::to_string(n)) ? 1 : 0;
        holders += held;
        sizes[shard - 1] += held;
      }
      REQUIRE(holders == 1);
    }
    for (const int size : sizes) CHECK(size == doctest::Approx(1.0 * kTests / count).epsilon(0.15));
  }
  for (const char* text : {"0/2", "3/2", "1", "a/b"}) CHECK_THROWS_AS(Shard::parse(text), Error);
}

TEST_CASE("any word reaches the program as it was, through sh") {
  std::mt19937 random(3);
  constexpr std::string_view kLetters = "'\"\\$`(){}*?! \n\t;&|<>#~=-a\xE9";
  Launch launch{{"printf", "%s/"}, {"NAME=it's"}};
  std::string wanted;
  for (int i = 0; i < 300; ++i) {
    std::string word(random() % 6, ' ');
    for (char& letter : word) letter = kLetters[random() % kLetters.size()];
    launch.argv.push_back(word);
    wanted += word + "/";
  }
  CHECK(run_command({{"sh", "-c", launch.shell_command()}}).output == wanted);
}

}  // namespace gk
