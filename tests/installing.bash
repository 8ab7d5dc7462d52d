# For the bats files that install gerenuk, or run it under other tools.
# shellcheck disable=SC2154 # bats sets status and output

TOOLS=$VENVS/tools/bin

# Package tools see only the wheels that `make test` fetched, and write only to this test's folder.
offline_tools() {
  export HOME=$BATS_TEST_TMPDIR/home XDG_DATA_HOME=$BATS_TEST_TMPDIR/data
  export PIP_NO_INDEX=1 PIP_FIND_LINKS=$VENVS/tools/wheels PIP_DISABLE_PIP_VERSION_CHECK=1
  export UV_OFFLINE=1 UV_NO_INDEX=1 UV_FIND_LINKS=$PIP_FIND_LINKS UV_PYTHON=$TOOLS/python
  export VIRTUALENV_NO_PERIODIC_UPDATE=1
  # A build from source packs the programs under test, rather than compile them for minutes.
  export MAKE="make --assume-old=all BUILD='$BUILD'"
}

# source_repository FOLDER: a repository of what a build reads, as it stands in the work tree.
source_repository() {
  mkdir "$1"
  (cd "$SOURCE" && cp -R Makefile pyproject.toml .pre-commit-hooks.yaml ./*.md LICENSE NOTICES \
    cmd lib man scripts "$1")
  (cd "$1" && git init -q && commit)
}

# does_the_main_job COMMAND...: in the example with `break_discount`, it runs just what fails.
does_the_main_job() {
  run "$@"
  assert_contains "$output" 'gerenuk: 2 of 5 tests'
  assert_contains "$output" '2 failed, 3 deselected'
  assert_equal "$status" 1
}
