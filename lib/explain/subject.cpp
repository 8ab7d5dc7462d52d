#include "explain/subject.hpp"

#include <algorithm>
#include <string>

#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/phrases.hpp"
#include "impact/seeds.hpp"
#include "impact/test_names.hpp"

namespace gk {
namespace {

constexpr std::size_t kCandidatesNamed = 5;

// A parameter may hold anything, and a file's name may hold a bracket.
std::string_view without_parameters(std::string_view word) {
  if (!word.ends_with(']')) return word;
  const std::size_t path_end = word.find(".py::");
  return word.substr(0, word.find('[', path_end == std::string_view::npos ? 0 : path_end));
}

// Whether `part` is whole components of the test's `name`; the first ones, if `at_start`.
bool is_part_of(std::string_view part, std::string_view name, bool at_start) {
  const std::size_t at = concat("::", name, "::").find(concat("::", part, "::"));
  return at_start ? at == 0 : at != std::string::npos;
}

// ".shop.cart.Cart" for "shop.cart:Cart". The first dot makes a tail match whole parts.
std::string dotted(std::string_view name) { return concat(".", join(split(name, ':'), ".")); }

class Finder {
 public:
  explicit Finder(const Analysis& analysis)
      : analysis_(analysis), program_(analysis.program), suite_(analysis.suite) {}

  [[nodiscard]] Subject find(std::string_view word) const {
    const std::size_t colons = word.find("::");
    if (const FileNodes::Id file = find_path(word.substr(0, colons)); file != kNone) {
      return colons == std::string_view::npos ? whole(file) : inside(file, word.substr(colons + 2));
    }
    Subject subject = tests_where([&](const TestCase& test) {
      return is_part_of(word, test.name, /*at_start=*/false) && !test.is_doctest;
    });
    if (!subject.tests.empty()) return subject;
    const std::vector<SymbolId> symbols = symbols_meant(word);
    if (symbols.empty()) {
      throw Error(concat("the project has no test, symbol or file called '", word, "'"),
                  suggestion(word));
    }
    if (symbols.size() > 1) refuse_ambiguous(word, symbols);
    return of_symbol(symbols[0]);
  }

 private:
  [[nodiscard]] FileNodes::Id find_path(std::string_view path) const {
    if (path.empty()) return kNone;
    const Workspace& workspace = analysis_.workspace;
    const FileNodes::Id near = analysis_.files.find(
        workspace.from_record_path(resolve_path(workspace.location().cwd, path)));
    return near != kNone ? near : analysis_.files.find(workspace.from_record_path(path));
  }

  template <class Wanted>
  [[nodiscard]] Subject tests_where(const Wanted& wanted) const {
    Subject subject;
    for (std::uint32_t i = 0; i < suite_.tests.size(); ++i) {
      if (wanted(suite_.tests[i])) subject.tests.push_back(i);
    }
    return subject;
  }

  [[nodiscard]] Subject tests_within(std::string_view path) const {
    Subject subject = tests_where(
        [&](const TestCase& test) { return is_within(suite_.files[test.file].path, path); });
    for (std::uint32_t i = 0; i < suite_.files.size(); ++i) {
      if (is_within(suite_.files[i].path, path)) subject.files.push_back(i);
    }
    return subject;
  }

  // Code that also holds tests or doctests is asked about as code.
  [[nodiscard]] Subject whole(FileNodes::Id id) const {
    const FileNodes::Entry& entry = analysis_.files.entries()[id];
    const ModuleId module = program_.find_module(entry.path);
    const bool has_file = module != kNone && program_.module(module).has_file();
    Subject tests = tests_within(entry.path);
    if (!tests.files.empty() && (!has_file || program_.module(module).is_test_code)) return tests;
    if (has_file) return of_symbol(program_.module(module).self);
    const std::string path = analysis_.workspace.to_record_path(entry.path);
    if (entry.is_folder) {
      throw Error(concat("the folder '", path, "' is no package and holds no test"),
                  "name a file in it");
    }
    return {.symbol = record::Change{.symbol = path, .kind = "data", .file = path}};
  }

  [[nodiscard]] Subject inside(FileNodes::Id id, std::string_view name) const {
    const std::string_view path = analysis_.files.entries()[id].path;
    std::vector<std::string_view> known;
    Subject subject = tests_where([&](const TestCase& test) {
      if (suite_.files[test.file].path != path) return false;
      known.push_back(test.name);
      return is_part_of(name, test.name, /*at_start=*/true);
    });
    if (!subject.tests.empty()) return subject;
    const std::string shown = analysis_.workspace.to_record_path(path);
    const std::vector<SymbolId> symbols =
        existing(symbols_called(analysis_, concat(":", qualname_of_test(name, false)), shown));
    if (!symbols.empty()) return of_symbol(symbols[0]);
    const std::string guess = did_you_mean(name, known);
    throw Error(concat("no test or symbol called '", name, "' is known in ", shown),
                guess.empty() ? "a test that is made at run time runs whenever its file is "
                                "imported: ask about the file"
                              : guess);
  }

  [[nodiscard]] Subject of_symbol(SymbolId id) const {
    const ModuleId module = program_.symbol(id).module;
    if (id == program_.module(module).self && program_.module(module).is_test_file) {
      Subject tests = tests_within(program_.module(module).path);
      if (!tests.files.empty()) return tests;
    }
    Subject tests = tests_where([&](const TestCase& test) { return test.symbol == id; });
    if (!tests.tests.empty()) return tests;
    // A registry may make every test depend on a function's header; those that can call it matter.
    const bool is_function = program_.symbol(id).is_only(DefKind::kFunction);
    return {.symbol = record::Change{.symbol = program_.full_name(id),
                                     .part = is_function ? "body" : "",
                                     .file = analysis_.record_path(module),
                                     .line = program_.line(id)}};
  }

  [[nodiscard]] std::vector<SymbolId> existing(std::vector<SymbolId> symbols) const {
    std::erase_if(symbols, [&](SymbolId id) { return !program_.symbol(id).exists; });
    return symbols;
  }

  [[nodiscard]] bool is_definition(SymbolId id) const {
    const Symbol& symbol = program_.symbol(id);
    return symbol.exists && (symbol.is(DefKind::kFunction) || symbol.is(DefKind::kClass) ||
                             symbol.is(DefKind::kVariable));
  }

  // "shop.cart:Cart.total" or a module, and failing that any tail of "shop.cart.Cart.total".
  [[nodiscard]] std::vector<SymbolId> symbols_meant(std::string_view word) const {
    std::vector<SymbolId> found = existing(symbols_called(analysis_, word, ""));
    if (!found.empty()) return found;
    const std::string tail = dotted(word);
    const NameId name = program_.find_name(last_part(tail, '.'));
    for (SymbolId id = 0; id < program_.symbols().size(); ++id) {
      if (program_.symbol(id).name != name || !is_definition(id)) continue;
      if (dotted(program_.full_name(id)).ends_with(tail)) found.push_back(id);
    }
    return found;
  }

  [[noreturn]] void refuse_ambiguous(std::string_view word,
                                     const std::vector<SymbolId>& symbols) const {
    std::vector<std::string> names;
    for (const SymbolId id : symbols) {
      const std::string own = program_.qualname(id);
      names.push_back(
          concat(analysis_.record_path(program_.symbol(id).module), own.empty() ? "" : "::", own));
    }
    throw Error(concat("'", word, "' may mean ", counted(symbols.size(), "symbol")),
                concat("name one: ", first_few(names, kCandidatesNamed)));
  }

  // Among the names that have the word's own form.
  [[nodiscard]] std::string suggestion(std::string_view word) const {
    std::vector<std::string> names;
    const bool is_id = has_substring(word, "::");
    for (const TestCase& test : suite_.tests) {
      names.push_back(is_id ? analysis_.node_id(test) : std::string(last_part(test.name, ':')));
    }
    for (const FileNodes::Entry& entry : analysis_.files.entries()) {
      if (entry.file != nullptr) names.push_back(analysis_.workspace.to_record_path(entry.path));
    }
    for (SymbolId id = 0; id < program_.symbols().size() && !is_id; ++id) {
      if (!is_definition(id) && !program_.symbol(id).is(DefKind::kModule)) continue;
      names.push_back(program_.full_name(id));
      if (is_definition(id) && !contains(word, ':')) names.push_back(program_.qualname(id));
    }
    const std::string guess = did_you_mean(word, {names.begin(), names.end()});
    return guess.empty() ? "write a node id, a test's name, module.path:name, or a path" : guess;
  }

  const Analysis& analysis_;
  const Program& program_;
  const Suite& suite_;
};

}  // namespace

Subject find_subject(const Analysis& analysis, std::string_view word) {
  return Finder(analysis).find(without_parameters(word));
}

}  // namespace gk
