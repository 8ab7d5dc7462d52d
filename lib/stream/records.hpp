// The records of gerenuk-records(5), each defined once. Paths are relative to the root.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gk::record {

struct Begin {
  std::string version;
  std::string root;  // absolute
  std::string base;
  std::string mode = "base";  // "base", "changed" or "all"
  std::vector<std::string> pytest_args;
};

struct File {
  std::string path;
  std::string status;  // "added", "modified" or "deleted"
  std::string old;     // names the earlier content for Workspace::read_old; "" if there is none
};

struct Change {
  std::string symbol;  // for kind "data", the path
  std::string kind;    // function, method, class, variable, import, statement, module or data
  std::string status;  // "added", "modified", "deleted" or "moved"
  std::string part;    // of a modified symbol: "body", "docstring", or "" for any
  std::string file;
  std::uint32_t line = 0;
};

struct Inert {
  std::string file;
  std::string why;
};

struct Impact {
  std::string symbol;
  std::string kind;  // "test", "fixture", "hook" or "module"
  std::string file;
  std::uint32_t line = 0;
  std::string origin;  // the changed symbol; in --changed also "<not yet passed>" or "<failed>"
  std::vector<std::string> via;
};

// A change that no test reaches.
struct Untested {
  std::string symbol;
  std::string file;
  std::uint32_t line = 0;
};

struct Test {
  std::string node_id;
  std::string origin;
  std::vector<std::string> via;
};

// A test file that pytest must import, even if none of its known tests is selected: the import may
// fail, or make tests that we cannot list.
struct Collect {
  std::string file;
  std::string origin;
  std::vector<std::string> via;
};

// Always "run_all".
struct Verdict {
  std::string reason;  // a stable code
  std::string file;
  std::string detail;  // the cause, as a sentence
  std::string hint;    // the next step
};

}  // namespace gk::record
