#!/usr/bin/env bats
# gk-diff's flags, [tool.gerenuk], and the search for pytest's root.
# shellcheck disable=SC2154 # bats sets stderr

load helpers

setup() { new_project; }

settings() {
  git checkout -q pyproject.toml
  printf '%s\n' '[tool.gerenuk]' "$@" >>pyproject.toml
}

same_root_as_pytest() {
  assert_equal "$(gk-diff --all -- "$@" | fields begin .root)" \
    "$(pytest --collect-only --noconftest -p no:cacheprovider "$@" | sed -n 's/^rootdir: //p')"
}

@test "flags of the whole run travel in begin, and pytest's arguments stay untouched" {
  run gk-diff --all --granularity module --order pytest --references tyf --shard 2/3 --verify \
    --no-learn --max-depth 7 -- -k 'a, b' --base '' --
  assert_equal "$(fields begin '[.mode, .granularity, .order, .references, .shard, .verify, .learn,
    .max_depth, .pytest_args] | tojson' <<<"$output")" \
    '["all","module","pytest","tyf","2/3",true,false,7,["-k","a, b","--base","","--"]]'
}

@test "a mistake on the command line gets one message" {
  refused "unknown option '--chnaged'" gk-diff --chnaged
  assert_contains "$stderr" "did you mean '--changed'?"
  refused "unknown option '-x'" gk-diff -x
  refused "'--base' needs a value" gk-diff --base
  refused "'--all' takes no value" gk-diff --all=no
  refused "--format cannot be 'xml'" gk-diff --format xml
  refused "--shard cannot be '4/3'" gk-diff --shard 4/3
  refused "--max-depth needs a whole number" gk-diff --max-depth many
  refused "--base and --changed cannot be used together" gk-diff --changed --base HEAD
  refused "unexpected argument 'tests'" gk-diff tests
  refused "unknown option" gk-diff "--$(printf 'x%.0s' {1..20000})=1"
  refused '\x1b[2J' gk-diff $'--\e[2J'
}

@test "--help fits a screen, and the manual has every flag" {
  run gk-diff --help
  assert_equal "$status" 0
  [ "${#lines[@]}" -le 24 ]
  manual=$(sed 's/\\-/-/g' "$BATS_TEST_DIRNAME/../man/gk-diff.1")
  while read -r flag; do assert_contains "$manual" "$flag"; done < <(grep -oE -- '--[a-z-]+' <<<"$output")
  [[ $(gk-diff --version) =~ ^gk-diff\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "a mistyped setting names its line and suggests the right one" {
  settings 'ignore_paths = ["docs"]'
  refused "pyproject.toml:8: 'ignore_paths' is not a setting" gk-diff
  assert_contains "$stderr" "did you mean 'ignore-paths'?"
}

@test "an ill-typed setting says what it must be" {
  settings 'pytest-command = "uv run pytest"'
  refused "'pytest-command' must be a list of strings" gk-diff
  assert_contains "$stderr" '["uv", "run", "pytest"]'
  settings 'learn = "no"' && refused "'learn' must be true or false" gk-diff
  settings 'order = "random"' && refused 'must be "foundations" or "pytest"' gk-diff
  settings 'max-depth = -1' && refused "cannot be negative" gk-diff
  settings 'ignore-paths = [""]' && refused "none empty" gk-diff
  settings 'links = {"a.csv" = 1}' && refused "'a.csv' must be a list" gk-diff
  settings 'source-dirs = ["scr"]' && refused "names scr, which does not exist" gk-diff
}

@test "a malformed configuration file names its line" {
  settings 'base = '
  refused "pyproject.toml:8:" gk-diff
  write pytest.ini '[pytest]' 'addopts'
  refused "pytest.ini:2:" gk-diff
}

@test "settings saved with a BOM and CRLF are read" {
  git branch release
  printf '\xef\xbb\xbf[tool.gerenuk]\r\nbase = "release"\r\n' >pyproject.toml
  assert_equal "$(gk-diff | fields begin .base)" release
}

@test "the root is the one that pytest reports" {
  write sub/pytest.ini '' && write sub/test_a.py ''
  write bare/pyproject.toml '[project]' && write bare/test_b.py ''
  write toxed/tox.ini '[pytest]' && write cfg/setup.cfg '[tool:pytest]'
  write native/pyproject.toml '[tool.pytest]' 'testpaths = ["."]'
  write own/pytest.toml '[pytest]'
  same_root_as_pytest
  for folder in sub bare toxed cfg native own; do same_root_as_pytest "$folder"; done
  same_root_as_pytest sub/test_a.py::test_x
  same_root_as_pytest sub tests
  same_root_as_pytest -k sub
  same_root_as_pytest -vk sub --ignore sub
  same_root_as_pytest -c sub/pytest.ini
  same_root_as_pytest --rootdir=tests
  PYTEST_ADDOPTS="-c 'toxed/tox.ini'" same_root_as_pytest
  rm pyproject.toml
  same_root_as_pytest bare
  same_root_as_pytest tests
  write setup.py '' && cd tests && same_root_as_pytest
}

@test "arguments in pytest-command count as pytest's" {
  write sub/pytest.ini ''
  settings 'pytest-command = ["python", "-m", "pytest", "-c", "sub/pytest.ini"]'
  assert_equal "$(gk-diff --all | fields begin .root)" "$PWD/sub"
}

@test "the cache may not be the project" {
  refused "holds files of the project" env GERENUK_CACHE_DIR=. gk-diff
  refused "holds files of the project" env GERENUK_CACHE_DIR=shop gk-diff
}
