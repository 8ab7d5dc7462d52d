#!/usr/bin/env bats
# Recording, beside other tools and from run to run. tests/cases/learning has the kinds of code.
# shellcheck disable=SC2154

load helpers
load running

# Both tests reach `surcharge` by the rules, but only test_express enters it.
setup() {
  layered_project
  rm tests/*.py
  write pkg/ship.py 'def surcharge():' '    return 5' '' 'def cost(express):' \
    '    return 10 + surcharge() if express else 10'
  write tests/test_ship.py 'from pkg.ship import cost' 'def test_express():' '    assert cost(True) == 15' \
    'def test_standard():' '    assert cost(False) == 10'
  commit
}

# after_recording ARG...: a passing run, and then one with `surcharge` broken.
after_recording() {
  launch 0 --changed "$@"
  replace pkg/ship.py 'return 5' 'return 6'
  launch 1 --changed "$@"
}

@test "a test that never entered a function is spared" {
  after_recording -- -W error
  assert_ran test_express
}

@test "--no-learn judges by the rules alone" {
  after_recording --no-learn
  assert_ran test_express test_standard
}

@test "xdist workers record too, and a test's parameters add up across them" {
  printf '%s\n' 'import pytest' '@pytest.mark.parametrize("n", range(8))' \
    'def test_many(n): assert cost(n == 5) in (10, 15)' >>tests/test_ship.py
  after_recording -- -p xdist -n 2
  assert_ran test_express test_many
}

@test "it records beside coverage.py, with either of its cores" {
  write .gitignore .coverage
  for core in ctrace sysmon; do
    git checkout -q pkg && rm -rf .git/gerenuk
    COVERAGE_CORE=$core after_recording -- -p pytest_cov --cov=pkg
    assert_ran test_express
    [[ $output =~ pkg/ship.py\ +4\ +0\ +100% ]]
  done
}

@test "it records under freezegun and under mocks of the os module" {
  cat >>tests/test_ship.py <<'END'
from unittest import mock
import freezegun

@freezegun.freeze_time("2001-01-01")
def test_frozen():
    assert cost(True) == 15

def test_mocked():
    with mock.patch("os.getcwd") as getcwd, mock.patch("os.lstat") as lstat:
        open("pytest" + ".ini").close()
    assert not getcwd.called and not lstat.called
END
  after_recording
  assert_ran test_express test_frozen
}

@test "it records through a debugger's session" {
  replace tests/test_ship.py '    assert cost(True)' $'    breakpoint()\n    assert cost(True)'
  after_recording < <(yes continue)
  assert_ran test_express
}

@test "a test that wants our tool id gets it, and the run leaves no record" {
  cat >>tests/test_ship.py <<'END'
def test_tool():
    import sys
    for tool in (3, 4):
        sys.monitoring.use_tool_id(tool, "mine")
        sys.monitoring.free_tool_id(tool)
END
  after_recording
  assert_ran test_express test_standard
}

@test "a record lasts while its test stays settled, and is replaced when it runs again" {
  launch 0 --changed
  edit_word
  launch 0 --changed
  replace pkg/ship.py 'return 5' 'return 2 + 3'
  launch 0 --changed
  assert_ran test_express
  replace tests/test_ship.py 'cost(False) == 10' 'cost(not 0) == 15'
  replace tests/test_ship.py 'cost(True) == 15' 'cost(not 1) == 10'
  launch 0 --changed
  replace pkg/ship.py 'return 2 + 3' 'return 6'
  launch 1 --changed
  assert_ran test_standard
}

@test "a replaced record still counts for a test that used the cache it filled" {
  write pkg/rate.py 'import functools' 'def parse():' '    return 2' '@functools.cache' 'def rate():' \
    '    return parse()'
  write tests/test_rate.py 'from pkg.rate import rate' 'def test_first():' '    assert rate()' \
    'def test_second():' '    assert rate() == 2'
  launch 0 --changed
  replace tests/test_rate.py $'assert rate()\n' $'pass\n'
  launch 0 --changed
  assert_ran test_first
  replace pkg/rate.py 'return 2' 'return 3'
  launch 1 --changed
  assert_ran test_second
}

@test "a finalizer that one test adds to a shared fixture is charged to that test" {
  write tests/test_ship.py <<'END'
import pytest
from pkg.ship import cost

@pytest.fixture(scope="module")
def later(request):
    return request.addfinalizer

def test_express(later):
    later(lambda: 1 / (cost(True) == 15))

def test_standard():
    assert cost(False) == 10
END
  after_recording
  assert_contains "$ran" test_express
}

@test "an ignored database that a test read, by a computed URI, is in the key" {
  write .gitignore '*.db'
  python -c 'import sqlite3; sqlite3.connect("shop.db").execute("create table t (n)")'
  touch -t 200101010000 shop.db
  write tests/test_db.py 'import sqlite3' 'def test_db():' \
    '    db = sqlite3.connect("file:%s.%s?mode=ro" % ("shop", "db"), uri=True)' \
    '    assert not db.execute("select * from t").fetchall()'
  launch 0 --changed
  assert_nothing_runs --changed
  python -c 'import sqlite3; sqlite3.connect("shop.db", isolation_level=None).execute("insert into t values (1)")'
  launch 1 --changed
  assert_contains "$stderr" 'shop.db, which git ignores, changed'
}

@test "bytecode that pytest cached before the checkout moved is recorded under its new path" {
  unset PYTHONDONTWRITEBYTECODE
  export GERENUK_PYTEST=$VENVS/pytest8/bin/pytest
  write .gitignore __pycache__
  "$GERENUK_PYTEST"
  mv ../project ../moved && cd ../moved
  launch 0 --changed
  replace pkg/ship.py 'return 5' 'return 66'
  launch 1 --changed
  assert_ran test_express
}
