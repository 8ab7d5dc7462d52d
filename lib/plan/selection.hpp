// What is to run: the stream's `test`, `collect` and `verdict` records, set against the catalog.
// pytest gets it by subtraction, so the lists that matter are of what may be left out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "impact/catalog.hpp"
#include "plan/shard.hpp"
#include "stream/stream.hpp"

namespace gk {

namespace record {

struct Counts {
  std::size_t changed_files = 0;
  std::size_t changes = 0;
  std::size_t untested = 0;
  std::size_t tests = 0;  // known ones that are selected, in this shard
  std::size_t known_tests = 0;
  std::size_t files = 0;  // known test files that are imported
  std::size_t known_files = 0;

  static void fields(auto& self, auto&& field) {
    field("changed_files", self.changed_files);
    field("changes", self.changes);
    field("untested", self.untested);
    field("tests", self.tests);
    field("known_tests", self.known_tests);
    field("files", self.files);
    field("known_files", self.known_files);
  }
};

struct Decision {
  std::string decision;  // "selected", "run_all" or "nothing"
  std::string reason;
  Counts counts;

  static constexpr std::string_view kType = "decision";
  static void fields(auto& self, auto&& field) {
    field("decision", self.decision);
    field("reason", self.reason);
    field("counts", self.counts);
  }
};

}  // namespace record

struct SelectedFile {
  const CatalogFile* file = nullptr;
  std::size_t tests = 0;  // selected, in this shard
  bool collect = false;   // it has a `collect` record
};

struct Selection {
  record::Decision decision;
  std::optional<record::Verdict> verdict;  // the first
  Shard shard;
  bool ordered = false;
  std::vector<SelectedFile> files;  // those to import, in the order of the run
  std::vector<record::Test> tests;  // of this shard, in the order of the run
  std::vector<std::string> first;   // tests that failed last time
  std::vector<std::string> ignore;  // files
  std::vector<std::string> deselect;

  [[nodiscard]] bool is_nothing() const { return decision.decision == "nothing"; }
  [[nodiscard]] bool is_all() const { return decision.decision == "run_all"; }
};

// What --changed adds to the records.
struct Pending {
  bool unknown_files = false;       // tests outside the catalog have not passed on this code
  std::vector<std::string> failed;  // sorted
};

// The result points into `catalog`.
Selection select_tests(const Stream& stream, const Catalog& catalog, const Pending& pending,
                       bool foundations_first);

}  // namespace gk
