// The key of the state: what tests depend on besides the project's files, as a list of measures
// that can be taken again without starting Python. None depends on where the checkout lies.
//
// We measure the first two kinds before a run. The plugin (lib/plugin/probes.py) knows the
// interpreter, and adds the others.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stream/records.hpp"

namespace gk {

class Workspace;

struct Probe {
  static constexpr std::string_view kLaunch = "launch";      // how pytest is started
  static constexpr std::string_view kVariable = "variable";  // of the environment
  static constexpr std::string_view kFile = "file";          // one that the snapshot lacks
  static constexpr std::string_view kPackages = "packages";  // a folder on sys.path
  static constexpr std::string_view kInterpreter = "interpreter";

  std::string kind;
  std::string name;   // a path is relative to the top, or absolute outside it
  std::string value;  // a hash or a size: never a secret

  static void fields(auto& self, auto&& field) {
    field("kind", self.kind);
    field("name", self.name);
    field("value", self.value);
  }
};

class Prober {
 public:
  Prober(const Workspace& workspace, const record::Begin& begin)
      : workspace_(workspace), begin_(begin) {}

  [[nodiscard]] Probe take(std::string_view kind, std::string_view name) const;
  // Those that every project has.
  [[nodiscard]] std::vector<Probe> standard() const;
  // Names the part of the suite that this run asks for; "" for all of it.
  [[nodiscard]] std::string filter() const;

 private:
  [[nodiscard]] std::string hashed(std::string text) const;
  [[nodiscard]] std::string launch(std::string_view name) const;

  const Workspace& workspace_;
  const record::Begin& begin_;
};

// The run_all verdict for a probe whose value is no longer what it was.
record::Verdict new_key(const Workspace& workspace, const Probe& probe);

}  // namespace gk
