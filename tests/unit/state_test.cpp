#include "state/state.hpp"

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "state/arguments.hpp"
#include "state/checksum.hpp"
#include "state/index_set.hpp"
#include "state/journal.hpp"

namespace gk {
namespace {

using Words = std::vector<std::string>;
using Indexes = std::vector<std::uint32_t>;

State launched() {
  State state{.stamp = "s"};
  for (const char* id : {"", "a.py", "a.py::one", "a.py::two", "b.py", "b.py::one"}) {
    state.entries.push_back({id});
  }
  return state;
}

Journal whole_run() {
  return {.stamp = "s",
          .complete = true,
          .whole = {"a.py", "b.py"},
          .tests = {"a.py::one", "a.py::two", "b.py::one"},
          .outcomes = "PPP"};
}

// A letter for each entry: settled, failed or unsettled.
std::string standings(const State& state, std::string_view filter = "") {
  std::string letters;
  for (const Entry& entry : state.entries) {
    letters += "ufs"[static_cast<int>(state.standing(entry.id, filter))];
  }
  return letters;
}

State after(const Journal& journal, State state = launched()) {
  fold(journal, state);
  return state;
}

Recording recording_of(std::uint32_t test, const Words& functions) {
  Recording recording{Words(functions.size(), "m.py"), functions};
  recording.tests.push_back({test, "0"});
  for (std::size_t i = 1; i < functions.size(); ++i) recording.tests[0].functions += " 1";
  return recording;
}

Words entered(const State& state, std::string_view id) {
  Words names;
  const Trace& trace = state.traces.at(state.find(id)->trace);
  for (const auto i : unpack_indexes(trace.functions, state.functions.size())) {
    names.push_back(state.functions[i].qualname);
  }
  return names;
}

}  // namespace

TEST_CASE("crc32 is zlib's") { CHECK(crc32("123456789") == 0xCBF43926U); }

TEST_CASE("a packed set gives back its members") {
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    Indexes members(random() % 40);
    for (auto& member : members)
      member = static_cast<std::uint32_t>(random() >> (random() % 31 + 1));
    const std::set<std::uint32_t> distinct(members.begin(), members.end());
    CHECK(unpack_indexes(pack_indexes(members), UINT32_MAX) ==
          Indexes(distinct.begin(), distinct.end()));
  }
  CHECK(unpack_indexes(pack_indexes({1, 5, 900}), 900) == Indexes{1, 5});
}

TEST_CASE("arguments are sorted by what they can change") {
  const auto sorted = sort_arguments({"-xvk", "a", "--tb", "short", "-n2", "--cov", "src", "-q",
                                      "tests", "--db", "postgres", "-Werror", "--lf", "more"},
                                     "/");
  CHECK(sorted.outcomes == Words{"--db=postgres", "-W=error"});
  CHECK(sorted.filters == Words{"tests", "more", "-k=a", "--lf="});
  CHECK(sorted.deselects);
  CHECK_FALSE(sort_arguments({"tests"}, "/").deselects);
}

TEST_CASE("a journal settles what passed") {
  Journal journal = whole_run();
  SUBCASE("everything, after a whole run") { CHECK(standings(after(journal)) == "ssssss"); }
  SUBCASE("nothing, of another launch") {
    journal.stamp = "other";
    CHECK(standings(after(journal)) == "uuuuuu");
  }
  SUBCASE("only that, after an interrupted run") {
    journal.complete = false;
    journal.outcomes = "PFU";
    CHECK(standings(after(journal)) == "ussfsu");
  }
  SUBCASE("an unlisted test counts for its file, or for the unknown files") {
    journal.tests.insert(journal.tests.end(), {"a.py::generated", "c.spec"});
    journal.outcomes = "PPPFF";
    CHECK(standings(after(journal)) == "ffssss");
  }
  SUBCASE("not what the plan took out") {
    journal.spared = {"a.py::two", "b.py"};
    journal.whole = {"a.py"};
    journal.tests = {"a.py::one", "a.py::two"};
    journal.outcomes = "PL";
    CHECK(standings(after(journal)) == "sssuuu");
  }
  SUBCASE("what a filter left out, for that filter alone") {
    journal.filter = "k";
    journal.outcomes = "PLL";
    const State state = after(journal);
    CHECK(standings(state, "k") == "ssssss");
    CHECK(standings(state, "m") == "ussusu");
    CHECK(standings(state) == "ussusu");
  }
  SUBCASE("only failures, if code was touched") {
    journal.touched = {"m.py"};
    journal.outcomes = "PFP";
    CHECK(standings(after(journal, after(whole_run()))) == "sssfss");
    CHECK(standings(after(journal)) == "uuufuu");
  }
  SUBCASE("touched data counts as changed") {
    journal.touched = {"report.xml"};
    CHECK(standings(after(journal)) == "ssssss");
    CHECK(after(journal).touched == journal.touched);
  }
}

TEST_CASE("a run under another interpreter voids what passed before") {
  Journal first = whole_run();
  first.probes = {{"interpreter", "/old/python", "1"}};
  const Journal second{.stamp = "s",
                       .tests = {"b.py::one"},
                       .outcomes = "P",
                       .probes = {{"interpreter", "/new/python", "1"}}};
  CHECK(standings(after(second, after(first))) == "uuuuus");
}

TEST_CASE("traces add up across processes, and last while a test of their run is settled") {
  Journal first = whole_run();
  first.whole.clear();
  first.recordings = {recording_of(0, {"f", "g"}), recording_of(0, {"h", "f"}),
                      recording_of(1, {"g"})};
  State state = after(first);
  CHECK(entered(state, "a.py::one") == Words{"f", "g", "h"});
  CHECK(state.find("b.py::one")->trace == kNoTrace);

  Journal again{.stamp = "s",
                .tests = {"a.py::one"},
                .outcomes = "P",
                .recordings = {recording_of(0, {"h"})}};
  fold(again, state);
  CHECK(entered(state, "a.py::one") == Words{"h"});
  CHECK(state.traces.size() == 3);

  again.tests = {"a.py::two"};
  fold(again, state);
  CHECK(state.traces.size() == 1);
  state.forget();
  CHECK(state.functions.empty());
}

TEST_CASE("a file's trace is that of its unlisted tests, and a test not produced entered nothing") {
  Journal journal = whole_run();
  journal.tests = {"a.py::one", "a.py::made", "b.py::one"};
  journal.recordings = {recording_of(0, {"f"}), recording_of(1, {"g"})};
  const State state = after(journal);
  CHECK(entered(state, "a.py") == Words{"g"});
  CHECK(entered(state, "a.py::two").empty());
  CHECK(state.find("b.py::one")->trace == kNoTrace);
}

TEST_CASE("a state survives as bytes, and no cut or damaged one is unsafe to read") {
  Journal journal = whole_run();
  journal.recordings = {recording_of(0, {"f", "g"})};
  journal.probes = {{"file", "x", "1"}};
  const std::string bytes = after(journal).to_bytes();
  CHECK(State::from_bytes(bytes).value_or(State()).to_bytes() == bytes);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    CHECK_FALSE(State::from_bytes(bytes.substr(0, i)).has_value());
    std::string damaged = bytes;
    damaged[i] = static_cast<char>(~damaged[i]);
    if (auto state = State::from_bytes(damaged)) CHECK_NOTHROW(fold(journal, *state));
  }
}

TEST_CASE("a journal needs its checksum, and an outcome for each test") {
  const auto sealed = [](const std::string& body) {
    return std::to_string(crc32(body)) + "\n" + body;
  };
  CHECK(Journal::parse(sealed(R"({"tests":["a"],"outcomes":"P"})")).has_value());
  CHECK_FALSE(Journal::parse(sealed(R"({"tests":["a"],"outcomes":"P"})") + " ").has_value());
  CHECK_FALSE(Journal::parse(sealed(R"({"tests":["a"],"outcomes":""})")).has_value());
  CHECK_FALSE(Journal::parse(sealed(R"({"tests":["a"],"outcomes":"?"})")).has_value());
  CHECK_FALSE(Journal::parse(sealed("{")).has_value());
}

}  // namespace gk
