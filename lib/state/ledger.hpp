// The state of --changed as the analysis reads it: what has passed, and what each test was seen to
// do. It belongs to one snapshot and one key, and includes the journals of finished runs.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gk {

class Stream;
class Workspace;
struct State;

enum class Standing : std::uint8_t { kUnsettled, kFailed, kSettled };

struct EnteredFunction {
  std::string path;      // relative to the top
  std::string qualname;  // "Cart.total"; a closure counts as its outermost function
};

struct Observation {
  std::vector<std::uint32_t> functions;  // sorted indexes into Ledger::functions()
  std::vector<std::uint32_t> shared;     // those of them that a fixture of wider scope entered
  std::vector<std::uint32_t> inherited;  // others, which ran in the first call of one of them
  std::vector<std::uint32_t> files;      // sorted indexes into Ledger::opened_files()
  bool started_process = false;
};

class Ledger {
 public:
  // The state that this stream's `file` records were measured against; empty if it is gone.
  static std::optional<Ledger> load(Workspace& workspace, const Stream& stream);

  // `id` is a node id, or a test file's path, which stands for importing the file and for those
  // of its tests that the analysis cannot list.
  [[nodiscard]] Standing standing(std::string_view id) const;

  // Null where nothing was recorded, or learning is off. Shared set-up is included.
  [[nodiscard]] const Observation* observation(std::string_view id) const;
  // By file: what a module's own top level entered. One that it imports has a record of its own.
  [[nodiscard]] const std::map<std::string, Observation>& imports() const { return imports_; }
  // By function: what happened in the lines that a store may skip. Only those that the plan named.
  [[nodiscard]] const std::map<std::uint32_t, Observation>& stores() const { return stores_; }
  // What ran outside any test or import, and the files opened outside tests or by an import.
  [[nodiscard]] const Observation& outside() const { return outside_; }
  // Every distinct observation, with replaced ones that may have filled a cache for a settled test.
  [[nodiscard]] const std::vector<Observation>& observations() const { return observations_; }
  [[nodiscard]] const std::vector<EnteredFunction>& functions() const { return functions_; }
  // Relative to the top. A folder that was listed ends in '/', and the top itself is "/".
  [[nodiscard]] const std::vector<std::string>& opened_files() const;

 private:
  std::shared_ptr<const State> state_;
  std::string filter_;
  std::vector<EnteredFunction> functions_;
  std::vector<Observation> observations_;
  std::map<std::string, Observation> imports_;
  std::map<std::uint32_t, Observation> stores_;
  Observation outside_;
};

}  // namespace gk
