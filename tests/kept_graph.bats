#!/usr/bin/env bats
# The graph that one run keeps for the next: when it is used, and that no answer depends on it.

load helpers

setup() {
  isolate
  write lib.py <<'END'
HANDLERS = []

def register(function):
    HANDLERS.append(function)
    return function

def one():
    return 1

def two():
    return 2

@register
def three():
    return 3
END
  write test_lib.py <<'END'
import lib

def test_one():
    assert lib.one() == 1

def test_two():
    assert lib.two() == 2

def test_handlers():
    assert lib.HANDLERS
END
  git init -q
  commit
  gerenuk --all --dry-run >/dev/null
}

kept() { ls -i .git/gerenuk/graphs; }
records() { gerenuk --base HEAD --dry-run --format ndjson | tail -n +2; }

# selects EXPECTED: from the cache as it is, and in the same bytes as with none.
selects() {
  assert_equal "$(selection --base HEAD)" "$1"
  assert_equal "$(records)" "$(GERENUK_CACHE_DIR=$(mktemp -d "$BATS_TEST_TMPDIR/XXXX") records)"
}

@test "a call that a body gains or loses is followed, with no new graph" {
  before=$(kept)
  replace lib.py 'return 1' 'return two() - 1'
  selects 'selected test_lib.py::test_one'
  commit
  replace lib.py 'return 2' 'return 22'
  selects 'selected test_lib.py::test_one test_lib.py::test_two'
  replace lib.py 'return two() - 1' 'return 1'
  commit
  replace lib.py 'return 22' 'return 2'
  selects 'selected test_lib.py::test_two'
  assert_equal "$(kept)" "$before"
}

@test "the body of a new function is wired anew like any other" {
  printf 'def test_new():\n    assert lib.one()\n' >>test_lib.py
  selects 'selected test_lib.py::test_new'
  before=$(kept)
  replace test_lib.py 'assert lib.one()
' 'assert lib.two()
'
  selects 'selected test_lib.py::test_new'
  assert_equal "$(kept)" "$before"
}

@test "what a decorator did before an edit to its body still counts" {
  replace lib.py 'HANDLERS.append(function)' 'pass'
  selects 'selected test_lib.py::test_handlers'
  before=$(kept)
  git checkout -q .
  replace lib.py 'return 2' 'return 22'
  selects 'selected test_lib.py::test_two'
  assert_equal "$(kept)" "$before"
}

@test "a body that comes to name a file, and a file that comes to name code, are followed" {
  write words.txt nothing
  commit
  gerenuk --all --dry-run >/dev/null
  replace lib.py 'return 1' 'return len(open("words.txt").read())'
  commit
  write words.txt lib.two
  selects 'selected test_lib.py::test_one'
  commit
  replace lib.py 'return 2' 'return 22'
  selects 'selected test_lib.py::test_one test_lib.py::test_two'
}

@test "pytest's options are part of the graph's key" {
  replace lib.py 'return 1' 'return 11'
  selects 'selected test_lib.py::test_one'
  PYTEST_ADDOPTS='-o python_functions=test_two' selects selected
}

@test "why gives true lines after an edit that moved them" {
  replace test_lib.py 'import lib' $'\n\n\nimport lib'
  replace lib.py 'return 2' 'return 22'
  selects 'selected test_lib.py::test_two'
  run -0 gerenuk why --base HEAD test_two
  assert_contains "$output" test_lib.py:10
}

@test "a damaged graph is made again, and only four are kept" {
  for graph in .git/gerenuk/graphs/*; do
    printf damage | dd of="$graph" bs=1 seek=400 conv=notrunc status=none
  done
  for name in a b c d e f; do
    replace lib.py 'return 2' "return 2 + 1"
    selects 'selected test_lib.py::test_two'
    echo "def $name(): pass" >>lib.py
    commit
  done
  assert_equal "$(kept | wc -l)" 4
}

@test "--no-via empties via, and changes nothing else" {
  replace lib.py 'return 1' 'return two() - 1'
  commit
  replace lib.py 'return 2' 'return 22'
  tests() { gk-diff --base HEAD "$@" | gk-symbols | gk-closure | gk-fixtures; }
  assert_equal "$(tests | fields test '.via | tojson')" $'["lib:one"]\n[]'
  assert_equal "$(tests --no-via | fields test tojson)" "$(tests | fields test '.via = [] | tojson')"
  assert_contains "$(gerenuk --base HEAD --dry-run -v)" 'test_one -> lib:one -> lib:two'
}
