// What the plugin (lib/plugin/journal.py) says of one run, and what that means for the state.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "state/probe.hpp"

namespace gk {

struct State;

// What one pytest process saw. Paths are relative to the top.
struct Recording {
  struct Seen {
    std::uint32_t owner = 0;  // an index: into Journal::tests, `modules`, or the functions
    std::string functions;    // indexes, as decimal gaps between spaces
    std::string shared;       // those of them that shared set-up entered
    std::string files;
    bool process = false;

    static void fields(auto& self, auto&& field) {
      field("owner", self.owner);
      field("functions", self.functions);
      field("shared", self.shared);
      field("files", self.files);
      field("process", self.process);
    }
  };

  std::vector<std::string> function_files;
  std::vector<std::string> function_names;
  std::vector<std::string> files;
  std::string writers;  // the functions that store something or call for an effect, as gaps
  std::vector<std::string> modules;
  Seen outside;
  std::vector<Seen> imports;
  std::vector<Seen> stores;
  std::vector<Seen> first_calls;  // what happened inside the first call of each function
  std::vector<Seen> tests;

  static void fields(auto& self, auto&& field) {
    field("function_files", self.function_files);
    field("function_names", self.function_names);
    field("files", self.files);
    field("writers", self.writers);
    field("modules", self.modules);
    field("outside", self.outside);
    field("imports", self.imports);
    field("stores", self.stores);
    field("first_calls", self.first_calls);
    field("tests", self.tests);
  }
};

struct Journal {
  std::string stamp;
  std::string filter;
  bool complete = false;             // every test that pytest kept ran to its end
  bool compiled = false;             // Python accepted the changed modules
  std::vector<std::string> touched;  // files of the snapshot, relative to the top
  std::vector<std::string> spared;   // tests and files that the plan took out
  std::vector<std::string> whole;    // files of which pytest produced every test
  std::vector<std::string> broken;   // files that failed to collect
  std::vector<std::string> tests;
  // A letter for each test, the worst of its parameters: Passed or skipped, Left out, Unfinished,
  // Failed.
  std::string outcomes;
  std::vector<Recording> recordings;
  std::vector<std::string> outputs;
  std::vector<Probe> probes;

  static void fields(auto& self, auto&& field) {
    field("stamp", self.stamp);
    field("filter", self.filter);
    field("complete", self.complete);
    field("compiled", self.compiled);
    field("touched", self.touched);
    field("spared", self.spared);
    field("whole", self.whole);
    field("broken", self.broken);
    field("tests", self.tests);
    field("outcomes", self.outcomes);
    field("recordings", self.recordings);
    field("outputs", self.outputs);
    field("probes", self.probes);
  }

  // From a line with the CRC-32 of the rest, and then JSON. Empty if it is damaged.
  static std::optional<Journal> parse(std::string_view bytes);
};

// A journal of another snapshot or key changes nothing.
void fold(const Journal& journal, State& state);

}  // namespace gk
