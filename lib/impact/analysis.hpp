// The whole graph of one snapshot, with the earlier versions of the files that a stream names.
#pragma once

#include <string>
#include <vector>

#include "impact/kept_graph.hpp"
#include "impact/stores.hpp"
#include "state/ledger.hpp"
#include "stream/stream.hpp"
#include "suite/suite.hpp"

namespace gk {

enum class Purpose : std::uint8_t {
  kSelect,   // may start from the kept graph, whose edges have the lines of an earlier version
  kExplain,  // the same graph, with true lines
  kAudit,    // an edge for every reference, and each version of a file by itself
};

class Analysis {
 public:
  // With a ledger, a test that has a record passes only through the functions that it entered.
  Analysis(Workspace& space, const Stream& stream, const Ledger* ledger = nullptr,
           Purpose purpose = Purpose::kSelect);

  Workspace& workspace;
  const Program program;
  Wiring wiring;
  FileNodes files;
  Suite suite;
  std::vector<Effect> effects;
  std::vector<std::uint8_t> is_named_by_code;  // by file: not just by some data file
  std::vector<bool> is_loaded;                 // by module: collecting every file imports it

  // Each test's root, then each file's root for unlisted tests.
  [[nodiscard]] std::vector<NodeId> roots() const;
  // The modules that collecting every file imports first.
  [[nodiscard]] std::vector<ModuleId> loads() const;
  const Stores& stores();
  [[nodiscard]] std::string node_id(const TestCase& test) const;
  // A symbol's or module's file, as records have it.
  [[nodiscard]] std::string record_path(ModuleId module) const;

 private:
  void wire_project();
  void wire_shared_state();
  void wire_whole_modules();

  KeptGraph kept_;
  std::optional<Stores> stores_;
};

}  // namespace gk
