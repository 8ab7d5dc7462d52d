// The records of gerenuk-records(5), each defined once. Paths are relative to the root.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stream/json.hpp"

namespace gk::record {

struct Begin {
  std::string version;
  std::string root;  // absolute
  std::string base;
  std::string mode = "base";  // "base", "changed" or "all"
  std::vector<std::string> pytest_args;
  std::string commit;    // the id that `base` led to
  std::string top;       // absolute, like the next two
  std::string cwd;       // where pytest will start
  std::string cache;     // the folder
  bool git = false;      // whether `top` is a git work tree
  std::string snapshot;  // its id
  std::string state;     // in --changed, names the state that the files were measured against
  std::string shard;     // "K/N", or ""
  bool verify = false;
  bool via = true;  // whether records say how a test reaches its change
  // Flags that override settings.
  std::optional<std::string> granularity;
  std::optional<std::string> order;
  std::optional<std::string> references;
  std::optional<bool> learn;
  std::optional<std::int64_t> max_depth;
  std::optional<std::int64_t> max_symbols;
  std::optional<std::int64_t> budget_ms;

  static constexpr std::string_view kType = "begin";
  static void fields(auto& self, auto&& field) {
    field("version", self.version);
    field("root", self.root);
    field("base", self.base);
    field("mode", self.mode);
    field("pytest_args", self.pytest_args);
    field("commit", self.commit);
    field("top", self.top);
    field("cwd", self.cwd);
    field("cache", self.cache);
    field("git", self.git);
    field("snapshot", self.snapshot);
    field("state", self.state);
    field("shard", self.shard);
    field("verify", self.verify);
    field("via", self.via);
    field("granularity", self.granularity);
    field("order", self.order);
    field("references", self.references);
    field("learn", self.learn);
    field("max_depth", self.max_depth);
    field("max_symbols", self.max_symbols);
    field("budget_ms", self.budget_ms);
  }
};

struct File {
  std::string path;
  std::string status;  // "added", "modified" or "deleted"
  std::string old;     // names the earlier content for Workspace::read_old; "" if there is none
  bool mode_changed = false;  // it became executable, or ceased to be

  static constexpr std::string_view kType = "file";
  static void fields(auto& self, auto&& field) {
    field("path", self.path);
    field("status", self.status);
    field("old", self.old);
    field("mode_changed", self.mode_changed);
  }
};

struct Change {
  std::string symbol;  // for kind "data", the path
  std::string kind;    // function, method, class, variable, import, statement, module or data
  std::string status;  // "added", "modified", "deleted" or "moved"
  std::string part;    // of a modified symbol: "body", "signature", "docstring", or "" for any
  std::string file;
  std::uint32_t line = 0;

  static constexpr std::string_view kType = "change";
  static void fields(auto& self, auto&& field) {
    field("symbol", self.symbol);
    field("kind", self.kind);
    field("status", self.status);
    field("part", self.part);
    field("file", self.file);
    field("line", self.line);
  }
};

struct Inert {
  std::string file;
  std::string why;

  static constexpr std::string_view kType = "inert";
  static void fields(auto& self, auto&& field) {
    field("file", self.file);
    field("why", self.why);
  }
};

struct Impact {
  std::string symbol;
  std::string kind;  // "test", "fixture", "hook" or "module"
  std::string file;
  std::uint32_t line = 0;
  std::string origin;  // the changed symbol; in --changed also "<not yet passed>" or "<failed>"
  TextList via;

  static constexpr std::string_view kType = "impact";
  static void fields(auto& self, auto&& field) {
    field("symbol", self.symbol);
    field("kind", self.kind);
    field("file", self.file);
    field("line", self.line);
    field("origin", self.origin);
    field("via", self.via);
  }
};

// A change that no test reaches.
struct Untested {
  std::string symbol;
  std::string file;
  std::uint32_t line = 0;

  static constexpr std::string_view kType = "untested";
  static void fields(auto& self, auto&& field) {
    field("symbol", self.symbol);
    field("file", self.file);
    field("line", self.line);
  }
};

struct Test {
  std::string node_id;
  std::string origin;
  TextList via;

  static constexpr std::string_view kType = "test";
  static void fields(auto& self, auto&& field) {
    field("node_id", self.node_id);
    field("origin", self.origin);
    field("via", self.via);
  }
};

// A test file that pytest must import, even if none of its known tests is selected: the import may
// fail, or make tests that we cannot list.
struct Collect {
  std::string file;
  std::string origin;
  TextList via;

  static constexpr std::string_view kType = "collect";
  static void fields(auto& self, auto&& field) {
    field("file", self.file);
    field("origin", self.origin);
    field("via", self.via);
  }
};

// Always "run_all".
struct Verdict {
  std::string reason;  // a stable code
  std::string file;
  std::string detail;  // the cause, as a sentence
  std::string hint;    // the next step

  static constexpr std::string_view kType = "verdict";
  static void fields(auto& self, auto&& field) {
    field("reason", self.reason);
    std::string verdict = "run_all";
    field("verdict", verdict);
    field("file", self.file);
    field("detail", self.detail);
    field("hint", self.hint);
  }
};

}  // namespace gk::record
