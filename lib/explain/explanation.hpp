// The answer of gk-why. Its fields are those of --format json.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stream/records.hpp"

namespace gk {

// Arriving at one symbol, module or file on the way to a change.
struct Step {
  std::string symbol;
  std::string file;
  std::uint32_t line = 0;
  std::string rule;       // a stable code
  std::string because;    // the rule as a phrase
  std::string from_file;  // where the reference stands; "" if no line makes it
  std::uint32_t from_line = 0;

  static void fields(auto& self, auto&& field) {
    field("symbol", self.symbol);
    field("file", self.file);
    field("line", self.line);
    field("rule", self.rule);
    field("because", self.because);
    field("from_file", self.from_file);
    field("from_line", self.from_line);
  }
};

// What happens to one test, or to one test file as an import.
struct Fate {
  std::string node_id;
  bool runs = false;
  std::string reason;  // a stable code
  std::string detail;  // the reason as a clause
  std::vector<Step> steps;

  static void fields(auto& self, auto&& field) {
    field("node_id", self.node_id);
    field("runs", self.runs);
    field("reason", self.reason);
    field("detail", self.detail);
    field("steps", self.steps);
  }
};

struct Explanation {
  std::string symbol;  // that was asked about; "" for a question about tests
  std::string base;
  std::size_t known_tests = 0;
  std::vector<record::Verdict> verdicts;
  std::vector<Fate> tests;
  std::vector<Fate> files;  // those that are imported although none of their known tests runs

  static void fields(auto& self, auto&& field) {
    field("symbol", self.symbol);
    field("base", self.base);
    field("known_tests", self.known_tests);
    field("verdicts", self.verdicts);
    field("tests", self.tests);
    field("files", self.files);
  }
};

}  // namespace gk
