#!/usr/bin/env bats
# The recipes of gerenuk-recipes(7), taken from that page and run with the real tools.
# Its jq examples run with all the others, in manual.bats.
# shellcheck disable=SC2030,SC2031,SC2154 # each test has its own PATH; bats sets output

load helpers
load manual
load installing

setup() {
  new_project
  offline_tools
}

recipe() { block gerenuk-recipes.7 "$1"; }

# So that only the environment that the tool makes has a pytest.
use_tools() { PATH=$TOOLS:${PATH//"$VENVS/main/bin:"/}; }

@test "the GitHub Actions job passes actionlint" {
  [ -x "$VENVS/actionlint/bin/actionlint" ] || skip 'make test gets actionlint with micromamba'
  recipe 'GitHub Actions' | write .github/workflows/tests.yml
  "$VENVS/actionlint/bin/actionlint" .github/workflows/tests.yml
}

@test "its test step splits a pull request's selection, and runs all on the main branch" {
  step=$(recipe 'GitHub Actions' | sed '1,/name: Test/d; /run: |/d')
  passes() { for shard in 1/2 2/2; do SHARD=$shard bash -e -c "$step" 2>&1; done | grep -c PASSED; }
  git clone -q . ../checkout
  cd ../checkout
  export CI=true PYTEST_ADDOPTS=-v
  assert_equal "$(GITHUB_BASE_REF='' passes)" 5
  git checkout -q --detach
  replace shop/price.py 'total * percent' 'percent * total'
  commit
  assert_equal "$(GITHUB_BASE_REF=main passes)" 2
}

# hook_stops_a_breaking_commit ID
hook_stops_a_breaking_commit() {
  source_repository "$BATS_TEST_TMPDIR/source"
  recipe pre-commit | sed -e "s|GERENUK_URL|$BATS_TEST_TMPDIR/source|; s|id: gerenuk|id: $1|" \
    -e "s|REVISION|$(git -C ../source rev-parse HEAD)|" >.pre-commit-config.yaml
  commit
  pre-commit install
  break_discount
  does_the_main_job git commit -am 'Break the discount'
  replace shop/price.py 'total + total * percent' 'total - percent * total'
  git commit -am 'Reorder a product'
}

@test "the pre-commit hook stops a commit that breaks a test" {
  hook_stops_a_breaking_commit gerenuk
}

@test "so does the hook that builds its own gerenuk" {
  PATH=${PATH//"$BUILD/bin:"/}
  hook_stops_a_breaking_commit gerenuk-build
}

await() {
  for _ in {1..600}; do
    if grep -qF "$1" ../log; then return; fi
    sleep 0.1
  done
  assert_contains "$(cat ../log)" "$1"
}

teardown() { [ -z "${watcher-}" ] || kill "$watcher"; }

@test "a watcher runs what each save can break" {
  PATH=$PATH:$TOOLS bash -c "exec $(recipe 'On every save')" >../log 2>&1 3>&- &
  watcher=$!
  await '5 passed'
  break_discount
  await '2 failed, 3 deselected'
}

@test "uv run, and gerenuk alone, use the project's .venv" {
  use_tools
  uv add -q --dev pytest
  commit
  break_discount
  does_the_main_job bash -c "$(recipe uv)"
  does_the_main_job gerenuk
}

@test "poetry run uses Poetry's environment" {
  use_tools
  poetry run pip install -q pytest
  break_discount
  does_the_main_job bash -c "$(recipe Poetry)"
}

@test "tox runs it in each environment" {
  use_tools
  recipe tox >tox.ini
  commit
  break_discount
  does_the_main_job tox -e py -- -q
}
