#!/usr/bin/env bats
# gerenuk doctor: each problem is found, and comes with its fix.
# shellcheck disable=SC2154,SC2016,SC2030,SC2031

load helpers

setup() {
  new_project
  commit
}

# finds STATUS NAME TEXT [ARG...]: such a check holds the text, and only a problem exits 1.
finds() {
  run --separate-stderr gerenuk doctor --format json "${@:4}"
  assert_contains "$(jq -r --arg status "$1" --arg name "$2" \
    '.checks[] | select(.status == $status and .name == $name) | .detail, .hint' <<<"$output")" "$3"
  assert_equal "$status" "$([ "$1" = problem ] && echo 1 || echo 0)"
  jq -e 'all(.checks[]; .status != "problem" or .hint != "")' <<<"$output"
}

setting() { printf '%s\n' '[tool.gerenuk]' "$@" >>pyproject.toml; }

@test "a sound project passes, with each pytest" {
  for venv in pytest7 pytest8 main; do
    GERENUK_PYTEST=$VENVS/$venv/bin/pytest run -0 gerenuk doctor
    assert_equal "$(awk '$1 == "ok" && $2 != "tyf" { print $2 }' <<<"$output" | paste -sd ' ' -)" \
      'settings git base cache sources pytest plugin learning suite'
    assert_contains "$output" 'we know 5 of the 5 tests'
  done
}

@test "no test runs, and nothing is written to the work tree" {
  unset PYTHONDONTWRITEBYTECODE
  export PYTEST_PLUGINS=pytest_cov.plugin
  printf '%s\n' 'log_file = "log.txt"' \
    'addopts = "--junitxml=out.xml --cov=shop --cov-report=xml -p xdist -n 2"' \
    >>pyproject.toml
  write tests/test_loud.py 'def test_loud(): open("ran", "w")'
  commit
  finds ok suite '6 of the 6'
  assert_equal "$(git status --porcelain --ignored)" ''
}

@test "a mistyped setting or link is named" {
  setting 'ignore-path = ["docs"]'
  finds problem settings "did you mean 'ignore-paths'?"
  git checkout -q .
  setting 'links = { "*.csv" = ["shop.nowhere"] }'
  finds problem sources shop.nowhere
}

@test "a missing base, repository or git is a problem" {
  finds problem base nowhere --base nowhere
  CI=true finds problem base 'so every test runs'
  GERENUK_GIT=/no/git finds problem git /no/git
  rm -rf .git
  finds problem git --changed
}

@test "a first commit with nothing edited is no problem" {
  git update-ref -d HEAD
  commit
  finds note base 'until you edit a file'
  break_discount
  finds ok base '1 file changed'
}

@test "a cache that cannot be written is a problem" {
  touch ../file
  GERENUK_CACHE_DIR=../file/cache finds problem cache GERENUK_CACHE_DIR
}

@test "tyf is a problem only where it is asked for" {
  GERENUK_TYF=/no/tyf finds problem tyf /no/tyf
  mkdir ../bin
  ln -s "$(command -v git)" "$(command -v jq)" "$BUILD"/bin/* ../bin
  ln -s "$(command -v mktemp)" "$(command -v rm)" ../bin
  export GERENUK_PYTEST=$VENVS/main/bin/pytest
  PATH=$PWD/../bin finds note tyf 'only --references tyf'
  setting 'references = "tyf"'
  PATH=$PWD/../bin finds problem tyf 'install ty-find'
}

@test "a pytest that is missing or fails is a problem, with its own words" {
  GERENUK_PYTEST=/no/pytest finds problem pytest /no/pytest
  finds problem pytest 'unrecognized arguments: --nonsense' -- --nonsense
  printf '%s\n' 'def pytest_configure(): raise UserWarning("the cause\nmore")' >>tests/conftest.py
  finds problem pytest 'fails: UserWarning: the cause'
  echo 'import absent_module' >>tests/conftest.py
  finds problem pytest "No module named 'absent_module'"
}

@test "a plugin that cannot load is a problem, unless it is turned off" {
  setting 'pytest-command = ["env", "-u", "PYTHONPATH", "pytest"]'
  finds problem plugin 'plugin = false'
  echo 'plugin = false' >>pyproject.toml
  finds note plugin 'only whole files are left out'
}

@test "a pytest that is too old for the plugin is told to be so" {
  write ../old.py 'import pytest' 'del pytest.StashKey  # new in pytest 7' 'pytest.main()'
  setting 'pytest-command = ["python", "../old.py"]'
  finds problem plugin 'it needs pytest 7 or later'
  run gerenuk --changed
  [[ $output == *'needs pytest 7 or later: upgrade it'* && $output != *Traceback* ]]
}

@test "without the plugin, the suite is compared with what pytest lists" {
  unset PYTHONDONTWRITEBYTECODE
  echo 'addopts = "-vv --junitxml=out.xml"' >>pyproject.toml
  setting 'pytest-command = ["env", "-u", "PYTHONPATH", "pytest"]' 'plugin = false'
  write tests/test_more.py 'import pytest, warnings' 'warnings.warn("a::b")' \
    '@pytest.mark.parametrize("x", ["a::b", "[c"])' 'def test_many(x): pass'
  write tests/test_skipped.py 'import pytest' 'pytest.importorskip("absent")' 'def test_a(): pass'
  commit
  cd tests
  for venv in pytest7 pytest8 main; do
    PATH=$VENVS/$venv/bin:$PATH finds ok suite '6 of the 6' -- -q -k label
    assert_equal "$(jq '[.checks[] | select(.name == "suite")] | length' <<<"$output")" 1
  done
  assert_equal "$(git status --porcelain --ignored)" ''
  finds problem pytest 'unrecognized arguments: --nonsense' -- --nonsense
  write test_broken.py 'import absent_module'
  finds problem suite 'cannot collect test_broken.py'
  rm test_*.py
  finds problem suite 'collects no test'
}

@test "learning is reported as off, or as out of the interpreter's reach" {
  echo 'import sys; del sys.monitoring' >>tests/conftest.py
  finds note learning 'on Python 3.12 or later'
  setting 'learn = false'
  finds note learning off
}

@test "an error in collection, or no test at all, is a problem" {
  write tests/test_broken.py 'import absent_module'
  finds problem suite "tests/test_broken.py (ModuleNotFoundError: No module named 'absent_module')"
  rm tests/test_*.py
  finds problem suite 'collects no test'
}

@test "parameters, filters and skipped files are no difference" {
  write tests/test_more.py 'import pytest' '@pytest.mark.parametrize("x", ["a::b", "[c"])' \
    'def test_many(x): pass'
  write tests/test_skipped.py 'import pytest' 'pytest.importorskip("absent")' 'def test_a(): pass'
  finds ok suite '6 of the 6' -- -k label
  assert_equal "$(jq '[.checks[] | select(.name == "suite")] | length' <<<"$output")" 1
}

@test "harmless differences are notes" {
  write tests/test_loop.py 'for n in "ab":' '    globals()["test_" + n] = lambda: None'
  write tests/test_never.py 'import sys' 'if not sys.path:' '    def test_never(): pass'
  write tests/test_ignored.py 'def test_ignored(): pass'
  write .gitignore test_ignored.py
  write old.py 'print "a" +'  '  ('
  finds note suite 'file by file: tests/test_loop.py::test_a, tests/test_loop.py::test_b'
  finds note suite 'whenever pytest starts: tests/test_ignored.py::test_ignored'
  finds note suite 'does not collect: tests/test_never.py::test_never'
  finds note sources 'cannot parse: old.py'
}

@test "a test that could be skipped unseen is a problem, and the fix that is given works" {
  write ../plugins/checks.py 'import pytest' 'def pytest_pycollect_makeitem(collector, name):' \
    '    if name.startswith("check_"): return pytest.Function.from_parent(collector, name=name)'
  export PYTHONPATH=$BATS_TEST_TMPDIR/plugins PYTEST_PLUGINS=checks
  write tests/test_checks.py 'from shop.price import discounted' \
    'def check_half(): assert discounted(10, 50) == 5'
  finds problem suite 'may wrongly skip: tests/test_checks.py::check_half'
  assert_contains "$output" '__test__ = True'
  echo '__test__ = True' >>tests/test_checks.py
  finds note suite 'file by file'
  commit
  break_discount
  run -1 gerenuk --base HEAD
  assert_contains "$output" 'FAILED tests/test_checks.py::check_half'
}

@test "tests that import an installed copy of the project are a problem" {
  mkdir -p src ../site-packages
  cp -R shop ../site-packages
  mv shop src
  PYTHONPATH=$BATS_TEST_TMPDIR/site-packages finds problem imports 'pip install -e .'
  PYTHONPATH=$PWD/src finds ok suite '5 of the 5'
}
