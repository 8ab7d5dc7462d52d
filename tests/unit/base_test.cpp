#include <doctest/doctest.h>
#include <fnmatch.h>

#include <atomic>
#include <random>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace gk {

TEST_CASE("glob_match agrees with fnmatch on random patterns") {
  const std::vector<std::string> pieces{"a", "b", "/", "*", "?", "[ab]", "[!a]", "[a-c]", "[]a]"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string pattern;
    std::string text;
    for (auto n = random() % 5; n > 0; --n) pattern += pieces[random() % pieces.size()];
    for (auto n = random() % 6; n > 0; --n) text += "abc/]"[random() % 5];
    INFO(pattern, " on ", text);
    REQUIRE(glob_match(pattern, text) == (fnmatch(pattern.c_str(), text.c_str(), 0) == 0));
  }
  CHECK(glob_match("a[", "a["));
  CHECK(glob_match("caf?", "café"));
}

TEST_CASE("text is trimmed, and an extension is that of the last name") {
  CHECK(trim(" \ta b\r\n") == "a b");
  CHECK(trim("..a.b: ", ".") == "a.b: ");
  CHECK(trim("...", ".").empty());
  CHECK(extension_of("data/a.tar.gz") == "gz");
  CHECK(extension_of("conf.d/Makefile").empty());
}

TEST_CASE("paths are resolved and related without the disk") {
  CHECK(resolve_path("a/b", "../c/./d/") == "a/c/d");
  CHECK(resolve_path("a", "..").empty());
  CHECK(resolve_path("a", "../../b") == "../b");
  CHECK(resolve_path("/a", "../../b") == "/b");
  CHECK(resolve_path("a", "/b") == "/b");
  CHECK(relative_path("a/b", "a/c/d") == "../c/d");
  CHECK(path_within("/", "/a") == "a");
  CHECK_FALSE(path_within("/a", "/ab"));
  CHECK(parent_folder("/a") == "/");
  CHECK(parent_folder("/").empty());
}

TEST_CASE("a digest survives its hex form") {
  CHECK(Digest::from_hex(digest("x").hex()) == digest("x"));
  CHECK_FALSE(Digest::from_hex(std::string(31, '0') + "g"));
  CHECK_FALSE(Digest::from_hex("00"));
}

TEST_CASE("only a close word is suggested") {
  CHECK(did_you_mean("lern", {"base", "learn"}) == "did you mean 'learn'?");
  CHECK(did_you_mean("colour", {"base", "learn"}).empty());
}

TEST_CASE("the binary reader notices every truncation") {
  BinaryWriter writer;
  writer.text("abc");
  writer.array(std::vector<std::uint64_t>{7, 8});
  writer.texts(std::vector<std::string>{"", "z"});
  for (std::size_t size = 0; size <= writer.bytes().size(); ++size) {
    BinaryReader reader(std::string_view(writer.bytes()).substr(0, size));
    const bool same =
        reader.text() == "abc" &&
        std::ranges::equal(reader.array<std::uint64_t>(), std::vector<std::uint64_t>{7, 8}) &&
        reader.texts() == std::vector<std::string>{"", "z"};
    CHECK(same == (size == writer.bytes().size()));
    CHECK(reader.finished() == same);
  }
}

TEST_CASE("parallel_for visits each item once, and rethrows") {
  std::vector<std::atomic<int>> visits(1001);
  parallel_for(visits.size(), 50, [&](std::size_t i) { ++visits[i]; });
  CHECK(std::count(visits.begin(), visits.end(), 1) == 1001);
  CHECK_THROWS_AS(parallel_for(100, 1, [](std::size_t) { throw Error("no"); }), Error);
}

TEST_CASE("children are fed and drained at once") {
  const std::string input(3'000'000, 'x');
  const auto outcomes =
      run_side_by_side({{{"cat"}, input},
                        {{"sh", "-c", "echo $A$HOME >&2; exit 3"}, input, {"A=1"}, {"HOME"}},
                        {{"./no such program"}},
                        {.argv = {"sleep", "600"}, .timeout_ms = 10}});
  CHECK((outcomes[0].ok() && outcomes[0].output == input));
  CHECK(outcomes[1].status == 3);
  CHECK(outcomes[1].errors == "1\n");
  CHECK_FALSE(outcomes[2].started);
  CHECK(outcomes[3].timed_out);
}

}  // namespace gk
