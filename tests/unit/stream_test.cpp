#include "stream/stream.hpp"

#include <doctest/doctest.h>

#include <random>

#include "stream/terminal.hpp"

namespace gk {
namespace {

struct Tally {
  struct Part {
    std::int64_t count = 0;
    static void fields(auto& self, auto&& field) { field("count", self.count); }
  };

  std::vector<Part> parts;
  std::optional<double> share;

  static constexpr std::string_view kType = "tally";
  static void fields(auto& self, auto&& field) {
    field("parts", self.parts);
    field("share", self.share);
  }
};

}  // namespace

TEST_CASE("any bytes survive a stream") {
  const std::vector<std::string> pieces{"\\", "\"",           "u", "dc80", "0000", "é",
                                        "😀",  "\xED\xB2\x80", "{", "["};
  std::mt19937 random(2);
  std::vector<std::string> texts(3000, "x");
  Stream written;
  for (std::string& text : texts) {
    for (auto n = random() % 8; n > 0; --n) {
      text += random() % 2 == 0 ? pieces[random() % pieces.size()]
                                : std::string(1, static_cast<char>(random()));
    }
    written.add(record::Test{text, text, {text, text}});
  }
  const auto read = Stream::parse(written.ndjson()).all<record::Test>();
  REQUIRE(read.size() == texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    REQUIRE(read[i].node_id == texts[i]);
    REQUIRE(read[i].via.items() == std::vector{texts[i], texts[i]});
  }
}

TEST_CASE("via is read wherever a writer puts it") {
  const auto read = Stream::parse(R"({"node_id":"a","via":["x","y\":"],"type":"test"}
{"type":"test","node_id":"b","via":["x"],"origin":"o","more":["z"]}
{"type":"test","node_id":"c","more":{"a":1,"via":["x"]},"via":["y"]})")
                        .all<record::Test>();
  CHECK(read.at(0).via.items() == std::vector<std::string>{"x", "y\":"});
  CHECK(read.at(1).via.items() == std::vector<std::string>{"x"});
  CHECK(read.at(1).origin == "o");
  CHECK(read.at(2).via.items() == std::vector<std::string>{"y"});
}

TEST_CASE("stray bytes are written as Python shows them, and surrogate pairs are still pairs") {
  CHECK(to_json(std::string("a\xE9\n")) == R"("a\udce9\u000a")");
  CHECK(Json::parse(R"("\ud83d\udc80 \udc80")").text == "💀 \x80");
  CHECK(Json::parse("\"raw\xE9\"").text == "raw\xE9");
}

TEST_CASE("a record type may be declared anywhere, and may nest") {
  Stream stream;
  stream.add(Tally{{{1}, {-2}}});
  stream.add(Tally{{}, 0.5});
  CHECK(stream.entries()[0].json == R"({"type":"tally","parts":[{"count":1},{"count":-2}]})");
  const auto read = Stream::parse(stream.ndjson()).all<Tally>();
  CHECK(read[0].parts[1].count == -2);
  CHECK(read[1].share == 0.5);
}

TEST_CASE("a verdict says run_all") {
  Stream stream;
  stream.add(record::Verdict{"no_base"});
  CHECK(Json::parse(stream.entries()[0].json).find("verdict")->text == "run_all");
}

TEST_CASE("no proper prefix of a stream is accepted") {
  Stream stream;
  stream.add(record::File{"a.py", "added"});
  const std::string text = stream.ndjson();
  for (std::size_t size = 0; size + 1 < text.size(); ++size) {
    CHECK_THROWS_AS(Stream::parse(text.substr(0, size)), Error);
  }
}

TEST_CASE("a number must fit its field") {
  for (const char* line : {"-1", "1.5", "1e30", "4294967296", "\"1\""}) {
    const auto stream =
        Stream::parse(concat(R"({"type":"change","symbol":"a","line":)", line, "}"));
    CHECK_THROWS_AS(static_cast<void>(stream.all<record::Change>()), Error);
  }
}

TEST_CASE("control characters never reach a terminal") {
  CHECK(printable("é\x1b[2J\n\xC2\x9B\xFF") == "é\\x1b[2J\\x0a\\xc2\\x9b\\xff");
}

}  // namespace gk
