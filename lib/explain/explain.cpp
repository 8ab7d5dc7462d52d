// The pipeline's own stages say what runs, so the answer cannot differ from a run. The graph is
// asked only for the steps.
#include "explain/explain.hpp"

#include <algorithm>
#include <set>

#include "base/phrases.hpp"
#include "explain/chain.hpp"
#include "explain/subject.hpp"
#include "impact/closure.hpp"
#include "plan/selection.hpp"

namespace gk {
namespace {

std::string described(const record::Change& change) {
  if (change.kind == "source") return concat("the text of ", change.symbol, ", which changed");
  if (change.status.empty()) return change.symbol;
  return concat(change.symbol, change.part.empty() ? ", which" : ", whose ", change.part, " was ",
                change.status);
}

Fate reaching(std::string id, const Analysis& analysis, const Affected& affected,
              const Route& route, SymbolId test = kNone) {
  return {std::move(id), true, "reaches", concat("it reaches ", described(route.seed->change)),
          chain_of(analysis, affected, route, test)};
}

// `analysis` must be of the files as they are now, with nothing learned.
Explanation explain_symbol(Analysis& analysis, const record::Change& change) {
  Stream bare;
  bare.add(change);
  const Affected affected(analysis, bare);
  const Suite& suite = analysis.suite;
  Explanation answer{.symbol = change.symbol, .known_tests = suite.tests.size()};
  for (std::size_t i = 0; i < suite.files.size(); ++i) {
    const std::size_t before = answer.tests.size();
    for (auto test = suite.files[i].first_test; test < suite.files[i].end_test; ++test) {
      if (const Route& route = affected.tests[test]) {
        answer.tests.push_back(reaching(analysis.node_id(suite.tests[test]), analysis, affected,
                                        route, suite.tests[test].symbol));
      }
    }
    if (affected.files[i] && answer.tests.size() == before) {
      std::string path = analysis.workspace.to_record_path(suite.files[i].path);
      answer.files.push_back(reaching(std::move(path), analysis, affected, affected.files[i]));
    }
  }
  return answer;
}

class TestExplainer {
 public:
  TestExplainer(Analysis& analysis, Stream& stream, const Ledger* ledger)
      : analysis_(analysis), stream_(stream), ledger_(ledger) {
    if (!runs_everything(stream)) affected_ = add_impacts(analysis, ledger, stream);
    add_tests(analysis.workspace, stream);
    catalog_ = load_catalog(analysis.workspace, stream);
    selection_ = select_tests(stream, catalog_, {}, /*foundations_first=*/false);
    for (const record::Test& test : selection_.tests) selected_.insert(test.node_id);
    unreached_ = why_unreached();
  }

  Explanation explain(Subject subject) {
    Explanation answer{.base = stream_.begin().base,
                       .known_tests = analysis_.suite.tests.size(),
                       .verdicts = stream_.all<record::Verdict>()};
    for (const std::uint32_t test : subject.tests) {
      answer.tests.push_back(fate_of_test(test));
      subject.files.push_back(analysis_.suite.tests[test].file);
    }
    sort_distinct(subject.files);
    for (const std::uint32_t file : subject.files) {
      std::string path = analysis_.workspace.to_record_path(analysis_.suite.files[file].path);
      const bool is_only_imported =
          std::ranges::any_of(selection_.files, [&](const SelectedFile& selected) {
            return selected.file->path == path && selected.tests == 0;
          });
      if (!is_only_imported) continue;
      answer.files.push_back(
          running(std::move(path), affected_ ? affected_->files[file] : Route{}, nullptr));
    }
    return answer;
  }

 private:
  Fate fate_of_test(std::uint32_t index) {
    std::string id = analysis_.node_id(analysis_.suite.tests[index]);
    if (selected_.contains(id)) {
      return running(std::move(id), affected_ ? affected_->tests[index] : Route{},
                     &analysis_.suite.tests[index]);
    }
    if (!selection_.shard.holds(id)) {
      return {std::move(id), false, "other_shard",
              concat("it is not in shard ", stream_.begin().shard)};
    }
    if (const Seed* seed = avoided_change(id, index)) {
      return {std::move(id), false, "not_entered",
              concat("its code could lead to ", seed->change.symbol,
                     ", but it did not go that way when it last passed")};
    }
    Fate fate = unreached_;
    fate.node_id = std::move(id);
    return fate;
  }

  // With no `test`, of a file.
  [[nodiscard]] Fate running(std::string id, const Route& route, const TestCase* test) const {
    const Standing standing = ledger_ == nullptr ? Standing::kSettled : ledger_->standing(id);
    Fate fate = route ? reaching(std::move(id), analysis_, *affected_, route,
                                 test != nullptr ? test->symbol : kNone)
                      : Fate{.node_id = std::move(id), .runs = true};
    const auto because = [&](const char* reason, const char* detail) {
      fate.reason = reason;
      fate.detail = detail;
      return fate;
    };
    if (standing == Standing::kFailed) return because("failed", "it failed when it last ran");
    if (route) return fate;
    if (selection_.is_all()) {
      return because("run_all",
                     selection_.verdict ? "the whole suite runs" : "--all runs the whole suite");
    }
    if (standing == Standing::kUnsettled)
      return because("not_passed", "it has not yet passed on this code");
    if (test == nullptr) return because("needed", "other tests may rely on what importing it does");
    return because("reaches", "a record of the stream selects it");
  }

  // The change that the test would reach, were it not for what it was seen to run.
  const Seed* avoided_change(std::string_view id, std::uint32_t index) {
    if (ledger_ == nullptr || ledger_->observation(id) == nullptr ||
        !stream_.has<record::Change>()) {
      return nullptr;
    }
    if (!unmasked_) unmasked_.emplace(unlearned_.emplace(analysis_.workspace, stream_), stream_);
    return unmasked_->tests[index].seed;
  }

  [[nodiscard]] Fate why_unreached() const {
    const std::string& base = stream_.begin().base;
    std::string since = base.empty() ? "" : concat(" against ", base);
    if (ledger_ != nullptr) since = " since it passed";
    if (selection_.is_nothing() && stream_.has<record::File>()) {
      return {.reason = "inert", .detail = concat("no test can see what changed", since)};
    }
    const std::vector<record::Change> changes = stream_.all<record::Change>();
    if (changes.empty()) {
      return {.reason = "no_changes", .detail = concat("no code has changed", since)};
    }
    std::vector<std::string> names;
    for (const record::Change& change : changes) names.push_back(change.symbol);
    return {
        .reason = "not_reached",
        .detail = concat("it reaches nothing that changed", since, " (", first_few(names), ")")};
  }

  Analysis& analysis_;
  Stream& stream_;
  const Ledger* ledger_;
  std::unique_ptr<Affected> affected_;  // none where everything runs before any walk
  Catalog catalog_;
  Selection selection_;
  std::set<std::string_view> selected_;
  Fate unreached_;
  std::optional<Analysis> unlearned_;
  std::optional<Affected> unmasked_;
};

}  // namespace

Explanation explain(Stream& stream, std::string_view word) {
  Workspace workspace = Workspace::open(stream);
  const std::optional<Ledger> ledger = ledger_for(workspace, stream);
  const Ledger* state = ledger ? &*ledger : nullptr;
  Analysis analysis(workspace, stream, state, Purpose::kExplain);
  const Subject subject = find_subject(analysis, word);
  if (!subject.symbol) return TestExplainer(analysis, stream, state).explain(subject);
  const bool is_of_present = state == nullptr && !stream.has<record::File>();
  if (is_of_present) return explain_symbol(analysis, *subject.symbol);
  Analysis present(workspace, Stream(), nullptr, Purpose::kExplain);
  return explain_symbol(present, *subject.symbol);
}

}  // namespace gk
