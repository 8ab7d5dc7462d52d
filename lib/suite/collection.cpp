// Which tests pytest would collect. Listing one too many is harmless, since tests are only ever
// subtracted. Where there may be some that we cannot list, the file's `unlisted` root stands in.
#include <algorithm>

#include "base/text.hpp"
#include "link/standard_library.hpp"
#include "rules/decorators.hpp"
#include "sources/facts_cache.hpp"
#include "suite/plugins.hpp"

namespace gk {
namespace {

constexpr std::size_t kMaxNesting = 8;

bool is_test_case_base(std::string_view name) {
  return name.ends_with("TestCase") || name.ends_with("Test");
}

// How pytest takes a class.
enum class Taken : std::uint8_t { kNot, kAsPlainClass, kAsTestCase };

class Collector {
 public:
  Collector(Wiring& wiring, FileNodes& files, const std::vector<EntryPoint>& entry_points)
      : wiring_(wiring),
        program_(wiring.program),
        pytest_(wiring.workspace.pytest()),
        files_(files),
        suite_{.supports = std::vector<Support>(program_.symbols().size())},
        fixtures_(wiring, suite_),
        plugins_(wiring, files, suite_, fixtures_, entry_points) {}

  Suite collect() {
    for (const SnapshotFile& file : wiring_.workspace.snapshot().files()) {
      const ModuleId module = is_python(file.path) ? program_.find_module(file.path) : kNone;
      const bool holds_tests = module != kNone
                                   ? program_.module(module).is_test_file || pytest_.doctest_modules
                                   : pytest_.is_doctest_text(file.path) && has_examples(file);
      if (holds_tests && pytest_.visits(file.path)) add_file(file.path, module);
    }
    return std::move(suite_);
  }

 private:
  // Where a test stands.
  struct Place {
    ScopeId scope = kNone;
    std::string prefix;  // "TestOuter::TestInner::"
    std::vector<SymbolId> classes;
  };

  // Data that is merely called test*.txt must not pass for a file whose reader we know.
  bool has_examples(const SnapshotFile& file) {
    const std::vector<const SnapshotFile*> files{&file};
    return load_facts(wiring_.workspace, files)[0].defs().back().kind == DefKind::kDoctest;
  }

  void add_file(std::string_view path, ModuleId module) {
    const Plugins::Folder& folder = plugins_.folder(folder_of(path));
    const auto covers = [&](const std::string& glob) {
      return is_within(path, glob) || glob_match(glob, path);
    };
    if (std::ranges::any_of(folder.ignored_globs, covers)) return;
    suite_.files.push_back({path, module, wiring_.graph.add_nodes(1), folder.loads});
    suite_.files.back().first_test = suite_.tests.size();
    const ScopeId scope = fixtures_.add_scope(folder.scope);
    if (module == kNone) {
      const NodeId root = add_doctest(std::string(base_name(path)), kNone, scope);
      wiring_.edge({root}, files_.use(files_.find(path), Access::kNamed), Rule::kTest);
    } else {
      add_module(module, scope);
    }
    suite_.files.back().end_test = suite_.tests.size();
  }

  void add_module(ModuleId module, ScopeId scope) {
    suite_.files.back().loads.push_back(module);
    wiring_.edge({fixtures_.inside(scope)}, wiring_.module(module, Aspect::kImported),
                 Rule::kImport);
    has_unlisted_ = program_.module(module).is_opaque;
    if (program_.module(module).is_test_file) {
      fixtures_.add_module(scope, module);
      plugins_.wire_module_hooks(scope, module);
      wiring_.resolver.for_each_binding(module, [&](SymbolId binding, Targets targets) {
        add_binding(program_.name(binding), targets, {scope});
      });
      has_unlisted_ |= std::ranges::any_of(program_.definitions_in(module), may_make_tests);
    }
    if (pytest_.doctest_modules) add_doctests(module, scope);
    // __test__ = {"name": ">>> ..."}, or a user's way to say that there is more here than we see.
    has_unlisted_ |= program_.find_global(module, program_.find_name("__test__")) != kNone;
    if (!has_unlisted_) return;
    const Site unlisted{suite_.files.back().unlisted};
    wiring_.edge(unlisted, wiring_.module(module, Aspect::kWhole), Rule::kTest);
    wiring_.edge(unlisted, fixtures_.set_up(scope), Rule::kPart);
    wiring_.edge(unlisted, wiring_.power(Power::kRequestsAnyFixture), Rule::kPart);
  }

  static bool may_make_tests(const Definition& definition) {
    if (!definition.runs_at_import()) return false;
    if (definition.def->kind == DefKind::kStar) return true;
    if (definition.def->kind != DefKind::kStatement) return false;
    const auto uses = definition.uses();
    // pytest.importorskip("numpy")
    const bool calls_pytest =
        !uses.empty() && uses[0].is_reference() && definition.text(uses[0]).starts_with("pytest.");
    return !calls_pytest;
  }

  // A name may be bound to several classes, and their tests of one name share an id.
  NodeId add_test(std::string name, SymbolId symbol, ScopeId scope) {
    const auto file = static_cast<std::uint32_t>(suite_.files.size() - 1);
    const NodeId root = roots_.find_or(hash64(name, file), [&] {
      suite_.tests.push_back({file, std::move(name), symbol, wiring_.graph.add_nodes(1)});
      return suite_.tests.back().root;
    });
    wiring_.edge({root}, fixtures_.set_up(scope), Rule::kPart);
    return root;
  }

  NodeId add_doctest(std::string name, SymbolId symbol, ScopeId scope) {
    const NodeId root = add_test(std::move(name), symbol, scope);
    suite_.tests.back().is_doctest = true;
    wiring_.edge({root}, wiring_.doctest_namespace(), Rule::kPart);
    return root;
  }

  void add_doctests(ModuleId module, ScopeId scope) {
    for (const SymbolId id : program_.globals(module)) {
      if (!program_.symbol(id).is(DefKind::kDoctest) || !program_.symbol(id).exists) continue;
      const std::string_view owner = program_.name(id);
      const std::string name = program_.layout().import_name(program_.module(module).path);
      const NodeId root = add_doctest(concat(name, owner.empty() ? "" : ".", owner), id, scope);
      wiring_.edge({root}, Wiring::symbol(id, Level::kUse), Rule::kTest);
    }
  }

  void add_binding(std::string_view name, Targets targets, const Place& place) {
    const bool as_function = pytest_.is_test_function_name(name);
    const bool as_class = pytest_.is_test_class_name(name);
    std::vector<SymbolId> functions;
    for (const Target& target : targets) {
      if (target.kind == Target::kOutside) {
        has_unlisted_ |=
            (as_function || as_class) && !is_standard(wiring_.resolver.outside_root(target));
      }
      if (target.kind != Target::kSymbol) continue;
      const Symbol& symbol = program_.symbol(target.id);
      if (symbol.is(DefKind::kClass) && symbol.exists) add_class(name, target.id, targets, place);
      if (symbol.is(DefKind::kFunction) && as_function) functions.push_back(target.id);
      // A value may be a test or, under any name, a TestCase.
      has_unlisted_ |= symbol.is(DefKind::kVariable) &&
                       (as_function || as_class || has_substring(name, "Test")) &&
                       !program_.has(target.id, Def::kConstant | Def::kContainer);
    }
    const NodeId root = add_function(name, functions, place);
    if (root != kNoNode) wire_binding(wiring_, {root}, targets);
  }

  NodeId add_function(std::string_view name, const std::vector<SymbolId>& functions,
                      const Place& place) {
    const auto found =
        std::ranges::find_if(functions, [&](SymbolId id) { return program_.symbol(id).exists; });
    if (found == functions.end()) return kNoNode;
    if (fixtures_.is_fixture(*found)) {
      // It may have been one only before the change.
      has_unlisted_ |= program_.module(program_.symbol(*found).module).is_edited;
      return kNoNode;
    }
    const NodeId root = add_test(concat(place.prefix, name), *found, place.scope);
    for (const SymbolId function : functions) {
      wiring_.edge({root}, Wiring::symbol(function, Level::kFull), Rule::kTest);
      fixtures_.wire_requests(root, place.scope, function, place.classes);
      // parameterized.expand and its kind put tests of other names beside it.
      for (const Definition& definition : program_.definitions(function)) {
        has_unlisted_ |= decorators_of(wiring_, definition).may_register();
      }
    }
    return root;
  }

  Taken judge_class(std::string_view name, const std::vector<SymbolId>& ancestry) {
    bool is_case = false;
    bool is_foreign = false;
    for (const SymbolId base : ancestry) {
      const ClassInfo& info = wiring_.hierarchy.info(base);
      is_foreign |= info.has_computed_base || !info.metaclasses.empty();
      for (const std::string& outside : info.outside_bases) {
        is_case |= is_test_case_base(outside);
        is_foreign |= !is_standard(outside);
      }
      for (const Definition& definition : program_.definitions(base)) {
        is_foreign |= !decorators_of(wiring_, definition).are_plain();
      }
    }
    const std::vector<SymbolId> switches = wiring_.hierarchy.inherited(ancestry[0], "__test__");
    const bool is_named = pytest_.is_test_class_name(name);
    const bool is_own = program_.symbol(ancestry[0]).module == suite_.files.back().module;
    has_unlisted_ |= (is_foreign && (is_named || is_case || is_own)) || !switches.empty();
    const bool is_switched_off =
        !switches.empty() && (*program_.definitions(switches[0])).def->has(Def::kFalse);
    if (is_switched_off) return Taken::kNot;
    if (is_case) return Taken::kAsTestCase;
    if (!is_named && switches.empty()) return Taken::kNot;
    if (wiring_.hierarchy.inherited(ancestry[0], "__init__").empty()) return Taken::kAsPlainClass;
    has_unlisted_ = true;
    return Taken::kNot;
  }

  [[nodiscard]] bool is_test_method_name(std::string_view name, Taken taken) const {
    if (taken == Taken::kAsTestCase) return name.starts_with("test") || name == "runTest";
    return pytest_.is_test_function_name(name);
  }

  void add_class(std::string_view name, SymbolId id, Targets binding, const Place& outer) {
    const std::vector<SymbolId> ancestry = wiring_.hierarchy.ancestry(id);
    const Taken taken = judge_class(name, ancestry);
    if (taken == Taken::kNot || outer.classes.size() > kMaxNesting) return;
    Place place{fixtures_.add_scope(outer.scope), concat(outer.prefix, name, "::"), outer.classes};
    place.classes.push_back(id);
    fixtures_.add_class(place.scope, id);
    wire_class_hooks(place.scope, id);
    wire_binding(wiring_, {fixtures_.inside(place.scope)}, binding);

    IdMap seen;
    for (const SymbolId base : ancestry) {
      for (const SymbolId member : program_.members(base)) {
        const Symbol& symbol = program_.symbol(member);
        has_unlisted_ |= symbol.is(DefKind::kStatement);
        if (!symbol.exists || !seen.insert(mix(0, symbol.name), 0).second) continue;
        const std::string_view own = program_.name(member);
        if (symbol.is(DefKind::kClass) && taken == Taken::kAsPlainClass) {
          add_class(own, member, {}, place);
        }
        if (!is_test_method_name(own, taken)) continue;
        has_unlisted_ |= symbol.is(DefKind::kVariable) && !program_.has(member, Def::kContainer);
        if (symbol.is(DefKind::kFunction)) add_function(own, overrides(id, member), place);
      }
    }
  }

  // The method, with any that the change removed from before it.
  [[nodiscard]] std::vector<SymbolId> overrides(SymbolId owner, SymbolId method) const {
    if (program_.symbol(method).parent == owner) return {method};
    std::vector<SymbolId> found = wiring_.hierarchy.inherited(owner, program_.name(method));
    found.erase(std::ranges::find(found, method) + 1, found.end());
    return found;
  }

  void wire_class_hooks(ScopeId scope, SymbolId id) {
    static const std::vector<std::string_view> names = split(
        "setup_class teardown_class setup_method teardown_method setup teardown setUp tearDown "
        "setUpClass tearDownClass asyncSetUp asyncTearDown pytestmark",
        ' ');
    const Site inside{fixtures_.inside(scope)};
    wiring_.edge(inside, Wiring::symbol(id, Level::kUse), Rule::kTest);
    for (const std::string_view name : names) {
      const NodeId spelled = member_name(wiring_, id, name);
      if (spelled != kNoNode) wiring_.edge(inside, spelled, Rule::kHook);
    }
  }

  Wiring& wiring_;
  const Program& program_;
  const PytestConfig& pytest_;
  FileNodes& files_;
  Suite suite_;
  Fixtures fixtures_;
  Plugins plugins_;
  IdMap roots_;                // by file and name
  bool has_unlisted_ = false;  // in the file being collected
};

}  // namespace

Suite wire_suite(Wiring& wiring, FileNodes& files, const std::vector<EntryPoint>& entry_points) {
  return Collector(wiring, files, entry_points).collect();
}

}  // namespace gk
