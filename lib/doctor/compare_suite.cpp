// Tests are only ever subtracted, so most differences are harmless. The one that is not: a test
// that we do not expect, in a file that we believe we know, is left out along with its file.
#include "doctor/compare_suite.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/paths.hpp"
#include "base/phrases.hpp"

namespace gk {
namespace {

constexpr const char* kSuite = "suite";

std::string_view file_of(std::string_view node_id) { return node_id.substr(0, node_id.find("::")); }

std::string listed(const std::vector<std::string>& names, std::string_view noun,
                   std::string_view clause) {
  return concat(counted(names.size(), noun), " ", clause, ": ", first_few(names));
}

// By path: whether the file has a root that stands in for tests that we cannot list.
std::map<std::string, bool, std::less<>> known_files(const Analysis& analysis) {
  std::vector<bool> leads_on(analysis.wiring.graph.nodes);
  for (const Edge& edge : analysis.wiring.graph.edges) leads_on[edge.from] = true;
  std::map<std::string, bool, std::less<>> files;
  for (const TestFile& file : analysis.suite.files)
    files.emplace(analysis.workspace.to_record_path(file.path), leads_on[file.unlisted]);
  return files;
}

void compare_tests(const Analysis& analysis, const Collection& collection,
                   std::vector<Check>& checks) {
  const auto files = known_files(analysis);
  std::set<std::string> uncollected;
  for (const TestCase& test : analysis.suite.tests) uncollected.insert(analysis.node_id(test));
  std::size_t matched = 0;
  std::vector<std::string> always;
  std::vector<std::string> with_file;
  std::vector<std::string> unexpected;
  for (const std::string& id : collection.tests) {
    if (uncollected.erase(id) != 0) {
      ++matched;
    } else if (const auto file = files.find(file_of(id)); file == files.end()) {
      always.push_back(id);
    } else {
      (file->second ? with_file : unexpected).push_back(id);
    }
  }
  if (!collection.tests.empty()) {
    checks.push_back(Check::ok(kSuite, concat("we know ", std::to_string(matched), " of the ",
                                              counted(collection.tests.size(), "test"),
                                              " that pytest collects, parameters aside")));
  } else if (collection.errors.empty()) {
    checks.push_back(Check::problem(kSuite, "pytest collects no test here",
                                    "start in the project's folder, or set testpaths"));
  }
  if (!unexpected.empty()) {
    checks.push_back(Check::problem(
        kSuite, listed(unexpected, "test", "that we do not expect, and may wrongly skip"),
        "please report how they are made; meanwhile `__test__ = True` in such a file makes it run "
        "whenever any of its code can reach a change"));
  }
  if (!with_file.empty()) {
    checks.push_back(Check::note(
        kSuite, listed(with_file, "test", "made at run time, and selected file by file")));
  }
  if (!always.empty()) {
    checks.push_back(Check::note(
        kSuite,
        listed(always, "test", "in files that we do not know, run whenever pytest starts")));
  }
  std::erase_if(uncollected, [&](const std::string& id) {
    return std::ranges::any_of(collection.skipped, [&](const std::string& skipped) {
      return is_within(file_of(id), file_of(skipped));
    });
  });
  if (!uncollected.empty() && collection.errors.empty()) {
    checks.push_back(Check::note(kSuite, listed({uncollected.begin(), uncollected.end()}, "test",
                                                "that we count and pytest does not collect")));
  }
}

// After `pip install .`, tests run a copy that no edit reaches.
void find_installed_copies(const Analysis& analysis, const Collection& collection,
                           std::vector<Check>& checks) {
  const Program& program = analysis.program;
  for (const LoadedModule& loaded : collection.modules) {
    if (loaded.file.find("-packages/") == std::string::npos) continue;
    for (const ModuleId id : program.modules_named(loaded.name)) {
      const Module& own = program.module(id);
      if (!own.exists || own.is_test_code || !own.is_package ||
          program.module_name(id) != loaded.name) {
        continue;
      }
      checks.push_back(Check::problem(
          "imports",
          concat("tests import ", loaded.name, " from ", loaded.file, ", not from ",
                 analysis.record_path(id)),
          "install the project as editable (pip install -e .), or reinstall before each run"));
    }
  }
}

}  // namespace

std::vector<Check> compare_suite(const Analysis& analysis, const Collection& collection) {
  const std::string root = resolve_path(analysis.workspace.top(), analysis.workspace.root());
  if (collection.root != root) {
    return {Check::problem(kSuite,
                           concat("pytest's rootdir is ", collection.root, ", and ours is ", root),
                           "pass --rootdir after '--', or in pytest-command")};
  }
  std::vector<Check> checks;
  if (!collection.errors.empty()) {
    checks.push_back(
        Check::problem(kSuite, concat("pytest cannot collect ", first_few(collection.errors, 1)),
                       "run pytest --collect-only to see why"));
  }
  compare_tests(analysis, collection, checks);
  find_installed_copies(analysis, collection, checks);
  return checks;
}

}  // namespace gk
