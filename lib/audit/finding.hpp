// The record that gk-audit adds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gk::record {

struct Finding {
  struct Reference {
    std::string file;
    std::uint32_t line = 0;             // 0 in a file that is not Python
    std::optional<std::string> symbol;  // the definition that it stands in
    std::string how;                    // the code of a rule
    bool test = false;

    static void fields(auto& self, auto&& field) {
      field("file", self.file);
      field("line", self.line);
      field("symbol", self.symbol);
      field("how", self.how);
      field("test", self.test);
    }
  };

  std::string rule;      // "unused", "unreachable", "test-only" or "unused-fixture"
  std::string severity;  // "warn" or "note"
  std::string symbol;
  std::string kind;  // "function", "method", "class" or "fixture"
  std::string file;
  std::uint32_t line = 0;
  std::vector<Reference> references;

  static constexpr std::string_view kType = "finding";
  static void fields(auto& self, auto&& field) {
    field("rule", self.rule);
    field("severity", self.severity);
    field("symbol", self.symbol);
    field("kind", self.kind);
    field("file", self.file);
    field("line", self.line);
    field("references", self.references);
  }
};

// A file that does not parse. Its symbols are not audited, and every name in it is a use.
struct Unaudited {
  std::string file;
  std::uint32_t line = 0;
  std::string why;

  static constexpr std::string_view kType = "unaudited";
  static void fields(auto& self, auto&& field) {
    field("file", self.file);
    field("line", self.line);
    field("why", self.why);
  }
};

}  // namespace gk::record
