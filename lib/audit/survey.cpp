#include "audit/survey.hpp"

#include <algorithm>
#include <tuple>

#include "audit/fixtures.hpp"
#include "audit/uses.hpp"
#include "base/text.hpp"
#include "facts/names.hpp"
#include "tyf/tyf.hpp"

namespace gk {
namespace {

// Following instances takes a second parse, so it is done only where it can decide something.
std::vector<ModuleId> modules_with_instances(const Liveness& graph,
                                             const std::vector<bool>& is_exported) {
  const Program& program = graph.program;
  const auto is_audited_class = [&](SymbolId id) {
    return graph.is_class(id) && !is_exported[id] && !graph.is_test_code(program.symbol(id).module);
  };
  std::vector<ModuleId> modules;
  for (const Definition& definition : program.definitions()) {
    if (!modules.empty() && modules.back() == definition.module()) continue;
    const auto makes_one = [&](const Use& use) {
      return use.kind == UseKind::kGlobal && use.has(Use::kCalled) &&
             std::ranges::any_of(
                 graph.wiring.resolver.resolve(definition, use), [&](const Target& target) {
                   return target.kind == Target::kSymbol && is_audited_class(target.id);
                 });
    };
    if (is_audited_class(definition.symbol) || std::ranges::any_of(definition.uses(), makes_one)) {
      modules.push_back(definition.module());
    }
  }
  return modules;
}

bool is_import(const Reference& reference) {
  return reference.owner != nullptr &&
         (reference.rule == Rule::kImport || reference.owner->def->kind == DefKind::kImport);
}

}  // namespace

Survey::Survey(Workspace& workspace, const Stream& stream, AuditOptions options)
    : options_(options),
      analysis_(workspace, stream, nullptr, Purpose::kAudit),
      program_(analysis_.program),
      graph_(analysis_.wiring),
      silence_(graph_) {
  if (!program_.modules().empty()) wire();
  graph_.settle();
  keep_what_is_marked();
  unused_fixtures_ = unused_fixtures(analysis_, graph_);
  std::erase_if(unused_fixtures_, [&](SymbolId id) { return silence_.covers(id); });
}

void Survey::wire() {
  const std::vector<bool> is_exported =
      options_.with_public ? std::vector<bool>(program_.symbols().size()) : find_exports(graph_);
  const Instances instances(analysis_.workspace, program_,
                            modules_with_instances(graph_, is_exported));
  use_members(graph_, instances);
  use_exports(graph_, is_exported);
  use_code(graph_, instances);
  use_outside_callers(graph_);
  use_other_files(graph_, !options_.with_public);
  // A test file may import or inherit its tests from the code.
  for (const TestCase& test : analysis_.suite.tests) {
    if (test.symbol != kNone) graph_.keep(test.symbol, Life::kTests);
  }
}

// What is meant to stay keeps what it uses. Only the suspects' files are read for comments.
void Survey::keep_what_is_marked() {
  std::vector<SymbolId> doubtful;
  for (SymbolId id = 0; id < program_.symbols().size(); ++id) {
    if (is_definition(id) && graph_.life(id) != Life::kProduction) doubtful.push_back(id);
  }
  const std::vector<Referrers> referrers = graph_.referrers(doubtful);
  bool any = false;
  for (std::size_t i = 0; i < doubtful.size(); ++i) {
    const bool is_reexported =
        !options_.with_public &&
        std::ranges::any_of(referrers[i].listed, [&](const Reference& reference) {
          return is_import(reference) && !is_in_tests(reference) &&
                 silence_.is_reexport(*reference.owner);
        });
    if (!is_reexported && !silence_.covers(doubtful[i])) continue;
    any = true;
    graph_.hand_over({graph_.root(Life::kProduction)}, doubtful[i]);
    graph_.keep(doubtful[i], Life::kProduction);
  }
  if (any) graph_.settle();
}

bool Survey::is_definition(SymbolId id) const {
  const Symbol& symbol = program_.symbol(id);
  return symbol.exists && (symbol.is(DefKind::kFunction) || symbol.is(DefKind::kClass)) &&
         !symbol.is(DefKind::kVariable) && !graph_.is_test_code(symbol.module) &&
         !is_dunder(program_.name(id));
}

bool Survey::is_audited(SymbolId id) const {
  if (is_definition(id)) return options_.with_private || !is_private(program_.name(id));
  return analysis_.suite.supports[id] == Support::kFixture &&
         graph_.is_test_code(program_.symbol(id).module);
}

Life Survey::life(SymbolId id) const {
  if (!graph_.is_test_code(program_.symbol(id).module)) return graph_.life(id);
  return std::ranges::binary_search(unused_fixtures_, id) ? Life::kDead : Life::kProduction;
}

// A class stands for the members that share its fate.
std::vector<SymbolId> Survey::suspects(const std::function<bool(SymbolId)>& is_wanted) const {
  std::vector<SymbolId> found;
  for (SymbolId id = 0; id < program_.symbols().size(); ++id) {
    const SymbolId owner = program_.symbol(id).parent;
    if (life(id) != Life::kProduction && (owner == kNone || life(id) < life(owner)) &&
        is_audited(id) && is_wanted(id)) {
      found.push_back(id);
    }
  }
  return found;
}

// Another source's references join ours, until it has been asked about every suspect.
void Survey::consult(ReferenceSource& source, const std::function<bool(SymbolId)>& is_wanted) {
  std::vector<bool> is_asked(program_.symbols().size());
  std::vector<SymbolId> symbols = suspects(is_wanted);
  while (!symbols.empty()) {
    for (const SymbolId id : symbols) is_asked[id] = true;
    const std::vector<Referrers> answers = source.referrers(symbols);
    std::vector<SymbolId> next;
    for (std::size_t i = 0; i < symbols.size(); ++i) {
      const NodeId node = Liveness::symbol(symbols[i]);
      if (answers[i].withholds_production) graph_.edge({graph_.root(Life::kProduction)}, node);
      if (answers[i].withholds_tests) graph_.edge({graph_.root(Life::kTests)}, node);
      for (const Reference& reference : answers[i].listed) {
        const SymbolId owner = reference.owner->symbol;
        // The entries of `__all__` are references to ty.
        if (program_.name(owner) == "__all__") continue;
        graph_.edge({Liveness::symbol(owner), reference.line}, node, reference.rule);
        if (is_definition(owner) && life(owner) != Life::kProduction) next.push_back(owner);
      }
    }
    graph_.settle();
    symbols = suspects(is_wanted);
    symbols.insert(symbols.end(), next.begin(), next.end());
    sort_distinct(symbols);
    std::erase_if(symbols, [&](SymbolId id) { return is_asked[id]; });
  }
}

bool Survey::is_in_tests(const Reference& reference) const {
  if (reference.owner == nullptr) return graph_.is_test_path(reference.file);
  return reference.owner->def->kind == DefKind::kDoctest ||
         graph_.is_test_code(reference.owner->module());
}

std::optional<record::Finding> Survey::judge(SymbolId id, std::vector<Reference> references) const {
  const Symbol& symbol = program_.symbol(id);
  record::Finding finding{.rule = "unused",
                          .severity = "warn",
                          .symbol = program_.full_name(id),
                          .kind = symbol.parent == kNone ? "function" : "method",
                          .file = analysis_.record_path(symbol.module),
                          .line = program_.line(id)};
  if (symbol.is(DefKind::kClass)) finding.kind = "class";
  if (graph_.is_test_code(symbol.module)) {
    finding.rule = "unused-fixture";
    finding.kind = "fixture";
    return finding;
  }
  const auto is_in_live_code = [&](const Reference& reference) {
    return !is_in_tests(reference) && !is_import(reference) &&
           (reference.owner == nullptr || life(reference.owner->symbol) != Life::kDead);
  };
  if (life(id) == Life::kTests) {
    // It goes with the test-only code that uses it, which has a finding of its own.
    if (std::ranges::any_of(references, is_in_live_code)) return std::nullopt;
    finding.rule = "test-only";
    finding.severity = "note";
  } else if (!std::ranges::all_of(references, is_import)) {
    finding.rule = "unreachable";
  }
  const auto place = [](const Reference& reference) {
    return std::pair(reference.file, reference.line);
  };
  std::ranges::stable_sort(references, {}, place);
  for (const Reference& reference : references) {
    if (&reference != references.data() && place(reference) == place(*(&reference - 1))) continue;
    record::Finding::Reference& shown = finding.references.emplace_back();
    shown.file = analysis_.workspace.to_record_path(reference.file);
    shown.line = reference.line;
    shown.how = code_of(is_import(reference) ? Rule::kImport : reference.rule);
    shown.test = is_in_tests(reference);
    if (reference.owner != nullptr) shown.symbol = program_.full_name(reference.owner->symbol);
  }
  return finding;
}

std::vector<record::Finding> Survey::findings(const std::function<bool(SymbolId)>& is_wanted) {
  if (analysis_.workspace.settings().references == "tyf") {
    Tyf tyf(analysis_.workspace, program_);
    consult(tyf, [&](SymbolId id) { return is_definition(id) && is_wanted(id); });
  }
  const std::vector<SymbolId> symbols = suspects(is_wanted);
  std::vector<Referrers> referrers = graph_.referrers(symbols);
  std::vector<record::Finding> found;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    if (auto finding = judge(symbols[i], std::move(referrers[i].listed)))
      found.push_back(std::move(*finding));
  }
  std::ranges::stable_sort(found, {}, [](const record::Finding& finding) {
    return std::tie(finding.file, finding.line);
  });
  return found;
}

}  // namespace gk
