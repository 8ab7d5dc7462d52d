// The state of --changed as the analysis reads it: what has passed, and what each test was seen to
// do. It belongs to one snapshot and one key, and includes the journals of finished runs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gk {

class Stream;
class Workspace;

enum class Standing : std::uint8_t { kUnsettled, kFailed, kSettled };

struct EnteredFunction {
  std::string path;      // relative to the top
  std::string qualname;  // "Cart.total"; a closure counts as its outermost function
};

struct Observation {
  std::vector<std::uint32_t> functions;  // indexes into Ledger::functions()
  std::vector<std::uint32_t> files;      // indexes into Ledger::opened_files()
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
  // What ran or was opened while a module was being imported, or outside any test.
  [[nodiscard]] const Observation& at_import() const;
  // Every distinct observation, with replaced ones that may have filled a cache for a settled test.
  [[nodiscard]] const std::vector<Observation>& observations() const;
  [[nodiscard]] const std::vector<EnteredFunction>& functions() const;
  [[nodiscard]] const std::vector<std::string>& opened_files() const;  // relative to the top
};

}  // namespace gk
