#include "plan/selection.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

// The records, by the catalog's numbers.
struct Marks {
  std::vector<std::optional<record::Test>> tests;
  std::vector<bool> collect;
  std::vector<bool> named;               // a record is about the file
  std::vector<record::Test> strangers;   // not in the catalog
  std::vector<std::size_t> first_tests;  // where each file's tests begin, and the end
};

std::optional<std::size_t> find_file(const Catalog& catalog, std::string_view path) {
  const auto found = std::ranges::lower_bound(
      catalog.files, path, {},
      [](const CatalogFile& file) -> std::string_view { return file.path; });
  if (found == catalog.files.end() || found->path != path) return std::nullopt;
  return found - catalog.files.begin();
}

// A record written by hand may name a file, a class or one parameter set.
void mark_loosely(const Catalog& catalog, std::size_t file, record::Test test, Marks& marks) {
  const std::string prefix = test.node_id.substr(0, test.node_id.find('[')) + "::";
  bool found = false;
  for (std::size_t i = marks.first_tests[file]; i < marks.first_tests[file + 1]; ++i) {
    const std::string id = catalog.node_id(catalog.tests[i]);
    if (!(id + "::").starts_with(prefix)) continue;
    marks.tests[i] = record::Test{id, test.origin, test.via};
    found = true;
  }
  if (!found) marks.strangers.push_back(std::move(test));
}

void mark_tests(const Stream& stream, const Catalog& catalog, Marks& marks) {
  std::map<std::size_t, std::unordered_map<std::string_view, std::size_t>> names_by_file;
  for (record::Test& test : stream.all<record::Test>()) {
    const std::string_view id = test.node_id;
    const std::size_t end = std::min(id.find("::"), id.size());
    const auto file = find_file(catalog, id.substr(0, end));
    if (!file) {
      marks.strangers.push_back(std::move(test));
      continue;
    }
    auto& names = names_by_file[*file];
    if (!marks.named[*file]) {
      for (std::size_t i = marks.first_tests[*file]; i < marks.first_tests[*file + 1]; ++i) {
        names.emplace(catalog.tests[i].name, i);
      }
    }
    marks.named[*file] = true;
    const auto found = names.find(id.substr(std::min(end + 2, id.size())));
    if (found == names.end()) {
      mark_loosely(catalog, *file, std::move(test), marks);
    } else if (!marks.tests[found->second]) {
      marks.tests[found->second] = std::move(test);
    }
  }
}

Marks mark(const Stream& stream, const Catalog& catalog, bool everything) {
  Marks marks;
  marks.tests.resize(catalog.tests.size());
  marks.collect.resize(catalog.files.size());
  marks.named.resize(catalog.files.size(), everything);
  marks.first_tests.resize(catalog.files.size() + 1);
  for (const CatalogTest& test : catalog.tests) ++marks.first_tests[test.file + 1];
  std::partial_sum(marks.first_tests.begin(), marks.first_tests.end(), marks.first_tests.begin());
  if (everything) {
    for (std::size_t i = 0; i < catalog.tests.size(); ++i) {
      marks.tests[i] = record::Test{catalog.node_id(catalog.tests[i]), "<all>"};
    }
    return marks;
  }
  mark_tests(stream, catalog, marks);
  for (const record::Collect& collect : stream.all<record::Collect>()) {
    if (const auto file = find_file(catalog, collect.file)) {
      marks.collect[*file] = true;
      marks.named[*file] = true;
    }
  }
  return marks;
}

record::Decision decide(const Stream& stream, const std::optional<record::Verdict>& verdict,
                        const Pending& pending) {
  if (verdict) return {"run_all", verdict->reason};
  if (stream.begin().mode == "all") return {"run_all", "all"};
  const bool has_files = stream.has<record::File>();
  const bool has_changes = stream.has<record::Change>();
  if (stream.has<record::Test>() || stream.has<record::Collect>() ||
      stream.has<record::Untested>() || pending.unknown_files) {
    return {"selected", has_changes || stream.begin().mode != "changed" ? "changes" : "not_passed"};
  }
  if (has_files && !has_changes && !stream.has<record::Inert>()) {
    throw Error("the changed files were not analysed",
                "use every stage: gk-diff | gk-symbols | gk-closure | gk-fixtures | gk-select");
  }
  return {"nothing", has_files || has_changes ? "inert" : "no_changes"};
}

// Ignoring these would take their package or their hooks with them.
bool can_ignore(const CatalogFile& file) {
  const std::string_view name = base_name(file.path);
  return !file.always_import && name != "__init__.py" && name != "conftest.py";
}

void add_file(const Catalog& catalog, std::size_t number, Marks& marks, Selection& selection) {
  const CatalogFile& file = catalog.files[number];
  if (!marks.named[number] && can_ignore(file)) {
    selection.ignore.push_back(file.path);
    return;
  }
  SelectedFile selected{&file, 0, marks.collect[number]};
  for (std::size_t i = marks.first_tests[number]; i < marks.first_tests[number + 1]; ++i) {
    std::optional<record::Test>& test = marks.tests[i];
    if (!test) selection.deselect.push_back(catalog.node_id(catalog.tests[i]));
    if (test && selection.shard.holds(test->node_id)) {
      selection.tests.push_back(std::move(*test));
      ++selected.tests;
    }
  }
  if (!selection.is_nothing()) selection.files.push_back(selected);
}

void put_failures_first(const Pending& pending, Selection& selection) {
  selection.first = pending.failed;
  std::stable_partition(selection.tests.begin(), selection.tests.end(),
                        [&](const record::Test& test) {
                          return std::ranges::binary_search(pending.failed, test.node_id);
                        });
}

}  // namespace

Selection select_tests(const Stream& stream, const Catalog& catalog, const Pending& pending,
                       bool foundations_first) {
  Selection selection;
  if (const auto verdicts = stream.all<record::Verdict>(); !verdicts.empty()) {
    selection.verdict = verdicts.front();
  }
  selection.decision = decide(stream, selection.verdict, pending);
  selection.shard = Shard::parse(stream.begin().shard);
  selection.ordered = foundations_first;

  Marks marks = mark(stream, catalog, selection.is_all());
  std::vector<std::size_t> order(catalog.files.size());
  std::iota(order.begin(), order.end(), 0);
  if (foundations_first) {
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return catalog.files[i].place; });
  }
  for (const std::size_t file : order) add_file(catalog, file, marks, selection);
  for (record::Test& test : marks.strangers) {
    if (selection.shard.holds(test.node_id)) selection.tests.push_back(std::move(test));
  }
  if (foundations_first && !pending.failed.empty()) put_failures_first(pending, selection);

  selection.decision.counts = {stream.count<record::File>(),
                               stream.count<record::Change>(),
                               stream.count<record::Untested>(),
                               selection.tests.size(),
                               catalog.tests.size(),
                               selection.files.size(),
                               catalog.files.size()};
  return selection;
}

}  // namespace gk
