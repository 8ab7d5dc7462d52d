// One line of gk-doctor's report.
#pragma once

#include <string>

namespace gk {

struct Check {
  std::string name;
  std::string status;  // "ok"; "note" for what costs nothing in safety; or "problem"
  std::string detail;
  std::string hint;  // the fix; every problem has one

  static Check ok(std::string name, std::string detail) {
    return {std::move(name), "ok", std::move(detail)};
  }
  static Check note(std::string name, std::string detail, std::string hint = "") {
    return {std::move(name), "note", std::move(detail), std::move(hint)};
  }
  static Check problem(std::string name, std::string detail, std::string hint) {
    return {std::move(name), "problem", std::move(detail), std::move(hint)};
  }

  [[nodiscard]] bool is_problem() const { return status == "problem"; }

  static void fields(auto& self, auto&& field) {
    field("name", self.name);
    field("status", self.status);
    field("detail", self.detail);
    field("hint", self.hint);
  }
};

}  // namespace gk
