// The records of gk-graph(1).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gk::record {

struct Module {
  std::string module;
  std::string file;
  bool test = false;

  static constexpr std::string_view kType = "module";
  static void fields(auto& self, auto&& field) {
    field("module", self.module);
    field("file", self.file);
    field("test", self.test);
  }
};

struct Import {
  std::string from;
  std::string to;
  std::string kind;
  std::string file;
  std::uint32_t line = 0;
  std::optional<std::vector<std::string>> loop;  // in a cycle: the way from `to` back to `from`

  static constexpr std::string_view kType = "import";
  static void fields(auto& self, auto&& field) {
    field("from", self.from);
    field("to", self.to);
    field("kind", self.kind);
    field("file", self.file);
    field("line", self.line);
    field("loop", self.loop);
  }
};

struct Cycle {
  std::vector<std::string> modules;
  std::vector<Import> closed_by;

  static constexpr std::string_view kType = "cycle";
  static void fields(auto& self, auto&& field) {
    field("modules", self.modules);
    field("closed_by", self.closed_by);
  }
};

struct Hub {
  std::string symbol;
  std::string kind;  // "module" or "symbol"
  std::string file;
  std::uint32_t line = 0;
  std::size_t tests = 0;
  double share = 0;
  std::optional<double> mean_share;  // of a module's symbols

  static constexpr std::string_view kType = "hub";
  static void fields(auto& self, auto&& field) {
    field("symbol", self.symbol);
    field("kind", self.kind);
    field("file", self.file);
    field("line", self.line);
    field("tests", self.tests);
    field("share", self.share);
    field("mean_share", self.mean_share);
  }
};

}  // namespace gk::record
