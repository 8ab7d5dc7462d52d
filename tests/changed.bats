#!/usr/bin/env bats
# --changed: a test is left out only if it passed on this code, under this key.
# shellcheck disable=SC2154,SC2016,SC2030,SC2031,SC2317

load helpers
load running

setup() { layered_project; }

settle() {
  launch 0 --changed "$@"
  assert_nothing_runs --changed "$@"
}

assert_full_run() {
  local cause=$1
  shift
  launch 0 --changed "$@"
  assert_contains "$stderr" "$cause"
  assert_contains "$stderr" 'the whole suite'
  assert_nothing_runs --changed "$@"
}

# add_test NAME LINE...: a test of that body in tests/test_z.py, after those that it has.
add_test() {
  local name=$1
  shift
  { printf 'def %s():\n' "$name" && printf '    %s\n' 'import os, signal' "$@"; } >>tests/test_z.py
}

@test "the first run is full, the second starts nothing, and a failure stays selected" {
  check() {
    assert_full_run '[no_state]'
    break_one
    for _ in 1 2; do
      launch 1 --changed
      assert_ran test_one test_ten
    done
    repair_one
    settle -- -p no:cacheprovider
    launch 0 --changed -- -p xdist -n 2
    assert_ran_all
    edit_word
    launch 0 --changed -- -p xdist -n 2
    assert_ran test_word
    assert_nothing_runs --changed -- -p xdist
  }
  each_pytest check
}

@test "--dry-run changes nothing" {
  run -0 gerenuk --changed --dry-run
  [ ! -e .git/gerenuk/changed ]
  settle
  break_one
  cp -R .git/gerenuk/changed ../before
  assert_equal "$(selection --changed)" 'selected tests/test_a.py::test_ten tests/test_z.py::test_one'
  diff -r ../before .git/gerenuk/changed
}

@test "commits, branch switches, stashes and reverts count only by the files they change" {
  settle
  git checkout -qb topic
  break_one
  commit
  launch 1 --changed
  assert_ran test_one test_ten
  git checkout -q main
  launch 0 --changed
  assert_ran test_one test_ten
  edit_word
  git stash -q
  assert_nothing_runs --changed
  git stash pop -q
  launch 0 --changed
  assert_ran test_word
  commit
  assert_nothing_runs --changed
  git merge -q --no-edit topic
  git revert --no-edit topic
  assert_nothing_runs --changed
  git reset -q --hard HEAD~1
  launch 1 --changed
  assert_ran test_one test_ten
}

@test "a narrowed run vouches only for what it ran" {
  check() {
    launch 0 --changed -- -k one
    launch 0 --changed -- tests/test_a.py
    launch 0 --changed -- --collect-only
    launch 0 --changed -- --setup-only
    launch 0 --changed -- tests/test_z.py::test_one
    launch 0 --changed
    assert_ran test_two test_word
    assert_nothing_runs --changed
    assert_nothing_runs --changed -- -k word -xq --tb short
  }
  each_pytest check
}

@test "the same filter twice starts nothing, and still owes the rest" {
  settle -- -k one
  launch 0 --changed
  assert_ran test_ten test_two test_word
}

@test "a test settles only when all its parameters have passed" {
  write tests/test_p.py 'import pytest' '@pytest.mark.parametrize("n", [1, 0])' 'def test_p(n): assert n'
  check() {
    launch 0 --changed -- 'tests/test_p.py::test_p[1]'
    launch 1 --changed -- tests/test_p.py
    launch 1 --changed -- --lf
    launch 1 --changed
    assert_contains "$ran" test_p
    assert_contains "$ran" test_word
  }
  each_pytest check
}

@test "-x vouches for the tests before the failure" {
  replace pkg/other.py '"a"' '"b"'
  launch 1 --changed --order=pytest -- -x
  launch 1 --changed
  assert_ran test_one test_two test_word
}

@test "Ctrl-C vouches for what finished, kill -9 for nothing, and pytest.exit for no more" {
  add_test test_stop 'stop = open("../stop").read().strip()' \
    'if stop == "exit": __import__("pytest").exit("", returncode=0)' \
    'if stop == "INT": raise KeyboardInterrupt' 'if stop == "KILL": os.kill(os.getpid(), 9)'
  add_test test_after pass
  for stop in KILL:137 INT:2 exit:0; do
    write ../stop "${stop%:*}"
    launch "${stop#*:}" --changed --order=pytest
    [ "$stop" = exit:0 ] || assert_ran_all
  done
  write ../stop no
  launch 0 --changed
  assert_ran test_after test_stop
}

@test "a crashed xdist worker vouches for nothing" {
  add_test test_crash 'os._exit(1)'
  launch 1 --changed -- -p xdist -n 1 --max-worker-restart 0
  launch 1 --changed -- -p xdist -n 1 -k 'crash or word'
  assert_ran test_crash test_word
}

@test "what pytest never produces is not owed, until the user asks for it" {
  echo 'addopts = -m "not slow"' >>pytest.ini
  write tests/conftest.py 'collect_ignore = ["test_off.py"]'
  write tests/test_off.py 'def test_off(): assert False'
  write tests/test_skip.py 'import pytest' 'pytest.importorskip("absent")' 'def test_skipped(): pass'
  write tests/test_slow.py 'import pytest' '@pytest.mark.slow' 'def test_slow(): assert False'
  check() {
    settle
    launch 1 --changed -- -m slow
    assert_ran test_slow
    launch 1 --changed -- tests/test_off.py
    assert_ran test_off
  }
  each_pytest check
}

@test "a file that fails to import, or to compile, stays owed" {
  settle
  replace pkg/other.py 'def word' 'def renamed'
  launch 2 --changed
  launch 2 --changed
  replace pkg/other.py 'def renamed' 'def word'
  settle
  echo 'def unused(a, a): pass' >>pkg/other.py
  launch 0 --changed -- tests/test_z.py
  launch 2 --changed
  launch 2 --changed
}

@test "a shared fixture that fails in teardown keeps its users owed" {
  write tests/test_f.py 'import pytest' '@pytest.fixture(scope="module")' 'def shared():' '    yield' \
    '    raise OSError' 'def test_user(shared): pass' 'def test_bystander(): pass'
  check() {
    launch 1 --changed
    launch 1 --changed
    assert_ran test_bystander test_user
  }
  each_pytest check
}

@test "a run during which code was edited counts for nothing, even if the edit was undone" {
  add_test test_editor 'if os.path.exists("../edit"): os.system("cp pkg/oth*.py ../edit; cp ../edit pkg/oth*.py")'
  touch ../edit
  launch 0 --changed
  rm ../edit
  launch 0 --changed
  assert_contains "$ran" test_word
  touch pkg/low.py
  edit_word
  settle
}

@test "other options, an upgrade, or an edit to a module outside the project mean a full run" {
  local site=$BATS_TEST_TMPDIR/site-packages
  mkdir -p "$site/dep-1.0.dist-info"
  write ../plugins/outside.py 'X = 1'
  add_test test_outside 'import outside'
  export PYTHONPATH=$PYTHONPATH:$site
  settle
  mv "$site/dep-1.0.dist-info" "$site/dep-2.0.dist-info"
  assert_full_run 'the packages in'
  write ../plugins/outside.py 'X = 2'
  assert_full_run 'outside.py changed'
  assert_full_run "pytest's options changed" -- -W error
  GERENUK_PYTEST=$VENVS/pytest8/bin/pytest assert_full_run 'the pytest command changed' -- -W error
}

@test "variables and ignored files that code names are in the key, by hash only" {
  write .gitignore local.cfg
  add_test test_setting 'assert os.environ.get("SHOP_MODE") != "bad"' \
    'assert not os.path.exists("local.cfg") or open("local.cfg").read()'
  settle
  UNRELATED=1 assert_nothing_runs --changed
  export SHOP_MODE=a-secret-value
  assert_full_run '$SHOP_MODE changed'
  run -1 grep -r a-secret-value .git/gerenuk
  write local.cfg 1
  assert_full_run local.cfg
  write local.cfg 2
  assert_full_run local.cfg
}

@test "the state serves a checkout in another place" {
  export GERENUK_CACHE_DIR=$BATS_TEST_TMPDIR/kept
  launch 0 --changed
  git clone -q . ../elsewhere
  cd ../elsewhere
  rm -rf ../project
  assert_nothing_runs --changed
  break_one
  launch 1 --changed
  assert_ran test_one test_ten
}

@test "a lost, cut or damaged state or journal means that everything runs" {
  for damage in 'rm "$1"' ': >"$1"' 'printf X | dd of="$1" bs=1 seek=60 conv=notrunc'; do
    for file in 'state' '*.journal'; do
      rm -rf .git/gerenuk/changed
      launch 0 --changed
      # shellcheck disable=SC2086
      sh -c "$damage" sh .git/gerenuk/changed/$file
      launch 0 --changed
      assert_ran_all
    done
  done
}

@test "shards settle their own tests" {
  launch 0 --changed --shard 1/2
  local first=$ran
  launch 0 --changed
  assert_equal "$(xargs -n 1 <<<"$first $ran" | sort | xargs)" 'test_one test_ten test_two test_word'
}

@test "runs at once corrupt nothing" {
  settle
  break_one
  local pids=() code
  for _ in 1 2 3 4; do
    gerenuk --changed >/dev/null 2>&1 3>&- &
    pids+=($!)
  done
  for pid in "${pids[@]}"; do
    code=0 && wait "$pid" || code=$?
    assert_equal "$code" 1
  done
  launch 1 --changed
  assert_equal "$(grep -c ^failed "$CASE_LOG")" 2
  repair_one
  settle
}

@test "after any sequence of edits and partial runs, every failing test is selected" {
  python "$BATS_TEST_DIRNAME/changed_model.py" --seeds 1 2 --steps 12
}
