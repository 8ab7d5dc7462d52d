# Shared by the bats files, which `load helpers` and call `new_project` or `isolate` in `setup`.
# shellcheck disable=SC2154 # bats sets status, output and stderr

bats_require_minimum_version 1.5.0

BUILD=${GERENUK_BUILD:-$BATS_TEST_DIRNAME/../build}
# Holds `main` (all of requirements.txt), `pytest7` and `pytest8`.
VENVS=${GERENUK_VENVS:-$BATS_TEST_DIRNAME/../build/venvs}

# Enters an empty folder, with our commands and pytest on PATH and none of the caller's settings.
isolate() {
  unset CI VIRTUAL_ENV CONDA_PREFIX PYTHONPATH NO_COLOR "${!GIT_@}" "${!PYTEST_@}" "${!DJANGO_@}" \
    GERENUK_PYTEST GERENUK_TYF GERENUK_GIT GERENUK_CACHE_DIR
  export PATH=$BUILD/bin:$VENVS/main/bin:$PATH
  export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache XDG_CONFIG_HOME=$BATS_TEST_TMPDIR/config
  export GIT_CONFIG_GLOBAL=$BATS_TEST_TMPDIR/gitconfig GIT_CONFIG_NOSYSTEM=1
  # The environment holds many plugins; a test that wants one names it with -p.
  export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 PYTHONDONTWRITEBYTECODE=1
  printf '[user]\nname = t\nemail = t@example.com\n[init]\ndefaultBranch = main\n' \
    >"$GIT_CONFIG_GLOBAL"
  mkdir "$BATS_TEST_TMPDIR/project"
  cd -P "$BATS_TEST_TMPDIR/project" || return
}

# `isolate`, and then tests/example as the one commit on main.
new_project() {
  isolate
  copy_example .
  git init -q
  commit "Add the shop"
}

copy_example() {
  mkdir -p "$1"
  cp -R "$BATS_TEST_DIRNAME/example/." "$1"
}

commit() { git add -A && git commit -q --allow-empty -m "${1:-commit}"; }

# write PATH [LINE...]: with no line, the content is stdin.
write() {
  local path=$1
  shift
  mkdir -p -- "$(dirname -- "$path")"
  if (($#)); then printf '%s\n' "$@"; else cat; fi >"$path"
}

# replace PATH OLD NEW: the first occurrence, which must exist.
replace() {
  local text
  text=$(cat -- "$1" && echo .)
  text=${text%.}
  assert_contains "$text" "$2"
  printf '%s' "${text/"$2"/"$3"}" >"$1"
}

# Fails test_discounted and test_coupon of the example, in the folder given or this one.
break_discount() { replace "${1:-.}/shop/price.py" 'total - total' 'total + total'; }

# fields TYPE FILTER: jq's FILTER on each record of that type on stdin, a line each.
fields() { jq -r --arg type "$1" "select(.type == \$type) | $2"; }

# selection [FLAG...]: the decision, and then the selected node ids in order of name, on one line.
selection() {
  gerenuk run --dry-run --format json "$@" |
    jq -r '[.decision] + ([.node_ids[].node_id] | sort) | join(" ")'
}

assert_equal() {
  [ "$1" = "$2" ] || { printf 'expected: %s\n     got: %s\n' "$2" "$1" >&2 && return 1; }
}

assert_contains() {
  [[ $1 == *"$2"* ]] || { printf 'expected to find: %s\nin: %s\n' "$2" "$1" >&2 && return 1; }
}

refute_contains() {
  [[ $1 != *"$2"* ]] || { printf 'expected not to find: %s\nin: %s\n' "$2" "$1" >&2 && return 1; }
}

# refused TEXT COMMAND...: it exits 2, with one error that holds TEXT and at most a hint besides.
refused() {
  local text=$1
  shift
  run --separate-stderr "$@"
  assert_contains "$stderr" "$text"
  assert_equal "$status" 2
  assert_equal "$(grep -cv '^hint: ' <<<"$stderr")" 1
  refute_contains "$output" '{"type":"end"}'
}
