# For the bats files that start pytest through gerenuk, and look at which tests then ran.
# shellcheck disable=SC2154 # bats sets status, output and stderr

# A committed project in which pkg.high builds on pkg.low, against the order of the test files.
layered_project() {
  isolate
  write ../plugins/case_recorder.py <"$BATS_TEST_DIRNAME/cases/case_recorder.py"
  export PYTHONPATH=$BATS_TEST_TMPDIR/plugins CASE_LOG=$BATS_TEST_TMPDIR/outcomes
  export PYTEST_PLUGINS=case_recorder
  write pytest.ini '[pytest]' 'pythonpath = .' 'markers = slow'
  write pkg/__init__.py ''
  write pkg/low.py 'def one():' '    return 1' '' 'def two():' '    return 2'
  write pkg/high.py 'from pkg.low import one' '' 'def ten():' '    return one() * 10'
  write pkg/other.py 'def word():' '    return "a"'
  write tests/test_a.py 'from pkg.high import ten' '' 'def test_ten():' '    assert ten() == 10'
  write tests/test_m.py 'from pkg.other import word' '' 'def test_word():' '    assert word() == "a"'
  write tests/test_z.py 'from pkg.low import one, two' '' \
    'def test_one():' '    assert one() == 1' '' 'def test_two():' '    assert two() == 2'
  git init -q
  commit
}

break_one() { replace pkg/low.py 'return 1' 'return -1'; }
repair_one() { replace pkg/low.py 'return -1' 'return 1'; }
edit_word() { replace pkg/other.py 'return "a"' 'return "a" * 1'; }

# launch STATUS ARG...: runs gerenuk, which must exit so. `order` gets the names of the tests
# that ran, each once, and `ran` the same sorted.
launch() {
  local wanted=$1
  shift
  : >"$CASE_LOG"
  run --separate-stderr gerenuk "$@"
  order=$(sed -n 's/^[pfs].*:://p' "$CASE_LOG" | awk '!seen[$0]++' | paste -sd ' ' -)
  ran=$(tr ' ' '\n' <<<"$order" | LC_ALL=C sort | paste -sd ' ' -)
  assert_equal "$status" "$wanted" || { echo "$stderr" >&2 && return 1; }
}

assert_ran() { assert_equal "$ran" "$*"; }
assert_ran_all() { assert_ran test_one test_ten test_two test_word; }

# assert_nothing_runs ARG...: gerenuk succeeds, and pytest does not start.
assert_nothing_runs() {
  launch 0 "$@"
  assert_contains "$stderr" 'nothing to run'
  assert_equal "$output" ''
}

# each_pytest FUNCTION: calls it in a copy of the project, with pytest 7, 8 and the latest.
each_pytest() {
  local venv original=$PWD
  for venv in pytest7 pytest8 main; do
    echo "with $venv"
    cp -R "$original" "$original-$venv"
    cd "$original-$venv" || return
    GERENUK_PYTEST=$VENVS/$venv/bin/pytest "$1"
  done
}
