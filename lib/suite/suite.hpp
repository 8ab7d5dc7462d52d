// pytest's view of the program: which tests there are, and what each one starts from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rules/rules.hpp"

namespace gk {

struct TestCase {
  std::uint32_t file = 0;
  std::string name;         // the node id after "path::"
  SymbolId symbol = kNone;  // the function or doctest, wherever it is defined; kNone in a text file
  NodeId root = kNoNode;
  bool is_doctest = false;

  GK_MEMBERS(file, name, symbol, root, is_doctest)
};

struct TestFile {
  std::string_view path;
  ModuleId module = kNone;  // kNone for a text file of doctests
  // The root of the tests in it that we cannot list. It leads nowhere if there can be none.
  NodeId unlisted = kNoNode;
  std::vector<ModuleId> loads;  // what collecting it imports first: itself, conftests and plugins
  std::uint32_t first_test = 0;
  std::uint32_t end_test = 0;

  GK_MEMBERS(path, module, unlisted, loads, first_test, end_test)
};

enum class Support : std::uint8_t { kNeither, kFixture, kHook };

struct Suite {
  std::vector<TestFile> files;  // by path
  std::vector<TestCase> tests;
  std::vector<Support> supports;      // by symbol
  bool collects_other_files = false;  // a hook may make tests of any file

  GK_MEMBERS(files, tests, supports, collects_other_files)
};

// Finds the tests and wires each one's root to all that pytest runs for it.
Suite wire_suite(Wiring& wiring, FileNodes& files, const std::vector<EntryPoint>& entry_points);

}  // namespace gk
