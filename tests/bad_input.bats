#!/usr/bin/env bats
# Files as people save them, and users' text that looks like code.
# shellcheck disable=SC2016,SC2154 # the odd names are meant as text; bats sets output and stderr

load helpers

BROKEN='selected tests/test_cart.py::test_coupon tests/test_price.py::test_discounted'
ODD=$'it\'s "$(touch made)" `touch made`; \ec\\ *'

setup() { new_project; }

teardown() { assert_equal "$(find "$BATS_TEST_TMPDIR" -name made)" ''; }

# Each rewrites stdin as some editor saves it.
with_bom() { printf '\xef\xbb\xbf' && cat; }
with_crlf() { sed $'s/$/\r/'; }
with_cr() { tr '\n' '\r'; }
with_tabs() { sed $'s/    /\t/g'; }
with_blank_lines() { sed G; }
with_form_feeds() { sed $'s/^$/\f/'; }
with_no_last_newline() { printf %s "$(cat)"; }
with_latin1() { printf '# -*- coding: latin-1 -*-\n# caf\xe9\n' && cat; }

# resave FORM FILE...
resave() {
  local form=$1 file
  shift
  for file; do "with_$form" <"$file" >../saved && cp ../saved "$file"; done
}

@test "Python files give the same selection however they are saved, and saving so is no change" {
  for form in bom crlf cr tabs blank_lines form_feeds no_last_newline latin1; do
    echo "with $form"
    git checkout -q -f --detach main
    resave "$form" shop/*.py tests/*.py
    # Another encoding may change what a string means.
    [ "$form" = latin1 ] || assert_equal "$(selection --base HEAD)" nothing
    commit
    break_discount
    assert_equal "$(selection --base HEAD)" "$BROKEN"
  done
}

@test "pytest's configuration is read however it is saved" {
  write tests/check_it.py 'from shop.price import *' 'def check_it():' '    discounted(1, 1)'
  write ../pytest.ini '# a note' '[pytest]' 'python_files =' '    check_*.py' 'python_functions = check'
  write ../pyproject.toml '# a note' '[tool.pytest.ini_options]' 'python_files = [' \
    '    "check_*.py",' ']' 'python_functions = "check"'
  for file in pyproject.toml pytest.ini; do
    for form in bom crlf cr tabs blank_lines no_last_newline; do
      echo "$file with $form"
      git checkout -q shop
      cp "../$file" . && resave "$form" "$file" && commit
      break_discount
      assert_equal "$(selection --base HEAD)" 'selected tests/check_it.py::check_it'
    done
  done
}

@test "configuration that nests without end is refused" {
  python -c 'print("a = " + "[" * 100_000)' >pyproject.toml
  refused pyproject.toml:1 gerenuk
  python -c 'print("a." * 100_000 + "a = 1")' >pyproject.toml
  refused 'more than 2000 dots' gerenuk
}

@test "a branch named like a command is a base" {
  branch='$(touch${IFS}made)`id`;"it'\''s"'
  git branch "$branch"
  break_discount
  run -1 gerenuk --base "$branch"
  assert_contains "$output" "changed against $branch"
  assert_contains "$output" '2 failed, 3 deselected'
}

@test "a base in the settings is never an option of git's, or an escape code" {
  for base in '--output=made' '-h' '$(touch made)' '\u001b[31m'; do
    git checkout -q pyproject.toml
    printf '[tool.gerenuk]\nbase = "%s"\n' "$base" >>pyproject.toml
    refused 'is not a branch, tag or commit' gerenuk
    refute_contains "$stderr" $'\e'
  done
}

@test "pytest-command and pytest's arguments arrive word for word" {
  write "../a=$ODD/show" '#!/bin/sh' 'printf "<%s>" "$@"'
  chmod +x "../a=$ODD/show"
  jq -nr --arg odd "$ODD" '"[tool.gerenuk]\npytest-command = \(["../a=\($odd)/show", $odd])"' \
    >>pyproject.toml
  commit
  break_discount
  run -0 --separate-stderr gerenuk --base HEAD -- -k "$ODD" $'two\nlines' '' --dry-run
  assert_contains "$output" "<$ODD>"
  assert_contains "$output" "<-k><$ODD><"$'two\nlines><><--dry-run>'
}

@test "odd globs in the settings match the files that they spell" {
  jq -nr --arg odd "$ODD" '"[tool.gerenuk]\nignore-paths = \(["-\($odd)"])"' >>pyproject.toml
  commit
  write "-$ODD/a.bin" a
  assert_equal "$(selection --base HEAD)" nothing
  write "other $ODD.bin" a
  run -0 gerenuk --base HEAD --dry-run
  assert_contains "$output" non_python_changes
  refute_contains "$output" $'\e'
}

@test "tests in oddly named files, in an oddly named project and cache, run and are remembered" {
  for folder in "$ODD" -x $'two\nlines' $'caf\xe9'; do
    write "tests/$folder/test_$((++count)).py" 'import pytest' 'from shop.price import *' \
      '@pytest.mark.parametrize("x", ["$(touch made)", "a::b[c]"])' \
      'def test_odd(x):' '    assert discounted(10, 10) == 9' 'def test_spare():' '    label(1)'
  done
  commit
  mv ../project "../$ODD"
  cd "../$ODD"
  # pytest's own cache cannot hold a name that is not UTF-8.
  export GERENUK_CACHE_DIR="$BATS_TEST_TMPDIR/cache $ODD" PYTEST_ADDOPTS='-p no:cacheprovider'
  run -0 gerenuk --changed
  run -0 gerenuk --changed
  assert_contains "$output" 'nothing to run'
  break_discount
  for mode in --changed --base=HEAD; do
    run -1 gerenuk "$mode" -- --tb=no
    assert_contains "$output" '10 failed, 7 deselected'
  done
  for command in impacted-tests 'why shop.price:discounted' graph 'run --dry-run -v'; do
    # shellcheck disable=SC2086 # a command and its arguments
    run -0 gerenuk $command
    refute_contains "$output" $'\e'
  done
}

@test "ids for a test file that starts with a dash are no options of pytest's" {
  write -x_test.py 'from shop.price import *' 'def test_dash():' '    assert discounted(10, 10) == 9'
  commit
  break_discount
  mapfile -t ids < <(gerenuk --base HEAD --dry-run --format ids)
  run -1 pytest "${ids[@]}"
  assert_contains "$output" '3 failed'
}
