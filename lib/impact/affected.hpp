// Which tests a change can break, and which files must be imported to see whether it breaks them.
#pragma once

#include <optional>
#include <vector>

#include "impact/seeds.hpp"
#include "reach/search.hpp"

namespace gk {

// The way from a test or a file to a change.
struct Route {
  Path path;                   // as far as the graph goes; empty for a file that is only collected
  ModuleId imported = kNone;   // then the module, if any, whose import leads on to the change
  const Seed* seed = nullptr;  // null: not affected

  explicit operator bool() const { return seed != nullptr; }
};

class Affected {
 public:
  Affected(Analysis& analysis, const Stream& stream);

  const std::vector<Seed> seeds;
  std::vector<Route> tests;
  std::vector<Route> files;

  [[nodiscard]] const Search& search() const { return *search_; }
  // Every edge of a route.
  [[nodiscard]] Path path_of(const Route& route) const;
  // Whether some test is known to read the data file of a seed.
  [[nodiscard]] bool is_placed(const Seed& seed) const { return is_placed_[&seed - seeds.data()]; }

 private:
  void place_data();
  bool place_in_test_folder(const Seed& seed);
  void find_failing_imports(const std::vector<NodeId>& targets);
  void find_lazy_importers();
  void follow_lazily(const std::vector<ModuleId>& failing, bool in_collected_files);
  [[nodiscard]] std::vector<ModuleId> nearest(const std::vector<ModuleId>& failing) const;
  [[nodiscard]] const Seed* seed_at_end(const Path& path) const;
  void widen_to_files();

  Analysis& analysis_;
  std::optional<Search> search_;
  std::vector<bool> is_placed_;
  std::vector<Path> at_import_;    // by module: from its top level to a change
  std::vector<ModuleId> failing_;  // those for which there is such a path
};

}  // namespace gk
