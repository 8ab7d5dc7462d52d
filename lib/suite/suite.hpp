// pytest's view of the program: which tests there are, and what each one starts from.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "rules/rules.hpp"

namespace gk {

struct TestCase {
  std::uint32_t file = 0;
  std::string name;         // the node id after "path::"
  SymbolId symbol = kNone;  // the function or doctest, wherever it is defined; kNone in a text file
  NodeId root = kNoNode;
  bool is_doctest = false;
};

struct TestFile {
  std::string_view path;
  ModuleId module = kNone;  // kNone for a text file of doctests
  // The root of the tests in it that we cannot list. It leads nowhere if there can be none.
  NodeId unlisted = kNoNode;
  std::vector<ModuleId> loads;  // what collecting it imports first: itself, conftests and plugins
  std::uint32_t first_test = 0;
  std::uint32_t end_test = 0;
};

enum class Support : std::uint8_t { kFixture, kHook };

struct Suite {
  std::vector<TestFile> files;  // by path
  std::vector<TestCase> tests;
  std::unordered_map<SymbolId, Support> supports;
  bool collects_other_files = false;  // a hook may make tests of any file
};

// Finds the tests and wires each one's root to all that pytest runs for it.
Suite wire_suite(Wiring& wiring, FileNodes& files, const std::vector<EntryPoint>& entry_points);

}  // namespace gk
