#include "impact/unreached.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "change/changes.hpp"
#include "change/file_kinds.hpp"
#include "facts/names.hpp"

namespace gk {
namespace {

struct FileChanges {
  std::vector<const Seed*> unreached;
  bool is_reached = false;
  bool is_imported = false;
};

bool is_worth_a_test(const record::Change& change) {
  return change.status != "deleted" && change.status != "moved" && change.part != "docstring" &&
         change.kind != "import" && change.kind != "module";
}

class Judge {
 public:
  Judge(Analysis& analysis, const Affected& affected, Stream& stream)
      : analysis_(analysis), program_(analysis.program), affected_(affected), stream_(stream) {}

  void judge() {
    const std::vector<bool> reached = find_reached();
    std::map<ModuleId, FileChanges> modules;
    for (std::size_t i = 0; i < affected_.seeds.size(); ++i) {
      const Seed& seed = affected_.seeds[i];
      if (seed.change.kind == "data") judge_data(seed, reached[2 * i]);
      if (seed.module == kNone || seed.change.kind == "source") continue;
      FileChanges& changes = modules[seed.module];
      changes.is_reached |= reached[2 * i];
      changes.is_imported |= reached[2 * i + 1];
      if (!reached[2 * i]) changes.unreached.push_back(&seed);
    }
    for (const auto& [module, changes] : modules) judge_module(module, changes);
  }

 private:
  // For each seed: whether a test reaches it, and whether one imports its module.
  [[nodiscard]] std::vector<bool> find_reached() const {
    const auto& seeds = affected_.seeds;
    std::vector<bool> reached(seeds.size() * 2);
    for (const std::vector<Route>* routes : {&affected_.tests, &affected_.files}) {
      for (const Route& route : *routes) {
        if (route) reached[2 * (route.seed - seeds.data())] = true;
      }
    }
    // A route ends at one change only, so ask about the others.
    std::vector<NodeId> targets;
    std::vector<std::size_t> slots;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      if (seeds[i].change.kind == "source") continue;
      reached[2 * i + 1] = seeds[i].module == kNone || analysis_.is_loaded[seeds[i].module];
      for (const std::size_t slot : {2 * i, 2 * i + 1}) {
        if (reached[slot]) continue;
        targets.push_back(slot == 2 * i
                              ? seeds[i].target
                              : analysis_.wiring.module(seeds[i].module, Aspect::kImported));
        slots.push_back(slot);
      }
    }
    if (targets.empty()) return reached;
    std::vector<NodeId> roots;
    for (const TestFile& file : analysis_.suite.files) roots.push_back(file.unlisted);
    for (const TestCase& test : analysis_.suite.tests) roots.push_back(test.root);
    const bool any_test = std::ranges::any_of(
        affected_.tests, [](const Route& route) { return static_cast<bool>(route); });
    const std::vector<bool> answers = affected_.search().reached_together(roots, targets);
    for (std::size_t i = 0; i < slots.size(); ++i)
      reached[slots[i]] = answers[i] && (any_test || slots[i] % 2 == 1);
    return reached;
  }

  void add_untested(const record::Change& change) {
    stream_.add(
        record::Untested{.symbol = change.symbol, .file = change.file, .line = change.line});
  }

  // pytest must start, if a hook may collect files that we know nothing of.
  void add_inert(const record::Change& change, const char* why) {
    if (analysis_.suite.collects_other_files) return add_untested(change);
    stream_.add(record::Inert{.file = change.file, .why = why});
  }

  void judge_data(const Seed& seed, bool is_reached) {
    const std::string_view path = analysis_.files.entries()[seed.file].path;
    const bool is_harmless =
        (is_incidental(path) && !is_package_prose(path)) || is_config_file(path);
    if (!affected_.is_placed(seed) && !is_harmless) {
      stream_.add(unplaced_file(seed.change.file, "changed, and no tested code names it"));
    } else if (!is_reached) {
      add_inert(seed.change, "no test reads it");
    }
  }

  // Migrations and plugins are loaded by their folder, which tested code or its data names.
  [[nodiscard]] bool is_folder_named(const Module& module) const {
    std::vector<NodeId> folders;
    for (std::string_view folder = module.folder; !folder.empty(); folder = folder_of(folder)) {
      if (program_.layout().is_import_root(folder)) break;
      for (const Access access : {Access::kMaybe, Access::kNamed}) {
        folders.push_back(analysis_.files.node(analysis_.files.find(folder), access));
      }
    }
    return contains(affected_.search().reached_together(analysis_.roots(), folders), true);
  }

  // Such as a prompt or a help text, beside the code that reads it.
  [[nodiscard]] bool is_package_prose(std::string_view path) const {
    if (!path.ends_with(".md") && !path.ends_with(".rst")) return false;
    if (!is_lower(base_name(path).front())) return false;
    for (std::string_view folder = folder_of(path); !folder.empty(); folder = folder_of(folder)) {
      if (program_.layout().is_package(folder)) return true;
    }
    return false;
  }

  void judge_module(ModuleId id, const FileChanges& changes) {
    const Module& module = program_.module(id);
    const bool is_edit = !changes.unreached.empty() && !changes.unreached[0]->change.status.empty();
    if (!is_edit && !changes.is_reached) return add_untested(changes.unreached[0]->change);
    const bool only_docstrings = std::ranges::all_of(
        changes.unreached, [](const Seed* seed) { return seed->change.part == "docstring"; });
    if (only_docstrings) {
      if (!changes.is_reached)
        add_inert(changes.unreached[0]->change, "docstrings that nothing reads");
      return;
    }
    const record::Change& first = changes.unreached[0]->change;
    const bool is_collectable =
        analysis_.workspace.pytest().is_test_file_name(module.path) || is_conftest(module.path);
    if (!changes.is_imported && !changes.is_reached) {
      if (is_collectable ||
          (!module.is_in_package && !module.is_package && !is_folder_named(module)))
        return add_inert(first, "no test imports or names it");
      return stream_.add(record::Verdict{
          .reason = "unplaced_module",
          .file = first.file,
          .detail = concat(first.file,
                           " may be loaded with its folder, but no test is seen to import it"),
          .hint = "name what loads it in [tool.gerenuk.links], or add it to ignore-paths"});
    }
    bool any = changes.is_reached;
    for (const Seed* seed : changes.unreached) {
      if (!is_worth_a_test(seed->change)) continue;
      add_untested(seed->change);
      any = true;
    }
    if (!any) add_untested(first);
  }

  Analysis& analysis_;
  const Program& program_;
  const Affected& affected_;
  Stream& stream_;
};

}  // namespace

void judge_unreached(Analysis& analysis, const Affected& affected, Stream& stream) {
  Judge(analysis, affected, stream).judge();
}

}  // namespace gk
