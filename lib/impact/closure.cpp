#include "impact/closure.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "impact/listing.hpp"
#include "impact/steps.hpp"
#include "impact/test_names.hpp"
#include "impact/unreached.hpp"
#include "tyf/tyf.hpp"
#include "tyf/walk.hpp"

namespace gk {
namespace {

class Reporter {
 public:
  Reporter(Analysis& analysis, const Affected& affected, const Ledger* ledger, Stream& stream)
      : analysis_(analysis),
        suite_(analysis.suite),
        affected_(affected),
        ledger_(ledger),
        stream_(stream),
        will_run_(suite_.files.size()),
        is_covered_(suite_.tests.size()) {}

  void report() {
    for (std::size_t i = 0; i < suite_.tests.size(); ++i) report_support(affected_.tests[i]);
    for (std::size_t i = 0; i < suite_.files.size(); ++i) report_file(i);
    if (stream_.has<record::Verdict>()) will_run_.assign(will_run_.size(), true);
    Catalog catalog = list_suite(analysis_, affected_.search(), stream_, will_run_);
    catalog.supports = std::move(supports_);
    leave_catalog(analysis_.workspace, stream_, catalog);
  }

 private:
  const TextList& name(NodeId node) {
    const auto [found, is_new] = names_.try_emplace(node);
    if (is_new) found->second.push_back(name_of(analysis_, node));
    return found->second;
  }

  void explain(record::Impact& impact, const Route& route, SymbolId own) {
    impact.origin = route.seed->change.symbol;
    if (!stream_.begin().via) return;
    std::vector<Hop> hops = hops_of(analysis_, affected_.path_of(route));
    std::erase_if(hops, [&](const Hop& hop) {
      return hop.node == kNoNode || analysis_.wiring.symbol_at(hop.node) == own;
    });
    if (!hops.empty() && name(hops.back().node).json() == TextList{impact.origin}.json())
      hops.pop_back();
    for (const Hop& hop : hops) impact.via.append(name(hop.node));
  }

  // A fixture or hook that reaches the change by itself, with no gate, affects all of its users.
  void report_support(const Route& route) {
    if (!route || route.imported != kNone) return;
    const auto& edges = analysis_.wiring.graph.edges;
    const auto first = std::ranges::find_if(route.path, [&](EdgeId id) {
      return analysis_.wiring.symbol_at(edges[id].to).has_value();
    });
    if (first == route.path.end()) return;
    const SymbolId id = *analysis_.wiring.symbol_at(edges[*first].to);
    const Support support = suite_.supports[id];
    const auto rule = static_cast<Rule>(edges[*first].label);
    if (support == Support::kNeither || (rule != Rule::kFixture && rule != Rule::kHook) ||
        std::ranges::any_of(route.path, [&](EdgeId edge) { return edges[edge].is_gate(); }) ||
        !reported_.insert(mix(0, id), 0).second) {
      return;
    }
    CatalogSupport users = list_users(analysis_, affected_.search(), id);
    record::Impact impact{.symbol = users.symbol,
                          .kind = support == Support::kFixture ? "fixture" : "hook",
                          .file = users.file,
                          .line = analysis_.program.line(id)};
    explain(impact, route, id);
    stream_.add(impact);
    for (const std::uint32_t test : users.users) is_covered_[test] = true;
    supports_.push_back(std::move(users));
  }

  // In --changed, what has not passed runs whether or not the change reaches it.
  [[nodiscard]] std::string pending_origin(std::string_view id) const {
    const Standing standing = ledger_ == nullptr ? Standing::kSettled : ledger_->standing(id);
    if (standing == Standing::kSettled) return "";
    return standing == Standing::kFailed ? "<failed>" : "<not yet passed>";
  }

  void report_file(std::size_t index) {
    const TestFile& file = suite_.files[index];
    const auto tests =
        std::span(affected_.tests).subspan(file.first_test, file.end_test - file.first_test);
    if (ledger_ == nullptr && !affected_.files[index] &&
        std::ranges::none_of(tests, [](const Route& route) { return static_cast<bool>(route); })) {
      return;
    }
    const std::string path = analysis_.workspace.to_record_path(file.path);
    const std::string module =
        file.module == kNone ? path : analysis_.program.module_name(file.module);
    const auto add = [&](record::Impact impact, const Route& route, SymbolId own,
                         std::string_view id) {
      impact.origin = pending_origin(id);
      if (!route && impact.origin.empty()) return;
      if (route && impact.origin != "<failed>") explain(impact, route, own);
      will_run_[index] = true;
      stream_.add(impact);
    };
    add({.symbol = module, .kind = "module", .file = path, .line = 1}, affected_.files[index],
        kNone, path);
    for (std::uint32_t i = file.first_test; i < file.end_test; ++i) {
      const TestCase& test = suite_.tests[i];
      will_run_[index] = will_run_[index] || is_covered_[i];
      if (is_covered_[i] || (ledger_ == nullptr && !affected_.tests[i])) continue;
      const bool is_here =
          test.symbol != kNone && analysis_.program.symbol(test.symbol).module == file.module;
      add({.symbol = concat(module, ":", qualname_of_test(test.name, test.is_doctest)),
           .kind = "test",
           .file = path,
           .line = is_here ? analysis_.program.line(test.symbol) : 1},
          affected_.tests[i], test.symbol, concat(path, "::", test.name));
    }
  }

  Analysis& analysis_;
  const Suite& suite_;
  const Affected& affected_;
  const Ledger* ledger_;
  Stream& stream_;
  std::vector<bool> will_run_;
  std::vector<bool> is_covered_;  // by test: a reported fixture or hook stands for it
  IdMap reported_;
  std::vector<CatalogSupport> supports_;
  std::unordered_map<NodeId, TextList> names_;  // of one name each
};

// With `references = "tyf"`, adds the type checker's edges towards the stream's changes.
std::optional<record::Verdict> ask_type_checker(Analysis& analysis, const Stream& stream) {
  if (analysis.workspace.settings().references != "tyf") return std::nullopt;
  std::vector<SymbolId> changed;
  for (const record::Change& change : stream.all<record::Change>()) {
    if (change.kind == "data" || change.part == "docstring") continue;
    const std::vector<SymbolId> symbols = symbols_called(analysis, change.symbol, change.file);
    changed.insert(changed.end(), symbols.begin(), symbols.end());
  }
  Tyf tyf(analysis.workspace, analysis.program);
  return wire_referrers(analysis.wiring, tyf, changed);
}

}  // namespace

std::optional<Ledger> ledger_for(Workspace& workspace, Stream& stream) {
  if (stream.begin().mode != "changed" || stream.has<record::Verdict>()) return std::nullopt;
  std::optional<Ledger> ledger = Ledger::load(workspace, stream);
  if (!ledger) {
    stream.add(record::Verdict{.reason = "no_state",
                               .detail = "another run has replaced the state of --changed",
                               .hint = "nothing to do: this run records a new one"});
  }
  return ledger;
}

bool runs_everything(const Stream& stream) {
  return stream.has<record::Verdict>() || stream.begin().mode == "all";
}

std::unique_ptr<Affected> add_impacts(Analysis& analysis, const Ledger* ledger, Stream& stream) {
  if (const auto verdict = ask_type_checker(analysis, stream)) {
    stream.add(*verdict);
    return nullptr;
  }
  auto affected = std::make_unique<Affected>(analysis, stream);
  judge_unreached(analysis, *affected, stream);
  Reporter(analysis, *affected, ledger, stream).report();
  return affected;
}

void add_impacts(Workspace& workspace, Stream& stream) {
  const std::optional<Ledger> ledger = ledger_for(workspace, stream);
  if (runs_everything(stream)) return;
  const Ledger* state = ledger ? &*ledger : nullptr;
  Analysis analysis(workspace, stream, state);
  add_impacts(analysis, state, stream);
}

}  // namespace gk
