#!/usr/bin/env bats
# gk-select and the plugin: what is taken out of a run, and what never is.
# shellcheck disable=SC2154,SC2016,SC2046,SC2317

load helpers
load running

setup() { layered_project; }

# A conftest that makes a test of each .spec file, which no analysis can list.
add_unknown_test() {
  write tests/conftest.py <<'END'
import pytest

class Spec(pytest.Item):
    def runtest(self):
        pass

class SpecFile(pytest.File):
    def collect(self):
        yield Spec.from_parent(self, name="spec")

def pytest_collect_file(parent, file_path):
    if file_path.suffix == ".spec":
        return SpecFile.from_parent(parent, path=file_path)
END
  write tests/one.spec ''
  commit
}

select_only() { printf '{"type":"test","node_id":"%s"}\n' "$@"; }

@test "unaffected tests are deselected, unaffected files never imported, unknown tests run" {
  add_unknown_test
  check() {
    break_one
    launch 1 --base HEAD -- -W error
    assert_ran spec test_one test_ten
    assert_contains "$output" '4 items / 1 deselected'
    launch 1 --base HEAD -- -p xdist -n 2
    assert_ran spec test_one test_ten
  }
  each_pytest check
}

@test "files that only pytest knows to hold tests are still collected" {
  write .gitignore zz
  write conftest.py 'def pytest_configure(config):' \
    '    config.addinivalue_line("python_files", "check_*.py")'
  commit
  write zz/folder.py/test_made.py 'def test_made(): pass'
  write zz/check_it.py 'def test_checked(): pass'
  write zz/guide.md '>>> 1' 1
  write zz/plain.py '""">>> 1' 1 '"""'
  check() {
    break_one
    launch 1 --base HEAD -- -p no:doctest
    assert_ran test_checked test_made test_one test_ten
    launch 1 --base HEAD -- --doctest-modules '--doctest-glob=*.md'
    assert_ran guide.md plain test_checked test_made test_one test_ten
  }
  each_pytest check
}

@test "a plugin that collects a folder's files by itself gets them all" {
  write conftest.py <<'END'
import pytest

class Steps(pytest.Directory):
    def collect(self):
        for path in self.path.iterdir():
            if not self.ihook.pytest_ignore_collect(collection_path=path, config=self.config):
                yield pytest.Module.from_parent(self, path=path)

def pytest_collect_directory(path, parent):
    if path.name == "steps":
        return Steps.from_parent(parent, path=path)
END
  write steps/first.py 'def test_step(): pass'
  commit
  break_one
  launch 1 --base HEAD
  assert_ran test_one test_step test_ten
}

@test "pytest may run without its collector of Python files" {
  write test_guide.txt '>>> from pkg.low import one' '>>> one()' 1
  commit
  break_one
  launch 1 --base HEAD -- -p no:python -p no:unittest
  assert_ran test_guide.txt
}

@test "the user's paths, ids and -k narrow the selection further" {
  check() {
    break_one
    launch 1 --base HEAD -- tests/test_m.py tests/test_z.py
    assert_ran test_one
    launch 1 --base HEAD -- -k 'ten or word'
    assert_ran test_ten
    cd tests && launch 1 --base HEAD -- test_z.py::test_one test_z.py::test_two
    assert_ran test_one
  }
  each_pytest check
}

@test "status 5 becomes 0 only when we alone emptied the run" {
  check() {
    echo 'def unused(): pass' >>pkg/other.py
    launch 0 --base HEAD
    launch 0 --base HEAD -- -p xdist -n 1 tests
    launch 5 --base HEAD -- pkg
    break_one
    launch 5 --base HEAD -- -k no_such_test
    launch 5 --base HEAD -- -k test_two
    run ! gerenuk --base HEAD -- -p xdist -n 1 tests/test_z.py::no_such_test tests/test_m.py
    assert_contains "$output" 'no tests ran'
  }
  each_pytest check
}

@test "a filter in the project's own addopts does not keep status 5" {
  echo 'addopts = -k "not word"' >>pytest.ini
  commit
  edit_word
  launch 0 --base HEAD
  assert_ran ''
}

@test "a collection error is never status 0" {
  check() {
    replace pkg/other.py 'def word' 'def renamed'
    launch 2 --base HEAD
    launch 1 --base HEAD -- --continue-on-collection-errors
    launch 1 --base HEAD -- -p xdist -n 1
  }
  each_pytest check
}

@test "a change that only Python's compiler refuses runs everything, and shows" {
  echo 'def unused(a, a): pass' >>pkg/other.py
  launch 1 --base HEAD -- --continue-on-collection-errors
  assert_ran test_one test_ten test_two
  assert_contains "$output" "no test was left out, because 'pkg/other.py' does not compile"
}

@test "a template named .py does not fail a run" {
  write template/hook.py '{% if x %}' 'pass' '{% endif %}'
  commit
  replace template/hook.py pass 'y = 1'
  edit_word
  launch 0 --base HEAD
  assert_contains "$ran" test_word
}

@test "shards run each selected test exactly once, unknown ones included" {
  add_unknown_test
  for n in {1..12}; do printf 'def test_%s():\n    assert one()\n' "$n"; done >>tests/test_z.py
  local all=() listed
  for shard in 1 2 3; do
    launch 0 --base HEAD --shard $shard/3 -- -p xdist -n $((shard - 1))
    listed=$(selection --base HEAD --shard $shard/3 | tr ' ' '\n' | sed -n 's/.*:://p' | LC_ALL=C sort | xargs)
    assert_equal "$(xargs <<<"${ran/spec/}")" "$listed"
    [ -n "$listed" ]
    all+=("$order")
  done
  assert_equal "$(xargs -n 1 <<<"${all[*]}" | sort | xargs)" "$(printf '%s\n' spec test_{1..12} | sort | xargs)"
}

@test "a shard with no test succeeds" {
  edit_word
  launch 0 --base HEAD --shard 1/2
  local first=$ran
  launch 0 --base HEAD --shard 2/2
  assert_equal "$first$ran" test_word
}

@test "--verify runs everything, and names the failures that the selection lacks" {
  break_one
  launch 1 --base HEAD --verify
  assert_ran_all
  assert_contains "$output" 'the selection skips no failing test'
  for workers in 0 2; do
    run -1 sh -c "$(gk-select --format sh <<END
$(gk-diff --base HEAD --verify -- -p xdist -n $workers | grep '"begin"')
$(select_only tests/test_z.py::test_one)
{"type":"end"}
END
    )"
    assert_equal "$(grep MISSED <<<"$output")" 'MISSED tests/test_a.py::test_ten'
  done
}

@test "--verify runs the suite even when nothing is selected" {
  launch 0 --base HEAD --verify
  assert_ran_all
}

@test "pytest-cov measures the selected tests" {
  edit_word
  launch 0 --base HEAD -- -p pytest_cov --cov=pkg
  assert_ran test_word
  [[ $output =~ pkg/other.py\ +2\ +0\ +100% ]]
}

@test "where the plugin cannot load, whole files are still left out" {
  for setting in 'plugin = false' 'pytest-command = ["python", "-E", "-m", "pytest"]'; do
    write pyproject.toml '[tool.gerenuk]' "$setting"
    commit
    break_one
    PYTEST_PLUGINS='' launch 1 --base HEAD
    assert_contains "$output" '2 failed, 1 passed'
    assert_contains "$stderr" 'only whole files are left out'
    refused '--shard needs the plugin' gerenuk --base HEAD --shard 1/2
    repair_one
  done
}

@test "a cache that cannot be written costs precision only" {
  write ../blocked ''
  break_one
  GERENUK_CACHE_DIR=../blocked/cache launch 1 --base HEAD
  assert_ran test_one test_ten test_two
  assert_contains "$stderr" 'cannot be written'
}

@test "odd characters in paths and test names stay text" {
  write $'tests/it\'s $(x) caf\xc3\xa9/test_\e[1m.py' 'from pkg.low import one, two' \
    $'def test_\xc3\xa9():' '    assert one() == 1' 'def test_spare():' '    assert two()'
  commit
  break_one
  run -0 gerenuk --base HEAD --dry-run -v
  refute_contains "$output" $'\e'
  launch 1 --base HEAD
  assert_contains "$output" '3 failed, 2 deselected'
}

@test "a saved stream gives the same decision, in every format" {
  break_one
  gerenuk impacted-tests --base HEAD --format ndjson >../saved
  assert_equal "$(gk-select <../saved | fields decision '[.decision, .counts.tests] | join(" ")')" 'selected 2'
  assert_equal "$(gk-select --format json <../saved)" "$(gerenuk --base HEAD --dry-run --format json)"
  assert_equal "$(gk-select --format ids <../saved | xargs)" 'tests/test_z.py::test_one tests/test_a.py::test_ten'
  assert_contains "$(gk-select --format human -v <../saved)" 'test_ten -> pkg.high:ten -> pkg.low:one'
  run -1 sh -c "$(gk-select --format sh <../saved)"
  assert_contains "$output" '2 failed, 1 deselected'
  head -n 2 ../saved >../cut
  refused 'end' gk-select <../cut
}

@test "bare records select a test, a class or a file" {
  write tests/test_c.py 'class TestC:' '    def test_in(self): pass' 'def test_out(): pass'
  assert_equal "$(select_only tests/test_c.py::TestC tests/test_m.py 'tests/test_z.py::test_two[1]' |
    gk-select --format ids | sort | xargs)" \
    'tests/test_c.py::TestC::test_in tests/test_m.py::test_word tests/test_z.py::test_two'
}

@test "a stream that skipped the analysis is refused, not read as no change" {
  break_one
  gk-diff --base HEAD >../files
  refused 'not analysed' gk-select <../files
}

@test "ids are safe to pass: never blank for the whole suite, and none in a module that skips" {
  assert_equal "$(gerenuk --all --dry-run --format ids)" .
  assert_equal "$(gerenuk --base HEAD --dry-run --format ids)" ''
  write tests/test_skip.py 'import pytest' 'from pkg.low import one' 'pytest.importorskip("absent")' \
    'def test_skipped():' '    assert one()'
  commit
  break_one
  cd tests
  run -1 pytest $(gerenuk impacted-tests --base HEAD --format ids)
  assert_contains "$output" '2 failed, 1 skipped'
}
