#!/usr/bin/env bats
# The gerenuk script: its commands, its failures, and how it becomes pytest.
# shellcheck disable=SC2154,SC2016,SC2030,SC2031

load helpers
load running

setup() { layered_project; }

# A copy of the commands, to be moved or damaged.
copy_commands() { cp -R "$BUILD/bin" "$1"; }

# Stands in for pytest, and prints its arguments and its stdin.
fake_pytest() {
  write ../fake '#!/bin/sh' 'printf "<%s>" "$@"' 'cat' 'exit 7'
  chmod +x ../fake
  export GERENUK_PYTEST=$BATS_TEST_TMPDIR/fake
}

@test "one line goes to stderr, with the counts, the base and the time" {
  break_one
  launch 1 --base HEAD
  assert_ran test_one test_ten
  [[ $stderr =~ ^'gerenuk: 2 of 4 tests in 2 files, 1 file changed against HEAD ('[0-9]+' ms)'$ ]]
}

@test "that line gives the cause of a run_all, or the untested changes" {
  echo 'def unused(): pass' >>pkg/other.py
  launch 0 --base HEAD
  assert_contains "$stderr" 'untested: pkg.other:unused'
  write requirements.txt six
  launch 0 --base HEAD
  assert_ran_all
  assert_contains "$stderr" 'requirements.txt'
  assert_contains "$stderr" '[non_python_changes]; hint: '
  assert_equal "${#stderr_lines[@]}" 1
}

@test "an inert edit starts nothing, and needs no pytest" {
  echo '# a remark' >>pkg/low.py
  GERENUK_PYTEST=/no/such/pytest assert_nothing_runs --base HEAD
}

@test "pytest gets the terminal's stdin and the user's words, and its status is ours" {
  fake_pytest
  break_one
  run -7 --separate-stderr gerenuk --base HEAD -- -k "it's \$(touch x) \`y\`" '' --dry-run $'a\nb' <<<typed
  assert_contains "$output" "<-k><it's \$(touch x) \`y\`><><--dry-run><a"$'\n''b>typed'
  [ ! -e x ]
}

@test "--pdb reads from stdin" {
  break_one
  launch 2 --base HEAD -- --pdb <<<$'p 6 * 7\nq'
  assert_contains "$output" '(Pdb) 42'
}

@test "the wrapper's process becomes pytest, so signals are pytest's" {
  write tests/test_pid.py 'import os' 'def test_pid():' '    assert os.getpid() == int(os.environ["PID"])'
  run -0 sh -c 'PID=$$ exec gerenuk --base HEAD'
  assert_contains "$output" '1 passed'
}

@test "tests see neither git's hook variables nor our import path" {
  write tests/test_env.py <<'END'
import os, sys
def test_env():
    assert "GIT_INDEX_FILE" not in os.environ and "GIT_DIR" not in os.environ
    assert os.environ["PYTHONPATH"] == os.environ["WANTED"]
    assert not [entry for entry in sys.path if "gerenuk/plugin" in entry]
END
  export WANTED=$PYTHONPATH GIT_INDEX_FILE=.git/index GIT_DIR=$PWD/.git
  launch 0 --base HEAD
  assert_ran test_env
}

@test "killing any stage gives status 2 and no pytest" {
  fake_pytest
  break_one
  for stage in diff symbols closure fixtures select; do
    for cut in 0 1; do
      copy_commands "../$stage$cut"
      write "../$stage$cut/gk-$stage" '#!/bin/sh' "'$BUILD/bin/gk-$stage' \"\$@\" | head -n $cut" 'kill -9 $$'
      for flags in run 'run --dry-run' 'run --format json'; do
        # shellcheck disable=SC2086
        run -2 --separate-stderr "../$stage$cut/gerenuk" $flags --base HEAD </dev/null
        refute_contains "$output" '<-p>'
      done
    done
  done
}

@test "it works when moved, through symlinks, and with spaces in its path" {
  copy_commands '../my tools'
  mkdir ../links
  ln -s '../my tools/gerenuk' ../links/first
  ln -s "$BATS_TEST_TMPDIR/links/first" ../second
  break_one
  run -0 ../second --base HEAD --dry-run
  assert_contains "$output" tests/test_z.py::test_one
}

@test "mistakes get one message and a next step" {
  refused "did you mean 'changed-symbols'?" gerenuk changed-symbol
  refused "go after '--'" gerenuk tests/test_a.py
  refused '--dry-run' gerenuk --dryrun
  refused '--changed' gerenuk --chnaged
  refused 'needs a value' gerenuk --dry-run --format
  refused 'yaml' gerenuk --dry-run --format yaml
  refused 'no-such-ref' gerenuk --base no-such-ref
  refused 'why needs a test' gerenuk why
  GERENUK_PYTEST=/no/such refused "GERENUK_PYTEST names '/no/such'" gerenuk --all
  mkdir ../only-git
  ln -s "$(command -v git)" ../only-git/
  refused 'pytest is not in' env PATH="$BATS_TEST_TMPDIR/only-git" "$BUILD/bin/gerenuk" --all
}

@test "pytest is GERENUK_PYTEST, the setting, the active environment's, .venv's, or PATH's" {
  program() { gerenuk --all --dry-run --format json | jq -r '.argv[0]'; }
  for folder in .venv/bin ../active/bin tools; do
    write $folder/pytest '#!/bin/sh' && chmod +x $folder/pytest
  done
  assert_equal "$(program)" "$PWD/.venv/bin/pytest"
  export VIRTUAL_ENV=$BATS_TEST_TMPDIR/active
  assert_equal "$(program)" "$VIRTUAL_ENV/bin/pytest"
  write pyproject.toml '[tool.gerenuk]' 'pytest-command = ["tools/pytest", "-q"]'
  assert_equal "$(cd tests && program)" "$PWD/tools/pytest"
  assert_equal "$(GERENUK_PYTEST=/bin/sh program)" /bin/sh
}

@test "--help fits a screen, and --version names the program" {
  run -0 gerenuk run --help
  ((${#lines[@]} <= 24))
  run -0 gerenuk --version
  [[ $output =~ ^gerenuk\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "changed-symbols, impacted-tests and why show their part of the pipeline" {
  break_one
  run -0 gerenuk changed-symbols --base HEAD
  assert_contains "$output" pkg.low:one
  run -0 gerenuk impacted-tests --base HEAD --format ndjson
  assert_equal "$(fields test .node_id <<<"$output" | sort | xargs)" \
    'tests/test_a.py::test_ten tests/test_z.py::test_one'
  run -0 gerenuk why --base HEAD tests/test_a.py::test_ten
  assert_contains "$output" pkg.high:ten
}

@test "--format without --dry-run reports, and then runs" {
  break_one
  launch 1 --base HEAD --format json
  assert_equal "$(jq -r .decision <<<"${lines[0]}")" selected
  assert_ran test_one test_ten
}
