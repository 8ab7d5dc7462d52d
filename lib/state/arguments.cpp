#include "state/arguments.hpp"

#include <string_view>

#include "base/process.hpp"
#include "base/text.hpp"
#include "config/pytest_arguments.hpp"

namespace gk {
namespace {

// Each name stands between spaces. One that ends in '=' takes a value.
constexpr std::string_view kFilters =
    " -k= -m= --deselect= --ignore= --ignore-glob= --lf --last-failed --lfnf= "
    "--last-failed-no-failures= --sw --stepwise --sw-skip --stepwise-skip --sw-reset "
    "--stepwise-reset ";
constexpr std::string_view kHarmless =
    " -q --quiet -v --verbose --verbosity= -r= -l --showlocals --no-showlocals --tb= --full-trace "
    "--no-header --no-summary --no-fold-skipped --force-short-summary --xfail-tb --color= "
    "--code-highlight= --disable-warnings --disable-pytest-warnings --durations= --durations-min= "
    "--show-capture= -s --capture= --junitxml= --junit-xml= --junitprefix= --junit-prefix= "
    "--report-log= --html= --self-contained-html --basetemp= --cache-clear -x --exitfirst "
    "--maxfail= --continue-on-collection-errors --ff --failed-first --nf --new-first --pdb "
    "--pdbcls= "
    "--trace --co --collect-only --collectonly --setup-show --setup-only --setup-plan --fixtures "
    "--fixtures-per-test --markers -h --help -V --version -n= --numprocesses= --maxprocesses= "
    "--dist= --max-worker-restart= --cov= --cov-report= --cov-config= --cov-fail-under= "
    "--cov-context= --cov-append --cov-branch --no-cov --no-cov-on-fail ";

bool lists(std::string_view table, std::string_view name, std::string_view ending) {
  return table.find(concat(" ", name, ending)) != std::string_view::npos;
}

// An option that we do not know may.
bool may_take_value(std::string_view name) {
  return !lists(kFilters, name, " ") && !lists(kHarmless, name, " ");
}

bool is_in(std::string_view table, std::string_view name) {
  return lists(table, name, " ") || lists(table, name, "= ");
}

}  // namespace

SortedArguments sort_arguments(const std::vector<std::string>& words, const std::string& cwd) {
  PytestArguments parsed = PytestArguments::parse(words, cwd, may_take_value);
  SortedArguments sorted{.filters = std::move(parsed.operands)};
  for (const auto& [name, value] : parsed.options) {
    if (is_in(kHarmless, name)) continue;
    const bool is_filter = is_in(kFilters, name);
    sorted.deselects |= is_filter;
    (is_filter ? sorted.filters : sorted.outcomes).push_back(concat(name, "=", value));
  }
  return sorted;
}

SortedArguments users_arguments(const record::Begin& begin) {
  std::vector<std::string> words = shell_split(environment("PYTEST_ADDOPTS"));
  words.insert(words.end(), begin.pytest_args.begin(), begin.pytest_args.end());
  return sort_arguments(words, begin.cwd);
}

}  // namespace gk
